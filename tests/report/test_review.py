import io
import re
from collections import Counter

import pytest

from simenv.analysis.agreement import Agreement
from simenv.analysis.labels import labelled_trials, read_labels
from simenv.cli.commands.review import review
from simenv.errors import InputError
from simenv.record.trial import CheckResult
from tests.analysis.runs import call, message, model_call, run, trial
from tests.support.common import cli


def judged(*verdicts):
    """One assertion, and a verdict on it from each of the judges j1, j2."""
    said = {"kind": "verdict", "assertion": "It was polite", "reason": "SECRET", "disputed": len(set(verdicts)) > 1}
    details = [said | {"judge": f"j{number}", "verdict": verdict} for number, verdict in enumerate(verdicts, 1)]
    checks = [CheckResult(name="llm_rubric", outcome="fail", reason="SECRET", span=0, details=details)]
    return trial("F", message("agent", "[red]Hello\x1b[2J"), model_call("judge", error="SECRET"), checks=checks)


@pytest.fixture
def reviewing(monkeypatch, capsys):
    def answer(folder, typed, **options):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        review(folder.path, **options)
        return capsys.readouterr().out

    return answer


def labelled(folder):
    return [label.key for label in read_labels(folder)]


def test_the_person_sees_the_conversation_and_no_verdict(tmp_path, reviewing):
    printed = reviewing(run(tmp_path, {"a": [judged("fail")]}), "")
    assert "[red]Hello\\x1b[2J" in printed and "It was polite" in printed
    assert not re.search("SECRET|FAIL|fails", printed)


def test_the_sample_is_seeded_and_every_disputed_trial_is_added(tmp_path, reviewing):
    def chosen(name, seed):
        folder = run(tmp_path / name, {"a": [judged("pass", "pass") for _ in range(40)], "b": [judged("pass", "fail")]})
        reviewing(folder, "p\n" * 50, sample=5, seed=seed)
        return labelled(folder)

    first = chosen("first", 1)
    assert first == chosen("same", 1) != chosen("other", 2)
    assert ("b", 0) in first and len(first) in (5, 6)


def test_a_review_goes_on_where_it_stopped(tmp_path, reviewing):
    folder = run(tmp_path, {"a": [judged("pass") for _ in range(4)]})
    reviewing(folder, "p\ns\nq\np\n")
    file = tmp_path / "labels.jsonl"
    file.write_bytes(file.read_bytes().strip())
    assert "3 of 4 chosen trials to label" in reviewing(folder, "PASS\r\nf\nu\n")
    assert sorted(labelled(folder)) == [("a", number) for number in range(4)]
    assert re.search(r"j1 +the sample +2/3 +66.7%", reviewing(folder, ""))


def test_a_piped_answer_that_is_none_stops_the_review(tmp_path, reviewing):
    folder = run(tmp_path, {"a": [judged("pass") for _ in range(3)]})
    with pytest.raises(InputError, match="'maybe' does not answer"):
        reviewing(folder, "p\nmaybe\nf\n")
    assert len(labelled(folder)) == 1


def test_only_a_judge_under_90_percent_is_flagged(tmp_path, reviewing):
    trials = [*(judged("pass", "pass") for _ in range(8)), judged("pass", "unknown"), judged("fail", "fail")]
    printed = reviewing(run(tmp_path, {"a": trials}), "p\n" * 10)
    assert re.search(r"j1 +the sample +9/10 +90%", printed) and re.search(r"j2 +the sample +8/10 +80%", printed)
    assert re.findall(r"LOW AGREEMENT (\w+)", printed) == ["j2"]


def test_disputed_trials_do_not_drag_down_the_figure_for_the_run(tmp_path, reviewing):
    trials = {"a": [judged("pass", "pass") for _ in range(200)], "b": [judged("pass", "fail")]}
    printed = reviewing(run(tmp_path, trials), "p\n" * 4, sample=3)
    assert re.search(r"j2 +the sample +3/3 +100% .* unknown", printed) and re.search(r"j2 +all labels +3/4", printed)
    assert "LOW AGREEMENT" not in printed


@pytest.mark.parametrize(
    ("table", "kappa"),
    [((20, 5, 10, 15), 0.4), ((0, 5, 5, 0), -1), ((9, 0, 1, 0), 0), ((7, 0, 0, 0), None), ((), None)],
)
def test_kappa_is_cohens_and_unknown_where_undefined(table, kappa):
    cells = [(person, judge) for person in ("pass", "fail") for judge in ("pass", "fail")]
    assert Agreement(+Counter(dict(zip(cells, table, strict=False)))).kappa == kappa


def test_a_person_corrects_a_cause_or_keeps_it(tmp_path, reviewing):
    folder = run(tmp_path, {"a": [trial("F", message("user"), call("query_order"))], "b": "FP"})
    assert "Corrected 1 cause" in reviewing(folder, "tool choice\n1\n", trial="a/0")
    assert "1 of 2 chosen failures" in reviewing(folder, "\n\n")
    assert "0 of 2 chosen failures" in reviewing(folder, "", causes=True)
    causes = [(t.failure.category, t.failure.span, t.failure.source) for t in labelled_trials(folder) if t.failure]
    assert causes == [("tool_choice", 1, "person"), ("unclassified", None, "rule")]
    with pytest.raises(InputError, match="'7' does not answer"):
        reviewing(folder, "\n7\n", trial="a")
    with pytest.raises(InputError, match="no failed trial"):
        reviewing(folder, "", trial="b/1")


@pytest.mark.slow
def test_the_command_reads_a_pipe(tmp_path):
    folder = run(tmp_path / "run", {"a": [judged("pass"), judged("pass")]})
    done = cli("review", "run", cwd=tmp_path, input="f\n")
    assert (done.returncode, len(labelled(folder))) == (0, 1)
    assert "LOW AGREEMENT j1" in done.stdout
