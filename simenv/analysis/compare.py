"""Two runs, paired by scenario."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

from simenv.analysis.caveats import caveats, is_comparable
from simenv.analysis.effort import COSTS, MEASURES, EffortChange, call_changes, effort_change
from simenv.analysis.results import ScenarioResult, grouped
from simenv.analysis.significance import Pair, RateChange, rate_change
from simenv.analysis.story import Parting, Story, parting
from simenv.analysis.summary import Summary, summarize
from simenv.runner.folder import RunFolder

Movement = Literal["newly_failing", "fixed", "worse", "better", "same", "open"]


@dataclass(frozen=True)
class Paired:
    """One scenario in both runs."""

    before: ScenarioResult
    after: ScenarioResult

    @property
    def id(self) -> str:
        return self.after.id

    def samples(self, favour: Literal["before", "after"] | None = None) -> Pair:
        """Passes and planned trials. Open trials count as passes only for the run that is favoured."""
        old, new = self.before.tally, self.after.tally
        return (
            (old.passed + old.open * (favour == "before"), old.planned),
            (new.passed + new.open * (favour == "after"), new.planned),
        )

    @property
    def movement(self) -> Movement:
        old, new = self.before.tally, self.after.tally
        if not (old.decided and new.decided):
            return "open"
        if bool(old.failed) != bool(new.failed):
            return "newly_failing" if new.failed else "fixed"
        gain = new.passed * old.decided - old.passed * new.decided
        return "better" if gain > 0 else "worse" if gain < 0 else "same"

    @property
    def stories(self) -> tuple[Story, Story] | None:
        """A trial from each run that shows the movement."""
        if self.movement in ("same", "open"):
            return None
        old, new = ("fail", "pass") if self.movement in ("fixed", "better") else ("pass", "fail")
        return self.before.examples_of(old)[0].story, self.after.examples_of(new)[0].story

    @property
    def parting(self) -> Parting | None:
        return parting(*stories) if (stories := self.stories) else None

    def to_data(self) -> dict[str, Any]:
        return {
            "before": self.before.tally.to_data(),
            "after": self.after.tally.to_data(),
            "movement": self.movement,
            "trials": [story.trial for story in stories] if (stories := self.stories) else None,
            "parting": asdict(found) if (found := self.parting) else None,
        }


@dataclass(frozen=True)
class Comparison:
    baseline: Summary
    candidate: Summary
    pairs: list[Paired]
    """The scenarios that both runs played unedited."""
    caveats: list[str]
    """What was left out, and what changed besides the agent."""

    @cached_property
    def pass_rate(self) -> RateChange | None:
        return _change(self.pairs) if self.pairs else None

    @cached_property
    def by_difficulty(self) -> dict[str, RateChange]:
        pairs = {pair.id: pair for pair in self.pairs}
        groups = grouped((pair.after for pair in self.pairs), "difficulty")
        return {name: _change([pairs[result.id] for result in results]) for name, results in groups.items()}

    @cached_property
    def effort(self) -> dict[str, EffortChange | None]:
        return effort_of(self.pairs)

    @cached_property
    def calls(self) -> dict[str, float]:
        return call_changes([(pair.before.counts, pair.after.counts) for pair in self.pairs])

    @property
    def cost_regressions(self) -> list[str]:
        """The measures of cost that rose by more than chance explains."""
        return [name for name in COSTS if (change := self.effort[name]) and change.significant and change.rises_by(0)]

    def moved(self, movement: Movement) -> list[Paired]:
        return [pair for pair in self.pairs if pair.movement == movement]

    def to_data(self) -> dict[str, Any]:
        return {
            "baseline": str(self.baseline.path),
            "candidate": str(self.candidate.path),
            "caveats": self.caveats,
            "pass_rate": self.pass_rate and asdict(self.pass_rate),
            "by_difficulty": {name: asdict(change) for name, change in self.by_difficulty.items()},
            "effort": {name: change and asdict(change) for name, change in self.effort.items()},
            "cost_regressions": self.cost_regressions,
            "calls_by_tool": self.calls,
            "scenarios": {pair.id: pair.to_data() for pair in self.pairs},
        }


def compare(baseline: Summary | RunFolder, candidate: Summary | RunFolder) -> Comparison:
    old, new = (run if isinstance(run, Summary) else summarize(run) for run in (baseline, candidate))
    pairs = [
        Paired(old.scenarios[name], result) for name, result in new.scenarios.items() if is_comparable(name, old, new)
    ]
    return Comparison(old, new, pairs, caveats(old, new))


def effort_of(pairs: Sequence[Paired]) -> dict[str, EffortChange | None]:
    counts = [(pair.before.counts, pair.after.counts) for pair in pairs]
    return {measure: effort_change(counts, measure) for measure in MEASURES}


def _change(pairs: Sequence[Paired]) -> RateChange:
    return rate_change([pair.samples() for pair in pairs])
