"""What one trial adds to the metrics. Every amount is a whole number, so sums do not depend on the trials' order."""

import math
from collections import Counter
from collections.abc import Iterator

from simenv.record.spans import MessageSpan, ModelSpan, ToolSpan
from simenv.record.trial import Trial
from simenv.scenario.model import Scenario

Counts = Counter[tuple[str | int, ...]]

FINE = 10**9
"""Money, time and scores are counted in billionths."""
BUCKETS = 50
"""Timings are kept in a histogram with this many buckets for each factor of e: to within 1%."""
CALL_ERRORS = ("unknown_tool", "bad_type", "bad_value", "missing_argument", "unknown_argument", "malformed_arguments")
UNKNOWN_TOOL = "(unknown tool)"


def counts_of(trial: Trial, scenario: Scenario | None) -> Counts:
    counts, calls = Counts(), trial.calls
    counts["trials",] = 1
    counts["turns",] = trial.turns
    _count_verdict(counts, trial)
    _count_calls(counts, trial, calls)
    if scenario and scenario.solution is not None and trial.outcome in ("pass", "fail"):
        _count_against_solution(counts, trial, calls, Counter(step.tool for step in scenario.solution if step.tool))
    for span in trial.model_calls:
        _count_model_call(counts, span)
    waits = list(_reply_times(trial))
    for wait in waits:
        _time(counts, "reply_ms", wait)
    _time(counts, "trial_ms", trial.real_duration_ms)
    if trial.outcome in ("pass", "fail"):  # an open trial was cut short, which would pass for a saving
        _count_effort(counts, calls, sum(waits))
    return counts


def _count_verdict(counts: Counts, trial: Trial) -> None:
    counts["outcome", trial.outcome] = counts["end", trial.end.reason] = 1
    for check in trial.checks:
        counts["check", check.name, check.outcome] += 1
        for detail in check.details:
            if detail.get("kind") == "own_model":
                counts["own_model", detail["judge"]] = 1
    if trial.outcome == "fail":
        counts["cause", trial.failure.category if trial.failure else "unclassified"] = 1
    if trial.score is not None and trial.outcome in ("pass", "fail"):
        counts["scored",], counts["score",] = 1, round(trial.score * FINE)
    if trial.unreachable:
        counts["unreachable",] = 1


def _count_calls(counts: Counts, trial: Trial, calls: list[ToolSpan]) -> None:
    counts["calls",] = len(calls)
    for call in calls:
        counts["tool", tool_of(call)] += 1
        if error := _error_in(call, trial):
            counts["call_error", error] += 1
        _time(counts, "tool_ms", call.real_duration_ms)


def tool_of(call: ToolSpan) -> str:
    return UNKNOWN_TOOL if call.code == "unknown_tool" else call.tool


def _error_in(call: ToolSpan, trial: Trial) -> str | None:
    """A value that the service took, but that failed the trial, is a bad value too."""
    if call.code in CALL_ERRORS:
        return call.code
    cause = trial.failure
    return "bad_value" if cause and (cause.category, cause.span) == ("arguments", call.id) else None


def _count_against_solution(counts: Counts, trial: Trial, calls: list[ToolSpan], solution: Counter[str]) -> None:
    """Care is neither right nor needless: a read-back, and reads, waits and retries once a fault has hit."""
    left, troubled, just_wrote = solution.copy(), False, False
    for call in calls:
        if not _error_in(call, trial) and left[call.tool] <= 0:
            is_care = (troubled and not call.committed) or (just_wrote and not call.writes and _is_about(call, trial))
            counts[("care",) if is_care else ("call_error", "needless")] += 1
        left[call.tool] -= call.code not in CALL_ERRORS and bool(call.carried_out or not call.fault)
        troubled, just_wrote = troubled or bool(call.fault), call.committed
    tried = {call.tool for call in calls if call.fault}
    counts["call_error", "missed"] += sum(number for tool, number in (+left).items() if tool not in tried)
    counts["solved",] = 1
    counts["extra_steps",] = max(0, len(calls) - solution.total())
    if trial.outcome == "pass":
        counts["solved_passes",] = 1
        counts["efficiency",] = round(FINE * min(1, solution.total() / len(calls))) if calls else FINE


def _is_about(read: ToolSpan, trial: Trial) -> bool:
    """It names a value in a row that the agent has written."""
    rows = (change.after or {} for change in trial.changes if change.actor == "agent" and change.span < read.id)
    return any(isinstance(value, str) and value in row.values() for row in rows for value in read.params.values())


def _count_model_call(counts: Counts, span: ModelSpan) -> None:
    role = span.role
    counts["model", role, span.model] += 1
    counts["retries", role] += span.retries
    if span.rejected:
        counts["rejected", span.rejected] += 1
    if span.error and span.tokens is None:
        return
    counts["answered", role] += 1
    amounts = {
        "input_tokens": span.input_tokens,
        "output_tokens": span.output_tokens,
        "cached_tokens": span.cached_tokens,
        "money": None if span.cost is None else round(span.cost * FINE),
    }
    for name, amount in amounts.items():
        counts[name, role] += amount or 0
        counts["known", name, role] += amount is not None
    if role == "agent":
        _time(counts, "time_to_first_token", span.real_first_token_ms)
        _time(counts, "time_to_last_token", span.real_duration_ms)
        if span.output_tokens and span.real_duration_ms > 0:
            _time(counts, "output_tokens_per_sec", span.output_tokens * 1000 / span.real_duration_ms)


def total(counts: Counts, name: str, role: str) -> int | None:
    """None unless every answer of the role's model reported it."""
    return counts[name, role] if 0 < counts["answered", role] == counts["known", name, role] else None


def total_tokens(counts: Counts, role: str) -> int | None:
    sent, received = total(counts, "input_tokens", role), total(counts, "output_tokens", role)
    return None if sent is None or received is None else sent + received


def _count_effort(counts: Counts, calls: list[ToolSpan], waited_ms: float) -> None:
    """The sums from which two runs' means and variances are compared."""
    tokens = total_tokens(counts, "agent")
    amounts = {
        "money": total(counts, "money", "agent"),
        "tokens": None if tokens is None else tokens * FINE,
        "tool_calls": len(calls) * FINE,
        "turns": counts["turns",] * FINE,
        "latency_ms": round(waited_ms * FINE) or None,
    }
    for name, amount in amounts.items():
        if amount is not None:
            for power in range(3):
                counts["effort", name, power] = amount**power
    for call in calls:
        counts["effort_tool", tool_of(call)] += 1


def _reply_times(trial: Trial) -> Iterator[float]:
    asked: MessageSpan | None = None
    for message in trial.messages:
        if asked and message.role == "agent":
            yield max(0.0, message.real_start_ms - asked.real_start_ms)
        asked = message if message.role == "user" else None


def _time(counts: Counts, name: str, value: float | None) -> None:
    """An imported record has zeros where nothing was timed."""
    if value and value > 0:
        counts["timed", name] += 1
        counts["time", name] += round(value * FINE)
        counts["bucket", name, round(math.log(value) * BUCKETS)] += 1


def under(counts: Counts, *prefix: str) -> dict[str, int]:
    """The counts whose keys start so, by the key's last part, the largest first."""
    found = ((str(key[-1]), number) for key, number in counts.items() if key[:-1] == prefix and number)
    return dict(sorted(found, key=lambda item: (-item[1], item[0])))
