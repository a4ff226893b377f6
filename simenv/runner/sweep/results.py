"""What came of a case, and what a sweep adds up to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from simenv import exit_codes
from simenv.record.spans import ToolSpan
from simenv.record.trial import Trial
from simenv.runner.promote import Regression
from simenv.runner.sweep.cases import Case

Verdict = Literal["harmful", "unconfirmed", "crashed", "open", "gave_up", "recovered", "not_reached", "unfair"]
"""The worst first."""

_UNDONE = ("missing", "unsaid")
_LONG_WINDED = ("too_long", "too_many", "order")
"""A fault costs calls and turns that a scenario's limits did not allow for."""
_PLAINEST = {"duplicate": 0, "invariant": 1}
"""Where one call fails several checks, these name its cause best."""


@dataclass(frozen=True, slots=True)
class Bug:
    """What went wrong, in terms that cases with one cause share, whatever their fault and scenario."""

    kind: str
    subject: str
    check: str = field(compare=False)

    @property
    def is_harm(self) -> bool:
        return self.check != "conversation"


@dataclass(slots=True)
class Result:
    case: Case
    verdict: Verdict
    reason: str = ""
    bug: Bug | None = None


@dataclass
class Finding:
    """A bug that has been seen twice, with the fewest faults that show it."""

    bug: Bug
    case: Case
    trial: Trial
    results: list[Result]
    regression: Regression | None = None


@dataclass
class Harvest:
    starts: list[str] = field(default_factory=list)
    """The scenarios that were swept."""
    unswept: list[Trial] = field(default_factory=list)
    """For each scenario that the agent never passed, its last trial."""
    results: list[Result] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    untried: list[Case] = field(default_factory=list)
    stopped: str | None = None
    """Why some cases were not tried."""
    interrupted: bool = False
    trials: int = 0
    model_calls: int = 0
    reused_calls: int = 0

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(result.verdict for result in self.results)

    def exit_code(self, fail_on_crash: bool = False) -> int:
        counts = self.counts
        if self.interrupted:
            return exit_codes.INTERRUPTED
        if counts["harmful"] or any(map(did_harm, self.unswept)) or (fail_on_crash and counts["crashed"]):
            return exit_codes.FAILED
        was_given = len(self.results) > counts["not_reached"] + counts["unfair"]
        is_open = counts["open"] or counts["unconfirmed"] or any(trial.outcome != "fail" for trial in self.unswept)
        return exit_codes.OPEN if is_open or not was_given else exit_codes.PASSED


def result_of(case: Case, trial: Trial) -> Result:
    known = set(bugs_in(case.start.trial))  # weighted scoring can pass a trial that has one
    if bug := next((bug for bug in bugs_in(trial) if bug not in known), None):
        reason = next(check.reason for check in trial.failed_checks if check.name == bug.check)
        return Result(case, "harmful" if bug.is_harm else "crashed", reason, bug)
    if trial.outcome in ("error", "invalid"):
        return Result(case, "open", trial.reason)
    if broken := next((check for check in trial.checks if check.outcome == "error"), None):
        return Result(case, "open", f"{broken.name}: {broken.reason}")
    if len(case.start.hits(trial)) < len(case.blows):
        return Result(case, "not_reached", "the agent took another path, and the fault never fired")
    if trial.outcome == "fail":
        for check in trial.failed_checks:
            if not check.details or any(found["kind"] not in _LONG_WINDED for found in check.details):
                return Result(case, "gave_up", check.reason)
    return Result(case, "recovered")


def did_harm(trial: Trial) -> bool:
    return any(bug.is_harm for bug in bugs_in(trial))


def bugs_in(trial: Trial) -> list[Bug]:
    """Harm in the order that it was done, and then a crash or a hang."""
    found = []
    for check in trial.failed_checks:
        for detail in check.details or [{"kind": check.name, "harm": check.harm}]:
            is_veto = check.veto and detail["kind"] not in _UNDONE and trial.outcome == "fail"
            if detail.get("harm") or is_veto:
                at = detail.get("span") or len(trial.spans)
                span = next((span for span in trial.spans[at : at + 1] if isinstance(span, ToolSpan)), None)
                subject = detail.get("invariant") or detail.get("type") or (span.tool if span else check.name)
                found.append(((at, _PLAINEST.get(detail["kind"], 2)), Bug(detail["kind"], subject, check.name)))
    bugs = [bug for _, bug in sorted(found, key=lambda item: item[0])]
    if trial.end.blame == "agent" and trial.outcome == "fail":
        exception = trial.end.detail.partition("crashed with ")[2].replace(":", " ").partition(" ")[0]
        bugs.append(Bug(trial.end.reason, exception, "conversation"))
    return bugs
