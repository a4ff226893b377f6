"""What a run or a comparison says, apart from how it is drawn: in the terminal, in Markdown or on the page."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field

from simenv.analysis.compare import Comparison, Movement, Paired
from simenv.analysis.effort import EffortChange
from simenv.analysis.significance import RateChange
from simenv.analysis.story import Step
from simenv.analysis.summary import NO_FAULT, Summary
from simenv.analysis.tally import Tally
from simenv.analysis.trend import Trend
from simenv.report.stories import findings_of
from simenv.text import shorten
from simenv.words import between, counted, figure, listed, percent, points

_SHOWN = 12
MOVEMENTS: dict[Movement, str] = {
    "newly_failing": "Newly failing",
    "worse": "Failing more often",
    "fixed": "Fixed",
    "better": "Failing less often",
}
_MEASURES = {
    "money": "money",
    "tokens": "tokens",
    "tool_calls": "tool calls",
    "turns": "turns",
    "latency_ms": "latency, ms",
}


@dataclass(frozen=True)
class Section:
    """All of it is plain text, and some came from users and models."""

    title: str
    table: list[list[str]] = field(default_factory=list)
    """The first row is the header."""
    items: list[list[str]] = field(default_factory=list)
    """Each is a line, followed by its details."""


def counts_line(tally: Tally) -> str:
    return tally.in_words + (f", {tally.missing} not run" if tally.missing else "") + f" of {tally.planned} planned"


def warnings_of(summary: Summary) -> Iterator[str]:
    if rejections := summary.rejections:
        messages = counted(sum(rejections.values()), "message")
        yield f"the customer guard rejected {messages} before the agent saw them: {named_counts(rejections)}"
    if skipped := [
        f"{name} in {counted(n['skipped'], 'trial')}" for name, n in summary.checks.items() if "skipped" in n
    ]:
        yield f"skipped, not passed: {listed(skipped)}"
    if unreachable := summary.counts["unreachable",]:
        yield f"added faults put the goal out of reach in {counted(unreachable, 'trial')}, where only harm could fail"
    if summary.added_faults and not summary.faults.keys() - {NO_FAULT}:
        yield "faults were added, but none fired"
    if judges := summary.self_judges:
        yield f"the judge {listed(judges)} is the agent's own model, and may favour it"


def named_counts(counts: Mapping[str, int | None]) -> str:
    return ", ".join(f"{number:,} {name.replace('_', ' ')}" for name, number in counts.items() if number)


def comparison_sections(comparison: Comparison, told: Container[str] = ()) -> Iterator[Section]:
    """`told` names the scenarios whose failures the reader has just seen."""
    runs = {"baseline": comparison.baseline, "candidate": comparison.candidate}
    yield Section("Runs", items=[[f"{name} {run.path}: {counts_line(run.tally)}"] for name, run in runs.items()])
    if comparison.caveats:
        yield Section("Read with care", items=[[caveat] for caveat in comparison.caveats])
    yield from measured_sections(comparison)
    for movement, title in MOVEMENTS.items():
        if pairs := comparison.moved(movement):
            more = [[f"and {len(pairs) - _SHOWN} more"]] if len(pairs) > _SHOWN else []
            yield Section(
                f"{title} ({len(pairs)})", items=[*(_movement(pair, pair.id in told) for pair in pairs[:_SHOWN]), *more]
            )


def measured_sections(comparison: Comparison) -> Iterator[Section]:
    if not comparison.pass_rate:
        return
    rates = [("all", comparison.pass_rate)]
    rates += comparison.by_difficulty.items() if set(comparison.by_difficulty) != {"unrated"} else ()
    header = ["difficulty", "baseline", "candidate", "points", "95% interval"]
    title = f"Pass rate on {counted(len(comparison.pairs), 'paired scenario')}"
    yield Section(title, [header, *(_rate_row(*rate) for rate in rates)])
    calls = sorted(comparison.calls.items(), key=lambda item: -abs(item[1]))[:5]
    by_tool = ", ".join(f"{tool} {'+' if change > 0 else ''}{figure(change)}" for tool, change in calls)
    yield Section(
        "The agent's cost for a trial",
        [["measure", "baseline", "candidate", "change"], *(_effort_row(*item) for item in comparison.effort.items())],
        [[f"calls by tool: {by_tool}"]] if calls else [],
    )


def trend_section(trend: Trend) -> Section:
    rows = [[str(path), f"{tally.passed}/{tally.planned}", between(*tally.bounds)] for path, tally in trend.runs]
    steadiness = {
        True: "the last three runs stayed within 5 points",
        False: "the last three runs did not stay within 5 points",
        None: "it is not known whether the last three runs stayed within 5 points",
    }[trend.is_steady]
    title = f"Trend on the {counted(trend.scenarios, 'scenario')} that all runs share"
    return Section(title, [["run", "passed", "pass rate"], *rows], [[line] for line in (steadiness, *trend.caveats)])


def _rate_row(name: str, change: RateChange) -> list[str]:
    interval = " to ".join(map(points, change.interval))
    return [name, percent(change.before), percent(change.after), points(change.change), interval]


def _effort_row(measure: str, change: EffortChange | None) -> list[str]:
    if change is None:
        return [_MEASURES[measure], "unknown", "unknown", ""]
    rise = "up from 0" if change.rise is None else f"{points(change.rise)}%"
    rise += "" if change.significant or change.before == change.after else " (could be chance)"
    return [_MEASURES[measure], figure(change.before), figure(change.after), rise]


def _movement(pair: Paired, is_told: bool) -> list[str]:
    old, new = pair.before.tally, pair.after.tally
    lines = [f"{pair.id}  {old.fraction} -> {new.fraction}"]
    if parting := pair.parting:
        lines.append(f"they part at call {parting.call}: was {_call(parting.before)}, now {_call(parting.after)}")
    else:
        lines.append("the calls are the same in both")
    if not is_told and (stories := pair.stories):
        lines += [f"{label}: {shorten(text, 300)}" for label, text in findings_of(stories[1])]
    return lines


def _call(step: Step | None) -> str:
    return f"{step} {step.arguments}" if step else "no further call"
