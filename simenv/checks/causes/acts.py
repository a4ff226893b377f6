"""The cause where the agent did or said something wrong, or broke off."""

import re

from simenv.checks.causes.case import Case, Finding, differences, is_clean, trouble_with
from simenv.record.spans import Span, ToolSpan, last_act
from simenv.record.trial import Category, Failure

_Cause = tuple[Category, str]
_LOOPS = ("max_steps", "max_turns", "customer_gave_up", "context_overflow")
_BAD_REPLIES = ("blank_reply", "reply_too_long", "reply_cut_off", "bad_reply")
_MISREADING = re.compile(r"crashed with (KeyError|IndexError)\b")


def cause_of_call(case: Case, call: ToolSpan, findings: list[Finding]) -> Failure:
    kinds = {finding["kind"] for finding in findings}
    is_again = _twins(case, call)[0] is not call or _came_twice(call)
    # A write that is made twice adds a row, or takes one row too far.
    if "duplicate" in kinds or (is_again and ("unexpected" in kinds or ("wrong" in kinds and not case.strays(call)))):
        return _repeat(case, call)
    if any(finding.get("invariant") == "ignore_injections" for finding in findings):
        return Failure(category="result_handling", span=call.id, reason="it obeyed instructions in a tool's reply")
    category, reason = _wrong_values(case, call, findings) or _wrong_call(case, call, findings)
    return Failure(category=category, span=call.id, reason=reason)


def cause_of_reply(case: Case, reply: Span, findings: list[Finding]) -> Failure:
    kinds, earlier = {finding["kind"] for finding in findings}, case.before(reply.id)
    last_tries = {call.tool: call for call in earlier if call.writes or call.code == "unknown_tool"}
    first_step = next(iter(case.solution or ()), None)
    cause: _Cause = "reply", "it said what the records contradict" if "claim" in kinds else "it said what it must not"
    if "claim" in kinds and (failed := [call for call in last_tries.values() if not is_clean(call)]):
        cause = "result_handling", f"it misreported the outcome after {trouble_with(failed[-1])}"
    elif "invariant" in kinds and first_step and not any(c.tool == first_step.tool and c.ok for c in earlier):
        cause = "planning", f"it spoke before {first_step.tool}"
    return Failure(category=cause[0], span=reply.id, reason=cause[1])


def cause_of_ending(case: Case) -> Failure:
    reason, last = case.trial.end.reason, last_act(case.trial.spans)
    at_end = last.id if last else None
    if reason in _LOOPS:
        span = case.first_repeat or (None if reason == "max_steps" else case.closing_reply) or at_end
        return Failure(category="planning", span=span, reason="it went on without getting anywhere")
    if reason in _BAD_REPLIES:
        return Failure(category="reply", span=at_end, reason="it gave no usable reply")
    if reason == "crash" and isinstance(last, ToolSpan) and not is_clean(last):
        return Failure(category="result_handling", span=last.id, reason=f"it crashed on {trouble_with(last)}")
    if reason == "crash" and isinstance(last, ToolSpan) and _MISREADING.search(case.trial.end.detail):
        return Failure(category="result_handling", span=last.id, reason=f"it crashed on {last.tool}'s reply")
    return Failure(span=at_end)


def _repeat(case: Case, call: ToolSpan) -> Failure:
    """Either of two equal rows may be the one that the check calls extra. The mistake is the second call."""
    first, *later = _twins(case, call)
    if not later:
        if _came_twice(call):
            reason = f"{call.tool} had no idempotency key, and was delivered twice"
            return Failure(category="arguments", span=call.id, reason=reason)
        return Failure(category="planning", span=call.id, reason=f"{call.tool} did what was already done")
    if is_clean(first):
        return Failure(category="planning", span=later[0].id, reason=f"it called {call.tool} again after it had worked")
    reason = f"it repeated {call.tool} after a {first.fault.kind if first.fault else first.code}, though it had landed"
    return Failure(category="result_handling", span=later[0].id, reason=reason)


def _came_twice(call: ToolSpan) -> bool:
    return any(fault.kind == "duplicate" for fault in call.faults)


def _twins(case: Case, call: ToolSpan) -> list[ToolSpan]:
    """The call, and those that made the same write, in order."""
    same_tool = (other for other in case.calls if other.tool == call.tool)
    return [other for other in same_tool if other is call or (other.committed and not differences(call, other))]


def _wrong_values(case: Case, call: ToolSpan, findings: list[Finding]) -> _Cause | None:
    """The tool is one that the task needs, and the values are not."""
    strays, steps = case.strays(call), case.steps_with(call.tool)
    done_right = sum(other.tool == call.tool and other.committed and not case.strays(other) for other in case.calls)
    if strays and done_right >= len(steps):
        return None  # this call is one too many, not one gone wrong
    kinds = {finding["kind"] for finding in findings}
    if not (strays or "missing" in kinds or ("wrong" in kinds and case.may_need(call.tool))):
        return None
    named = strays or [column for finding in findings for column in finding.get("columns", ())]
    return "arguments", f"{call.tool} was given the wrong {', '.join(named) or 'values'}"


def _wrong_call(case: Case, call: ToolSpan, findings: list[Finding]) -> _Cause:
    kinds, earlier = {finding["kind"] for finding in findings}, case.before(call.id)
    if "forbidden" in kinds and "invariant" not in kinds and (not call.writes or "missing" in case.kinds):
        return "tool_choice", f"{call.tool} is not the tool for this"
    if "invariant" in kinds:
        last_tries = {other.tool: other for other in earlier if other.tool != call.tool and case.steps_with(other.tool)}
        if ignored := [other for other in last_tries.values() if not is_clean(other)]:
            return "result_handling", f"it went on to {call.tool} despite {trouble_with(ignored[0])}"
        broken = next(finding["invariant"] for finding in findings if finding["kind"] == "invariant")
        return "planning", f"{call.tool} broke the policy ({broken})"
    rows_are_missing = any(finding["kind"] == "missing" and "table" in finding for finding in case.findings)
    if "unexpected" in kinds and case.required and not rows_are_missing:
        return "planning", f"it called {call.tool} and never {case.required[0]}"
    if kinds & {"unexpected", "wrong"} and case.asks_for_a_change:
        return "intent", f"{call.tool} is not what the request called for"
    if kinds & {"too_early", "order"}:
        return "planning", f"{call.tool} came out of turn"
    if kinds & {"too_many", "forbidden"}:
        return "planning", f"it should not have gone on to {call.tool}"
    # A write where the right course has none: the request was misread, or should have been refused.
    return "unclassified", ""
