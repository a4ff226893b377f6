"""junit.xml: one test case for each planned trial, written as the record streams past."""

import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from xml.etree.ElementTree import Element, SubElement, tostring

from simenv.analysis.labels import labelled_trials
from simenv.analysis.summary import missing_trials
from simenv.record.trial import Trial
from simenv.report.stories import story
from simenv.runner.folder import RunFolder
from simenv.text import one_line, shorten


def write_junit(folder: RunFolder) -> Path:
    path, totals, seconds = folder.path / "junit.xml", Counter[str](), 0.0
    with TemporaryFile(dir=folder.path) as cases, path.open("wb") as file:  # the totals come before the cases
        for case in _cases(folder):
            totals.update(element.tag for element in case.iter())
            seconds += float(case.attrib["time"])
            cases.write(tostring(case, encoding="unicode").encode() + b"\n")
        counts = f'tests="{totals["testcase"]}" failures="{totals["failure"]}" errors="{totals["error"]}"'
        attributes = f'name="simenv" {counts} time="{seconds:.3f}"'
        head = (
            f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {attributes}>\n<testsuite {attributes} skipped="0">'
        )
        file.write(head.encode() + b"\n")
        cases.seek(0)
        shutil.copyfileobj(cases, file)
        file.write(b"</testsuite>\n</testsuites>\n")
    return path


def _cases(folder: RunFolder) -> Iterator[Element]:
    """An invalid or missing trial is an error rather than a skip, which CI servers show as green."""
    recorded = Counter[str]()
    for trial in labelled_trials(folder):
        recorded[trial.scenario] += 1
        yield _played(trial)
    for scenario, missing in missing_trials(folder, recorded).items():
        for number in range(1, missing + 1):
            case = _case(scenario or "run", f"missing trial {number}", 0)
            SubElement(case, "error", type="missing", message="this trial was planned, but did not run")
            yield case


def _played(trial: Trial) -> Element:
    case = _case(trial.scenario, f"trial {trial.trial}", trial.real_duration_ms)
    if trial.outcome != "pass":
        reason = trial.reason or "; ".join(f"{check.name}: {check.reason}" for check in trial.failed_checks)
        tag, kind = (
            ("failure", trial.failure and trial.failure.category) if trial.outcome == "fail" else ("error", None)
        )
        SubElement(case, tag, type=kind or trial.outcome, message=one_line(shorten(reason, 300))).text = story(trial)
    return case


def _case(scenario: str, label: str, milliseconds: float) -> Element:
    name = one_line(scenario)
    return Element("testcase", classname=name, name=f"{name} [{label}]", time=f"{milliseconds / 1000:.3f}")
