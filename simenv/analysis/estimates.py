"""Estimates from repeated trials. A sample is one scenario's (passes, trials)."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist

Sample = tuple[int, int]
Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)
LARGEST_K = 1000
"""Where the curves end, so that a summary does not grow with the trials."""


def pass_hat_k(samples: Sequence[Sample]) -> list[float]:
    """The chance that k trials all pass, C(c, k) / C(n, k), for each k that every scenario has trials for."""
    most = min(LARGEST_K, min((trials for _, trials in samples), default=0))
    totals = [0.0] * most
    for (passes, trials), scenarios in sorted(Counter(samples).items()):
        chance = 1.0
        for drawn in range(min(most, passes)):
            chance *= (passes - drawn) / (trials - drawn)
            totals[drawn] += chance * scenarios
    return [total / len(samples) for total in totals]


def pass_at_k(samples: Sequence[Sample]) -> list[float]:
    """The chance that at least one of k trials passes."""
    return [1 - chance for chance in pass_hat_k([(trials - passes, trials) for passes, trials in samples])]


def wilson(rate: float, trials: float) -> Interval:
    centre, spread = rate * trials + Z**2 / 2, Z * math.sqrt(trials * rate * (1 - rate) + Z**2 / 4)
    return max(0.0, min(rate, (centre - spread) / (trials + Z**2))), min(
        1.0, max(rate, (centre + spread) / (trials + Z**2))
    )


def margin(variance: float) -> float:
    """How far a count with this variance may lie from its mean. Seeing no variation does not make it zero."""
    return Z**2 / 2 + Z * math.sqrt(variance + Z**2 / 4)


def trial_variance(sample: Sample) -> float:
    """Of one trial's outcome. A single trial tells nothing of it, so it is then the largest possible."""
    passes, trials = sample
    return passes * (trials - passes) / (trials * (trials - 1)) if trials > 1 else 0.25


def suite_interval(samples: Sequence[Sample]) -> Interval:
    """95%, for the pass rate on these very scenarios: only the variation between repeats counts."""
    passes, trials = map(sum, zip(*samples, strict=True))
    reach = margin(math.fsum(sample[1] * trial_variance(sample) for sample in samples))
    low, high = wilson(passes / trials, trials)  # scenarios that differ can only make a count steadier than this
    return max(low, (passes - reach) / trials), min(high, (passes + reach) / trials)


def population_interval(samples: Sequence[Sample]) -> Interval:
    """95%, for the pass rate on other scenarios like these: a scenario's repeats are one cluster. It needs two."""
    passes, trials = map(sum, zip(*samples, strict=True))
    rate, clusters = passes / trials, len(samples)
    variance = math.fsum((c - rate * n) ** 2 for c, n in samples) * clusters / (clusters - 1) / trials**2
    least = trials**2 / sum(n * n for _, n in samples)  # as if repeats added nothing
    worth = rate * (1 - rate) / variance if variance else trials if 0 < rate < 1 else least
    return wilson(rate, max(least, min(worth, trials) * (Z / student_t(clusters - 1)) ** 2))


def student_t(freedom: int) -> float:
    """The 97.5th percentile: exact for 1 and 2 degrees of freedom, and by Fisher's expansion beyond."""
    if freedom <= 2:
        return math.tan(0.475 * math.pi) if freedom == 1 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
