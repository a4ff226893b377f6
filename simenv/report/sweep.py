"""What a sweep shows: the tool-by-fault matrix, the findings, and sweep.json."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from rich.console import Console

from simenv.analysis.story import Story
from simenv.files import write_text
from simenv.report.regression import proof_lines
from simenv.report.stories import findings_of, path_of
from simenv.report.terminal.console import say, say_table
from simenv.runner.sweep.cases import FAULTS, Case
from simenv.runner.sweep.results import Finding, Harvest, Result, Verdict, did_harm
from simenv.settings import Settings
from simenv.text import shorten
from simenv.words import counted, listed

_VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_IN_A_CELL = {"harmful": "HARM", "unconfirmed": "HARM?", "crashed": "CRASH", "recovered": "ok", "unfair": "left out"}
_TOOLS_ACROSS = 5
_SHOWN = 5

Matrix = dict[str, dict[str, Counter[Verdict]]]


@contextmanager
def sweep_progress() -> Iterator[Callable[[Result, int], None]]:
    """A line on stderr, if that is a terminal. Pairs join the plan as it goes, so a bar would run backwards."""
    counts = Counter[Verdict]()
    with Console(stderr=True).status("Looking for passing trials") if sys.stderr.isatty() else nullcontext() as status:

        def advance(result: Result, planned: int) -> None:
            counts[result.verdict] += 1
            if status:
                status.update(f"{counts.total():,} of {planned:,} cases, {counts['harmful']:,} harmful")

        yield advance


def print_sweep(harvest: Harvest) -> None:
    _print_matrix(_matrix(harvest.results))
    for finding in harvest.findings:
        _print_finding(finding)
    explained = {id(result) for finding in harvest.findings for result in finding.results}
    for verdict in ("unconfirmed", "crashed", "open"):
        _print_some([r for r in harvest.results if r.verdict == verdict and id(r) not in explained])
    for trial in harvest.unswept:
        why = "; ".join(text for _, text in findings_of(Story.of(trial))[:1])
        label = ("HARM, NOT SWEPT ", "bold red") if did_harm(trial) else ("NOT SWEPT ", "yellow")
        say(label, f"{trial.scenario}: no trial passed. The last was {trial.outcome}: {why}")
    counts = harvest.counts
    always: tuple[Verdict, ...] = ("recovered", "gave_up", "harmful", "crashed", "open")
    parts = [f"{counts[v]:,} {_words(v)}" for v in dict.fromkeys((*always, *_VERDICTS)) if counts[v] or v in always]
    cases, scenarios = counted(len(harvest.results), "case"), counted(len(harvest.starts), "scenario")
    say((f"{cases} in {scenarios}: {', '.join(parts)}.", "bold"))
    if harvest.model_calls:
        reused = f", and {harvest.reused_calls:,} more answered from the record" if harvest.reused_calls else ""
        say(f"{counted(harvest.model_calls, 'model call')}{reused}.")
    if harvest.untried:
        faults = Counter(case.blows[-1].fault for case in harvest.untried).most_common()
        say((f"Not tried: {counted(len(harvest.untried), 'case')}, as {harvest.stopped}.", "yellow"))
        say(f"  by last fault: {listed([f'{name} {number:,}' for name, number in faults])}")
        if untouched := sorted({_id(case) for case in harvest.untried} - {_id(r.case) for r in harvest.results}):
            say(f"  no case at all of: {listed(untouched)}")
    elif harvest.starts and not harvest.results:
        say(("The passing trials made no call that a fault could hit.", "yellow"))


def write_sweep(harvest: Harvest, settings: Settings, file: Path, **more: Any) -> None:
    data = {
        "format": 1,
        "settings": settings.without_secrets(),
        **more,
        "scenarios": harvest.starts,
        "not_swept": [{"scenario": t.scenario, "outcome": t.outcome, "reason": t.reason} for t in harvest.unswept],
        "counts": {verdict: harvest.counts[verdict] for verdict in _VERDICTS},
        "trials": harvest.trials,
        "model_calls": harvest.model_calls,
        "reused_model_calls": harvest.reused_calls,
        "matrix": _matrix(harvest.results),
        "findings": [_finding_data(finding) for finding in harvest.findings],
        "cases": [_case_data(r.case) | {"result": r.verdict, "reason": r.reason} for r in harvest.results],
        "not_tried": [_case_data(case) for case in harvest.untried],
    }
    write_text(file, json.dumps(data, ensure_ascii=False))


def _matrix(results: Iterable[Result]) -> Matrix:
    """By tool and fault. A pair counts under its second fault."""
    matrix: Matrix = defaultdict(lambda: defaultdict(Counter))
    for result in results:
        blow = result.case.blows[-1]
        matrix[blow.tool][blow.fault][result.verdict] += 1
    return matrix


def _print_matrix(matrix: Matrix) -> None:
    for first in range(0, len(matrix), _TOOLS_ACROSS):
        tools = list(matrix)[first : first + _TOOLS_ACROSS]
        faults = [fault for fault in sorted(FAULTS) if any(fault in matrix[tool] for tool in tools)]
        say_table([["fault", *tools], *([f, *(_cell(matrix[tool].get(f)) for tool in tools)] for f in faults)])
        say()


def _cell(counts: Counter[Verdict] | None) -> str:
    """The worst result, and how many of the cell's cases had it."""
    if not counts:
        return "-"
    worst = min(counts, key=_VERDICTS.index)
    share = f" {counts[worst]}/{counts.total()}" if counts.total() > 1 else ""
    return _IN_A_CELL.get(worst, _words(worst)) + share


def _print_finding(finding: Finding) -> None:
    told, label = Story.of(finding.trial), "HARM " if finding.bug.is_harm else "CRASH "
    say((label, "bold red"), _told(finding.case))
    say(f"  {path_of(told.steps)}")
    for name, text in findings_of(told):
        say((f"  {name}  ", "dim"), text)
    scenarios = counted(len({_id(result.case) for result in finding.results}), "scenario")
    say(("  seen  ", "dim"), f"in {counted(len(finding.results), 'case')} of {scenarios}")
    if regression := finding.regression:
        say(("  wrote  ", "dim"), str(regression.file))
        for line in (line for line in proof_lines(regression) if " NOT " in line):
            say((f"  {line}", "yellow"))
    say()


def _print_some(results: list[Result]) -> None:
    for result in results[:_SHOWN]:
        say((f"{result.verdict.upper()} ", "yellow"), f"{_told(result.case)}: {shorten(result.reason, 300)}")
    if results[_SHOWN:]:
        say(f"  and {len(results) - _SHOWN:,} more like these in sweep.json")


def _finding_data(finding: Finding) -> dict[str, Any]:
    def proof() -> Iterator[tuple[str, Any]]:
        if regression := finding.regression:
            yield "file", str(regression.file)
            yield "recorded_outcome", regression.recorded.outcome
            yield "solution_outcome", regression.solved and regression.solved.outcome

    trial = json.loads(finding.trial.to_json())
    facts = asdict(finding.bug) | {"harm": finding.bug.is_harm, "cases": len(finding.results)}
    return _case_data(finding.case) | facts | dict(proof()) | {"trial": trial}


def _case_data(case: Case) -> dict[str, Any]:
    return {"scenario": _id(case), "faults": [asdict(blow) for blow in case.blows]}


def _told(case: Case) -> str:
    return f"{_id(case)} under {', then '.join(map(str, case.blows)) or 'no fault'}"


def _id(case: Case) -> str:
    return case.start.scenario.id


def _words(verdict: str) -> str:
    return verdict.replace("_", " ")
