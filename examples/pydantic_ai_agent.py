"""Pydantic AI: simenv run --agent examples/pydantic_ai_agent.py:agent"""

import os

from pydantic_ai import Agent, Tool
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart
from pydantic_ai.toolsets import FunctionToolset

import simenv

support = Agent(f"openai:{os.environ.get('MODEL', 'gpt-4.1-mini')}")


def tool(turn: simenv.Turn, function: dict) -> Tool:
    def invoke(**arguments) -> str:
        return turn.call(function["name"], arguments).text

    return Tool.from_schema(invoke, function["name"], function["description"], function["parameters"])


def earlier(turn: simenv.Turn) -> list:
    """What a scenario's `history` says was said before the agent's first turn."""
    spoken = [(m["role"], m["content"]) for m in turn.messages[:-1] if m["role"] != "tool" and m["content"]]
    return [
        ModelRequest.user_text_prompt(text) if role == "user" else ModelResponse([TextPart(text)])
        for role, text in spoken
    ]


async def agent(turn: simenv.Turn) -> str:
    result = await support.run(
        turn.messages[-1]["content"],
        instructions=f"{turn.policy}\nIt is now {turn.now}.",
        toolsets=[FunctionToolset([tool(turn, each["function"]) for each in turn.tools])],
        message_history=turn.state.get("history") or earlier(turn),
    )
    turn.state["history"] = result.all_messages()
    return result.output
