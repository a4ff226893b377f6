"""`simenv run` at scale, through the command line. With no arguments it runs each part at its default size.

concurrent N     N conversations at once, with a model that takes 2 s
workers N        N trials of simenv's own work, and N/6 of an agent that computes, on one worker and on two
long-function N  N trials against 1,000, with an agent that is a function
long-model N     the same with the built-in agent
start-up N       the best of N starts
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks._plays import NEEDS_TAU2, calls_in, retail_plays
from benchmarks._processes import MODELS, SIMENV, measure, model_server, print_load, simenv_run
from benchmarks._refund import PLAY, SCENARIO

LATENCY = 2
SHORT_RUN = 1000
AGENTS = Path(__file__).with_name("_refund.py")
FUNCTION = ("--agent", f"{AGENTS}:agent")


def concurrent(folder, count):
    """All play one task of the usual length: in a mix, short conversations would hide behind the longest."""
    plays = retail_plays(folder, 1)
    if not plays:
        print(f"{NEEDS_TAU2} This is the shop's shorter refund instead.")
    [play] = plays or [PLAY]

    def run(k, latency):
        with model_server([play], folder, latency) as server:
            usage = simenv_run(play["file"], *MODELS, "-k", k, "--concurrency", k, cwd=folder, env=server.env)
            seen = server.seen()
        assert (seen["calls"], seen["most_open"]) == (k * calls_in(play), k), "the calls were not all made at once"
        return usage

    start_up, usage, ideal = run(1, 0).wall, run(count, LATENCY), calls_in(play) * LATENCY
    print(
        f"{count} conversations at once, of {calls_in(play)} calls: {usage.wall:.1f} s, {usage.wall / ideal:.2f} times "
        f"the ideal, or {(usage.wall - start_up) / ideal:.2f} without start-up; {usage.peak_mb:.0f} MB"
    )


def workers(folder, count):
    """Two separate runs at once, each of half the trials, show the most that this machine's cores can give."""

    def wall(agent, k, workers=1):
        return simenv_run(PLAY["file"], "--agent", agent, "-k", k, "--workers", workers, cwd=folder).wall

    for agent, k in ((f"{AGENTS}:busy", count // 6), (f"{AGENTS}:agent", count)):
        (one, one_start), (two, two_start) = ((wall(agent, k, n), wall(agent, 2, n)) for n in (1, 2))
        with ThreadPoolExecutor() as pool:
            apart = max(pool.map(wall, [agent] * 2, [k // 2] * 2))
        alone = one - one_start
        print(
            f"{k:,} trials of {Path(agent).name}, {alone * 1000 / k:.0f} ms each: two workers are {one / two:.2f} "
            f"times as fast as one, or {alone / (two - two_start):.2f} without start-up "
            f"(two separate runs: {alone / (apart - one_start):.2f})"
        )


def long_run(agent, folder, count):
    with model_server([PLAY], folder) as server:
        start, short, long = (
            simenv_run(PLAY["file"], *agent, "-k", 1 + k, cwd=folder, env=server.env) for k in (0, SHORT_RUN, count)
        )
    name = Path(agent[1]).name
    for k, usage in ((SHORT_RUN, short), (count, long)):
        cpu, wall = ((spent * 1000 / k) for spent in (usage.cpu - start.cpu, usage.wall - start.wall))
        print(f"{k:7,} trials of {name}: {cpu:.2f} ms CPU, {wall:.2f} ms wall each; {usage.peak_mb:.0f} MB")


def start_up(folder, tries):
    with model_server([PLAY], folder) as server:
        where = {"cwd": folder, "env": server.env}
        commands = {
            "python": partial(measure, sys.executable, "-c", "pass", **where),
            "simenv --help": partial(measure, SIMENV, "--help", **where),
            "one trial of a function": partial(simenv_run, PLAY["file"], *FUNCTION, **where),
            "one trial of two models": partial(simenv_run, PLAY["file"], *MODELS, **where),
        }
        for name, command in commands.items():
            print(f"{name:24} {min(command().wall for _ in range(tries)):.2f} s")


PARTS = {
    "concurrent": (concurrent, 500),
    "workers": (workers, 2400),
    "long-function": (partial(long_run, FUNCTION), 3000),
    "long-model": (partial(long_run, MODELS[:2]), 3000),
    "start-up": (start_up, 3),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("size", nargs="?", type=int)
    asked = parser.parse_args()
    for part, size in [PARTS[asked.part]] if asked.part else PARTS.values():
        with tempfile.TemporaryDirectory() as name:
            Path(name, PLAY["file"]).write_text(json.dumps(SCENARIO), encoding="utf-8")
            part(Path(name), asked.size or size)
    print_load()


if __name__ == "__main__":
    main()
