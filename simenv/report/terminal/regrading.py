"""What `regrade` took from the files, and which verdicts changed."""

from collections import Counter
from collections.abc import Iterator, Sequence

from simenv.report.terminal.console import say, say_table
from simenv.runner.edits import Edits
from simenv.runner.regrade import Revision
from simenv.words import counted, listed

_SHOWN = 30


def print_regrading(edits: Edits, revisions: Sequence[Revision], trials: int) -> None:
    say()
    for note in _notes(edits):
        say(note)
    flipped = [revision for revision in revisions if revision.before != revision.after]
    say((f"{len(flipped):,} of {counted(trials, 'verdict')} changed", "bold"))
    alike: dict[tuple[str, ...], list[str]] = {}
    for revision in flipped:
        checks = ", ".join(f"{name} {old or 'absent'} -> {new or 'removed'}" for name, old, new in revision.checks)
        kind = revision.scenario, f"{revision.before} -> {revision.after}", checks
        alike.setdefault(kind, []).append(str(revision.trial))
    rows = [[name, listed(numbers), verdict, checks] for (name, verdict, checks), numbers in alike.items()]
    if rows:
        say_table([["scenario", "trials", "verdict", "checks"], *rows[:_SHOWN]])
    if rows[_SHOWN:]:
        totals = Counter(f"{revision.before} -> {revision.after}" for revision in flipped)
        say(f"  and more; in all, {', '.join(f'{number:,} {move}' for move, number in totals.items())}")
    if others := len(revisions) - len(flipped):
        say(f"  the checks changed, and the verdict did not, in {counted(others, 'trial')}")


def _notes(edits: Edits) -> Iterator[str]:
    groups = {
        "with edited grading": edits.edited,
        "with no scenario file to read, graded by the graders that the run recorded": edits.as_recorded,
        "with other edits, which were left out": [
            f"{name} ({', '.join(keys)})" for name, keys in edits.ignored.items()
        ],
        "that the run did not play": edits.strangers,
    }
    for what, names in groups.items():
        if names:
            yield f"{counted(len(names), 'scenario')} {what}: {listed(names)}"
    if not edits.edited:
        yield "No scenario's grading keys differ from the run's."
