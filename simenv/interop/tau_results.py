"""tau-bench's older results format, of any domain. The verdicts are the recorded ones."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import AliasPath, Field

from simenv.interop.messages import Message, spans_of
from simenv.interop.reading import Foreign, documents, entries
from simenv.interop.unstaged import write_run
from simenv.record.trial import CheckResult, End, Trial
from simenv.runner.folder import RunFolder
from simenv.runner.traces import NO_DOMAIN, RECORDED
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.text import shorten


class Action(Foreign):
    name: str
    kwargs: dict[str, Any] = Field(default_factory=dict)


class Record(Foreign):
    task_id: str
    trial: int = 0
    reward: float
    traj: list[Message]
    instruction: str = Field(default="", validation_alias=AliasPath("info", "task", "instruction"))
    actions: list[Action] | None = Field(default=None, validation_alias=AliasPath("info", "task", "actions"))
    error: str | None = Field(default=None, validation_alias=AliasPath("info", "error"))


def import_tau_results(source: Path, out: Path) -> RunFolder:
    read = documents(source, "tau-results", "a list of tau-bench's results, each with 'reward' and 'traj'")
    records = [document.read(Record, entry, f"results[{n}]") for n, (document, entry) in enumerate(entries(read))]
    scenarios: dict[str, Scenario] = {}
    trials, numbers = [], Counter[str]()
    for record in sorted(records, key=lambda record: record.trial):
        name = f"task-{record.task_id}"
        if name not in scenarios or not scenarios[name].user.goal:  # a record of a crash holds no task
            scenarios[name] = _scenario(name, record)
        trials.append(_trial(name, numbers[name], record))
        numbers[name] += 1
    return write_run(out, "tau-results", list(scenarios.values()), trials, Settings())


def _scenario(name: str, record: Record) -> Scenario:
    steps = [{action.name: action.kwargs} for action in record.actions or () if action.name != "respond"]
    solution = {} if record.actions is None else {"solution": steps}
    return Scenario.read({"id": name, "domain": NO_DOMAIN, "user": {"goal": record.instruction}, **solution})


def _trial(name: str, number: int, record: Record) -> Trial:
    trial = Trial(scenario=name, trial=number, spans=spans_of(record.traj, tau=True))
    passed = math.isclose(record.reward, 1, abs_tol=1e-6)
    reason = f"tau-bench recorded a reward of {record.reward:g}" + ("" if passed else ", and only 1 passes")
    trial.checks = [CheckResult(name=RECORDED, outcome="pass" if passed else "fail", reason=reason)]
    if record.error and not passed:
        detail = f"tau-bench recorded an exception: {shorten(record.error, 500)}"
        trial.end = End(reason="recorded_error", blame="environment", detail=detail)
    return trial
