"""A trial in a few lines, as data: what is kept of it once the record has streamed past."""

import hashlib
import json
from dataclasses import dataclass
from itertools import zip_longest

from simenv.record.likeness import is_prose, plain
from simenv.record.spans import KEY, FiredFault, ToolSpan
from simenv.record.trial import Failure, Outcome, Trial
from simenv.text import shorten


@dataclass(frozen=True, slots=True)
class Step:
    span: int
    tool: str
    arguments: str
    note: str
    """What set the call apart: its faults, a refusal, a commit behind an error."""
    gist: str
    """A digest of the arguments, without prose and keys, which differ between any two trials."""

    def __str__(self) -> str:
        return f"{self.tool} ({self.note})" if self.note else self.tool


@dataclass(frozen=True, slots=True)
class Story:
    trial: int
    outcome: Outcome
    reason: str
    steps: tuple[Step, ...]
    checks: tuple[tuple[str, str], ...]
    """The name and reason of each check that failed."""
    vetoed: bool
    failure: Failure | None

    @classmethod
    def of(cls, trial: Trial) -> "Story":
        checks = tuple((check.name, shorten(check.reason, 600)) for check in trial.failed_checks)
        steps = tuple(map(_step, trial.calls))
        return cls(
            trial.trial, trial.outcome, shorten(trial.reason, 600), steps, checks, trial.is_vetoed, trial.failure
        )


@dataclass(frozen=True, slots=True)
class Parting:
    """The first call at which two trials differ. None is a trial that had made its last call."""

    call: int
    before: Step | None
    after: Step | None


def parting(before: Story, after: Story) -> Parting | None:
    pairs = list(enumerate(zip_longest(before.steps, after.steps), 1))
    for call, (old, new) in pairs:
        if not old or not new or (old.tool, old.gist, old.note) != (new.tool, new.gist, new.note):
            return Parting(call, old, new)
    return next((Parting(call, old, new) for call, (old, new) in pairs if old.arguments != new.arguments), None)


def fault_name(fault: FiredFault) -> str:
    return f"{fault.kind}:{fault.when}" if fault.when not in (None, "before_commit") else fault.kind


def note_on(call: ToolSpan) -> str:
    notes = [fault.kind for fault in call.faults]
    if not call.ok and not call.fault:
        notes.append(call.code or "failed")
    if call.fault and call.fault.when == "late_commit":
        notes.append("commits late")
    elif call.committed and not call.ok:
        notes.append("committed")
    return ", ".join([*notes, "replayed"] if call.replayed else notes)


def _step(call: ToolSpan) -> Step:
    shown = {name: "..." if name == KEY and value else value for name, value in call.params.items()}
    telling = {name: plain(value) for name, value in shown.items() if value is not None and not is_prose(value)}
    gist = hashlib.sha256(json.dumps(telling, sort_keys=True).encode()).hexdigest()[:12]
    arguments = shorten(json.dumps(shown or call.arguments, ensure_ascii=False), 160)
    return Step(call.id, shorten(call.tool), arguments, note_on(call), gist)
