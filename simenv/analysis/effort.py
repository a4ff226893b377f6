"""What the agent spends on a trial, in two runs: money, tokens, calls, turns and time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from simenv.analysis.counts import FINE, Counts, under
from simenv.analysis.estimates import student_t

MEASURES = ("money", "tokens", "tool_calls", "turns", "latency_ms")
COSTS = MEASURES[:3]
"""The gate's "cost" is the first of these that both runs know."""


@dataclass(frozen=True)
class EffortChange:
    """Means for one trial, in which each scenario weighs the same."""

    before: float
    after: float
    significant: bool

    @property
    def rise(self) -> float | None:
        """As a share of what it was. None for a rise from nothing."""
        return self.after / self.before - 1 if self.before else None if self.after else 0.0

    def rises_by(self, share: float) -> bool:
        return self.after > self.before and self.after >= self.before * (1 + share) * (1 - 1e-9)


@dataclass(frozen=True)
class _Moments:
    trials: int
    total: int
    squares: int

    @property
    def mean(self) -> float:
        return self.total / (self.trials * FINE)

    @property
    def variance_of_mean(self) -> float:
        return (self.trials * self.squares - self.total**2) / (self.trials**2 * (self.trials - 1) * FINE**2)


def effort_change(pairs: Sequence[tuple[Counts, Counts]], measure: str) -> EffortChange | None:
    """Over the scenarios for which both runs know the measure. None if there is none."""
    moments = ([_Moments(*(side["effort", measure, power] for power in range(3))) for side in pair] for pair in pairs)
    known = [(old, new) for old, new in moments if old.trials and new.trials]
    if not known:
        return None
    changes = [new.mean - old.mean for old, new in known]
    sides = [side for pair in known for side in pair]
    if all(side.trials > 1 for side in sides):
        parts = [(side.variance_of_mean, side.trials - 1) for side in sides]
        spread, weights = math.fsum(part for part, _ in parts), math.fsum(part**2 / free for part, free in parts)
        freedom = max(1, round(spread**2 / weights)) if weights else 1  # Welch and Satterthwaite's
        error = math.sqrt(spread) / len(known)
    elif len(known) > 1:  # with no repeats, the scenarios' own changes are all that shows the noise
        freedom, error = len(known) - 1, math.sqrt(variance(changes) / len(known))
    else:
        freedom, error = 1, math.inf
    significant = abs(fmean(changes)) > student_t(freedom) * error + 1e-12
    return EffortChange(fmean(old.mean for old, _ in known), fmean(new.mean for _, new in known), significant)


def call_changes(pairs: Sequence[tuple[Counts, Counts]]) -> dict[str, float]:
    """How many more calls of each tool a trial makes, the largest rise first."""
    known = [pair for pair in pairs if all(side["effort", "tool_calls", 0] for side in pair)]
    changes: defaultdict[str, float] = defaultdict(float)
    for pair in known:
        for sign, side in zip((-1, 1), pair, strict=True):
            for tool, calls in under(side, "effort_tool").items():
                changes[tool] += sign * calls / side["effort", "tool_calls", 0] / len(known)
    ranked = sorted(changes.items(), key=lambda item: (-item[1], item[0]))
    return {tool: round(change, 6) for tool, change in ranked if abs(change) > 1e-6}
