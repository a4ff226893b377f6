"""What an audit finds, and how it reads a rehearsal."""

from dataclasses import dataclass, field, replace

from simenv.checks.transcript import lacks_usage
from simenv.checks.verdict import decide
from simenv.record.trial import End, Outcome, Trial
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place


@dataclass(frozen=True)
class Problem:
    kind: str
    """A mutant's name, or what else is wrong in a few words."""
    message: str
    mend: str
    place: Place = ()


@dataclass
class Audit:
    scenario: Scenario
    problems: list[Problem] = field(default_factory=list)
    killed: int = 0
    survived: int = 0
    equivalent: int = 0
    """Mutants that ended as the solution does, apart from incidental changes."""
    refused: int = 0
    """Mutants whose wrong call changed nothing, so that they say nothing about the checks."""


def outcome_of(trial: Trial, scenario: Scenario) -> Outcome:
    """The outcome, apart from a token budget, which no rehearsal can be held to."""
    return _decided(trial, scenario, trial.end, ())


def checks_fail(trial: Trial, scenario: Scenario, ignoring: tuple[str, ...] = ()) -> bool:
    """Whether the checks themselves fail the trial, however its conversation ended."""
    return _decided(trial, scenario, End(reason="finished"), ignoring) == "fail"


def why(trial: Trial) -> str:
    bad = [check for check in trial.checks if check.outcome in ("fail", "error") and not lacks_usage(check)]
    return "; ".join(f"{check.name}: {check.reason}" for check in bad) or trial.reason


def _decided(trial: Trial, scenario: Scenario, end: End, ignoring: tuple[str, ...]) -> Outcome:
    checks = [c for c in trial.checks if c.name not in ("conversation", *ignoring) and not lacks_usage(c)]
    copy = replace(trial, checks=checks, end=end)
    decide(copy, scenario)
    return copy.outcome
