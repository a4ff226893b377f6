"""A failed trial as the rules for causes read it."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from simenv.checks.reference import reference_of
from simenv.errors import InputError
from simenv.record.likeness import is_prose, plain, request_of
from simenv.record.spans import MessageSpan, ToolSpan
from simenv.record.trial import Trial
from simenv.scenario.graders import StateCheck
from simenv.world.evidence import Evidence

Finding = dict[str, Any]

ARGUMENT_ERRORS = ("bad_type", "bad_value", "missing_argument", "unknown_argument", "malformed_arguments", "too_large")
_UNSEEN_FAULTS = ("latency", "duplicate")


class Case:
    def __init__(self, trial: Trial, evidence: Evidence) -> None:
        self.trial, self.evidence, self.calls = trial, evidence, evidence.calls

    @cached_property
    def findings(self) -> list[Finding]:
        """Each has a `kind` and a `span`. How the conversation ended is not among them."""
        findings: list[Finding] = []
        for check in self.trial.failed_checks:
            if check.name == "claims":
                findings.append({"kind": "claim", "span": check.span})
            elif any(detail.get("kind") == "verdict" for detail in check.details):
                findings.append({"kind": "rubric", "span": None})
            elif check.name != "conversation":
                findings += ({"span": None} | detail for detail in check.details)
        return findings

    @cached_property
    def kinds(self) -> set[str]:
        return {finding["kind"] for finding in self.findings}

    @cached_property
    def required(self) -> list[str]:
        """The tools whose calls a check found missing."""
        return [tool for finding in self.findings if finding["kind"] == "missing" for tool in finding.get("tools", ())]

    @cached_property
    def first_wrong(self) -> int | None:
        """The first span that a check objects to. A call that came to nothing is traced as an omission instead."""
        spans = self.trial.spans
        return min(
            (
                finding["span"]
                for finding in self.findings
                if finding["span"] is not None
                and 0 <= finding["span"] < len(spans)
                and not (finding["kind"] == "missing" and not is_clean(spans[finding["span"]]))
            ),
            default=None,
        )

    def findings_at(self, span: int) -> list[Finding]:
        return [finding for finding in self.findings if finding["span"] == span]

    @cached_property
    def solution(self) -> list[ToolSpan] | None:
        if self.evidence.scenario.solution is not None:
            with suppress(InputError):  # a solution that can't be played is for `check` to report
                return reference_of(self.evidence.scenario, self.evidence.seed).calls
        return None

    @cached_property
    def asks_for_a_change(self) -> bool:
        if self.solution is not None:
            return any(step.writes for step in self.solution)
        graders = self.evidence.scenario.graders
        return any(isinstance(grader, StateCheck) and (grader.expect or grader.deleted) for grader in graders)

    def steps_with(self, tool: str) -> list[ToolSpan]:
        return [step for step in self.solution or () if step.tool == tool]

    def may_need(self, tool: str) -> bool:
        return self.solution is None or bool(self.steps_with(tool))

    def strays(self, call: ToolSpan) -> list[str]:
        """The arguments in which the call differs from the nearest of the solution's calls of its tool."""
        return min((differences(call, step) for step in self.steps_with(call.tool)), key=len, default=[])

    def before(self, span: int) -> list[ToolSpan]:
        return [call for call in self.calls if call.id < span]

    @cached_property
    def first_repeat(self) -> int | None:
        """Where the agent began to go round: the second of the calls that it made most often."""
        alike: dict[str, list[int]] = {}
        for call in self.calls:
            alike.setdefault(request_of(call), []).append(call.id)
        most = max(alike.values(), key=len, default=[])
        return most[1] if len(most) > 2 else None

    @cached_property
    def closing_reply(self) -> int | None:
        """The reply at which the agent stopped working. One that drew a fact from the customer was still work."""
        start = self.calls[-1].id if self.calls else -1
        facts = {str(value) for value in self.evidence.scenario.user.knows.values()}
        closing = None
        for message in self.evidence.messages:
            if message.role == "agent" and message.id > start and closing is None:
                closing = message.id
            elif message.role == "user" and (given := {fact for fact in facts if fact in message.text}):
                facts, closing = facts - given, None
        return closing


def differences(call: ToolSpan, other: ToolSpan) -> list[str]:
    """Among the arguments that both give. Prose and idempotency keys differ between any two right calls."""
    shared = (name for name in call.params_without_key if name in other.params and not is_prose(other.params[name]))
    return [name for name in shared if plain(call.params[name]) != plain(other.params[name])]


def is_clean(span: object) -> bool:
    """A message, or a call whose answer was true and whole."""
    if isinstance(span, ToolSpan):
        return span.ok and (not span.fault or span.fault.kind in _UNSEEN_FAULTS)
    return isinstance(span, MessageSpan)


def trouble_with(call: ToolSpan) -> str:
    return f"{call.tool}'s {call.fault.kind if call.fault else call.code}"
