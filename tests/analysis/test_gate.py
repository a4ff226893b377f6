import pytest

from simenv.analysis.compare import compare
from simenv.analysis.gate import blocks, decision_on
from simenv.analysis.summary import summarize
from simenv.settings import Gate
from tests.analysis.runs import call, model_call, run, suite, trial

KEYS = {"must": {"must_pass": True}, "stretch": {"tags": ["capability"]}}


@pytest.mark.parametrize(
    ("results", "min_pass", "exit_code"),
    [
        ({"a": "PP"}, None, 0),
        ({"a": "PF"}, None, 1),
        ({"a": "FFFFFFFF"}, None, 1),
        ({"a": "EF"}, None, 1),
        ({"a": "PE"}, None, 3),
        ({"a": "PI"}, None, 3),
        ({"a": "PP", "b": "P"}, None, 3),
        ({"a": "PP", "stretch": "FF"}, None, 0),
        ({"a": "PP", "stretch": "FV"}, None, 1),
        ({"a": "PP", "stretch": "EE"}, None, 3),
        ({"a": "PPPPPPPFFF"}, 0.7, 0),
        ({"a": "PPPPPPPFFF"}, 0.71, 1),
        ({"a": "PPPE"}, 0.75, 0),
        ({"a": "PPFE"}, 0.75, 3),
        ({"a": "PFFE"}, 0.75, 1),
        ({"a": "PPPV"}, 0.5, 1),
        ({"a": "PP", "must": "PF"}, 0.5, 1),
        ({"a": "PP", "must": "PE"}, 0.5, 3),
        ({"a": "PP", "stretch": "FF"}, 1, 0),
        ({"a": "PF", "stretch": "PP"}, 0.75, 1),
        ({"stretch": "EE"}, 0.5, 3),
    ],
)
def test_the_exit_code_follows_the_outcomes(tmp_path, results, min_pass, exit_code):
    decision = decision_on(summarize(run(tmp_path, results, KEYS)), Gate(min_pass=min_pass))
    assert decision.exit_code == exit_code
    assert decision.reasons or not exit_code


def judged(path, before, after, **gate):
    comparison = compare(run(path / "a", before, KEYS), run(path / "b", after, KEYS))
    decision = decision_on(comparison.candidate, Gate(**gate), comparison)
    return decision.exit_code, "\n".join(decision.reasons)


GOOD = suite(40, "P" * 8)


@pytest.mark.parametrize(
    ("before", "after", "exit_code", "reason"),
    [
        (GOOD | {"x": "F" * 8}, GOOD | {"x": "F" * 8}, 0, "rules out a 5-point drop"),
        (GOOD, suite(40, "PPPPPPPF"), 1, "fell from 100% to 87.5% (p < 0.001)"),
        (GOOD, GOOD | suite(16, "PPPPPPPF"), 1, "fell from 100% to 95%"),
        (GOOD, GOOD | suite(12, "PPPPPPPF"), 0, "short of the 5-point drop"),
        (GOOD, GOOD | {"s7": "F" * 8}, 1, "s7 (8/8 -> 0/8)"),
        (suite(9, "PF"), suite(9, "PP"), 0, "rose from 50% to 100%"),
        (suite(5, "P"), suite(5, "P") | {"s0": "F"}, 0, "too few trials to tell"),
        ({"a": "P"}, {"a": "P"}, 0, "too few trials to tell"),
        ({"a": "V"}, {"a": "V"}, 1, "veto"),
        ({"a": "P"}, {"a": "P", "must": "F"}, 1, "must_pass"),
        (GOOD | {"stretch": "P" * 8}, GOOD | {"stretch": "F" * 8}, 0, "capability"),
        (GOOD, GOOD | {"s0": "PPPPPPPE"}, 0, "rules out"),
        (GOOD, GOOD | {"s0": "E" * 8}, 3, "open trials decide"),
        (GOOD, suite(40, "PPPP"), 0, "rules out"),
        (suite(40, "E" * 8), suite(40, "F" * 8), 3, "open trials decide"),
        (GOOD, suite(40, "PPPPFFEE"), 1, "every open trial in its favour"),
        (suite(40, "E" * 8), GOOD, 0, "from 100% to 100% with every open trial against it"),
        ({"a": "P"}, {"b": "F"}, 3, "no scenario"),
        ({"a": "F"}, {"a": "E"}, 3, "no verdict"),
    ],
)
def test_a_baseline_blocks_only_a_real_and_large_drop(tmp_path, before, after, exit_code, reason):
    code, reasons = judged(tmp_path, before, after)
    assert (code, reason in reasons) == (exit_code, True), reasons


def test_the_trials_asked_for_settle_the_question(tmp_path):
    _, reasons = judged(tmp_path / "1", suite(20, "P"), suite(20, "P") | suite(3, "F"))
    k = int(reasons.split("-k ")[1].split()[0])
    assert k < 10
    assert judged(tmp_path / "2", suite(20, "P" * k), suite(20, "P" * k) | suite(3, "F" * k))[0] == 1


def spending(*tokens):
    return [trial("P", model_call(input_tokens=number, output_tokens=0), call("x")) for number in tokens]


@pytest.mark.parametrize(
    ("after", "max_cost_rise", "exit_code", "reason"),
    [
        ((129, 131, 130), 0.2, 1, "cost regression: tokens for a trial rose 30%"),
        ((129, 131, 130), 0.4, 0, "cost regression"),
        ((129, 131, 130), None, 0, "cost regression"),
        ((30, 300, 60), 0.2, 0, "too few trials to tell: tokens"),
    ],
)
def test_cost_blocks_when_its_rise_is_real_and_reaches_the_limit(tmp_path, after, max_cost_rise, exit_code, reason):
    code, reasons = judged(
        tmp_path, {"a": spending(99, 101, 100)}, {"a": spending(*after)}, max_cost_rise=max_cost_rise
    )
    assert (code, reason in reasons) == (exit_code, True), reasons


@pytest.mark.parametrize(("scenarios", "k", "blocked"), [(3, 1, True), (1, 3, True), (2, 1, False), (1, 2, False)])
def test_a_fall_from_all_passes_to_none_blocks_from_three_trials(scenarios, k, blocked):
    assert blocks([((k, k), (0, k))] * scenarios, 0.05) == blocked
