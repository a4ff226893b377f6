import asyncio

import pytest

from simenv.interop.tau_results import import_tau_results
from simenv.runner.traces import grade_trace
from tests.support.tau2 import json_file


def record(task_id, trial, reward):
    call = {"id": "a", "function": {"name": "book_flight", "arguments": '{"to": "OSL"}'}}
    traj = [
        {"role": "user", "content": "To Oslo, please."},
        {"role": "assistant", "content": "Unheard.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "booked"},
        {"role": "assistant", "content": "Booked."},
        {"role": "user", "content": "Thanks. ###STOP###"},
    ]
    task = {"instruction": "You fly to Oslo.", "actions": [{"name": "book_flight", "kwargs": {"to": "OSL"}}]}
    return {"task_id": task_id, "trial": trial, "reward": reward, "info": {"task": task}, "traj": traj}


@pytest.fixture
def folder(tmp_path):
    crashed = {"task_id": 1, "trial": 0, "reward": 0.0, "info": {"error": "RateLimitError"}, "traj": []}
    records = [record(0, 1, 0.99), record(0, 0, 1.0), crashed, record(1, 1, 0)]
    return import_tau_results(json_file(tmp_path / "results.json", records), tmp_path / "run")


def test_only_a_reward_of_one_passes(folder):
    outcomes = {(trial.scenario, trial.trial): trial.outcome for trial in folder.trials()}
    assert outcomes == {("task-0", 0): "pass", ("task-0", 1): "fail", ("task-1", 0): "error", ("task-1", 1): "fail"}
    assert (folder.planned, folder.settings.k, folder.scenarios["task-1"].user.goal) == (4, 2, "You fly to Oslo.")


def test_the_conversation_is_what_the_customer_heard(folder):
    assert [message.text for message in next(folder.trials()).messages] == ["To Oslo, please.", "Booked.", "Thanks."]


def test_grading_again_keeps_the_recorded_verdict(folder):
    trial = next(trial for trial in folder.trials() if trial.outcome == "fail")
    scenario = folder.scenarios[trial.scenario].replace(graders=[{"type": "tool_calls", "required": "book_flight"}])
    asyncio.run(grade_trace(trial, scenario))
    assert [(check.name, check.outcome) for check in trial.checks] == [
        ("recorded_reward", "fail"),
        ("tool_calls", "pass"),
    ]
    assert trial.outcome == "fail"


def test_the_published_sample_has_no_pass(tmp_path, tau2):
    folder = import_tau_results(tau2 / "recorded/tau-bench-v1-sample.json", tmp_path)
    assert [trial.outcome for trial in folder.trials()] == ["fail"] * 4
