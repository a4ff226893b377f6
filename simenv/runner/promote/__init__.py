"""Turning a failed trial into a scenario that repeats it without chance or a model customer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simenv.errors import InputError
from simenv.files import is_yaml
from simenv.loading import load
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder
from simenv.runner.pinning import pinned_faults
from simenv.runner.promote.paths import moved
from simenv.runner.promote.script import scripted_user
from simenv.runner.rehearsal import rehearse
from simenv.runner.replay import replay
from simenv.scenario.model import Scenario
from simenv.scenario.writing import write_scenario
from simenv.text import shorten

TAG = "regression"
_DROPPED_TAGS = ("smoke", "capability")
"""A copy should not join a set that someone chose, nor be excused from blocking a run."""
_NO_WORLD = (
    "this conversation was imported, so there are no rows or faults to rebuild. "
    "Finish the scenario that `simenv import chat` drafts from it, or write one: it needs `given` and `graders`."
)


@dataclass(frozen=True)
class Regression:
    """A written scenario, and the proof of it."""

    file: Path
    recorded: Trial
    """The recorded words and calls, played and graded under the new file."""
    solved: Trial | None
    """The careful player of its solution, where it has one."""

    @property
    def is_proved(self) -> bool:
        return self.recorded.outcome == "fail" and (self.solved is None or self.solved.outcome == "pass")


async def promote(folder: RunFolder, trial: Trial, out: Path) -> Regression:
    """`out` is a file, or a folder for one."""
    scenario = folder.staged(folder.scenarios[trial.scenario])
    if scenario is None:
        raise InputError(_NO_WORLD, folder.path)
    if trial.outcome != "fail":
        found = f"trial {trial.trial} of '{trial.scenario}' ended as {trial.outcome}"
        raise InputError(f"only a failed trial can be promoted, and {found}.", folder.path)
    faults = pinned_faults(scenario, folder.settings.seed, trial, folder.profiles)
    if trial.unreachable:
        faults = [fault | {"may_give_up": True} if fault.get("optional") else fault for fault in faults]
    is_file = is_yaml(out) and not out.is_dir()
    file = out if is_file else out / file_name(trial.scenario, TAG, str(trial.trial))
    origin = f"Promoted from trial {trial.trial} of {trial.scenario}."
    return await write_regression(scenario, folder.settings.seed, trial, file, origin, faults=faults)


async def write_regression(
    scenario: Scenario, seed: int, trial: Trial, file: Path, origin: str, tags: Sequence[str] = (), **changes: Any
) -> Regression:
    """A key that `changes` leaves empty is left out. The file's name is its id."""
    data = moved(scenario, file.parent) | {"user": scripted_user(scenario, trial), **changes}
    data["tags"] = list(dict.fromkeys([*(tag for tag in scenario.tags if tag not in _DROPPED_TAGS), TAG, *tags]))
    data = {key: value for key, value in data.items() if key != "id" and (value or key not in changes)}
    reasons = [shorten(f"  {check.name}: {check.reason}", 240) for check in trial.failed_checks]
    comment = [origin, *([f"It was found with --seed {seed}."] if seed else []), "It failed:", *reasons]
    written = load(write_scenario(data, file, "\n".join(comment)), seed)
    solved = None if written.solution is None else await rehearse(written, seed)
    return Regression(file, await replay(written, seed, trial), solved)


def file_name(*parts: str) -> str:
    """Ids and tool names may hold anything, a slash too."""
    return "-".join(re.sub(r"[\W_]+", "-", part).strip("-")[:40] for part in parts if part) + ".yaml"
