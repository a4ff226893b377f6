"""How often the release gate and the intervals are right, by seeded simulation."""

import random
from collections.abc import Callable, Sequence
from statistics import fmean

from simenv.analysis.estimates import Sample, population_interval, suite_interval
from simenv.analysis.gate import blocks
from simenv.analysis.significance import rate_change
from simenv.settings import Gate

Rates = Sequence[float]
ALPHA, BETA = 0.7, 0.3


def scaled(rates: Rates, draw: random.Random) -> Rates:
    """Every scenario loses the same share of its passes."""
    return [rate * max(0, 1 - 0.1 / fmean(rates)) for rate in rates]


def shifted(rates: Rates, draw: random.Random) -> Rates:
    """Every scenario loses the same number of points, as far as it has them."""
    left, lowered = 0.1 * len(rates), list(rates)
    for done, index in enumerate(sorted(range(len(rates)), key=rates.__getitem__)):
        loss = min(rates[index], left / (len(rates) - done))
        lowered[index], left = rates[index] - loss, left - loss
    return lowered


def concentrated(rates: Rates, draw: random.Random) -> Rates:
    """Some scenarios lose half of their passes, and the others none."""
    left, lowered = 0.1 * len(rates), list(rates)
    for index in draw.sample(range(len(rates)), len(rates)):
        loss = min(left, rates[index] / 2)
        lowered[index], left = rates[index] - loss, left - loss
    return lowered


DROPS: list[Callable[[Rates, random.Random], Rates]] = [scaled, shifted, concentrated]


def simulate(rounds: int, scenarios: int = 50, k: int = 8, seed: int = 0) -> dict[str, float]:
    """The share of the rounds in which each thing happened."""
    draw, max_drop = random.Random(seed), Gate().max_drop

    def run(rates: Rates) -> list[Sample]:
        return [(sum(draw.random() < rate for _ in range(k)), k) for rate in rates]

    def one_round() -> dict[str, bool]:
        rates = [draw.betavariate(ALPHA, BETA) for _ in range(scenarios)]
        baseline = run(rates)
        same = list(zip(baseline, run(rates), strict=True))
        worse = {drop.__name__: drop(rates, draw) for drop in DROPS}
        pairs = {name: list(zip(baseline, run(lower), strict=True)) for name, lower in worse.items()}
        return {
            "blocks an unchanged agent": blocks(same, max_drop),
            **{f"blocks a 10-point drop, {name}": blocks(pairs[name], max_drop) for name in pairs},
            "blocks one scenario that goes from all to none": blocks([((k, k), (0, k)), *same[1:]], max_drop),
            "covers the suite's pass rate": _covers(suite_interval(baseline), fmean(rates)),
            "covers the population's pass rate": _covers(population_interval(baseline), ALPHA / (ALPHA + BETA)),
            "covers the change": _covers(rate_change(pairs["scaled"]).interval, fmean(worse["scaled"]) - fmean(rates)),
        }

    results = [one_round() for _ in range(rounds)]
    return {name: fmean(result[name] for result in results) for name in results[0]}


def _covers(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def main() -> None:
    rounds, sizes = 4000, [(50, 8), (20, 4), (50, 1)]
    columns = [simulate(rounds, *size) for size in sizes]
    print(f"{f'{rounds} rounds; scenarios x trials':<48}" + "".join(f"{f'{n} x {k}':>9}" for n, k in sizes))
    for name in columns[0]:
        print(f"{name:<48}" + "".join(f"{column[name]:>9.1%}" for column in columns))


if __name__ == "__main__":
    main()
