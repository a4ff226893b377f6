from pathlib import Path
from typing import Annotated

from typer import Option

from simenv.cli import options


def report(
    run: options.Run,
    baseline: Annotated[Path | None, Option(help="Add a comparison with this run.")] = None,
) -> None:
    """Write a run's report.html, summary.json and junit.xml again."""
    from simenv.analysis.summary import summarize
    from simenv.report.outputs import write_outputs
    from simenv.report.terminal.console import say
    from simenv.runner.folder import RunFolder

    write_outputs(RunFolder.open(run), summarize(RunFolder.open(baseline)) if baseline else None).print()
    say(f"Report: {run / 'report.html'}")
