import re
import tracemalloc
import zlib
from base64 import b64decode

import pytest

from simenv.cli.commands.report import report
from simenv.record.trial import Trial
from simenv.report.outputs import write_outputs
from tests.analysis.runs import message, model_call, run, suite, trial


def page_of(folder):
    return (folder.path / "report.html").read_text(encoding="utf-8")


def trials_in(page):
    chunks = re.findall(r'data-chunk="trial"[^>]*>([^<]*)<', page)
    return [Trial.from_json(line) for chunk in chunks for line in zlib.decompress(b64decode(chunk)).split(b"\n")]


def test_the_page_holds_every_trial_but_no_providers_output(tmp_path):
    spans = message("agent", "x" * 90_000), model_call(output={"reasoning": "private"})
    folder = run(tmp_path, {"a": [trial("P", *spans) for _ in range(15)]})
    write_outputs(folder)
    found = trials_in(page_of(folder))
    assert [record.trial for record in found] == list(range(15))
    assert {record.spans[1].output for record in found} == {None}


def test_the_overview_needs_no_script_and_counts_against_the_plan(tmp_path):
    folder = run(tmp_path, {"a": "PFIE"}, k=5)
    write_outputs(folder)
    text = " ".join(re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", page_of(folder), flags=re.S).split())
    assert "Pass rate 20% to 80%" in text and "Passed 1 Failed 1 Invalid 1 Errors 1" in text
    assert "1 planned trial did not run" in text


def test_the_page_points_to_nothing_outside_itself(tmp_path):
    folder = run(tmp_path, {"a": "PF"})
    write_outputs(folder)
    page = page_of(folder)
    assert not re.search(r"https?:|\bsrc=|@import|url\(|unsafe-|innerHTML", page) and str(tmp_path) not in page
    assert {link[0] for link in re.findall(r'href="([^"]*)"', page) if link != "data:,"} == {"#"}


def test_a_run_with_no_trial_yet_has_a_report(tmp_path):
    folder = run(tmp_path, {"a": ""}, k=2)
    write_outputs(folder)
    assert "2 planned trials did not run" in page_of(folder)


def test_report_adds_a_comparison_and_tells_each_failure_once(tmp_path, capsys):
    old, new = run(tmp_path / "old", {"a": "PP"}), run(tmp_path / "new", {"a": "FF"})
    report(new.path, old.path)
    assert "Newly failing" in page_of(new)
    assert capsys.readouterr().out.count("no refund") == 1


@pytest.mark.slow
def test_memory_hardly_grows_with_the_trials(tmp_path):
    def peak(k):
        folder = run(tmp_path / str(k), suite(1, [trial("F", message("agent", "Hello. " * 500))] * k))
        tracemalloc.start()
        write_outputs(folder)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(10_000) - peak(1000) < 9000 * 150  # bytes for a trial whose record takes 4,000
