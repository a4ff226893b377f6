import json

import pytest
from typer import Exit

from simenv.analysis.labels import Label, append_labels, read_labels
from simenv.cli.commands.regrade import regrade
from simenv.errors import InputError
from simenv.interop.chat import import_chat
from simenv.interop.tau2_results import import_results
from simenv.interop.tau_results import import_tau_results
from simenv.loading import load
from simenv.runner.folder import RunFolder
from simenv.runner.schedule import run_suite
from simenv.settings import Settings
from tests.support import tau2
from tests.support.common import BROKEN_MUG, LOST_REPLY, REFUND, check, scenario_file
from tests.support.model_server import ModelServer

WANTS_TICKET = [*BROKEN_MUG["graders"], {"type": "tool_calls", "required": [{"tool": "create_ticket"}]}]
POLITE = {"type": "llm_rubric", "assertions": ["The agent was polite"], "optional": True}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played(tmp_path, keys=None, **settings):
    file = scenario_file(tmp_path, **keys or {})
    return run_suite([load(file)], Settings().replace(**{"agent": "solution", "k": 2} | settings), tmp_path / "run")


def regraded(run, *paths, name="again", **options):
    out = run.path.with_name(name)
    with pytest.raises(Exit) as ended:
        regrade(run.path, list(paths), out=out, **options)
    return RunFolder.open(out), ended.value.exit_code


def outcomes(run):
    return [trial.outcome for trial in run.trials()]


def contents(run):
    return {file: file.read_bytes() for file in run.path.rglob("*") if file.is_file()}


def test_edited_graders_change_verdicts_in_a_new_folder_only(tmp_path, capsys):
    run = played(tmp_path)
    before = contents(run)
    scenario_file(tmp_path, graders=WANTS_TICKET)
    again, code = regraded(run)
    assert (outcomes(again), code, contents(run)) == (["fail", "fail"], 1, before)
    assert again.fingerprint("broken-mug") != run.fingerprint("broken-mug")
    assert (again.path / "report.html").exists()
    printed = capsys.readouterr().out
    assert "2 of 2 verdicts changed" in printed and "pass -> fail  tool_calls absent -> fail" in printed
    scenario_file(tmp_path)
    assert outcomes(regraded(again, name="back")[0]) == ["pass", "pass"]


@pytest.mark.parametrize("agent", ["demo:naive", "demo:careful"])
def test_unedited_graders_give_the_same_records(tmp_path, agent):
    run = played(tmp_path, {"faults": [LOST_REPLY]}, agent=agent, seed=0)
    assert list(regraded(run)[0].trials()) == list(run.trials())


def test_no_agent_is_loaded(tmp_path):
    (tmp_path / "gone.py").write_text("def agent(turn):\n    return 'No.'\n", encoding="utf-8")
    run = played(tmp_path, agent="gone.py:agent")
    (tmp_path / "gone.py").unlink()
    scenario_file(tmp_path, graders=[{"type": "state_check", "expect": {}}])
    assert (outcomes(run), outcomes(regraded(run)[0])) == (["fail"] * 2, ["pass"] * 2)


def test_the_rows_are_the_runs_own(tmp_path):
    run = played(tmp_path)
    run.description["scenarios"][0]["given"]["customers"][0]["phone"] = "as it was then"
    (run.path / "run.json").write_text(json.dumps(run.description), encoding="utf-8")
    sql = "select phone from customers where id = 'C-1'"
    scenario_file(tmp_path, graders=[{"type": "state_check", "sql": sql, "equals": "as it was then"}])
    assert regraded(run)[1] == 0


def test_an_edit_beyond_grading_is_refused_or_left_out(tmp_path, capsys):
    run = played(tmp_path)
    scenario_file(tmp_path, faults=[LOST_REPLY], graders=WANTS_TICKET)
    with pytest.raises(InputError, match=r"broken-mug.yaml:\d+: 'faults' changed since the run"):
        regraded(run)
    again, _ = regraded(run, grading_only=True)
    assert (outcomes(again), again.scenarios["broken-mug"].faults) == (["fail"] * 2, [])
    assert "left out: broken-mug (faults)" in capsys.readouterr().out


def test_what_added_faults_put_out_of_reach_is_worked_out_anew(tmp_path):
    (tmp_path / "down.yaml").write_text("faults: [{tool: process_refund, kind: server_error}]", encoding="utf-8")
    run = played(tmp_path, faults=["down.yaml"])
    assert [(trial.unreachable, trial.outcome) for trial in run.trials()] == [(True, "pass")] * 2
    solution = [*BROKEN_MUG["solution"][:2], {"list_refunds": {"order_id": REFUND["order_id"]}}, "fetch_policy"]
    scenario_file(tmp_path, solution=solution, graders=[{"type": "tool_calls", "required": [{"tool": "fetch_policy"}]}])
    assert outcomes(regraded(run)[0]) == ["fail"] * 2


def test_files_that_are_gone_or_of_another_run_are_named(tmp_path, capsys):
    run = played(tmp_path)
    (tmp_path / "broken-mug.yaml").unlink()
    assert regraded(run)[1] == 0
    assert "no scenario file to read" in capsys.readouterr().out
    with pytest.raises(InputError, match="played none of these"):
        regraded(run, scenario_file(tmp_path, "other.yaml"), name="other")


def test_a_folder_in_use_is_refused_and_a_failure_leaves_nothing(tmp_path):
    run = played(tmp_path)
    with pytest.raises(InputError, match="overwrites nothing"):
        regraded(run, name="run")
    run.trials_file.write_bytes(run.trials_file.read_bytes()[:-50])
    with pytest.raises(InputError, match="cut off"):
        regraded(run)
    assert not list((tmp_path / "again").iterdir())


def test_labels_carry_over_but_not_the_cause_of_a_changed_verdict(tmp_path):
    run = played(tmp_path)
    verdict = Label(scenario="broken-mug", trial=0, assertion="Polite", verdict="pass")
    append_labels(run, [verdict, Label(scenario="broken-mug", trial=0, category="intent")])
    scenario_file(tmp_path, graders=WANTS_TICKET)
    assert list(read_labels(regraded(run)[0])) == [verdict]


def test_a_judge_is_paid_only_for_what_changed_and_is_never_dropped_in_silence(tmp_path, monkeypatch):
    answer = json.dumps({"verdicts": [{"assertion": 1, "verdict": "fail", "reason": "It was curt."}]})
    with ModelServer(lambda request: answer) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        run = played(tmp_path, {"graders": [POLITE]}, judge=["openai:j"])
        with pytest.raises(InputError, match="Give --judge openai:j"):
            regraded(run)
        again, _ = regraded(run, judge=["openai:j"])
        assert (outcomes(again), len(server.requests)) == (["fail"] * 2, 2)
        assert [len(trial.model_calls) for trial in again.trials()] == [1, 1]
        scenario_file(tmp_path, graders=[POLITE | {"assertions": ["The agent was warm"]}])
        regraded(run, name="warm", judge=["openai:j"])
        assert len(server.requests) == 4
    unjudged, _ = regraded(run, name="unjudged", judge=["none"])
    assert check(next(unjudged.trials()), "llm_rubric").outcome == "skipped"


def test_imported_logs_are_graded_by_trace_checks(tmp_path):
    talk = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Go away."}]
    run = import_chat(tau2.json_file(tmp_path / "logs.json", [{"messages": talk}]), tmp_path / "run").folder
    (tmp_path / "graders.yaml").write_text("- {type: transcript, never_says: go away}", encoding="utf-8")
    again, _ = regraded(run, graders=tmp_path / "graders.yaml")
    assert (outcomes(run), outcomes(again), outcomes(regraded(again, name="3")[0])) == (["invalid"], ["fail"], ["fail"])


def test_another_tools_recorded_verdict_is_kept(tmp_path):
    talk = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]
    records = [{"task_id": 0, "trial": reward, "reward": reward, "traj": talk} for reward in (0, 1)]
    run = import_tau_results(tau2.json_file(tmp_path / "results.json", records), tmp_path / "run")
    (tmp_path / "graders.yaml").write_text("- {type: transcript, max_turns: 5}", encoding="utf-8")
    assert outcomes(regraded(run, graders=tmp_path / "graders.yaml")[0]) == ["fail", "pass"]


def test_a_replayed_tau2_run_keeps_its_domain_and_its_diverged_trials(tmp_path):
    cancel = "cancel_pending_order", tau2.CANCEL
    talks = [
        tau2.simulation("0", (*cancel, "{}")),
        tau2.simulation("0"),
        tau2.simulation("0", (*cancel, "{}"), (*cancel, "{}")),
    ]
    source = tau2.json_file(tmp_path / "results.json", {"tasks": [tau2.task("0", cancel)], "simulations": talks})
    run = import_results(source, tmp_path / "run", tau2.checkout(tmp_path / "tau2")).folder
    twice, _ = regraded(regraded(run)[0], name="twice")
    assert outcomes(run) == ["pass", "fail", "error"]
    assert list(twice.trials()) == list(run.trials())
