"""Whether a change between two runs is more than chance. A pair is one scenario's sample before and after."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import NormalDist

from simenv.analysis.estimates import Interval, Sample, Z, margin, trial_variance

Pair = tuple[Sample, Sample]

# Two tests can block on pass rates, and they share the 5% of unchanged agents that the gate may block.
SUITE_ALPHA = 0.03
SCENARIO_ALPHA = 0.02
POWER = 0.8
COLLAPSE = 0.5
"""The least drop in one scenario that blocks by itself."""
SLACK = 1e-9
"""Keeps a rounding error from missing a threshold."""


@dataclass(frozen=True)
class RateChange:
    before: float
    after: float
    interval: Interval
    """95%, for the change on these scenarios."""
    p_worse: float
    p_better: float

    @property
    def change(self) -> float:
        return self.after - self.before

    def drops_by(self, threshold: float) -> bool:
        return self.p_worse <= SUITE_ALPHA and -self.change >= threshold - SLACK


def rate_change(pairs: Sequence[Pair]) -> RateChange:
    """Each scenario weighs the same. The test is Cochran-Mantel-Haenszel's, with a continuity correction."""
    before, after = (math.fsum(c / n for c, n in side) / len(pairs) for side in zip(*pairs, strict=True))
    excess = variance = 0.0
    for (old, old_trials), (new, new_trials) in pairs:
        trials, rate = old_trials + new_trials, (old + new) / (old_trials + new_trials)
        weight = 2 / old_trials + 2 / new_trials  # so that the statistic is the change that is reported
        excess += weight * (new - new_trials * rate)
        variance += weight**2 * old_trials * new_trials * rate * (1 - rate) / (trials - 1)
    correction = math.fsum(1 / old[1] + 1 / new[1] for old, new in pairs) / len(pairs)
    p_worse, p_better = (
        NormalDist().cdf((side * excess + correction) / math.sqrt(variance)) if variance else 1.0 for side in (1, -1)
    )
    if abs(after - before) == 1:  # the approximation is too cautious here, and no unchanged agent does this more often
        most = math.prod((a / (a + b)) ** a * (b / (a + b)) ** b for (_, a), (_, b) in pairs)
        p_worse, p_better = (min(p_worse, most), p_better) if before else (p_worse, min(p_better, most))
    trials_each = len(pairs) * _repeats(pairs)
    reach = margin(_variance(pairs) * trials_each**2) / trials_each
    interval = max(-1.0, after - before - reach), min(1.0, after - before + reach)
    return RateChange(before, after, interval, p_worse, p_better)


def repeats_needed(pairs: Sequence[Pair], drop: float) -> int:
    """About how many trials a scenario, in both runs, would show a drop of this size four times in five."""
    repeats = _repeats(pairs)
    spread = NormalDist().inv_cdf(1 - SUITE_ALPHA) + NormalDist().inv_cdf(POWER)
    for_the_noise, for_rare_failures = repeats * _variance(pairs) * (spread / drop) ** 2, Z**2 / (len(pairs) * drop)
    return max(math.floor(repeats + SLACK) + 1, math.ceil(for_the_noise + for_rare_failures))


def collapses(pairs: Sequence[Pair], least: float = COLLAPSE) -> list[int]:
    """The pairs that dropped beyond doubt, by Fisher's exact test, with allowance for how many were looked at.

    The allowance is Bonferroni's for discrete tests: a scenario counts only as far as its totals let it look as bad.
    Steady scenarios therefore cost nothing, however many there are.
    """
    margins = [(old + new, old_trials, new_trials) for (old, old_trials), (new, new_trials) in pairs]
    tails = {key: _lower_tails(*key) for key in set(margins)}
    steps = sorted(
        (tail, (tail - below) * scenarios)
        for key, scenarios in Counter(margins).items()
        for below, tail in zip([0.0, *tails[key]], tails[key], strict=False)
    )
    false_alarms = list(accumulate(step for _, step in steps))
    return [
        index
        for index, (old, new) in enumerate(pairs)
        if old[0] / old[1] - new[0] / new[1] >= least - SLACK
        and false_alarms[bisect_right(steps, (tails[margins[index]][new[0]] * (1 + SLACK), math.inf)) - 1]
        <= SCENARIO_ALPHA
    ]


def _lower_tails(passes: int, old_trials: int, new_trials: int) -> list[float]:
    """The chance that at most 0, 1, 2... of the passes fall to the new run, if nothing changed."""
    ways = _log_choose(old_trials + new_trials, passes)
    return list(
        accumulate(
            math.exp(_log_choose(new_trials, new) + _log_choose(old_trials, passes - new) - ways)
            for new in range(min(passes, new_trials) + 1)
        )
    )


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) if k <= n else -math.inf


def _repeats(pairs: Sequence[Pair]) -> float:
    return 2 * len(pairs) / math.fsum(1 / old[1] + 1 / new[1] for old, new in pairs)


def _variance(pairs: Sequence[Pair]) -> float:
    """Of the change. A side with a single trial borrows the variation of both sides together."""
    parts = (
        trial_variance(side if side[1] > 1 else (old[0] + new[0], old[1] + new[1])) / side[1]
        for old, new in pairs
        for side in (old, new)
    )
    return math.fsum(parts) / len(pairs) ** 2
