"""Whether a run may ship, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from simenv.analysis.compare import Comparison, Paired, effort_of
from simenv.analysis.effort import COSTS, call_changes
from simenv.analysis.results import ScenarioResult
from simenv.analysis.significance import COLLAPSE, SLACK, SUITE_ALPHA, Pair, collapses, rate_change, repeats_needed
from simenv.analysis.summary import Summary
from simenv.exit_codes import FAILED, OPEN, PASSED
from simenv.settings import Gate
from simenv.words import between, counted, figure, listed, percent, points

_Finding = tuple[Literal["blocks", "open", "note"], str]


@dataclass(frozen=True)
class Decision:
    exit_code: int
    reasons: list[str]
    """What decided it comes first."""
    gated: bool = False
    """A least pass rate or a baseline decided, rather than every trial having to pass."""

    @property
    def verdict(self) -> str:
        return {PASSED: "passed", FAILED: "blocked" if self.gated else "failed", OPEN: "open"}[self.exit_code]


def decision_on(summary: Summary, gate: Gate, comparison: Comparison | None = None) -> Decision:
    gated = gate.min_pass is not None or comparison is not None
    results = [result for result in summary.scenarios.values() if result.is_gated]
    findings = list(_absolutes(summary))
    if gate.min_pass is not None and results:
        findings += _least_pass_rate(summary, results, gate.min_pass)
    if comparison:
        findings += _against_baseline(comparison, gate)
    if not gated and (failed := (tally := summary.tally_of(results)).failed):
        findings.append(("blocks", f"{failed:,} of {counted(tally.planned, 'trial')} failed"))
    if not gated or not results or not summary.tally.decided:
        findings += _left_open(summary)
    if excused := summary.tally.failed - summary.tally_of(results).failed:
        findings.append(("note", f"{counted(excused, 'failure')} in capability scenarios, where only a veto blocks"))
    kinds = [kind for kind, _ in findings]
    reasons = [reason for wanted in ("blocks", "open", "note") for kind, reason in findings if kind == wanted]
    return Decision(FAILED if "blocks" in kinds else OPEN if "open" in kinds else PASSED, reasons, gated)


def blocks(pairs: Sequence[Pair], max_drop: float) -> bool:
    """The gate's second layer, on pass counts alone."""
    return rate_change(pairs).drops_by(max_drop) or bool(collapses(pairs, max(COLLAPSE, max_drop)))


def _absolutes(summary: Summary) -> Iterator[_Finding]:
    """The first layer, which no average outweighs."""
    results = summary.scenarios.values()
    if vetoed := [result.id for result in results if result.vetoes]:
        trials = counted(sum(result.vetoes for result in results), "trial")
        yield "blocks", f"a veto check failed in {trials}: {listed(vetoed)}"
    musts = [result for result in results if result.scenario.must_pass and result.is_gated]
    if failed := [result.id for result in musts if result.tally.failed]:
        yield "blocks", f"must_pass, and failed: {listed(failed)}"
    if unsure := [result.id for result in musts if result.tally.stability == "open" and not result.tally.failed]:
        yield "open", f"must_pass, with open trials: {listed(unsure)}"


def _left_open(summary: Summary) -> Iterator[_Finding]:
    tally = summary.tally
    if tally.open:
        kinds = {"invalid": tally.invalid, "in error": tally.errors, "not run": tally.missing}
        parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
        yield "open", f"{tally.open:,} of {counted(tally.planned, 'trial')} gave no verdict on the agent ({parts})"
    elif not tally.planned:
        yield "open", "the run has no trials"


def _least_pass_rate(summary: Summary, results: list[ScenarioResult], least: float) -> Iterator[_Finding]:
    low, high = summary.tally_of(results).bounds
    rate = f"the pass rate is {between(low, high)}"
    if high < least - SLACK:
        yield "blocks", f"{rate}, below the {percent(least)} required"
    elif low < least - SLACK:
        yield "open", f"{rate}: the open trials decide whether it reaches the {percent(least)} required"
    else:
        yield "note", f"{rate}, which meets the {percent(least)} required"


def _against_baseline(comparison: Comparison, gate: Gate) -> Iterator[_Finding]:
    if pairs := [pair for pair in comparison.pairs if pair.after.is_gated]:
        yield from _pass_rates(pairs, gate.max_drop)
        yield from _costs(pairs, gate.max_cost_rise)
        if comparison.candidate.unplaced:
            yield "open", f"{counted(comparison.candidate.unplaced, 'trial')} of unknown scenarios did not run"
    elif not comparison.pairs or any(result.is_gated for result in comparison.candidate.scenarios.values()):
        yield "open", "no scenario that the gate covers is the same in both runs. Run the baseline again"


def _pass_rates(pairs: list[Paired], max_drop: float) -> Iterator[_Finding]:
    """It blocks if it would however the open trials had gone, and is open if it depends on them."""
    best, worst = ([pair.samples(favour) for pair in pairs] for favour in ("after", "before"))
    change, threshold = rate_change(best), f"{points(max_drop, '')}-point"
    moved = f"from {percent(change.before)} to {percent(change.after)}"
    moved += "" if best == worst else " with every open trial in its favour"
    collapsed = [pairs[index] for index in collapses(best, max(COLLAPSE, max_drop))]
    if change.drops_by(max_drop):
        chance = "p < 0.001" if change.p_worse < 0.001 else f"p = {change.p_worse:.3f}"
        yield "blocks", f"the pass rate fell {moved} ({chance}); a {threshold} drop blocks"
    if collapsed:
        falls = ["{} ({}/{} -> {}/{})".format(pair.id, *pair.samples()[0], *pair.samples()[1]) for pair in collapsed]
        yield "blocks", f"{counted(len(falls), 'scenario')} collapsed: {listed(falls)}"
    if change.drops_by(max_drop) or collapsed:
        return
    if best != worst and blocks(worst, max_drop):
        yield "open", "the open trials decide whether the pass rate fell enough to block. Run them again"
        return
    yield "note", _why_not_blocked(worst, max_drop, "" if best == worst else " with every open trial against it")


def _why_not_blocked(samples: list[Pair], max_drop: float, proviso: str) -> str:
    change, threshold = rate_change(samples), f"{points(max_drop, '')}-point"
    moved = f"from {percent(change.before)} to {percent(change.after)}{proviso}"
    if change.p_better <= SUITE_ALPHA:
        return f"the pass rate rose {moved}, by more than chance explains"
    if change.p_worse <= SUITE_ALPHA:
        return f"the pass rate fell {moved}: more than chance explains, but short of the {threshold} drop that blocks"
    if change.interval[0] > -max_drop:
        return f"the pass rate went {moved}, which rules out a {threshold} drop"
    drop = max(max_drop, -change.change)
    return (
        f"too few trials to tell: the pass rate went {moved}, which neither shows nor rules out a {threshold} drop. "
        f"About -k {repeats_needed(samples, drop)} in both runs would show a drop of {points(drop, '')} points"
    )


def _costs(pairs: list[Paired], max_rise: float | None) -> Iterator[_Finding]:
    """The limit applies to money; where that is unknown, to tokens; and failing those, to tool calls."""
    effort = effort_of(pairs)
    known = [(name, change) for name in COSTS if (change := effort[name])]
    calls = call_changes([(pair.before.counts, pair.after.counts) for pair in pairs])
    more = listed([f"{tool} +{figure(rise)}" for tool, rise in calls.items() if rise > 0], 3)
    for rank, (name, change) in enumerate(known):
        rise = "" if change.rise is None else f" {percent(change.rise)}"
        rose = (
            f"{name.replace('_', ' ')} for a trial rose{rise}, from {figure(change.before)} to {figure(change.after)}"
        )
        is_over = rank == 0 and max_rise is not None and change.rises_by(max_rise)
        if change.significant and change.rises_by(0):
            reason = f"cost regression: {rose}" + (f" ({more})" if more and (is_over or name == "tool_calls") else "")
            yield ("blocks", f"{reason}; a rise of {percent(max_rise)} blocks") if is_over else ("note", reason)
        elif is_over:
            yield "note", f"too few trials to tell: {rose}, which chance could explain"
