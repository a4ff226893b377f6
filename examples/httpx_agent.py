"""An agent with its own HTTP clients, as in production: simenv run --agent examples/httpx_agent.py:agent"""

import os
import time
from datetime import UTC, datetime

import httpx

MODEL = os.environ.get("MODEL", "gpt-4.1-mini")
model = httpx.Client(
    base_url=os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    headers={"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"},
    timeout=120,
)
shop = httpx.Client(base_url="https://shop.simenv.test")  # or the production URL, with --map-url


def call(name: str, arguments: str) -> str:
    for _ in range(3):
        try:
            response = shop.post(f"/tools/{name}", content=arguments, headers={"Content-Type": "application/json"})
        except httpx.TransportError as error:
            return f"The request failed, and may or may not have taken effect: {error}"
        if response.status_code != 429:
            break
        time.sleep(int(response.headers["Retry-After"]))
    return response.text


def agent(turn) -> str:
    messages = [{"role": "system", "content": f"{turn.policy}\nIt is now {datetime.now(UTC)}."}, *turn.messages]
    while True:
        response = model.post("/chat/completions", json={"model": MODEL, "messages": messages, "tools": turn.tools})
        messages.append(message := response.raise_for_status().json()["choices"][0]["message"])
        if not message.get("tool_calls"):
            return message["content"]
        for each in message["tool_calls"]:
            text = call(each["function"]["name"], each["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": each["id"], "content": text})
