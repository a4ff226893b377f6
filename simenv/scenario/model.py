"""The scenario format."""

import hashlib
import json
import re
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, PositiveInt, field_validator, model_serializer, model_validator

from simenv.scenario.base import Duration, Format, Many, Moment, Values
from simenv.scenario.faults import Event, Fault
from simenv.scenario.graders import Grader, Rows, Scoring, TrackedMetrics
from simenv.scenario.source import Source, read_yaml
from simenv.scenario.steps import one_step_each, step_fields

T = TypeVar("T")
LABELS = {"description", "tags", "difficulty", "split", "must_pass", "tracked_metrics"}
"""The keys of a scenario that change no trial."""
Line = Annotated[str, Field(pattern=r"\S")]


class Twist(Format):
    """A turn that the customer takes in mid-conversation."""

    direction: str | None = None
    """What the model customer is told to do. A twist written as plain text is this."""
    say: Line | None = None
    """The words that either customer says."""
    after_turn: PositiveInt | None = None
    """After the agent's nth reply."""
    when: Literal["asked_to_confirm"] | None = None

    shorthand: ClassVar[Values] = {"type": "string"}
    example: ClassVar[str] = '{after_turn: 2, say: "Cancel it instead."}'

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        return {"direction": raw} if isinstance(raw, str) else raw

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.say or self.direction):
            raise ValueError("a twist needs 'say' or 'direction'")
        return self


class User(Format):
    persona: str = "neutral"
    """A built-in persona's name, or a description."""
    goal: str = ""
    knows: Values = Field(default_factory=dict)
    """Facts that the customer gives when asked."""
    does_not_know: Many[str] = Field(default_factory=list)
    language: str | None = None
    """By default, the language that the script or goal is written in."""
    script: Many[Line] = Field(default_factory=list)
    twists: Many[Twist] = Field(default_factory=list)
    leaves_after: PositiveInt | None = None
    """The customer walks away after this many messages."""

    example: ClassVar[str] = '{goal: Get a refund, knows: {zip: 02134}, script: ["My mug broke."]}'

    @field_validator("knows", mode="before", json_schema_input_type=Values | list[Values])
    @classmethod
    def _may_be_listed(cls, raw: Any) -> Any:
        if not isinstance(raw, list):
            return raw
        facts = [fact for entry in raw for fact in (entry.items() if isinstance(entry, dict) else [(None, entry)])]
        if None in dict(facts) or len(dict(facts)) < len(facts):
            raise ValueError("give each fact once, with its value, like {email: dana@example.com, zip: 02134}")
        return dict(facts)


class Step(Format):
    """A line of `solution` or `history`: `TOOL: {arguments}`, `say: text` or, in history, `user: text`."""

    speaker: Literal["user", "agent"] | None = None
    text: str = ""
    tool: str | None = None
    arguments: Values = Field(default_factory=dict)
    refused: Literal["expected", "tolerated"] | None = None
    """The service refuses this call. `simenv check` still reports a refusal that is only tolerated."""

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        return raw if isinstance(raw, cls) else step_fields(raw)

    @model_serializer
    def _as_written(self) -> Values:
        if self.tool:
            return {self.tool: self.arguments} | ({"refused": self.refused} if self.refused else {})
        return {"user" if self.speaker == "user" else "say": self.text}


class Scenario(Format):
    __slots__ = ("_derived", "_source")  # not fields: they take no part in equality, copies or dumps

    id: Line = "scenario"
    """By default, the file's name."""
    description: str = ""
    domain: str = "shop"
    """A bundled domain's name, FILE.py:NAME or MODULE:NAME."""
    tags: Many[str] = Field(default_factory=list)
    difficulty: str | None = None
    """Any label; the bundled scenarios use common, hard and edge."""
    split: Literal["dev", "test"] = "dev"
    must_pass: bool = False
    now: Moment = datetime(2026, 3, 30, 10, tzinfo=UTC)
    turn_time: Duration = timedelta(seconds=30)
    given: Rows = Field(default_factory=dict)
    history: Many[Step] = Field(default_factory=list)
    user: User = Field(default_factory=User)
    faults: Many[Fault] = Field(default_factory=list)
    events: Many[Event] = Field(default_factory=list)
    graders: Many[Grader] = Field(default_factory=list)
    waive: Many[str] = Field(default_factory=list)
    """Invariants that do not apply here, by name."""
    scoring: Scoring | None = None
    tracked_metrics: Many[TrackedMetrics] = Field(default_factory=list)
    solution: list[Step] | None = None

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        """A key that starts with `x-` only holds anchors."""
        return {key: raw[key] for key in raw if not str(key).startswith("x-")} if isinstance(raw, dict) else raw

    @field_validator("tags")
    @classmethod
    def _one_tag_each(cls, tags: list[str]) -> list[str]:
        return [tag.strip() for written in tags for tag in re.split("[,，、]", written) if tag.strip()]

    @field_validator("scoring", mode="before", json_schema_input_type=Scoring | Literal["all"] | None)
    @classmethod
    def _all_is_the_default(cls, raw: Any) -> Any:
        return None if raw == "all" else raw

    @field_validator("now")
    @classmethod
    def _leaves_room_for_the_clock(cls, now: datetime) -> datetime:
        if not 1971 <= now.year <= 3000:
            raise ValueError("the year must be between 1971 and 3000")
        return now

    @classmethod
    def read(cls, raw: Any, source: Source | None = None) -> Self:
        if isinstance(raw, dict):
            raw, source = one_step_each(raw, source or Source())
        scenario = super().read(raw, source)
        object.__setattr__(scenario, "_source", source)
        return scenario

    @classmethod
    def from_file(cls, path: Path) -> Self:
        raw, source = read_yaml(path)
        return cls.read({"id": path.stem, **raw} if isinstance(raw, dict) else raw, source)

    @property
    def source(self) -> Source:
        return getattr(self, "_source", None) or Source()

    @property
    def folder(self) -> Path | None:
        """What the scenario's relative paths count from."""
        return self.source.file.parent if self.source.file else None

    def to_data(self) -> Values:
        """The scenario as JSON that `read` accepts."""
        return self.model_dump(mode="json", exclude_unset=True)

    def reread(self) -> Self:
        """A copy for which nothing has been worked out yet."""
        return self.read(self.to_data(), self.source)

    def replace(self, **changes: Any) -> Self:
        """A copy with some keys written anew, in the file's format."""
        copy = self.read(self.to_data() | changes, self.source)
        for key, (value, depends_on) in getattr(self, "_derived", {}).items():
            if depends_on and not changes.keys() & depends_on:
                copy.derive(key, lambda: value, depends_on)  # noqa: B023  (called at once)
        return copy

    def with_user(self, **changes: Any) -> Self:
        return self.replace(user=self.to_data().get("user", {}) | changes)

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change a trial; not with layout, comments or labels."""
        data = self.model_dump(mode="json", exclude_defaults=True, exclude=LABELS)
        return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]

    def derive(self, key: Hashable, build: Callable[[], T], depends_on: tuple[str, ...] = ()) -> T:
        """Work something out once for all trials. It carries over to a copy that keeps the keys it `depends_on`."""
        if not hasattr(self, "_derived"):
            object.__setattr__(self, "_derived", {})
        derived: dict[Hashable, tuple[T, tuple[str, ...]]] = self._derived  # type: ignore[attr-defined]
        if key not in derived:
            derived[key] = build(), depends_on
        return derived[key][0]

    def at(self, *place: str | int) -> AbstractContextManager[None]:
        return self.source.at(*place)
