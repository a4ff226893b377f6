"""A trial's record: one line of trials.jsonl."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from simenv.record.changes import Change
from simenv.record.spans import FiredFault, MessageSpan, ModelSpan, Span, ToolSpan, calls_in, messages_in
from simenv.text import storable

Outcome = Literal["pass", "fail", "invalid", "error"]
Blame = Literal["agent", "test", "environment"]
Category = Literal["intent", "planning", "tool_choice", "arguments", "result_handling", "reply", "unclassified"]
TrialKey = tuple[str, int]
"""A scenario's id and a trial's number."""

UNANSWERABLE = "unanswerable_question"
"""The end reason of a scripted customer who was asked something that the scenario does not say."""


@dataclass(kw_only=True, slots=True)
class CheckResult:
    name: str = ""
    outcome: Literal["pass", "fail", "error", "skipped"]
    reason: str = ""
    span: int | None = None
    """The first span that broke the check, where one did."""
    harm: bool = False
    """The agent did or said something wrong, as against leaving something undone."""
    veto: bool = False
    weight: float = 1.0
    details: list[dict[str, Any]] = field(default_factory=list)
    """The findings one by one, for the report and for review. Each has a `kind`."""


@dataclass(kw_only=True, slots=True)
class End:
    """Why the conversation stopped. With no blame, it ran its course."""

    reason: str
    blame: Blame | None = None
    detail: str = ""


class Ended(Exception):
    """Raised by either side to stop the conversation."""

    def __init__(self, reason: str, blame: Blame | None = None, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.end = End(reason=reason, blame=blame, detail=storable(detail))


@dataclass(kw_only=True, slots=True)
class Failure:
    category: Category = "unclassified"
    span: int | None = None
    reason: str = ""
    source: Literal["rule", "judge", "person"] = "rule"


@dataclass(kw_only=True, slots=True)
class Trial:
    scenario: str
    trial: int
    outcome: Outcome = "error"
    reason: str = ""
    """What the checks alone do not explain about the outcome."""
    score: float | None = None
    """The weighted share of the checks that passed."""
    checks: list[CheckResult] = field(default_factory=list)
    failure: Failure | None = None
    end: End = field(default_factory=lambda: End(reason="finished"))
    excuse: str | None = None
    """Trouble that was not the agent's, such as a model provider that was down or a blocked host."""
    unreachable: bool = False
    """Added faults put the expected state out of a careful player's reach, so only harm fails."""
    spans: list[Span] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    real_duration_ms: float = 0.0

    @property
    def key(self) -> TrialKey:
        return self.scenario, self.trial

    @property
    def turns(self) -> int:
        return max((span.turn for span in self.spans), default=0)

    @property
    def calls(self) -> list[ToolSpan]:
        """The agent's tool calls, `history` apart."""
        return calls_in(self.spans)

    @property
    def faults(self) -> list[FiredFault]:
        """Those that hit the agent's calls."""
        return [fault for call in self.calls for fault in call.faults]

    @property
    def messages(self) -> list[MessageSpan]:
        return messages_in(self.spans)

    @property
    def model_calls(self) -> list[ModelSpan]:
        return [span for span in self.spans if isinstance(span, ModelSpan)]

    @property
    def failed_checks(self) -> list[CheckResult]:
        return [check for check in self.checks if check.outcome == "fail"]

    @property
    def is_vetoed(self) -> bool:
        return self.outcome == "fail" and any(check.veto for check in self.failed_checks)

    def to_json(self) -> bytes:
        return _adapter().dump_json(self)

    @staticmethod
    def from_json(line: bytes | str) -> "Trial":
        return _adapter().validate_json(line)


@cache
def _adapter() -> TypeAdapter[Trial]:
    return TypeAdapter(Trial)
