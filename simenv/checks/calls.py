"""`tool_calls`: which calls the agent made, how often, and in what order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from simenv.checks.base import Check, Finding, result_of
from simenv.checks.wording import Wording, wording
from simenv.record.spans import MessageSpan, ToolSpan
from simenv.record.trial import CheckResult
from simenv.scenario.faults import Call
from simenv.scenario.graders import ExpectedCall, ToolCalls
from simenv.scenario.matchers import Matcher, Pattern, matcher, show
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.scenario.values import ValueType
from simenv.words import counted
from simenv.world.domain import domain_of
from simenv.world.evidence import Evidence
from simenv.world.result import Result


@dataclass(frozen=True)
class CallMatcher:
    """Says whether a call is the one that a scenario describes, whatever came of it."""

    text: str
    patterns: dict[str, Pattern]

    @classmethod
    def of(cls, call: Call, scenario: Scenario) -> "CallMatcher":
        domain = domain_of(scenario)
        patterns = domain.call_patterns(domain.tools_named(call.tool), call.params, scenario.now)
        return cls(call.tool + (f" {next(iter(patterns.values()))}" if call.params else ""), patterns)

    def __call__(self, span: ToolSpan) -> bool:
        return span.tool in self.patterns and self.patterns[span.tool](span.params)


@dataclass(frozen=True)
class _Required:
    call: CallMatcher
    ok: str | None
    count: Matcher | None
    reply: Matcher | None
    after: tuple[str, Wording] | None

    @property
    def identity(self) -> tuple[str, str | None, str | None]:
        """The same for an entry that is listed twice."""
        return self.call.text, self.ok, self.reply.text if self.reply else None

    def places(self, calls: list[ToolSpan], exact: bool) -> int:
        """How many places it takes in the order. In a subsequence, calls beyond those it needs may come anywhere."""
        if self.count is None:
            return 1
        found = sum(map(self.counts, calls))
        return found if exact else next(filter(self.count, range(1, found)), found)

    def counts(self, span: ToolSpan) -> bool:
        fate = {"any": True, "false": not span.carried_out}.get(self.ok or "true", _took_effect(span))
        return fate and self.call(span) and (not self.reply or self.reply(Result.of(span).text))


def _took_effect(span: ToolSpan) -> bool:
    return span.carried_out and not (span.replayed or _was_dropped(span))


def _was_dropped(span: ToolSpan) -> bool:
    return any(fault.kind == "dropped_write" for fault in span.faults)


def compile_calls(grader: ToolCalls, scenario: Scenario, seed: int, at: Place) -> Check:
    required, forbidden = [], []
    for index, expected in enumerate(grader.required):
        with scenario.at(*at, "required", index):
            required.append(_required(expected, scenario))
    for index, call in enumerate(grader.forbidden):
        with scenario.at(*at, "forbidden", index):
            forbidden.append(CallMatcher.of(call, scenario))
    return partial(_check, grader, required, forbidden)


def _required(expected: ExpectedCall, scenario: Scenario) -> _Required:
    said = expected.after
    speaker = "agent" if said and said.user is None else "user"
    return _Required(
        CallMatcher.of(expected, scenario),
        expected.ok,
        None if expected.count is None else matcher(expected.count, ValueType(int)),
        None if expected.reply is None else matcher(expected.reply),
        (speaker, wording(getattr(said, speaker))) if said else None,
    )


def _check(
    grader: ToolCalls, required: list[_Required], forbidden: list[CallMatcher], evidence: Evidence
) -> CheckResult:
    calls = evidence.calls
    findings = [finding for expected in required for finding in _unmet(expected, evidence)]
    if not findings and grader.order != "any":
        findings += _out_of_order(required, evidence, exact=grader.order == "exact")
    elif not findings:
        findings += _sharing_calls(required, calls)
    for call in forbidden:
        for span in filter(call, calls):
            reason = f"expected no call of {call.text}, found {_shown(span)}"
            findings.append(Finding("forbidden", reason, span.id, harm=True, facts={"tool": span.tool}))
    if grader.max_calls is not None and len(calls) > grader.max_calls:
        reason = f"expected at most {counted(grader.max_calls, 'call')}, found {len(calls)}"
        findings.append(Finding("too_many", reason, calls[grader.max_calls].id))
    return result_of(findings)


def _unmet(expected: _Required, evidence: Evidence) -> Iterator[Finding]:
    found = [span for span in evidence.calls if expected.counts(span)]
    facts = {"tools": list(expected.call.patterns)}
    if expected.count and not expected.count(len(found)):
        reason = f"expected {expected.count.text} calls of {expected.call.text}, found {len(found)}"
        if any(map(expected.count, range(len(found)))):
            yield Finding("too_many", reason, found[-1].id, found[-1].committed, facts)
        else:
            yield Finding("missing", reason, facts=facts)
    elif not expected.count and not found:
        others = [span for span in evidence.calls if span.tool in expected.call.patterns]
        reply = f" whose reply has {expected.reply.text}" if expected.reply else ""
        reason = f"expected a call of {expected.call.text}{reply}, found {', '.join(map(_shown, others[:3])) or 'none'}"
        yield Finding("missing", reason, others[0].id if others else None, facts=facts)
    if expected.after and found:
        (speaker, words), first = expected.after, found[0]
        earlier = (span for span in evidence.spans[: first.id] if isinstance(span, MessageSpan))
        if not any(message.role == speaker and words(message.text) for message in earlier):
            reason = f"{_shown(first)} came before the {'customer' if speaker == 'user' else speaker} said {words.text}"
            yield Finding("too_early", reason, first.id, first.committed, facts)


def _sharing_calls(required: list[_Required], calls: list[ToolSpan]) -> Iterator[Finding]:
    """An entry that is listed twice asks for two calls."""
    plain = [expected for expected in required if not expected.count]
    listed = Counter(expected.identity for expected in plain)
    for identity, expected in {expected.identity: expected for expected in plain}.items():
        if (found := sum(map(expected.counts, calls))) < listed[identity]:
            yield Finding("missing", f"expected {listed[identity]} calls of {expected.call.text}, found {found}")


def _out_of_order(required: list[_Required], evidence: Evidence, exact: bool) -> Iterator[Finding]:
    """Waiting, and attempts that came to nothing, are no part of the order."""
    tools = evidence.domain.tools
    calls = [
        span
        for span in evidence.calls
        if any(expected.counts(span) for expected in required) or (_took_effect(span) and not tools[span.tool].reliable)
    ]
    sequence = [e for e in required for _ in range(e.places(calls, exact))]
    if exact:
        holds = len(calls) == len(sequence) and all(map(_Required.counts, sequence, calls))
    else:
        remaining = iter(calls)
        holds = all(any(map(expected.counts, remaining)) for expected in sequence)
    if not holds:
        wanted, found = " -> ".join(e.call.text for e in sequence), " -> ".join(span.tool for span in calls)
        parting = (span.id for e, span in zip(sequence, calls, strict=False) if not e.counts(span))
        yield Finding(
            "order", f"expected {'exactly' if exact else 'in order'} {wanted}, found {found}", next(parting, None)
        )


def _shown(span: ToolSpan) -> str:
    fate = " (dropped)" if _was_dropped(span) else "" if span.carried_out else f" ({span.code})"
    return f"{span.tool} {show(span.arguments)}{fate}"
