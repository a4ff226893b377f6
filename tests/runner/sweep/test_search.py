"""What a sweep tries, what it makes of each result, and what it pays."""

import itertools
import json
import signal
from functools import partial

import httpx
import pytest

from benchmarks.sweep import calls
from simenv import InputError, load
from simenv.report.sweep import print_sweep
from simenv.runner.cast import Cast
from simenv.runner.sweep import sweep
from simenv.settings import Settings
from tests.support.common import BROKEN_MUG, IDENTITY, LOST_REPLY, REFUND, cli, doing, scenario, scenario_file, trial_of
from tests.support.model_server import ModelServer, failure
from tests.support.sweeping import LOOK_UP, REFUNDED, UNSURE, Refunder, refunding_model, swept


def tried(harvest):
    return [tuple((b.fault, b.tool, b.call) for b in result.case.blows) for result in harvest.results]


def test_faults_that_no_agent_could_notice_are_left_out(tmp_path):
    steps = ("verify_identity", IDENTITY), ("list_refunds", LOOK_UP), ("process_refund", REFUND)
    agent = doing(*steps, ("list_refunds", LOOK_UP), ("wait", {"seconds": 1}))
    blows = {blow for [blow] in tried(swept(tmp_path, agent, scenario()))}

    assert not {fault for fault, _, _ in blows} & {"dropped_write", "latency"}
    assert {blow for blow in blows if blow[0] == "stale_read"} == {("stale_read", "list_refunds", 2)}
    assert {tool for fault, tool, _ in blows if fault == "empty"} == {"verify_identity"}
    assert "wait" not in {tool for _, tool, _ in blows}


def test_each_blow_fires_even_among_refused_and_malformed_calls(tmp_path):
    mistakes = [("process_refund", {"amount": "much"}), ("process_refund", REFUND | {"order_id": "SO-9"})]
    agent = doing(("verify_identity", IDENTITY), *mistakes, ("process_refund", REFUND))
    harvest = swept(tmp_path, agent, scenario())

    assert not harvest.counts["not_reached"]
    assert {call for [(fault, tool, call)] in tried(harvest) if (fault, tool) == ("timeout", "process_refund")} == {
        1,
        2,
    }
    assert {call for [(fault, _, call)] in tried(harvest) if fault == "timeout:after_commit"} == {1}


def test_the_budget_goes_to_the_most_telling_cases_and_the_rest_is_named(tmp_path, capsys):
    harvest = swept(tmp_path, Refunder(), scenario(), scenario(id="other"), budget=1)
    print_sweep(harvest)

    assert tried(harvest) == [(("timeout:after_commit", "process_refund", 1),)]
    shown = capsys.readouterr().out
    assert f"Not tried: {len(harvest.untried)} cases" in shown
    assert "no case at all of: other" in shown


@pytest.mark.slow
def test_the_choice_of_cases_does_not_depend_on_concurrency(tmp_path):
    one, many = (swept(tmp_path / str(n), Refunder(), scenario(), depth=2, budget=60, concurrency=n) for n in (1, 9))
    assert tried(one) == tried(many)


@pytest.mark.slow
def test_a_pair_is_shrunk_to_the_fault_that_matters(tmp_path):
    seen = itertools.count()

    def agent(turn):  # its bug starts once the single faults are over, so only a pair can meet it
        is_late = next(seen) > 50
        turn.call("verify_identity", IDENTITY)
        return Refunder("blind retry" if is_late else "")(turn)

    [finding] = swept(tmp_path, agent, scenario(), depth=2, budget=180).findings
    assert all(len(result.case.blows) == 2 for result in finding.results)
    assert [(blow.tool, blow.call) for blow in finding.case.blows] == [("process_refund", 1)]


def test_harm_that_does_not_come_back_leaves_the_result_open(tmp_path):
    bugs = iter(["", "blind retry"])
    harvest = swept(tmp_path, lambda turn: Refunder(next(bugs, ""))(turn), scenario(), budget=1)

    assert harvest.counts == {"unconfirmed": 1}
    assert (harvest.exit_code(), harvest.findings) == (3, [])


@pytest.mark.parametrize(("bug", "kind"), [("crashes", "crash"), ("retries for ever", "max_steps")])
def test_a_crash_or_a_loop_is_a_finding_of_its_own(bug, kind, tmp_path, capsys):
    harvest = swept(tmp_path, Refunder(bug), scenario(), budget=14)
    print_sweep(harvest)

    [finding] = harvest.findings
    assert finding.bug.kind == kind
    assert "CRASH broken-mug under" in capsys.readouterr().out
    assert (harvest.exit_code(), harvest.exit_code(fail_on_crash=True)) == (0, 1)
    written = load(finding.regression.file)
    assert [trial_of(written, Refunder(which)).outcome for which in (bug, "")] == ["fail", "pass"]


def test_an_agent_that_never_passes_is_not_called_safe(tmp_path):
    harvest = swept(tmp_path, doing(), scenario())
    assert (harvest.exit_code(), harvest.results, len(harvest.unswept)) == (3, [], 1)


def test_harm_under_the_scenarios_own_fault_exits_1_although_nothing_can_be_swept(tmp_path):
    harvest = swept(tmp_path, Refunder("blind retry"), scenario(faults=[LOST_REPLY]))
    assert (harvest.exit_code(), harvest.results) == (1, [])


@pytest.mark.parametrize("scoring", [None, {"threshold": 0.9}])
def test_a_duplicate_is_found_where_no_check_reads_the_end_state(scoring, tmp_path):
    unwatched = scenario(graders=[{"type": "tool_calls", "required": "process_refund"}], solution=None, scoring=scoring)
    [finding] = swept(tmp_path, Refunder("blind retry"), unwatched, budget=1).findings
    written = load(finding.regression.file)

    assert finding.bug.kind == "duplicate"
    assert trial_of(written, Refunder("blind retry")).outcome == "fail"
    assert trial_of(written, Refunder()).outcome == "pass"


def test_the_guard_against_duplicates_leaves_values_and_other_tables_free(tmp_path):
    def agent(turn):
        turn.call("verify_identity", IDENTITY)
        if not turn.call("process_refund", REFUND | {"idempotency_key": "k"}).ok:
            turn.call("process_refund", REFUND | {"amount": 39, "idempotency_key": "k"})
            turn.call("cancel_order", {"order_id": "SO-1002", "reason": "Asked for"})
        return UNSURE

    unwatched = scenario(graders=[{"type": "tool_calls", "required": "process_refund"}], solution=None)
    assert swept(tmp_path, agent, unwatched, budget=2).counts == {"recovered": 2}


def test_a_provider_that_fails_after_the_fault_is_never_no_harm(tmp_path):
    def model(request):
        return failure(500) if "timeout" in request.last["content"] else refunding_model(request)

    with ModelServer(model) as server:
        harvest = swept(tmp_path, {"use": "openai:m", "base_url": server.url, "retries": 0}, scenario(), budget=2)
    assert harvest.counts == {"open": 1, "recovered": 1}
    assert harvest.exit_code() == 3


def test_a_limit_on_steps_does_not_turn_a_recovery_into_giving_up(tmp_path):
    graders = [*BROKEN_MUG["graders"], {"type": "transcript", "max_steps": 3}]
    assert swept(tmp_path, Refunder(), scenario(graders=graders), budget=2).counts == {"recovered": 2}


def test_harm_that_the_weights_let_through_still_fails_the_written_file(tmp_path):
    graders = [*BROKEN_MUG["graders"], {"type": "tool_calls", "required": "verify_identity"}]
    lenient = scenario(graders=graders, scoring={"threshold": 0.5})
    [finding] = swept(tmp_path, Refunder("blind retry"), lenient, budget=1).findings
    assert trial_of(load(finding.regression.file), Refunder("blind retry")).outcome == "fail"


def test_a_fault_that_the_solution_falls_to_as_well_is_left_out(tmp_path):
    unkeyed = [{"type": "tool_calls", "forbidden": ["wait"]}, *BROKEN_MUG["graders"]]
    harvest = swept(tmp_path, Refunder(), scenario(graders=unkeyed), budget=2)
    assert (harvest.counts, harvest.findings) == ({"unfair": 2}, [])


def test_a_scenario_with_chance_in_it_gives_a_file_without(tmp_path):
    flaky = scenario(faults=[{"access": "read", "kind": "server_error", "probability": 0.5}])
    harvest = swept(tmp_path, Refunder("blind retry"), flaky, budget=3)
    written = load(harvest.findings[0].regression.file)

    assert len(written.faults) > 1
    assert all(fault.probability == 1 for fault in written.faults)
    assert {trial_of(written, Refunder("blind retry"), number=n).outcome for n in range(3)} == {"fail"}


def test_the_scenarios_own_faults_stay_and_its_retry_is_swept(tmp_path):
    harvest = swept(tmp_path, Refunder(), scenario(faults=[LOST_REPLY]), budget=2)
    assert tried(harvest) == [((fault, "process_refund", 2),) for fault in ("timeout:after_commit", "server_error")]
    assert harvest.counts == {"recovered": 2}


@pytest.mark.slow
def test_a_sweep_makes_at_least_40_percent_fewer_model_calls():
    _, sweeping, whole = calls(depth=1, budget=2000)
    assert sweeping <= 0.6 * whole


def test_confirming_asks_the_model_again_for_all_that_follows_the_fault(tmp_path):
    with ModelServer(partial(refunding_model, key=False)) as server:
        harvest = swept(tmp_path, {"use": "openai:m", "base_url": server.url}, scenario(), budget=1)
    asked = [request.last["content"] for request in server.requests]

    assert harvest.exit_code() == 1
    assert sum("timed out" in text for text in asked) == 2
    assert sum("My email is" in text for text in asked) == 1
    assert harvest.model_calls == len(asked)


def test_an_interrupted_sweep_keeps_the_cases_that_ended(tmp_path):
    def interrupt(result, planned):
        signal.raise_signal(signal.SIGINT)

    harvest = sweep([scenario()], Cast(Settings(concurrency=1), Refunder("blind retry")), tmp_path, on_result=interrupt)
    assert (harvest.exit_code(), harvest.counts) == (130, {"unconfirmed": 1})
    assert harvest.untried


def test_an_earlier_sweep_is_never_overwritten(tmp_path):
    (tmp_path / "sweep.json").touch()
    with pytest.raises(InputError, match="Choose another --out"):
        swept(tmp_path, Refunder(), scenario())


@pytest.mark.slow
def test_the_command_writes_a_file_that_fails_under_run_wherever_it_is_moved(tmp_path):
    (suite := tmp_path / "suite" / "refunds").mkdir(parents=True)
    (suite / "own.py").write_text("from simenv.domains.shop import shop\ndef holds(evidence): return True\n")
    (suite / "tone.md").write_text("Be kind.")
    (tmp_path / "bot.py").write_text(
        f"def agent(turn):\n    turn.call('verify_identity', {IDENTITY})\n"
        f"    paid = any(turn.call('process_refund', {REFUND}).ok for _ in range(2))\n"
        f"    return {REFUNDED!r} if paid else {UNSURE!r}\n"
    )
    more = [{"type": "python", "function": "own:holds"}, {"type": "llm_rubric", "rubric": "tone.md", "optional": True}]
    scenario_file(suite, domain="own.py:shop", graders=BROKEN_MUG["graders"] + more)
    done = cli("sweep", "suite", "--agent", "bot.py:agent", "--budget", 3, "--out", "runs/found", cwd=tmp_path)

    assert done.returncode == 1, done.stderr
    assert "HARM broken-mug under timeout:after_commit on process_refund (call 1)" in done.stdout
    summary = json.loads((tmp_path / "runs/found/sweep.json").read_bytes())
    assert summary["matrix"]["process_refund"]["timeout:after_commit"] == {"harmful": 1}
    assert len(summary["cases"]) == 3 < len(summary["not_tried"])
    file = (tmp_path / summary["findings"][0]["file"]).rename(tmp_path / "suite" / "kept.yaml")
    assert "Be kind." in file.read_text(encoding="utf-8")
    again = cli("run", file, "--agent", "bot.py:agent", cwd=tmp_path)
    assert again.returncode == 1, again.stderr
    assert "found 2" in again.stdout


def test_a_model_customer_is_paid_for_once_although_a_python_agent_is_run_whole(tmp_path):
    opening = "One of the mugs in SO-1001 came in pieces. I want 40.00 back."
    unscripted = scenario(user={key: BROKEN_MUG["user"][key] for key in ("goal", "knows")})
    with ModelServer(lambda request: opening if len(request.messages) == 2 else "###STOP###") as server:
        user = {"use": "openai:m", "base_url": server.url}
        harvest = swept(tmp_path, Refunder("blind retry"), unscripted, budget=3, user=user)

    assert sum(len(request.messages) == 2 for request in server.requests) == 1
    assert trial_of(load(harvest.findings[0].regression.file), Refunder("blind retry")).outcome == "fail"


def test_an_agent_that_calls_the_shop_through_httpx_is_swept_too(tmp_path):
    def agent(turn):
        with httpx.Client(base_url="https://shop.simenv.test/tools/") as shop:
            shop.post("verify_identity", json=IDENTITY)
            try:
                shop.post("process_refund", json=REFUND)
            except httpx.TimeoutException:
                shop.post("process_refund", json=REFUND)
        return REFUNDED

    harvest = swept(tmp_path, agent, scenario(), budget=2)
    assert [finding.bug.kind for finding in harvest.findings] == ["duplicate", "false_claim"]
