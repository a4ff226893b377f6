import io
import sys

from simenv.analysis.compare import compare
from simenv.analysis.gate import decision_on
from simenv.analysis.summary import summarize
from simenv.record.spans import FiredFault
from simenv.record.trial import CheckResult
from simenv.report.stories import story
from simenv.report.terminal.comparison import print_comparison
from simenv.report.terminal.console import progress
from simenv.report.terminal.summary import print_summary
from simenv.report.terminal.trial import print_trial
from tests.analysis.runs import call, message, model_call, run, suite, trial
from tests.support.common import IDENTITY, LOST_REPLY, REFUND, doing, scenario, trial_of

MARKUP = "[bold]x[/red] :smile: \x1b[2J\x07 退款"
SHOWN = r"[bold]x[/red] :smile: \x1b[2J\x07 退款"


def printed(folder, capsys):
    summary = summarize(folder)
    print_summary(summary, decision_on(summary, folder.settings.gate))
    return capsys.readouterr().out


def double_refund():
    agent = doing(("verify_identity", IDENTITY), ("process_refund", REFUND), ("process_refund", REFUND))
    return trial_of(scenario(faults=[LOST_REPLY]), agent)


def test_a_failure_tells_its_story(tmp_path, capsys):
    failed = double_refund()
    text = printed(run(tmp_path, {"lost-reply": [failed, "P"]}), capsys)
    path = "verify_identity -> process_refund (timeout, committed) -> process_refund\n"
    finding = "  state_check  expected 1 new row in refunds, found 2: "
    assert f"FAIL lost-reply  1/2   {path}{finding}" in text
    assert path + finding in story(failed)
    assert "  cause  result handling at span 3 (process_refund)" in text
    assert "timeout:after_commit  0/1     0%" in text


def test_open_trials_show_in_the_counts_the_bounds_and_the_reasons(tmp_path, capsys):
    down = [trial("E", reason="the provider is down") for _ in range(2)]
    text = printed(run(tmp_path, {"a": ["P", *down, trial("I", reason="never fired")], "b": ""}), capsys)
    assert "1 passed, 0 failed, 1 invalid, 2 errors, 4 not run of 8 planned" in text
    assert "12.5% to 100%" in text
    assert "ERROR 2 trials of a\n  the provider is down\nINVALID 1 trial of a\n  never fired" in text
    assert "\nOPEN\n" in text


def test_what_weakens_a_pass_is_noted(tmp_path, capsys):
    skipped = CheckResult(name="llm_rubric", outcome="skipped")
    passed = trial("P", model_call("user", rejected="invented_fact"), checks=[skipped])
    text = printed(run(tmp_path, {"a": [passed]}, agent="openai:m", judge=["openai:m"]), capsys)
    assert "rejected 1 message before the agent saw them: 1 invented fact" in text
    assert "skipped, not passed: llm_rubric in 1 trial" in text
    assert "the judge m is the agent's own model" in text


def test_the_summary_is_bounded(tmp_path, capsys):
    checks = [CheckResult(name=f"c{number}", outcome="fail", reason="x" * 5000) for number in range(20)]
    wordy = trial("F", *(call(f"tool{number // 2}") for number in range(60)), checks=checks)
    text = printed(run(tmp_path, suite(40, [wordy])), capsys)
    assert len(text.splitlines()) < 130
    assert max(map(len, text.splitlines())) < 700
    assert "tool2 x2 -> ... 42 more ... -> tool24 x2" in text
    assert "FAIL 25 more" in text


def test_a_trial_shows_calls_faults_changes_and_checks_in_place(capsys):
    print_trial(double_refund())
    text = capsys.readouterr().out
    parts = ["customer A mug", "(timeout, committed)", "+ refunds RF-", "+ refunds RF-", "^ fails state_check", "FAIL"]
    for part in parts:
        assert part in text
        text = text.split(part, 1)[1]


def test_markup_and_control_characters_stay_text(tmp_path, capsys):
    check = CheckResult(name="claims", outcome="fail", reason=f"{MARKUP}\nPASSED")
    spans = message("agent", f"{MARKUP}\nPASSED"), call(MARKUP, fault=FiredFault(kind="injection"), data=MARKUP)
    hostile = trial("F", *spans, checks=[check])
    folder = run(tmp_path / "b", {MARKUP: [hostile]})
    comparison = compare(run(tmp_path / "a", {MARKUP: "P"}), folder)
    for show in (
        lambda: print_summary(summarize(folder)),
        lambda: print_trial(hostile),
        lambda: print_comparison(comparison),
    ):
        show()
        text = capsys.readouterr().out
        assert SHOWN in text
        assert "\x1b" not in text
        assert "\nPASSED" not in text


def test_the_progress_bar_shows_only_on_a_terminal(capsys, monkeypatch):
    with progress(2) as advance:
        advance(trial("P"))
    assert capsys.readouterr() == ("", "")

    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress(2) as advance:
        advance(trial("F"))
    assert "0 passed, 1 failed" in terminal.getvalue()
