"""The cause where the agent left something undone."""

from collections import Counter

from simenv.checks.causes.case import ARGUMENT_ERRORS, Case, is_clean, trouble_with
from simenv.record.likeness import plain
from simenv.record.spans import ToolSpan
from simenv.record.trial import Failure


def cause_of_omission(case: Case) -> Failure | None:
    """None where the conversation broke off before the agent could finish."""
    if cause := _stumble(case):
        return cause
    if case.closing_reply is None or case.trial.end.reason in ("crash", "max_steps", "turn_timeout", "trial_timeout"):
        return None
    last_tries = {call.tool: call for call in case.calls if case.may_need(call.tool)}
    if troubled := [call for call in last_tries.values() if not is_clean(call) and not call.committed]:
        reason = f"it did not recover from {trouble_with(troubled[0])}"
        return Failure(category="result_handling", span=case.closing_reply, reason=reason)
    if cause := _stand_in(case):
        return cause
    undone, done = _undone(case), [call for call in case.calls if call.committed and case.steps_with(call.tool)]
    apart = [step for step in undone if step.writes and done and not any(_share_a_record(step, call) for call in done)]
    if apart := [step for step in apart if _is_mentioned(step, case)]:
        reason = f"it dealt with one request, and passed over the one for {apart[0].tool}"
        return Failure(category="intent", span=case.closing_reply, reason=reason)
    needed = [step.tool for step in undone if step.writes] or case.required or [step.tool for step in undone]
    reason = f"it stopped without calling {needed[0]}" if needed else "it stopped before the work was done"
    return Failure(category="planning", span=case.closing_reply, reason=reason)


def _stumble(case: Case) -> Failure | None:
    """The first call that was refused for the agent's own fault, and never put right."""
    last_success = {call.tool: call.id for call in case.calls if call.carried_out and not case.strays(call)}
    last_write = max((call.id for call in case.calls if call.committed and case.steps_with(call.tool)), default=-1)
    for call in case.calls:
        if call.ok or call.fault or last_success.get(call.tool, -1) > call.id:
            continue
        if call.code == "unknown_tool":
            if call.id > last_write:
                return Failure(category="tool_choice", span=call.id, reason=f"there is no tool named {call.tool}")
        elif not case.may_need(call.tool) and call.tool not in case.required:
            if call.writes and call.id > last_write:
                return Failure(category="tool_choice", span=call.id, reason=f"{call.tool} does not apply ({call.code})")
        elif (strays := case.strays(call) or _miscopied(call, case)) or call.code in ARGUMENT_ERRORS:
            reason = f"{call.tool} refused its {', '.join(strays) or 'arguments'} ({call.code})"
            return Failure(category="arguments", span=call.id, reason=reason)
        elif case.solution is None and call.writes:
            return Failure(span=call.id)  # the wrong tool or the wrong values: only a solution could tell
    return None


def _miscopied(call: ToolSpan, case: Case) -> list[str]:
    """With no solution to go by, the arguments that differ from the customer's facts of the same name."""
    knows = case.evidence.scenario.user.knows if case.solution is None else {}
    return [name for name, value in call.params.items() if name in knows and plain(value) != plain(knows[name])]


def _stand_in(case: Case) -> Failure | None:
    """The agent's last call is none of the solution's, and took the place of one that is."""
    last = case.calls[-1] if case.calls else None
    if not last or case.steps_with(last.tool) or any(call.committed for call in case.calls[:-1]):
        return None
    for step in reversed(_undone(case)):
        looked_elsewhere = not step.writes and step.tool in case.required and _share_a_record(step, last)
        if step.writes if last.committed else looked_elsewhere:
            reason = f"it called {last.tool} where {step.tool} was needed"
            return Failure(category="tool_choice", span=last.id, reason=reason)
    return None


def cause_of_silence(case: Case) -> Failure:
    """Something had to be said and was not. An agent that never looked it up had nothing to say."""
    if case.solution and case.solution[-1] in _undone(case):
        reason = f"it stopped without calling {case.solution[-1].tool}"
        return Failure(category="planning", span=case.closing_reply, reason=reason)
    return Failure(category="reply", span=case.closing_reply, reason="the reply leaves out what it had to say")


def _undone(case: Case) -> list[ToolSpan]:
    """The solution's calls that the agent has no match for."""
    made, undone = Counter(call.tool for call in case.calls if call.carried_out and not call.replayed), []
    matched = [s for s in case.solution or () if any(c.tool == s.tool and _share_a_record(s, c) for c in case.calls)]
    for step in sorted(case.solution or (), key=lambda step: step not in matched):
        made[step.tool] -= 1
        undone += [step] if made[step.tool] < 0 else []
    return undone


def _share_a_record(step: ToolSpan, call: ToolSpan) -> bool:
    return bool(_ids(step) & _ids(call))


def _is_mentioned(step: ToolSpan, case: Case) -> bool:
    """The customer named the step's record, so it is a request of theirs and not the agent's own housekeeping."""
    said = " ".join(message.text for message in case.evidence.messages if message.role == "user")
    return any(name in said for name in _ids(step))


def _ids(call: ToolSpan) -> set[str]:
    return {str(value) for name, value in call.params.items() if name == "id" or name.endswith("_id")}
