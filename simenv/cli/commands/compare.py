from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from simenv.cli import options
from simenv.errors import InputError


def compare(
    runs: Annotated[
        list[Path],
        Argument(help="Run folders, oldest first. The last is judged against the one before it.", show_default=False),
    ],
    min_pass: options.MinPass = None,
    max_drop: options.MaxDrop = None,
    max_cost_rise: options.MaxCostRise = None,
    markdown: Annotated[Path | None, Option(help="Also write this file, for a pull request.")] = None,
) -> None:
    """Say whether a run is worse than its baseline, where, and why."""
    from simenv.analysis import compare as comparing
    from simenv.analysis.gate import decision_on
    from simenv.analysis.summary import summarize
    from simenv.analysis.trend import trend_of
    from simenv.files import write_text
    from simenv.report.markdown import comparison_markdown
    from simenv.report.terminal.comparison import print_comparison
    from simenv.runner.folder import RunFolder
    from simenv.settings import load_settings

    if len(runs) < 2:
        raise InputError("compare needs two run folders: simenv compare BASELINE CANDIDATE")
    gate = load_settings(min_pass=min_pass, max_drop=max_drop, max_cost_rise=max_cost_rise).gate
    summaries = [summarize(folder) for folder in [RunFolder.open(path) for path in runs]]
    comparison = comparing.compare(*summaries[-2:])
    decision = decision_on(summaries[-1], gate, comparison)
    trend = trend_of(summaries) if len(runs) > 2 else None
    print_comparison(comparison, decision, trend)
    if markdown:
        write_text(markdown, comparison_markdown(comparison, decision, trend))
    raise Exit(decision.exit_code)
