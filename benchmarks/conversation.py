"""CPU for one of tau2's retail conversations: simenv, the stock OpenAI client alone, and inspect-ai.

Each contender is a process that plays the tasks once, and another that plays them several times. The difference is
the cost of a conversation, and the rest is start-up. The model server's CPU is not counted.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks._plays import NEEDS_TAU2, calls_in, retail_plays
from benchmarks._processes import HERE, MODELS, measure, model_server, print_load, simenv_run

AT_ONCE = 8


class Contest:
    def __init__(self, plays, server, folder):
        self.plays, self.server, self.where = plays, server, {"cwd": folder, "env": server.env}
        self.calls = sum(map(calls_in, plays))
        self.simenv(1)
        self.requests = server.seen()["requests"]
        (folder / "requests.json").write_text(json.dumps(self.requests), encoding="utf-8")

    def simenv(self, k):
        files = [play["file"] for play in self.plays]
        return simenv_run(*files, *MODELS, "-k", k, "--concurrency", AT_ONCE, **self.where)

    def script(self, python, name):
        return lambda k: measure(python, HERE / name, "requests.json", k, AT_ONCE, **self.where)

    def cost(self, name, contender, k):
        """Milliseconds of CPU for each conversation."""
        once, often = self._checked(contender, 1), self._checked(contender, k)
        each = (often.cpu - once.cpu) / ((k - 1) * len(self.plays))
        start_up = once.cpu - each * len(self.plays)
        print(f"{name:12} {each * 1000:7.1f} ms a conversation, {start_up:4.1f} s to start, {often.peak_mb:4.0f} MB")
        return each * 1000

    def _checked(self, contender, k):
        usage, seen = contender(k), self.server.seen()
        assert seen["calls"] == k * self.calls, f"{seen['calls']} model calls, not {k * self.calls}"
        for name, requests in self.requests.items():
            assert list(map(_gist, seen["requests"][name])) == list(map(_gist, requests)), f"task {name} differs"
        return usage


def _gist(request):
    """All but what clients spell differently. Only a prompt's start counts: simenv's ends in the simulated time."""
    tools = [(tool["name"], list(tool["parameters"]["properties"])) for tool in _functions(request.get("tools"))]
    messages = [
        (
            message.get("content") or "",
            [json.loads(call["arguments"]) for call in _functions(message.get("tool_calls"))],
        )
        for message in request["messages"][1:]
    ]
    return request["model"], tools, request["messages"][0]["content"][:1000], messages


def _functions(items):
    return [item["function"] for item in items or ()]


def _inspect_version(python):
    code = "from importlib.metadata import version; print(version('inspect-ai'))"
    return subprocess.run([python, "-c", code], capture_output=True, text=True).stdout.strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="?", type=int, default=28, help="how many tasks, evenly spread (default: 28)")
    python = os.environ.get("INSPECT_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as name:
        if not (plays := retail_plays(Path(name), parser.parse_args().tasks)):
            print(NEEDS_TAU2)
            return
        with model_server(plays, Path(name)) as server:
            contest = Contest(plays, server, Path(name))
            print(f"{len(plays)} tasks, {contest.calls / len(plays):.1f} model calls a conversation")
            ours = contest.cost("simenv", contest.simenv, 21)
            floor = contest.cost("the floor", contest.script(sys.executable, "_floor.py"), 16)
            print(f"simenv takes {ours / floor:.2f} times the floor")
            if version := _inspect_version(python):
                theirs = contest.cost("inspect-ai", contest.script(python, "_inspect.py"), 4)
                print(f"inspect-ai {version} takes {theirs / ours:.1f} times simenv")
            else:
                print("inspect-ai skipped: see benchmarks/requirements.txt")
    print_load()


if __name__ == "__main__":
    main()
