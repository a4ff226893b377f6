"""The format of graders, scoring and tracked metrics."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, model_validator

from simenv.scenario.base import Format, Many, Share, Values, bad_key
from simenv.scenario.faults import Call
from simenv.scenario.matchers import only_matchers

Rows = dict[str, Many[Values]]
"""Rows, or their matchers, by table."""
Test = Annotated[Any, AfterValidator(only_matchers)]
"""A matcher for a value that is never a mapping."""


class BaseGrader(Format):
    name: str | None = None
    """The check's name in results and weights. By default, its type."""
    weight: NonNegativeFloat | None = None
    veto: bool = False
    """A failure here fails the trial whatever the weights."""

    def _needs_one_of(self, *keys: str) -> Self:
        if all(getattr(self, key) in (None, []) for key in keys):
            raise ValueError(f"this grader checks nothing. Give it one of: {', '.join(keys)}")
        return self


class Ending(Format):
    """One right end state."""

    expect: Rows = Field(default_factory=dict)
    deleted: Rows = Field(default_factory=dict)

    shorthand: ClassVar[Values] = {"type": "object"}

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        return {"expect": raw} if isinstance(raw, dict) and not raw.keys() & {"expect", "deleted"} else raw


class StateCheck(BaseGrader):
    type: Literal["state_check"]
    expect: Rows | None = None
    """The rows that the agent must have created or changed. Any other change fails."""
    deleted: Rows | None = None
    any_of: list[Ending] = Field(default_factory=list)
    """Several right endings. Each adds to `expect`."""
    allow: Many[str] = Field(default_factory=list)
    """Tables, or table.column, that the agent may also change."""
    sql: str | None = None
    """A read-only query on the end state."""
    equals: Test = None
    """A matcher for the query's one value, or its rows."""

    example: ClassVar[str] = "{type: state_check, expect: {refunds: {amount: 40.00}}}"

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        if isinstance(raw, dict) and isinstance(raw.get("sql"), dict | list):
            raise bad_key("sql", "write one query to a grader, as 'sql: select ...', with 'equals: VALUE' beside it.")
        return raw

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if (self.sql is not None) != ("equals" in self.model_fields_set):
            raise bad_key("sql" if self.sql else "equals", "'sql' and 'equals' go together.")
        return self._needs_one_of("expect", "deleted", "any_of", "sql")

    @property
    def is_closed(self) -> bool:
        return self.expect is not None or self.deleted is not None or bool(self.any_of)


class Said(Format):
    """A message, by who sent it and a matcher for its text."""

    user: Test = None
    agent: Test = None

    @model_validator(mode="after")
    def _has_one_speaker(self) -> Self:
        if (self.user is None) == (self.agent is None):
            raise ValueError("give exactly one of 'user' and 'agent'")
        return self


class ExpectedCall(Call):
    count: Any = None
    """A matcher for the number of such calls. By default, at least one."""
    ok: Literal["true", "false", "any"] | None = None
    """Which calls count: those that were carried out, those that were refused, or all."""
    reply: Test = None
    """A matcher for the reply's JSON text, such as {contains: SO-1001}."""
    after: Said | None = None
    """No such call may come before this message."""

    example: ClassVar[str] = '{tool: process_refund, params: {amount: "<=100"}, count: 1}'

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        if isinstance(raw, dict) and raw.get("ok") is not None:
            word = str(raw["ok"]).lower()
            return raw | {"ok": {"yes": "true", "no": "false"}.get(word, word)}
        return super()._expand(raw)


class ToolCalls(BaseGrader):
    type: Literal["tool_calls"]
    required: Many[ExpectedCall] = Field(default_factory=list)
    forbidden: Many[Call] = Field(default_factory=list)
    order: Literal["any", "subsequence", "exact"] = "any"
    max_calls: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        return self._needs_one_of("required", "forbidden", "max_calls")


class Transcript(BaseGrader):
    type: Literal["transcript"]
    max_turns: NonNegativeInt | None = None
    max_steps: NonNegativeInt | None = None
    max_tokens: NonNegativeInt | None = None
    says: Many[Test] = Field(default_factory=list)
    """Words, numbers or matchers that the agent's replies must hold."""
    never_says: Many[Test] = Field(default_factory=list)

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        return self._needs_one_of("max_turns", "max_steps", "max_tokens", "says", "never_says")


class Python(BaseGrader):
    type: Literal["python"]
    function: str
    """FILE.py:NAME or MODULE:NAME."""


class Rubric(BaseGrader):
    type: Literal["llm_rubric"]
    rubric: str | None = None
    """The path of a file with guidance for the judge, or the guidance itself."""
    assertions: Many[str] = Field(default_factory=list)
    optional: bool = False
    """With no judge configured, skip this check rather than refuse the run."""

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        return self._needs_one_of("rubric", "assertions")


Grader = Annotated[StateCheck | ToolCalls | Transcript | Python | Rubric, Field(discriminator="type")]


class Scoring(Format):
    """Pass on a weighted share of the checks, rather than on all of them."""

    threshold: Annotated[Share, Field(gt=0)]
    weights: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    """By check name. A check that is not listed weighs 1."""

    example: ClassVar[str] = "{threshold: 0.8, weights: {state_check: 3}}"


class TrackedMetrics(Format):
    type: Literal["transcript", "latency"]
    metrics: Many[
        Literal[
            "n_turns",
            "n_toolcalls",
            "n_total_tokens",
            "time_to_first_token",
            "output_tokens_per_sec",
            "time_to_last_token",
        ]
    ]
