"""The CPU of each command that works on files, at a usual size and at ten times that. Linear growth is a ratio of 10.

The commands run in this process, after a small warm-up, so that start-up does not flatter the ratios.
"""

import contextlib
import io
import json
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from typer import Exit

from simenv.cli.commands.check import check
from simenv.cli.commands.compare import compare
from simenv.cli.commands.import_ import Kind, import_
from simenv.cli.commands.regrade import regrade
from simenv.cli.commands.report import report
from simenv.files import bundled
from simenv.loading import load_suite, read_suite
from simenv.runner.folder import RunFolder
from simenv.runner.schedule import run_suite
from simenv.settings import Settings

SCENARIOS, TRIALS, CONVERSATIONS = 20, 8, 200
ROUNDS = 2
_outs = count()


def main() -> None:
    with TemporaryDirectory() as name:
        root = Path(name)
        smoke = load_suite([bundled("scenarios")], ["smoke"])[:SCENARIOS]
        runs = [
            run_suite(smoke, Settings().replace(agent=f"demo:{agent}"), root / agent) for agent in ("careful", "naive")
        ]
        usual = _commands(root / "usual", runs, 1, TRIALS)
        for command in usual.values():
            _cpu(command)
        grown = {
            "scenarios": _commands(root / "wide", runs, 10, TRIALS),
            "trials": _commands(root / "deep", runs, 1, 10 * TRIALS),
        }
        print(
            f"The usual size is {len(smoke)} scenarios of {TRIALS} trials, or {CONVERSATIONS} conversations to import."
        )
        print(f"{'command':<20}{'usual, ms':>10}   CPU at ten times the")
        for title, command in usual.items():
            larger = {axis: commands[title] for axis, commands in grown.items()}
            if title not in ("report", "compare", "regrade"):
                larger = {"input": larger["scenarios"]}
            rounds = [[_cpu(each) for each in (command, *larger.values())] for _ in range(ROUNDS)]
            small, *large = map(min, zip(*rounds, strict=True))
            ratios = ", ".join(f"{axis}: {cpu / small:.1f}x" for axis, cpu in zip(larger, large, strict=True))
            print(f"{title:<20}{small * 1000:>10.0f}   {ratios}", flush=True)


def _commands(root: Path, runs: list[RunFolder], copies: int, k: int) -> dict[str, Callable[[], None]]:
    files = root / "scenarios"
    files.mkdir(parents=True)
    for name, scenario in runs[0].scenarios.items():
        for copy in range(copies):
            text = yaml.safe_dump(scenario.to_data() | {"id": f"{name}-{copy}"}, sort_keys=False)
            (files / f"{name}-{copy}.yaml").write_text(text, encoding="utf-8")
    old, new = (_multiplied(run, files, root / run.path.name, copies, k) for run in runs)
    talks = [_talk(number) for number in range(CONVERSATIONS * copies)]
    rewards = [{"task_id": n // 4, "trial": n % 4, "reward": n % 2, "traj": talk} for n, talk in enumerate(talks)]
    (root / "chat.json").write_text(json.dumps([{"messages": talk} for talk in talks]), encoding="utf-8")
    (root / "tau.json").write_text(json.dumps(rewards), encoding="utf-8")
    return {
        "report": lambda: report(new),
        "compare": lambda: compare([old, new]),
        "regrade": lambda: regrade(new, out=root / f"out-{next(_outs)}"),
        "check": lambda: check([files]),
        "import chat": lambda: import_(Kind.CHAT, root / "chat.json", root / f"out-{next(_outs)}"),
        "import tau-results": lambda: import_(Kind.TAU_RESULTS, root / "tau.json", root / f"out-{next(_outs)}"),
    }


def _multiplied(run: RunFolder, files: Path, out: Path, copies: int, k: int) -> Path:
    folder = RunFolder.create(out, read_suite([files]), run.settings.replace(k=k, judge=["none"]))
    trials = list(run.trials())
    folder.rewrite(
        replace(t, scenario=f"{t.scenario}-{c}", trial=n) for n in range(k) for c in range(copies) for t in trials
    )
    return out


def _talk(number: int) -> list[dict[str, object]]:
    """Each has its own email and phone number to replace."""
    call = {"id": "a", "function": {"name": "query_order", "arguments": json.dumps({"order_id": f"SO-{number}"})}}
    return [
        {
            "role": "user",
            "content": f"Where is SO-{number}? I am user{number}@mail.test, phone +1 415 555 {number:04}.",
        },
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": json.dumps({"id": f"SO-{number}", "status": "shipped"})},
        {"role": "assistant", "content": f"Order SO-{number} has shipped."},
    ]


def _cpu(command: Callable[[], None]) -> float:
    started = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exit):
        command()
    return time.process_time() - started


if __name__ == "__main__":
    main()
