"""The one way to the terminal. Nothing that passes through here is read as markup."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.text import Text

from simenv.analysis.tally import Tally
from simenv.record.trial import Trial
from simenv.text import one_line, printable

COLOURS = {"pass": "green", "fail": "red", "invalid": "yellow", "error": "magenta", "skipped": "dim"}


def say(*parts: str | tuple[str, str]) -> None:
    """One line, from plain and (text, style) parts. It is never wrapped, so a log can be searched for it."""
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    Console(soft_wrap=True).print(
        Text.assemble(*((printable(text).replace("\n", " "), style) for text, style in styled))
    )


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the header."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for index, row in enumerate(cells):
        line = "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        say(("  " + line.rstrip(), "" if index else "dim"))


@contextmanager
def progress(total: int) -> Iterator[Callable[[Trial], None]]:
    """A bar on stderr, if that is a terminal. Pass each trial to the callback as it ends."""
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    bar = Progress(
        *columns,
        TimeRemainingColumn(),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # an agent's own prints must still reach a file that stdout is sent to
        refresh_per_second=4,
    )
    task, tally = bar.add_task("", total=total), Tally()

    def advance(trial: Trial) -> None:
        tally.add(trial.outcome)
        bar.update(task, advance=1, description=tally.in_words)

    with bar:
        yield advance
