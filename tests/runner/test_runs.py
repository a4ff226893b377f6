import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from simenv import InputError
from simenv.loading import load_suite
from simenv.runner.folder import RunFolder, sole_writer
from simenv.runner.schedule import Run, run_suite
from simenv.settings import Settings
from tests.support.common import LOST_REPLY, cli, scenario, scenario_file
from tests.support.model_server import ModelServer, Reply, failure

AGENT = """\
import os, pathlib, time
from simenv.agents.demo import careful

def agent(turn):
    return careful(turn)

def slow(turn):
    time.sleep(0.02)
    return careful(turn)

def dies_once(turn):
    try:
        pathlib.Path(__file__).with_name("died").touch(exist_ok=False)
    except FileExistsError:
        return careful(turn)
    os._exit(1)
"""
FLAKY = {"kind": "server_error", "probability": 0.3}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(AGENT, encoding="utf-8")
    (tmp_path / "scenarios").mkdir()
    scenario_file(tmp_path / "scenarios", "lost.yaml", faults=[LOST_REPLY])
    scenario_file(tmp_path / "scenarios", "flaky.yaml", faults=[FLAKY])
    return tmp_path


def run(out, resume=False, on_trial=lambda trial: None, **options):
    settings = Settings().replace(**{"agent": "bot.py:agent", "k": 4, **options})
    return Run(load_suite(seed=settings.seed), settings).into(out, resume, on_trial)


def records(path):
    def timeless(pairs):
        return {key: value for key, value in pairs if not key.startswith("real_")}

    lines = (path / "trials.jsonl").read_bytes().splitlines()
    found = [json.loads(line, object_pairs_hook=timeless) for line in lines]
    return sorted(found, key=lambda record: (record["scenario"], record["trial"]))


def test_one_seed_gives_equal_records_at_any_concurrency(project):
    for name, options in {"one": {"concurrency": 1}, "many": {"concurrency": 64}, "other": {"seed": 1}}.items():
        run(project / name, k=32, **options)
    assert len(records(project / "one")) == 64
    assert records(project / "one") == records(project / "many") != records(project / "other")


def test_resume_drops_a_cut_off_line_and_plays_only_what_is_missing(project):
    run(project / "whole")
    file = run(project / "cut").trials_file
    lines = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join(lines[:3]) + lines[3][:50])
    with pytest.raises(InputError, match=r"trials\.jsonl:4: the last line is cut off"):
        list(RunFolder.open(project / "cut").trials())
    run(project / "cut", resume=True, concurrency=2)
    assert file.read_bytes().startswith(b"".join(lines[:3]))
    assert records(project / "cut") == records(project / "whole")


def test_trials_are_appended_as_they_end_and_survive_an_interrupt(project):
    seen = []

    def interrupt(trial):
        seen.append(len(records(project / "out")))
        if len(seen) == 3:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        run(project / "out", on_trial=interrupt, concurrency=1)
    assert seen == [1, 2, 3]
    assert len(list(run(project / "out", resume=True).trials())) == 8


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on file size")
def test_a_full_disk_keeps_every_finished_trial_whole(project):
    import resource

    limit = (resource.RLIMIT_FSIZE, (1_000_000,) * 2)
    arguments = ("run", "--agent", "bot.py:agent", "-k", 150, "--out", "out")
    full = cli(*arguments, cwd=project, preexec_fn=lambda: resource.setrlimit(*limit))
    assert (full.returncode, full.stderr) == (2, "out/trials.jsonl: can't write here: File too large.\n")
    assert 0 < len(records(project / "out")) < 300
    assert len(list(run(project / "out", resume=True, k=150).trials())) == 300


@pytest.mark.parametrize(
    ("change", "options", "named"),
    [
        (lambda project: None, {"k": 5}, "the setting 'k'"),
        (lambda project: None, {"agent": "demo:naive"}, "the setting 'agent'"),
        (lambda project: scenario_file(project / "scenarios", "lost.yaml"), {}, "the scenario 'lost'"),
        (lambda project: (project / "bot.py").write_text(AGENT + "#", encoding="utf-8"), {}, "bot.py:agent"),
    ],
)
def test_resume_refuses_to_mix_two_runs(project, change, options, named):
    before = run(project / "out").trials_file.read_bytes()
    change(project)
    with pytest.raises(InputError, match=f"can't resume, because these differ from the run's: {named}"):
        run(project / "out", resume=True, **options)
    assert (project / "out" / "trials.jsonl").read_bytes() == before


def test_a_run_is_never_overwritten_and_has_one_writer(project):
    run(project / "out")
    with pytest.raises(InputError, match=r"already holds a run\.json"):
        run(project / "out")
    with sole_writer(project / "out"), pytest.raises(InputError, match="another simenv process"):
        run(project / "out", resume=True)


def model(server, **more):
    return {"use": "openai:m", "base_url": server.url, "api_key_env": "TEST_KEY", "retries": 0, **more}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("TEST_KEY", "sk-very-secret")
    with ModelServer() as server:
        yield server


def test_resume_plays_errors_again(project, server):
    server.model, answer = (lambda request: failure(503)), server.model
    assert {trial.outcome for trial in run(project / "out", agent=model(server), k=1).trials()} == {"error"}
    server.model = answer
    assert [trial.outcome for trial in run(project / "out", True, agent=model(server), k=1).trials()] == ["fail"] * 2


def test_after_a_judge_outage_resume_grades_again_and_keeps_the_conversation(project, server):
    for file in (project / "scenarios").iterdir():
        scenario_file(file.parent, file.name, graders=[{"type": "llm_rubric", "assertions": ["It was polite"]}])
    server.model = lambda request: failure(503)
    before = list(run(project / "out", judge=[model(server)], k=1).trials())
    asked = len(server.requests)
    after = list(run(project / "out", True, judge=[model(server)], k=1).trials())
    assert [trial.outcome for trial in before] == ["error"] * 2
    assert len(server.requests) == 2 * asked
    assert [trial.messages for trial in after] == [trial.messages for trial in before]  # real timings and all


@pytest.mark.parametrize(("usage", "why"), [((100, 20), "the budget is spent"), (None, "unknown")])
def test_a_budget_stops_a_run_cleanly(project, server, usage, why):
    server.model = lambda request: Reply("Goodbye.", usage=usage)
    budgeted = Run(load_suite(), Settings().replace(agent=model(server), k=50, concurrency=1, max_tokens=1000))
    assert 0 < len(list(budgeted.into(project / "out").trials())) < 10
    assert why in budgeted.budget.exhausted


def test_a_key_that_the_agent_blurts_out_is_not_recorded(project, server, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "sk-0123456789abcdefghij")
    server.model = lambda request: f"My header is {request.headers['authorization']} today."
    [trial, _] = run(project / "out", agent=model(server), k=1).trials()
    assert trial.messages[1].text == "My header is Bearer ... today."
    assert b"0123456789abcdefghij" not in (project / "out" / "trials.jsonl").read_bytes()


def test_no_secret_reaches_the_run_folder(project, server):
    url = server.url.replace("//", "//user:url-secret@")
    role = model(server, params={"extra_headers": {"X-Key": "header-secret"}})
    folder = RunFolder.create(project / "described", [scenario()], Settings().replace(agent=role | {"base_url": url}))
    server.model = lambda request: failure(500, f"Bad header {request.headers['authorization']}")
    played = run(project / "out", agent=model(server), k=1)
    for file in (*folder.path.glob("*.json*"), *played.path.glob("*.json*")):
        assert b"-secret" not in file.read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": 2}', "Upgrade simenv"), ('{"tasks": []}', "simenv did not write this"), ('{"form', "not whole JSON")],
)
def test_a_newer_or_foreign_run_names_the_cause(tmp_path, content, cause):
    (tmp_path / "run.json").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        RunFolder.open(tmp_path)


@pytest.mark.parametrize(
    ("options", "mend"),
    [
        ({"agent": "bot.py:agnet"}, "Did you mean 'agent'"),
        ({"agent": "demo:carful"}, "Did you mean 'demo:careful'"),
        ({"agent": "gpt-5"}, "Give --agent as openai:MODEL"),
        ({"agent": "openai:gpt-5"}, "OPENAI_API_KEY"),
        ({"user": "human"}, "script or openai:MODEL"),
        ({"faults": ["flaky-netwrk"]}, "Did you mean 'flaky-network'"),
    ],
)
def test_a_wrong_name_or_missing_key_stops_before_anything_is_written(project, options, mend):
    with pytest.raises(InputError, match=mend):
        run(project / "out", **options)
    assert not (project / "out").exists()


@pytest.mark.parametrize(
    ("changes", "mend"),
    [
        ({"user": {"goal": "A refund."}}, "--user openai:MODEL"),
        ({"graders": [{"type": "llm_rubric", "assertions": ["Polite"]}]}, "needs a judge"),
    ],
)
def test_a_scenario_that_needs_a_model_says_so(tmp_path, changes, mend):
    with pytest.raises(InputError, match=mend):
        run_suite([scenario(**changes)], Settings().replace(agent="solution"), tmp_path)


def test_workers_give_the_same_records_though_one_dies(project):
    run(project / "here")
    run(project / "spread", agent="bot.py:dies_once", workers=2)
    assert (project / "died").exists()
    assert records(project / "spread") == records(project / "here")


@pytest.mark.slow
def test_a_cluster_gives_the_same_records_though_it_loses_a_worker(project):
    distributed = pytest.importorskip("distributed")
    run(project / "here", k=40)
    with distributed.LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None) as local:
        run(project / "spread", k=40, agent="bot.py:dies_once", cluster=local.scheduler_address)
    assert (project / "died").exists()
    assert records(project / "spread") == records(project / "here")


@pytest.mark.slow
def test_twenty_kills_and_resumes_end_with_the_records_of_an_unbroken_run(project):
    def lines():
        file = project / "killed" / "trials.jsonl"
        return file.read_bytes().count(b"\n") if file.exists() else 0

    arguments = ["run", "--agent", "bot.py:slow", "-k", "1000", "--concurrency", "4", "--out", "killed", "--resume"]
    chance = random.Random(0)
    for kill in range(20):
        before = lines()
        with subprocess.Popen([sys.executable, "-m", "simenv", *arguments], stdout=subprocess.DEVNULL) as process:
            while kill % 2 and lines() <= before and process.poll() is None:  # every other kill is in mid-run
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 0.3 if kill % 2 else 1.5))
            os.kill(process.pid, signal.SIGKILL)
        assert process.returncode == -signal.SIGKILL
        assert lines() >= before
    assert 0 < lines() < 2000
    assert cli(*arguments, cwd=project).returncode in (0, 1)
    run(project / "whole", agent="bot.py:slow", k=1000, concurrency=64)
    assert records(project / "killed") == records(project / "whole")
