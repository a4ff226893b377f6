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
from collections import defaultdict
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

    def costs(self, contenders, rounds):
        """Each one's CPU for a conversation. They take turns and the best round counts, to keep noise out of ratios."""
        runs = defaultdict(list)
        for _ in range(rounds):
            for name, (contender, often) in contenders.items():
                for k in (1, often):
                    runs[name, k].append(self._checked(contender, k))
        costs = {}
        for name, (_, k) in contenders.items():
            once, often = (min(runs[name, n], key=lambda usage: usage.cpu) for n in (1, k))
            costs[name] = each = (often.cpu - once.cpu) / ((k - 1) * len(self.plays))
            start_up = once.cpu - each * len(self.plays)
            print(f"{name:20} {each * 1000:6.1f} ms a conversation, {start_up:3.1f} s to start, {often.peak_mb:.0f} MB")
        return costs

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
    parser.add_argument("tasks", nargs="?", type=int, default=16, help="how many tasks, evenly spread (default: 16)")
    parser.add_argument("--rounds", type=int, default=2)
    asked = parser.parse_args()
    python = os.environ.get("INSPECT_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as folder:
        if not (plays := retail_plays(Path(folder), asked.tasks)):
            print(f"Skipped. {NEEDS_TAU2}")
            return
        with model_server(plays, Path(folder)) as server:
            contest = Contest(plays, server, Path(folder))
            print(f"{len(plays)} tasks, {contest.calls / len(plays):.1f} model calls a conversation")
            floor = contest.script(sys.executable, "_floor.py")
            contenders = {"simenv": (contest.simenv, 21), "the floor": (floor, 21)}
            if version := _inspect_version(python):
                contenders[f"inspect-ai {version}"] = contest.script(python, "_inspect.py"), 4
            else:
                print("inspect-ai is not installed: see benchmarks/requirements.txt.")
            costs = contest.costs(contenders, asked.rounds)
    ours = costs.pop("simenv")
    for name, theirs in costs.items():
        print(f"simenv takes {ours / theirs:.3f} times the CPU of {name}")
    print_load()


if __name__ == "__main__":
    main()
