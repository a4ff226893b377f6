"""Workers that die, stall or run out of budget."""

import os
import signal
from collections import Counter

import pytest

from simenv import InputError
from simenv.loading import load_suite
from simenv.runner.schedule import Run
from simenv.settings import Settings
from tests.support.common import scenario_file
from tests.support.model_server import ModelServer, Reply, failure

pytestmark = pytest.mark.slow

AGENT = """\
import os, pathlib, signal, time
from simenv.agents.demo import careful

def is_first():
    try:
        with pathlib.Path("first").open("x") as file:
            return file.write(str(os.getpid()))
    except FileExistsError:
        return False

def dies_on_poison(turn):
    if "poison" in turn.messages[-1]["content"]:
        os._exit(9)
    time.sleep(0.05)
    return careful(turn)

def stops_once(turn):
    if is_first():
        os.kill(os.getpid(), signal.SIGSTOP)
    return careful(turn)

def dies_and_leaves_a_child(turn):
    if is_first():
        if child := os.fork():
            pathlib.Path("child").write_text(str(child))
            os._exit(1)
        signal.pause()
    return careful(turn)
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(AGENT, encoding="utf-8")
    (tmp_path / "scenarios").mkdir()
    scenario_file(tmp_path / "scenarios", "plain.yaml")
    return tmp_path


def trials_of(project, on_trial=lambda trial: None, **options):
    settings = Settings().replace(**{"workers": 2, **options})
    return list(Run(load_suite(), settings).into(project / "out", on_trial=on_trial).trials())


def assert_each_passed_once(trials, k):
    assert sorted((trial.trial, trial.outcome) for trial in trials) == [(number, "pass") for number in range(k)]


def test_a_trial_that_always_kills_its_worker_is_an_error_and_costs_no_other(project):
    scenario_file(project / "scenarios", "poison.yaml", user={"script": ["This is poison."]})
    trials = trials_of(project, agent="bot.py:dies_on_poison", k=3)
    assert Counter((trial.scenario, trial.outcome) for trial in trials) == {
        ("plain", "pass"): 3,
        ("poison", "error"): 3,
    }
    assert all("exit code 9" in trial.reason for trial in trials if trial.outcome == "error")


def test_a_stopped_worker_holds_up_no_other_and_its_death_loses_nothing(project):
    ended = []

    def kill_it_when_only_its_trial_is_left(trial):
        ended.append(trial)
        if len(ended) == 19:
            os.kill(int((project / "first").read_text(encoding="utf-8")), signal.SIGKILL)

    trials = trials_of(project, kill_it_when_only_its_trial_is_left, agent="bot.py:stops_once", k=20, concurrency=2)
    assert_each_passed_once(trials, 20)


def test_a_death_is_noticed_though_the_agents_child_keeps_the_pipe_open(project):
    try:
        assert_each_passed_once(trials_of(project, agent="bot.py:dies_and_leaves_a_child", k=6), 6)
    finally:
        os.kill(int((project / "child").read_text(encoding="utf-8")), signal.SIGKILL)


def test_a_spent_budget_starts_no_trial_in_any_worker(project):
    with ModelServer() as server:
        server.model = lambda request: Reply("Goodbye.", usage=(100, 20))
        agent = {"use": "openai:m", "base_url": server.url}
        assert len(trials_of(project, agent=agent, k=50, concurrency=2, max_tokens=1)) <= 2


def test_bad_input_in_a_worker_stops_the_run(project):
    with ModelServer() as server, pytest.raises(InputError, match="refused the key"):
        server.model = lambda request: failure(401)
        trials_of(project, agent={"use": "openai:m", "base_url": server.url}, k=50)
