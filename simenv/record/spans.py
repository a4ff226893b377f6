"""Spans: everything that was said, asked of a model or called, in order."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

KEY = "idempotency_key"


@dataclass(kw_only=True, slots=True)
class BaseSpan:
    id: int = 0
    """The span's index in its trial."""
    turn: int = 0
    """How many messages the customer had sent. 0 is the scenario's `history`."""
    sim_time: str = ""
    # Real timings, and only they, start with `real_`: the rest of a record depends on the seed alone.
    real_start_ms: float = 0.0
    real_duration_ms: float = 0.0


@dataclass(kw_only=True, slots=True)
class MessageSpan(BaseSpan):
    kind: Literal["message"] = "message"
    role: Literal["user", "agent"]
    text: str


@dataclass(kw_only=True, slots=True)
class ModelSpan(BaseSpan):
    """A call to a model. What the provider did not report is None, never zero."""

    kind: Literal["model"] = "model"
    role: Literal["user", "agent", "judge"]
    model: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cost: float | None = None
    real_first_token_ms: float | None = None
    finish_reason: str | None = None
    retries: int = 0
    error: str | None = None
    """Why the provider gave no answer. It is set while the call is in flight, too."""
    rejected: str | None = None
    """The rule for which a simulated customer's message was thrown away."""
    request: str | None = None
    """A digest of the request, by which a later trial can reuse this answer."""
    reused: bool = False
    """The answer came from a record, and was not paid for again."""
    output: Any = None
    """The provider's own message or output items, from which a conversation can be taken up again."""

    @property
    def tokens(self) -> int | None:
        if self.input_tokens is None or self.output_tokens is None:
            return None
        return self.input_tokens + self.output_tokens


@dataclass(kw_only=True, slots=True)
class FiredFault:
    kind: str
    when: str | None = None
    index: int = 0
    """Its place among the scenario's faults, followed by the added ones."""


@dataclass(kw_only=True, slots=True)
class ToolSpan(BaseSpan):
    """A tool call: `ok`, `status`, `data`, `code` and `error` are what the agent saw."""

    kind: Literal["tool"] = "tool"
    tool: str
    arguments: Any
    """As they were sent: a mapping, unless they were malformed."""
    ok: bool = False
    status: int = 0
    data: Any = None
    code: str | None = None
    error: str | None = None
    fault: FiredFault | None = None
    """The fault that shaped the reply."""
    earlier_faults: list[FiredFault] = field(default_factory=list)
    """Others that hit the same call first, such as latency."""
    writes: bool = False
    committed: bool = False
    """The call changed rows, whatever the agent was told."""
    replayed: bool = False
    """An idempotency key gave the answer of an earlier call."""
    bug: str | None = None
    """The exception with which the tool itself crashed."""

    @property
    def params(self) -> dict[str, Any]:
        return self.arguments if isinstance(self.arguments, dict) else {}

    @property
    def params_without_key(self) -> dict[str, Any]:
        return {name: value for name, value in self.params.items() if name != KEY}

    @property
    def carried_out(self) -> bool:
        return self.ok or self.committed

    @property
    def faults(self) -> list[FiredFault]:
        return [*self.earlier_faults, self.fault] if self.fault else []

    def add_fault(self, fault: FiredFault) -> None:
        self.earlier_faults, self.fault = self.faults, fault


@dataclass(kw_only=True, slots=True)
class EventSpan(BaseSpan):
    kind: Literal["event"] = "event"
    description: str


Span = Annotated[MessageSpan | ModelSpan | ToolSpan | EventSpan, Field(discriminator="kind")]


def calls_in(spans: Sequence[Span]) -> list[ToolSpan]:
    """The agent's tool calls, `history` apart."""
    return [span for span in spans if isinstance(span, ToolSpan) and span.turn]


def messages_in(spans: Sequence[Span]) -> list[MessageSpan]:
    """What both sides said, `history` apart."""
    return [span for span in spans if isinstance(span, MessageSpan) and span.turn]


def last_act(spans: Sequence[Span]) -> Span | None:
    """The last message, tool call or event."""
    return next((span for span in reversed(spans) if not isinstance(span, ModelSpan)), None)


def ms_since(started: float) -> float:
    """A real timing, from a reading of `time.perf_counter`."""
    return round((time.perf_counter() - started) * 1000, 3)
