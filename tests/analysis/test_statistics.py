import math
import random
from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.gate import simulate
from simenv.analysis import estimates
from simenv.analysis.gate import blocks
from simenv.analysis.significance import collapses, rate_change, repeats_needed

sample = st.integers(1, 8).flatmap(lambda trials: st.tuples(st.integers(0, trials), st.just(trials)))
samples = st.lists(sample, min_size=2, max_size=12)
pairs = st.lists(st.tuples(sample, sample), min_size=1, max_size=12)
seeded = settings(derandomize=True, max_examples=50, deadline=None, database=None)


def played(draw, rates, k):
    return [(sum(draw.random() < rate for _ in range(k)), k) for rate in rates]


def test_the_gate_and_the_intervals_hold_their_rates():
    rates = simulate(400)
    assert rates.pop("blocks an unchanged agent") <= 0.05
    assert rates.pop("blocks one scenario that goes from all to none") == 1
    for name, rate in rates.items():
        assert rate >= (0.9 if name.startswith("blocks") else 0.93), name


@pytest.mark.parametrize(("scenarios", "k"), [(1, 8), (5, 4), (30, 1), (30, 8), (3, 50)])
def test_a_coin_flipping_agent_is_seldom_blocked_at_any_size(scenarios, k):
    draw, rates = random.Random(1), [0.5] * scenarios
    runs = ([*zip(played(draw, rates, k), played(draw, rates, k), strict=True)] for _ in range(500))
    assert fmean(blocks(run, 0.05) for run in runs) <= 0.05


def test_steady_scenarios_do_not_hide_a_collapse():
    assert collapses([((8, 8), (0, 8)), *[((8, 8), (8, 8))] * 5000]) == [0]


def test_a_collapse_allows_for_how_many_scenarios_could_have_shown_one():
    fall, flaky = ((4, 4), (0, 4)), ((2, 4), (2, 4))
    assert collapses([fall]) == [0]
    assert collapses([fall, flaky, flaky]) == []


def test_the_repeats_asked_for_are_enough():
    draw = random.Random(2)
    rates = [draw.uniform(0.3, 1) for _ in range(10)]

    def both(k):
        return list(zip(played(draw, rates, k), played(draw, [rate - 0.15 for rate in rates], k), strict=True))

    assert fmean(rate_change(both(4)).drops_by(0.05) for _ in range(200)) < 0.5
    assert fmean(rate_change(both(repeats_needed(both(4), 0.15))).drops_by(0.05) for _ in range(200)) >= 0.75


@seeded
@given(samples)
def test_pass_at_k_and_pass_hat_k_are_the_means_over_all_subsets(samples):
    at_k, hat_k = estimates.pass_at_k(samples), estimates.pass_hat_k(samples)
    assert len(at_k) == len(hat_k) == min(trials for _, trials in samples)
    for k in range(1, len(at_k) + 1):
        subsets = [list(combinations([1] * c + [0] * (n - c), k)) for c, n in samples]
        assert at_k[k - 1] == pytest.approx(fmean(fmean(map(any, each)) for each in subsets))
        assert hat_k[k - 1] == pytest.approx(fmean(fmean(map(all, each)) for each in subsets))


@seeded
@given(samples)
def test_intervals_hold_the_rate_and_never_close(samples):
    rate = sum(c for c, _ in samples) / sum(n for _, n in samples)
    for low, high in (estimates.suite_interval(samples), estimates.population_interval(samples)):
        assert 0 <= low <= rate <= high <= 1
        assert low < high


def test_repeats_narrow_the_interval_for_these_scenarios_but_not_for_others():
    assert estimates.suite_interval([(8, 8)]) == pytest.approx((0.676, 1), abs=0.001)
    assert estimates.suite_interval([(1, 1)]) == pytest.approx((0.207, 1), abs=0.001)
    steady = [(100, 100), (0, 100)] * 5
    assert estimates.suite_interval(steady) == pytest.approx((0.5, 0.5), abs=0.01)
    assert estimates.population_interval(steady) == pytest.approx(estimates.wilson(0.5, 10))


@seeded
@given(pairs)
def test_swapping_the_runs_mirrors_the_change(pairs):
    change, mirrored = rate_change(pairs), rate_change([(new, old) for old, new in pairs])
    assert (change.change, change.p_worse) == pytest.approx((-mirrored.change, mirrored.p_better))
    assert change.interval[0] <= change.change <= change.interval[1]
    assert change.p_worse >= 0.5 or change.change < 0


@seeded
@given(pairs)
def test_a_run_that_is_nowhere_worse_is_never_blocked(pairs):
    assert not blocks([tuple(sorted(pair, key=lambda side: side[0] / side[1])) for pair in pairs], 0.01)


def test_one_trial_each_gives_mcnemars_test():
    flips = [((1, 1), (0, 1))] * 12 + [((0, 1), (1, 1))] * 4 + [((1, 1), (1, 1))] * 30
    exact = sum(math.comb(16, n) for n in range(5)) / 2**16
    assert rate_change(flips).p_worse == pytest.approx(exact, abs=0.003)


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (49, 2.010)])
def test_students_t_agrees_with_the_tables(freedom, tabled):
    assert estimates.student_t(freedom) == pytest.approx(tabled, rel=0.01)
