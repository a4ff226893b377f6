import json
import random
import tracemalloc

import pytest

from simenv.analysis.selection import failed_ids, smoke_ids
from simenv.analysis.summary import summarize
from simenv.errors import InputError
from simenv.record.changes import Change
from simenv.record.spans import FiredFault
from simenv.record.trial import CheckResult, Failure
from tests.analysis.runs import call, message, model_call, run, trial

TIMEOUT = FiredFault(kind="timeout", when="after_commit")
SOLVED = {"a": {"solution": ["verify_identity", "process_refund"]}}


def data_of(path, results, keys=None, **options):
    return json.loads(json.dumps(summarize(run(path, results, keys, **options)).to_data(), allow_nan=False))


def test_results_come_from_the_unbiased_estimators(tmp_path):
    data = data_of(tmp_path, {"a": "PPPP", "b": "PFPF", "c": "FFFF"})
    assert [data[key] for key in ("planned", "passed", "failed", "invalid", "errors")] == [12, 6, 6, 0, 0]
    assert data["pass_at_k"] == pytest.approx({"1": 1 / 2, "2": 11 / 18, "3": 2 / 3, "4": 2 / 3})
    assert data["pass_hat_k"] == pytest.approx({"1": 1 / 2, "2": 7 / 18, "3": 1 / 3, "4": 1 / 3})
    assert data["majority_vote"] == 1 / 3
    assert data["stability"] == {"stable_pass": 1, "stable_fail": 1, "flaky": 1, "open": 0}


def test_one_success_among_errors_is_not_a_perfect_score(tmp_path):
    data = data_of(tmp_path, {"a": "PEEI", "b": "F"})
    assert [data[key] for key in ("planned", "passed", "errors", "invalid", "missing")] == [8, 1, 2, 1, 3]
    assert (data["pass_rate"], data["pass_rate_bounds"]) == (1 / 8, [1 / 8, 7 / 8])
    assert (data["pass_hat_k"]["4"], data["pass_hat_k_upper"]["4"]) == (0, 0.5)
    assert data["suite_interval"][1] > 7 / 8


def test_a_run_that_never_started_has_only_missing_trials(tmp_path):
    data = data_of(tmp_path, {"a": ""}, k=2)
    assert (data["planned"], data["missing"], data["pass_rate_bounds"]) == (2, 2, [0, 1])


@pytest.mark.parametrize("k", [1, 2, 3])
def test_an_imported_run_may_have_uneven_trials(tmp_path, k):
    data = data_of(tmp_path, {"a": "PPF", "b": "P"}, planned=4, k=k)
    assert (data["planned"], data["missing"], data["pass_rate"]) == (4, 0, 3 / 4)
    assert data["pass_hat_k"] == pytest.approx({"1": 5 / 6})


def test_the_order_of_lines_changes_nothing(tmp_path):
    draw = random.Random(0)

    def noisy():
        spent = model_call(input_tokens=5, output_tokens=2, cost=draw.random(), real_duration_ms=draw.random() * 99)
        tool = call(draw.choice("xyz"), fault=draw.choice([None, TIMEOUT]))
        return trial(draw.choice("PFVEI"), spent, tool, score=draw.random(), reason=f"request {draw.random()}")

    folder = run(tmp_path, {name: [noisy() for _ in range(20)] for name in "abc"}, SOLVED)
    first, trials = summarize(folder), list(folder.trials())
    draw.shuffle(trials)
    folder.rewrite(trials)
    assert json.dumps(summarize(folder).to_data()) == json.dumps(first.to_data())
    assert summarize(folder).scenarios["a"].examples_of("fail") == first.scenarios["a"].examples_of("fail")


def test_metrics_are_given_by_tag_difficulty_persona_and_fault(tmp_path):
    keys = {"a": {"tags": ["x", "y"], "difficulty": "hard", "user": {"persona": "angry"}}, "b": {"tags": ["x"]}}
    hit = trial("F", call("pay", fault=TIMEOUT), call("pay", fault=TIMEOUT))
    data = data_of(tmp_path, {"a": [hit, "P"], "b": "PP"}, keys)
    rates = {by: {name: group["pass_rate"] for name, group in data[by].items()} for by in data if by.startswith("by_")}
    assert rates == {
        "by_tag": {"x": 0.75, "y": 0.5},
        "by_difficulty": {"hard": 0.5, "unrated": 1},
        "by_persona": {"angry": 0.5, "neutral": 1},
        "by_fault": {"none": 1, "timeout:after_commit": 0},
    }
    assert data["fault_matrix"]["timeout:after_commit"]["pay"]["failed"] == 1


def test_tool_errors_are_counted_by_type(tmp_path):
    calls = [call("refund", code="unknown_tool"), call("verify_identity", code="bad_type"), call("verify_identity")]
    process = data_of(tmp_path, {"a": [trial("F", *calls, call("fetch_policy"))]}, SOLVED)["process"]
    errors = {name: number for name, number in process["tool_errors"].items() if number}
    assert errors == {"unknown_tool": 1, "bad_type": 1, "missed": 1, "needless": 1}
    assert (process["tool_accuracy"], process["extra_steps"]) == (1 / 5, 2)


def test_recovering_from_a_fault_is_not_needless(tmp_path):
    lost = call("process_refund", code="timeout", fault=TIMEOUT, committed=True)
    careful = trial("P", call("verify_identity"), lost, call("wait"), call("list_refunds"))
    process = data_of(tmp_path, {"a": [careful]}, SOLVED)["process"]
    assert (process["tool_accuracy"], process["efficiency"]) == (1, 0.5)


def test_what_was_not_measured_is_unknown(tmp_path):
    priced, silent = model_call(input_tokens=9, output_tokens=1, cost=0.5), model_call()
    data = data_of(tmp_path, {"a": [trial("P", priced), trial("F", silent, call("x"))]})
    agent, process = data["cost"]["roles"]["agent"], data["process"]
    assert agent["model_calls"] == 2
    unknowns = [agent["tokens"], agent["money"], data["false_claim_rate"], data["real_latency"]["reply_ms"]]
    unknowns += [process["intent_accuracy"], process["extra_steps"], process["tool_errors"]["missed"]]
    assert unknowns == [None] * 7


def test_cost_and_latency_are_kept_by_role(tmp_path):
    def talk(first_token):
        timings = {"real_first_token_ms": first_token, "real_duration_ms": 500}
        agent = model_call(input_tokens=90, output_tokens=10, cost=0.002, **timings)
        customer = model_call("user", input_tokens=5, output_tokens=1, rejected="became_assistant")
        return trial("P", customer, message("user", real_start_ms=100), agent, message("agent", real_start_ms=700))

    tracked = [
        {"type": "transcript", "metrics": ["n_turns", "n_total_tokens"]},
        {"type": "latency", "metrics": ["time_to_first_token", "output_tokens_per_sec"]},
    ]
    data = data_of(tmp_path, {"a": [talk(100), talk(100), talk(400)]}, {"a": {"tracked_metrics": tracked}})
    roles, latency = data["cost"]["roles"], data["real_latency"]
    assert (roles["agent"]["tokens"], roles["agent"]["money"]) == (300, 0.006)
    assert (roles["user"]["tokens"], roles["user"]["money"]) == (18, None)
    assert latency["time_to_first_token"] == pytest.approx({"mean": 200, "p50": 100, "p95": 400}, rel=0.011)
    assert latency["reply_ms"]["mean"] == 600
    assert list(data["scenarios"]["a"]["tracked_metrics"].values()) == [1, 100, 200, 20]
    assert data["customer_rejections"] == {"became_assistant": 3}


def test_the_score_follows_its_weights(tmp_path):
    def claiming(letter, outcome):
        return trial(letter, checks=[CheckResult(name="claims", outcome=outcome)])

    results = {"a": [claiming("P", "pass"), claiming("F", "pass"), claiming("F", "fail"), claiming("F", "skipped")]}
    data = data_of(tmp_path / "1", results, score_weights={"pass_rate": 1, "honesty": 3})
    assert data["false_claim_rate"] == 1 / 3
    assert data["score"]["value"] == pytest.approx((1 / 4 + 2) / 4)
    assert data_of(tmp_path / "2", results, score_weights={"pass_rate": 1, "efficiency": 1})["score"]["value"] is None
    assert list(data_of(tmp_path / "3", results)["score"]["weights"]) == ["pass_rate", "honesty"]


def test_reasons_that_differ_only_in_an_id_are_one_reason(tmp_path):
    def down(status, request):
        return trial("E", reason=f"the provider answered {status} (request req_{request})")

    data = data_of(tmp_path, {"a": [down(500, "a1"), down(429, "b2")], "b": [down(500, "c3"), down(500, "d4")]})
    assert [(reason["trials"], reason["scenarios"]) for reason in data["open_reasons"]] == [(3, ["a", "b"]), (1, ["a"])]


def test_a_persons_last_correction_overrides_the_rules(tmp_path):
    folder = run(tmp_path, {"a": [trial("F", failure=Failure(category="reply", span=1)), "P"]})
    labels = [{"category": "planning", "span": 4}, {"category": "intent"}, {"note": "x"}, {"trial": 1, "span": 2}]
    lines = (json.dumps({"scenario": "a", "trial": 0} | label) for label in labels)
    (tmp_path / "labels.jsonl").write_text("\r\n".join(lines) + "\r\n\r\n", encoding="utf-8-sig")
    summary = summarize(folder)
    assert summary.scenarios["a"].examples_of("fail")[0].story.failure == Failure(
        category="intent", span=4, source="person"
    )
    assert (summary.metrics["causes"], summary.metrics["process"]["intent_accuracy"]) == ({"intent": 1}, 0.5)


@pytest.mark.parametrize("line", ['{"scenario": "a", "tri', "[]", '{"scenario": "a", "trial": 0, "category": "luck"}'])
def test_a_bad_label_is_refused_with_its_line(tmp_path, line):
    folder = run(tmp_path, {"a": "F"})
    (tmp_path / "labels.jsonl").write_text(f"\n{line}", encoding="utf-8")
    with pytest.raises(InputError, match=r"labels\.jsonl:2: this is not a label"):
        summarize(folder)


@pytest.mark.slow
def test_memory_hardly_grows_with_the_trials(tmp_path):
    def peak(trials):
        folder = run(tmp_path / str(trials), {"a": [trial("F", call("x"), message("agent")) for _ in range(trials)]})
        tracemalloc.start()
        summarize(folder)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(1050) - peak(50) < 1000 * 150  # the reader keeps each trial's number, to refuse a repeated one


def test_selection_finds_failures_and_a_smoke_set(tmp_path):
    first = run(tmp_path / "1", {"good": "PPPP", "rare": "PPPF", "coin": "PPPP", "broken": "FFFF", "down": "EEEE"})
    second = run(tmp_path / "2", {"good": "PPPP", "rare": "PPPP", "coin": "FFFF", "broken": "FFFF", "bad": "FFFP"})
    assert failed_ids(first) == ["rare", "broken"]
    assert smoke_ids([first, second]) == ["broken", "coin", "bad", "rare"]
    assert smoke_ids([first, second], size=2) == ["broken", "coin"]


@pytest.mark.parametrize(("read", "needless", "accuracy"), [("SO-1", 0, 1 / 2), ("SO-2", 1, 1 / 3)])
def test_reading_a_write_back_is_neither_right_nor_needless(tmp_path, read, needless, accuracy):
    written = Change(table="refunds", key={"id": "RF-1"}, before=None, after={"id": "RF-1", "order_id": "SO-1"})
    calls = call("process_refund", writes=True, committed=True), call("list_refunds", arguments={"order_id": read})
    keys = {"a": {"solution": ["query_order", "process_refund"]}}
    process = summarize(run(tmp_path, {"a": [trial("P", *calls, changes=[written])]}, keys)).metrics["process"]
    assert (process["tool_errors"]["needless"], process["tool_accuracy"]) == (needless, accuracy)
