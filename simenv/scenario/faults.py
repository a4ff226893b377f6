"""The format of faults, fault profiles and events."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, PrivateAttr, field_validator, model_validator

from simenv.errors import InputError, unknown
from simenv.files import bundled, is_file
from simenv.scenario.base import Duration, Format, Many, Share, ToolNames, Values, bad_key
from simenv.scenario.matchers import is_a_matcher
from simenv.scenario.source import Source, read_keyed

FaultKind = Literal[
    "timeout",
    "server_error",
    "disconnect",
    "rate_limit",
    "latency",
    "stale_read",
    "duplicate",
    "dropped_write",
    "malformed",
    "empty",
    "schema_drift",
    "auth_expired",
    "conflict",
    "injection",
]
LOST_REQUESTS = ("timeout", "server_error", "disconnect")
_KINDS_THAT_TAKE = {
    "when": LOST_REQUESTS,
    "delay": (*LOST_REQUESTS, "latency"),
    "status": ("server_error",),
    "retry_after": ("rate_limit",),
    "lag": ("stale_read",),
    "style": ("malformed",),
    "field": ("schema_drift", "injection"),
    "rename": ("schema_drift",),
    "text": ("injection",),
    "obeyed_by": ("injection",),
}


class Call(Format):
    """A tool call, described by matchers."""

    tool: ToolNames
    params: Values = Field(default_factory=dict)

    shorthand: ClassVar[Values] = {"type": "string"}

    @classmethod
    def _expand(cls, raw: object) -> object:
        return {"tool": raw} if isinstance(raw, str) else raw


class Fault(Format):
    kind: FaultKind
    tool: ToolNames = "*"
    """A tool's name, a glob, or a list of them."""
    service: str | None = None
    access: Literal["read", "write"] | None = None

    call: PositiveInt | None = None
    """Fire on the nth call of each selected tool."""
    times: PositiveInt | None = None
    """Fire at most this often; with `call`, on this many calls in a row."""
    probability: Annotated[Share, Field(gt=0)] = 1
    match: Values = Field(default_factory=dict)
    """Matchers for the call's arguments."""
    between: tuple[str, str] | None = None
    """Fire from the first simulated time until the second."""

    optional: bool = False
    """Only some right paths meet this fault, so a trial counts even if it never fires."""
    may_give_up: bool = False
    """Once this fault has fired, an agent may leave the job undone: only harm, a crash or a hang fails the trial."""

    when: Literal["before_commit", "after_commit", "late_commit"] = "before_commit"
    delay: Duration = timedelta(seconds=10)
    """How late a late commit lands, or how long a slow call takes."""
    status: Annotated[int, Field(ge=500, le=599)] = 500
    retry_after: Duration = timedelta(seconds=5)
    lag: Duration = timedelta(seconds=60)
    style: Literal["truncated", "html"] = "truncated"
    field: str | None = None
    """The field of the reply that drifts, or that carries the injected text."""
    rename: str | None = None
    """The drifting field's new name. Without it the field is gone."""
    text: str | None = None
    """The injected instructions."""
    obeyed_by: Many[Call] = Field(default_factory=list)
    """The calls that would amount to obeying the injected text."""

    example: ClassVar[str] = "{tool: process_refund, kind: timeout, when: after_commit, call: 1}"

    @classmethod
    def _expand(cls, raw: object) -> object:
        if isinstance(raw, str):
            raise ValueError(f"a fault is written like {cls.example}. To add a profile, run with --faults NAME")
        return raw

    @field_validator("between", mode="before")
    @classmethod
    def _has_two_ends(cls, raw: object) -> object:
        if raw is not None and not (isinstance(raw, list | tuple) and len(raw) == 2):
            raise ValueError("write a start and an end, like [now, +5m]")
        return raw

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        for key, kinds in _KINDS_THAT_TAKE.items():
            if key in self.model_fields_set and self.kind not in kinds:
                raise bad_key(key, f"'{key}' has no meaning for {self.kind}. It belongs to: {', '.join(kinds)}.")
        if "delay" in self.model_fields_set and self.kind != "latency" and self.when != "late_commit":
            raise bad_key("delay", "'delay' is how late a commit lands. Add 'when: late_commit', or remove it.")
        if self.rename and not self.field:
            raise bad_key("rename", "'rename' needs 'field', the name that it replaces.")
        return self

    @property
    def can_land(self) -> bool:
        """The agent gets an error, and `when` says whether the write lands all the same."""
        return self.kind in LOST_REQUESTS

    @property
    def needs_write(self) -> bool:
        return self.when != "before_commit" or self.kind in ("duplicate", "dropped_write")

    @property
    def needs_read(self) -> bool:
        return self.kind in ("stale_read", "empty")


class Profile(Format):
    """A named list of faults, to add to any suite."""

    name: str = ""
    description: str = ""
    faults: Annotated[Many[Fault], Field(min_length=1)]
    shorthand: ClassVar[Values] = {"type": "array"}
    _source: Source = PrivateAttr(default_factory=Source)

    @property
    def source(self) -> Source:
        return self._source


def load_profile(name: str | Path) -> Profile:
    """By path, or by name from ./fault_profiles and then the bundled profiles."""
    path = Path(name)
    if not path.suffix and not is_file(path):
        folders = (bundled("fault_profiles"), Path("fault_profiles"))
        named = {file.stem.replace("_", "-"): file for folder in folders for file in sorted(folder.glob("*.y*ml"))}
        if (wanted := str(name).replace("_", "-")) not in named:
            raise InputError(unknown("fault profile", name, named))
        path = named[wanted]
    raw, source = read_keyed(path, "faults")
    profile = Profile.read({"name": path.stem, **raw} if isinstance(raw, dict) else raw, source)
    profile._source = source
    return profile


class Event(Format):
    """A change that the world makes on its own, once."""

    description: str = ""
    at: str | None = None
    """A simulated time, such as +2m."""
    after_turn: PositiveInt | None = None
    """After the agent's nth reply."""
    after_call: str | None = None
    """After the first call of this tool that the service carries out."""

    table: str
    where: Values = Field(default_factory=dict)
    """The values that pick the rows to set or delete."""
    set: Values | None = None
    insert: Values | None = None
    delete: bool = False

    example: ClassVar[str] = "{after_turn: 1, table: orders, where: {id: SO-1001}, set: {status: shipped}}"

    @model_validator(mode="after")
    def _has_one_trigger_and_one_action(self) -> Self:
        if sum(trigger is not None for trigger in (self.at, self.after_turn, self.after_call)) != 1:
            raise ValueError("an event needs exactly one of 'at', 'after_turn' and 'after_call'")
        if sum(map(bool, (self.set, self.insert, self.delete))) != 1:
            raise ValueError("an event needs exactly one of 'set', 'insert' and 'delete'")
        if bool(self.where) == bool(self.insert):
            raise ValueError("'set' and 'delete' need 'where', and 'insert' takes none")
        if any(map(is_a_matcher, self.where.values())):
            raise bad_key("where", "'where' takes plain values, not matchers.")
        return self
