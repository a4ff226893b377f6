import json

import pytest

from simenv.analysis.compare import compare
from simenv.analysis.gate import decision_on
from simenv.analysis.summary import summarize
from simenv.analysis.trend import trend_of
from simenv.runner.folder import RunFolder
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario
from simenv.settings import Gate, Settings
from tests.analysis.runs import call, run, suite, trial
from tests.support.common import IDENTITY, REFUND, cli, doing, scenario, trial_of


def test_scenarios_are_paired_by_id(tmp_path):
    before = {"broke": "PPP", "mended": "PFF", "slid": "PPF", "rose": "FFF", "same": "PFP", "down": "PPP"}
    after = {"down": "EEE", "same": "FPP", "rose": "PFF", "slid": "PFF", "mended": "PPP", "broke": "PPF"}
    keys = {"broke": {"difficulty": "hard"}}
    comparison = compare(run(tmp_path / "a", before, keys), summarize(run(tmp_path / "b", after, keys)))
    data = json.loads(json.dumps(comparison.to_data()))
    movements = [data["scenarios"][name]["movement"] for name in before]
    assert movements == ["newly_failing", "fixed", "worse", "better", "same", "open"]
    assert comparison.by_difficulty["hard"].change == pytest.approx(-1 / 3)


def test_runs_part_at_the_first_call_that_differs_in_more_than_wording(tmp_path):
    def played(letter, note, key, amount):
        logged = call("create_ticket", arguments={"subject": note, "idempotency_key": key})
        return {"a": [trial(letter, logged, call("process_refund", arguments={"amount": amount}))]}

    before, after = played("P", "A broken mug", "k1", 40), played("F", "The mug broke", "k2", 4)
    parting = compare(run(tmp_path / "a", before), run(tmp_path / "b", after)).pairs[0].parting
    assert (parting.call, parting.before.arguments, parting.after.arguments) == (2, '{"amount": 40}', '{"amount": 4}')


def test_an_edited_scenario_is_called_out_and_left_out(tmp_path):
    keys = {"edited": {"user": {"goal": "Something harder."}}, "retagged": {"tags": ["new"]}}
    before = run(tmp_path / "a", {"edited": "P" * 8, "retagged": "P" * 8, "gone": "P" * 8})
    comparison = compare(before, run(tmp_path / "b", {"edited": "F" * 8, "retagged": "P" * 8, "new": "F" * 8}, keys))
    assert [pair.id for pair in comparison.pairs] == ["retagged"]
    assert [caveat.split(": ")[1] for caveat in comparison.caveats] == ["edited", "gone", "new"]


@pytest.mark.parametrize(
    ("changed", "caveat"),
    [
        ({"user": "openai:big"}, "the customer simulator changed (openai:small -> openai:big)"),
        ({"user": {"use": "openai:small", "params": {"temperature": 1}}}, "simulator changed (its params)"),
        ({"judge": ["openai:j"]}, "the judge changed (none -> openai:j)"),
        ({"seed": 4}, "the seed changed (0 -> 4)"),
        ({"max_turns": 4}, "the limits changed (max_turns)"),
    ],
)
def test_a_changed_simulator_or_setting_is_called_out(tmp_path, changed, caveat):
    before = run(tmp_path / "a", {"a": "P"}, user="openai:small")
    after = run(tmp_path / "b", {"a": "P"}, **{"user": "openai:small", "agent": "other", "concurrency": 2} | changed)
    [found] = compare(before, after).caveats
    assert caveat in found


def test_other_faults_are_called_out(tmp_path):
    profiles = [Profile.read({"faults": [{"kind": "timeout"}]})]
    faulty = RunFolder.create(tmp_path / "b", [Scenario.read({"id": "a"})], Settings(), profiles, staged=False)
    assert "the added faults changed" in compare(run(tmp_path / "a", {"a": "P"}), faulty).caveats[0]


@pytest.mark.parametrize("k", [1, 4])
def test_one_needless_call_is_a_cost_regression_that_names_the_tool(tmp_path, k):
    scenarios = [scenario(id=name) for name in ("one", "two", "three")]

    def played(name, *extra):
        folder = RunFolder.create(tmp_path / name, scenarios, Settings(k=k), staged=False)
        agent = doing(("verify_identity", IDENTITY), *extra, ("process_refund", REFUND))
        for each in scenarios:
            for number in range(k):
                folder.append(trial_of(each, agent, number=number))
        return folder

    comparison = compare(played("lean"), played("wasteful", ("fetch_policy", {})))
    assert (comparison.pass_rate.before, comparison.pass_rate.after) == (1, 1)
    assert (comparison.cost_regressions, comparison.calls) == (["tool_calls"], {"fetch_policy": 1})
    noted, blocked = (decision_on(comparison.candidate, gate, comparison) for gate in (Gate(), Gate(max_cost_rise=0.2)))
    assert (noted.exit_code, blocked.exit_code) == (0, 1)
    assert "cost regression: tool calls for a trial rose 50%, from 2 to 3 (fetch_policy +1)" in noted.reasons


@pytest.mark.parametrize(("last", "is_steady"), [("FP", True), ("FF", False), ("EE", None)])
def test_the_trend_says_whether_the_last_three_stayed_within_five_points(tmp_path, last, is_steady):
    results = [suite(10, "FF"), suite(10, "PP"), suite(10, "PP") | {"new": "FF"}, suite(10, "PP") | {"s0": last}]
    trend = trend_of([summarize(run(tmp_path / str(n), result)) for n, result in enumerate(results)])
    assert (trend.is_steady, trend.scenarios) == (is_steady, 10)


def test_the_command_judges_the_last_run_and_writes_markdown(tmp_path):
    for name, letters in {"a": "P" * 8, "b": "P" * 8, "c": "F" * 8}.items():
        run(tmp_path / name, {"refund": letters})
    done = cli("compare", "a", "b", "c", "--markdown", "out/pr.md", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    for text in (done.stdout, (tmp_path / "out/pr.md").read_text(encoding="utf-8")):
        assert "refund (8/8 -> 0/8)" in text
        assert "did not stay within 5 points" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "exit_code", "said"),
    [
        (["a", "a"], 0, "PASSED"),
        (["a", "down"], 3, "OPEN"),
        (["a"], 2, "two run folders"),
        (["a", "nowhere"], 2, "nowhere"),
        (["a", "a", "--max-drop", "5"], 2, "max_drop"),
        (["a", "a", "--markdown", "a"], 2, "can't write"),
    ],
)
def test_the_commands_exit_codes(tmp_path, arguments, exit_code, said):
    run(tmp_path / "a", {"refund": "P" * 8})
    run(tmp_path / "down", {"refund": "E" * 8})
    done = cli("compare", *arguments, cwd=tmp_path)
    assert (done.returncode, said in done.stdout + done.stderr) == (exit_code, True), done.stderr
