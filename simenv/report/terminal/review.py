"""`simenv review`: a person labels assertions without seeing the judges' verdicts, and corrects causes."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar, get_args

from simenv.analysis.agreement import (
    LEAST_AGREEMENT,
    Agreement,
    Standing,
    drawn,
    is_disputed,
    lot_of,
    standings,
    verdicts_in,
    votes_of,
)
from simenv.analysis.estimates import wilson
from simenv.analysis.labels import Label, Verdict, append_labels, labelled_trials, read_labels
from simenv.errors import InputError
from simenv.record.trial import Category, Trial
from simenv.report.terminal.console import say, say_table
from simenv.report.terminal.trial import print_blind, print_trial
from simenv.runner.folder import RunFolder
from simenv.scenario.graders import Rubric
from simenv.text import shorten
from simenv.words import between, counted, percent

T = TypeVar("T")

_VERDICTS: dict[str, Verdict] = {"p": "pass", "f": "fail", "u": "unknown", "y": "pass", "n": "fail"}
_VERDICTS |= {verdict: verdict for verdict in _VERDICTS.values()}
_CATEGORIES: tuple[Category, ...] = get_args(Category)


def review_judges(folder: RunFolder, size: int, seed: int) -> bool:
    """False if no judge gave a verdict in the run."""
    if not any(map(votes_of, folder.trials())):
        return False
    sample = {trial.key: trial for trial in drawn(filter(votes_of, folder.trials()), size, seed)}
    chosen = sample | {trial.key: trial for trial in filter(is_disputed, folder.trials())}
    known = verdicts_in(read_labels(folder))
    unlabelled = {key: [found for found in votes_of(t) if (key, found) not in known] for key, t in chosen.items()}
    # In the order of the draw, so that a trial's place does not tell that it is disputed.
    waiting = sorted((key for key in chosen if unlabelled[key]), key=lambda key: lot_of(chosen[key], seed))
    say(f"{len(waiting):,} of {counted(len(chosen), 'chosen trial')} to label. Each label is saved as you give it.")
    with suppress(EOFError, KeyboardInterrupt):
        for number, key in enumerate(waiting, 1):
            _introduce(number, len(waiting))
            _label(folder, chosen[key], unlabelled[key])
    _print_standings(standings(folder.trials(), read_labels(folder), sample))
    return True


def review_causes(folder: RunFolder, size: int, seed: int, only: str | None = None) -> None:
    """`only` is SCENARIO or SCENARIO/TRIAL. What it names is shown even if it was reviewed before."""
    failed = (trial for trial in labelled_trials(folder) if trial.outcome == "fail")
    chosen = drawn((t for t in failed if only in (None, t.scenario, f"{t.scenario}/{t.trial}")), size, seed)
    if only and not chosen:
        raise InputError(f"no failed trial is named '{shorten(only)}'. Give SCENARIO or SCENARIO/TRIAL.", folder.path)
    seen = set() if only else {label.key for label in read_labels(folder) if not label.assertion}
    waiting = [trial for trial in chosen if trial.key not in seen]
    say(f"{len(waiting):,} of {counted(len(chosen), 'chosen failure')} to review.")
    corrected = 0
    with suppress(EOFError, KeyboardInterrupt):
        for number, trial in enumerate(waiting, 1):
            _introduce(number, len(waiting))
            corrected += _correct(folder, trial)
    say()
    hint = f" To update the report: simenv report {folder.path}" if corrected else ""
    say(f"Corrected {counted(corrected, 'cause')}.", hint)


def _introduce(number: int, total: int) -> None:
    say()
    say((f"--- {number} of {total} ---", "dim"))


def _label(folder: RunFolder, trial: Trial, assertions: list[tuple[str, str]]) -> None:
    print_blind(trial)
    for grader in folder.scenarios[trial.scenario].graders:
        if isinstance(grader, Rubric) and grader.rubric:
            say(("Rubric: ", "dim"), grader.rubric)
    for check, assertion in assertions:
        say()
        say((assertion, "bold"))
        answers = _VERDICTS | dict.fromkeys(("s", "skip"))
        if verdict := _ask("[p]ass, [f]ail, [u]nknown, [s]kip or [q]uit", answers):
            label = Label(scenario=trial.scenario, trial=trial.trial, check=check, assertion=assertion, verdict=verdict)
            append_labels(folder, [label])


def _correct(folder: RunFolder, trial: Trial) -> bool:
    print_trial(trial)
    say(", ".join(f"{number} {name}" for number, name in enumerate(_CATEGORIES, 1)))
    categories: dict[str, Category | None] = {"": None}
    for number, name in enumerate(_CATEGORIES, 1):
        categories |= dict.fromkeys((str(number), name, name.replace("_", " ")), name)
    category = _ask("The category (Enter keeps it, q quits)", categories)
    label = Label(scenario=trial.scenario, trial=trial.trial, category=category)
    if category:  # saved at once, in case the input ends here
        append_labels(folder, [label])
    spans: dict[str, int | None] = {"": None, **{str(span.id): span.id for span in trial.spans}}
    label.span = _ask("The first span that went wrong (Enter keeps it)", spans)
    if label.span is not None or not category:
        append_labels(folder, [label])
    return bool(category) or label.span is not None


def _ask(question: str, answers: Mapping[str, T]) -> T:
    """Quitting is the end of the input."""
    while True:
        answer = input(f"{question}: ").strip().lstrip("\ufeff").lower()
        if not sys.stdin.isatty():
            say(answer)
        if answer in answers:
            return answers[answer]
        if answer in ("q", "quit"):
            raise EOFError
        if not sys.stdin.isatty():  # asking again would put each later answer against the wrong question
            raise InputError(f"'{shorten(answer)}' does not answer this: {question}. The earlier labels are saved.")


def _print_standings(found: dict[str, Standing]) -> None:
    rows = [["judge", "on", "agreed", "agreement", "95% interval", "kappa", "false passes"]]
    for judge, standing in found.items():
        rows.append([judge, "the sample", *_cells(standing.sample)])
        if standing.labelled != standing.sample:
            rows.append([judge, "all labels", *_cells(standing.labelled)])
    say()
    say_table(rows)
    for judge in (judge for judge, standing in found.items() if standing.falls_short):
        mend = "Reword the assertions or change the judge, then `simenv regrade`."
        say(("LOW AGREEMENT ", "bold yellow"), f"{judge} is under {percent(LEAST_AGREEMENT)}. {mend}")


def _cells(agreement: Agreement) -> list[str]:
    rate, kappa, total = agreement.rate, agreement.kappa, agreement.pairs.total()
    return [
        f"{agreement.agreed}/{total}",
        percent(rate),
        "unknown" if rate is None else between(*wilson(rate, total)),
        "unknown" if kappa is None else f"{kappa:.2f}",
        str(agreement.pairs["fail", "pass"]),
    ]
