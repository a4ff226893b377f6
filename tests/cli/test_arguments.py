import inspect
import shlex
from pathlib import Path

import pytest

from simenv import InputError
from simenv.cli.commands import chat, compare, init, replay, run, sweep
from simenv.cli.picking import picked_trial
from simenv.cli.running import resume_command
from tests.analysis import runs
from tests.support.common import LOST_REPLY, cli, scenario_file

AGENT = {"agent", "allow_hosts", "map_urls", "real_clock", "port", "turn_timeout", "max_steps"}


def options_of(command):
    return set(inspect.signature(command).parameters)


def test_commands_that_do_alike_take_the_same_options():
    for command in (run.run, sweep.sweep, replay.replay, chat.chat):
        assert options_of(command) >= AGENT
    assert options_of(run.run) >= options_of(compare.compare) - {"runs", "markdown"}


@pytest.mark.parametrize(("name", "picked"), [(None, ("b", 1)), ("b/2", ("b", 2)), ("a", ("a", 0))])
def test_a_trial_is_the_first_that_failed_unless_it_is_named(tmp_path, name, picked):
    trial = picked_trial(runs.run(tmp_path / "run", {"a": "PPP", "b": "PFF", "c": "FFF"}), name, None)
    assert (trial.scenario, trial.trial) == picked


def test_a_run_with_no_failure_needs_a_scenario_named(tmp_path):
    with pytest.raises(InputError, match="Name a scenario"):
        picked_trial(runs.run(tmp_path / "run", {"a": "P", "b": "P"}), None, None)


def test_suggested_commands_can_be_pasted_and_keep_the_gate(tmp_path, capsys, monkeypatch):
    assert shlex.split(resume_command(Path("my run"), Path("main")))[-3:] == ["my run", "--baseline", "main"]
    monkeypatch.chdir(tmp_path)
    init.init(Path("my shop"))
    assert "cd 'my shop' && simenv run" in capsys.readouterr().out


@pytest.mark.slow
def test_a_run_is_resumed_by_its_path_and_replayed_by_a_scenarios_file(tmp_path):
    scenario_file(tmp_path, "lost.yaml", faults=[LOST_REPLY])
    first = ("run", "lost.yaml", "--agent", "demo:naive", "-k", 2)
    assert cli(*first, "--out", "out", "--max-drop", 0.3, cwd=tmp_path).returncode == 1
    assert '"max_drop": 0.3' in (tmp_path / "out" / "run.json").read_text(encoding="utf-8")
    trials = tmp_path / "out" / "trials.jsonl"
    trials.write_bytes(trials.read_bytes().splitlines(keepends=True)[0])
    assert "0/2 (1 open)" in cli("report", "out", cwd=tmp_path).stdout
    assert "2 of 2 trials failed" in cli("run", "--resume", "out", cwd=tmp_path).stdout
    assert "Every call went as recorded" in cli("replay", "out", "lost.yaml", cwd=tmp_path).stdout


@pytest.mark.slow
def test_a_sweep_says_what_it_left_out_and_names_harm_without_a_fault(tmp_path):
    scenario_file(tmp_path, "calm.yaml")
    clean = cli("sweep", "calm.yaml", "--agent", "demo:careful", "--budget", 1, "--max-steps", 40, cwd=tmp_path)
    assert "--depth 2 tries pairs" in clean.stdout
    scenario_file(tmp_path, "lost.yaml", faults=[LOST_REPLY])
    assert "HARM, NOT SWEPT lost" in cli("sweep", "lost.yaml", "--agent", "demo:naive", cwd=tmp_path).stdout
