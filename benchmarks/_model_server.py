"""A loopback Chat Completions server that speaks both parts of each play, in a process of its own."""

import asyncio
import json
import socket
import sys
from pathlib import Path

from aiohttp import web
from pydantic_core import from_json


def serve(plays, latency, listener):
    by_opening = {play["customer"][0]: play for play in plays}
    seen = {"calls": 0, "open": 0, "most_open": 0, "requests": {}}

    def play_of(request):
        if request["model"] == "agent":
            return by_opening[request["messages"][1]["content"]]
        matches = (play for play in plays if all(cue in request["messages"][0]["content"] for cue in play["cues"]))
        return max(matches, key=lambda play: len("".join(play["cues"])))

    async def complete(http):
        body = await http.read()
        request = from_json(body)
        play, role = play_of(request), request["model"]
        step = sum(message["role"] == "assistant" for message in request["messages"])
        seen["requests"].setdefault(play["id"], {}).setdefault((role, step), request)
        seen["calls"], seen["open"] = seen["calls"] + 1, seen["open"] + 1
        seen["most_open"] = max(seen["most_open"], seen["open"])
        await asyncio.sleep(latency)
        seen["open"] -= 1
        return web.json_response(_completion(role, step, play[role][step], len(body) // 4))

    async def report(http):
        """What has come since the last report: the counts, and each play's requests, once each and in order."""
        requests = {name: list(by_step.values()) for name, by_step in seen["requests"].items()}
        response = web.json_response(seen | {"requests": requests})
        seen.update(calls=0, most_open=0, requests={})
        return response

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/seen", report)])
    web.run_app(app, sock=listener, backlog=4096, print=None, access_log=None)


def _completion(model, step, line, tokens):
    """A line is text, or a list of tool calls."""
    if isinstance(line, str):
        message, finish = {"content": line}, "stop"
    else:
        functions = [{"name": call["name"], "arguments": json.dumps(call["arguments"])} for call in line]
        calls = [{"id": f"call_{step}_{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
        message, finish = {"content": None, "tool_calls": calls}, "tool_calls"
    return {
        "id": f"chatcmpl-{step}",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 30, "total_tokens": tokens + 30},
    }


if __name__ == "__main__":
    plays_file, latency, descriptor = sys.argv[1:]
    serve(json.loads(Path(plays_file).read_bytes()), float(latency), socket.socket(fileno=int(descriptor)))
