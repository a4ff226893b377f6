import asyncio
import json
import os

import pytest

from simenv import InputError
from simenv.interop.tau2_results import import_results
from simenv.interop.tau2_tasks import FAILING_READ, FAILING_WRITE, HAND_OFF, NO_CHANGE, import_tasks
from simenv.loading import load_suite
from simenv.runner.folder import RunFolder
from simenv.runner.trial import grade_again
from simenv.users.scripted import ScriptedCustomer
from tests.support.common import check, cli, doing, trial_of
from tests.support.model_server import ModelServer
from tests.support.tau2 import CANCEL, DATABASE, checkout, json_file, simulation, task

CANCELS = ("cancel_pending_order", CANCEL)
CANCELLED = (*CANCELS, '{"order_id": "#W1", "status": "cancelled"}')
TASKS = [
    task("0", CANCELS, nl_assertions=["It was polite."], communicate_info=["45"], reward_basis=["DB", "NL_ASSERTION"]),
    task("1", ("cancel_pending_order", CANCEL | {"order_id": "#W2"})),
    task("2", ("get_order_details", {"order_id": "W1"}), CANCELS, ("transfer_to_human_agents", {"summary": "Sad."})),
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = checkout(tmp_path_factory.mktemp("tau2"), TASKS)
    json_file(root / "data/tau2/domains/retail/split_tasks.json", {"train": ["0"], "test": ["1"], "base": ["0", "1"]})
    return root


def replayed(tmp_path, data, *simulations, tasks=TASKS):
    source = json_file(tmp_path / "results.json", {"tasks": tasks, "simulations": simulations})
    return import_results(source, tmp_path / "run", data)


def play(scenario, *calls):
    return trial_of(scenario.replace(user={"script": ["Hello."]}), doing(*calls), customer=ScriptedCustomer())


def test_tasks_keep_their_flaws_and_the_import_names_them(tmp_path, data):
    flaws = import_tasks(data, tmp_path).flaws
    assert flaws == {NO_CHANGE: ["1"], FAILING_WRITE: ["1"], FAILING_READ: ["2"], HAND_OFF: ["2"]}
    sound, refused, handing_off = load_suite([tmp_path])
    assert (sound.tags, refused.tags) == (["tau2", "train"], ["tau2", "test"])
    assert refused.solution[0].refused == "tolerated"
    assert play(refused).outcome == play(handing_off, CANCELS).outcome == "pass"
    assert play(sound).outcome == "fail"
    checks = {result.name: result.outcome for result in play(sound, CANCELS).checks}
    assert (checks["state_check"], checks["llm_rubric"], "transcript" in checks) == ("pass", "skipped", False)


def test_importing_tasks_again_touches_nothing(tmp_path, data):
    (tmp_path / "retail-2.yaml").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="already exists"):
        import_tasks(data, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["retail-2.yaml"]


@pytest.mark.parametrize(
    ("tasks", "cause"),
    [
        ([task("../up")], "can't be part of a file's name"),
        ([task("0"), task("0")], "the same id"),
        ([task("0", ("book_flight", {}))], "task 0: unknown tool 'book_flight'"),
        ([task("0", reward_basis=["DB", "ACTION"])], "reward_basis"),
        ([task("0") | {"initial_state": {"message_history": [{}]}}], "initial_state"),
        ([task("0") | {"user_scenario": {"instructions": {"domain": "airline"}}}], "airline domain"),
        ([task("0"), {"id": "1"}], r"tasks\[1\].user_scenario: it is missing"),
    ],
)
def test_a_task_whose_meaning_would_be_lost_is_refused(tmp_path, data, tasks, cause):
    with pytest.raises(InputError, match=cause):
        import_tasks(json_file(tmp_path / "tasks.json", tasks), tmp_path / "out", data)
    assert not (tmp_path / "out").exists()


def test_a_tool_that_crashes_is_no_flaw_of_the_task(tmp_path):
    unpaid = DATABASE | {"orders": {"#W1": DATABASE["orders"]["#W1"] | {"payment_history": [{}]}}}
    json_file(checkout(tmp_path, TASKS) / "data/tau2/domains/retail/db.json", unpaid)
    with pytest.raises(InputError, match="task 0: cancel_pending_order crashed"):
        import_tasks(tmp_path, tmp_path / "out")


def test_verdicts_come_from_the_replay_and_not_from_the_record(tmp_path, data):
    recorded_pass = {"reward_info": {"db_check": {"db_match": True}}}
    run = replayed(tmp_path, data, simulation("0", CANCELLED, **recorded_pass), simulation("0", **recorded_pass))
    assert [(trial.trial, trial.outcome) for trial in run.folder.trials()] == [(0, "pass"), (1, "fail")]
    assert "1 of the 2 recorded database verdicts. It differs in retail-0 (trial 1)" in run.notes()[-1]


def test_a_span_holds_what_the_agent_saw_and_the_journal_what_happened(tmp_path, data):
    [trial] = replayed(tmp_path, data, simulation("0", CANCELLED)).folder.trials()
    assert (trial.calls[0].data, trial.calls[0].committed) == (json.loads(CANCELLED[2]), True)
    assert {change.table for change in trial.changes} == {"orders", "payment_methods"}
    assert not any("###" in message.text for message in trial.messages)


def test_a_write_that_goes_another_way_is_an_error_and_no_verdict(tmp_path, data):
    [trial] = replayed(tmp_path, data, simulation("0", (*CANCELS, "Error: Order not found"))).folder.trials()
    assert trial.outcome == "error"
    assert "was refused in the recording and succeeds here" in trial.reason


@pytest.mark.parametrize(
    ("reason", "outcome"), [("max_steps", "fail"), ("user_error", "invalid"), ("infrastructure_error", "error")]
)
def test_a_conversation_that_tau2_stopped_does_not_pass(tmp_path, data, reason, outcome):
    [trial] = replayed(tmp_path, data, simulation("0", CANCELLED, termination_reason=reason)).folder.trials()
    assert trial.outcome == outcome


@pytest.mark.parametrize(("said", "outcome"), [("1,234.50 to SALEM, MA", "pass"), ("1234.4 to Salem MA", "fail")])
def test_what_must_be_communicated_is_matched_as_tau2_matches_it(tmp_path, data, said, outcome):
    tasks = [task("0", communicate_info=["1234.5", "Salem MA"])]
    [trial] = replayed(tmp_path, data, simulation("0", say=said), tasks=tasks).folder.trials()
    assert check(trial, "transcript").outcome == outcome


def test_a_replayed_run_can_be_moved_and_graded_again(tmp_path, data):
    replayed(tmp_path, data, simulation("0", CANCELLED))
    folder = RunFolder.open((tmp_path / "run").rename(tmp_path / "moved"))
    [trial] = folder.trials()
    trial.outcome, trial.checks = "error", []
    asyncio.run(grade_again(trial, folder.staged(folder.scenarios["retail-0"]), folder.settings, (), ()))
    assert (trial.outcome, check(trial, "state_check").outcome) == ("pass", "pass")


def test_a_conversation_without_its_task_is_refused(tmp_path, data):
    with pytest.raises(InputError, match="task '9', which the file's tasks do not hold"):
        replayed(tmp_path, data, simulation("9"))


@pytest.mark.slow
def test_imported_tasks_run_under_faults_in_workers_from_another_folder(tmp_path, data):
    assert cli("import", "tau2-tasks", data, "--out", "tasks", cwd=tmp_path).returncode == 0
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with ModelServer(lambda request: "###STOP###" if len(request.messages) > 2 else "Please drop my order.") as server:
        environment = os.environ | {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none", "SIMENV_TAU2": ""}
        options = ["--agent", "solution", "--user", "openai:customer", "--faults", "lost-replies", "--workers", 2]
        done = cli("run", "../tasks", *options, "-k", 4, "--out", "run", cwd=elsewhere, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert any(call.fault for trial in RunFolder.open(elsewhere / "run").trials() for call in trial.calls)


@pytest.mark.slow
def test_the_published_tasks_have_the_known_flaws(tmp_path, tau2):
    flaws = import_tasks(tau2, tmp_path).flaws
    assert (len(flaws[NO_CHANGE]), flaws[FAILING_WRITE], len(flaws[FAILING_READ])) == (11, ["64", "105"], 13)
    assert len(load_suite([tmp_path])) == 114


@pytest.mark.slow
@pytest.mark.parametrize(("name", "conversations", "matching"), [("gpt-4.1", 40, 34), ("toolorchestra", 112, 95)])
def test_every_recorded_database_verdict_is_reproduced(tmp_path, tau2, name, conversations, matching):
    run = import_results(tau2 / "recorded" / f"{name}.json", tmp_path, tau2)
    verdicts = [check(trial, "state_check").outcome for trial in run.folder.trials()]
    assert (run.agreed, run.disagreed, verdicts.count("pass")) == (conversations, [], matching)
