from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from simenv import exit_codes
from simenv.cli import options


def promote(
    run: options.Run,
    scenario: options.Recorded = None,
    trial: options.Trial = None,
    out: Annotated[Path, Option(help="The file to write, or a folder for it.")] = Path("scenarios/regressions"),
) -> None:
    """Turn a failed trial into a regression scenario."""
    import asyncio

    from simenv.cli.picking import picked_trial
    from simenv.report.regression import proof_lines
    from simenv.report.terminal.console import say
    from simenv.runner import promote as promoting
    from simenv.runner.folder import RunFolder

    folder = RunFolder.open(run)
    regression = asyncio.run(promoting.promote(folder, picked_trial(folder, scenario, trial), out))
    say(f"Wrote {regression.file}")
    for line in proof_lines(regression):
        say(f"  {line}")
    if folder.settings.seed:
        say(f"  Run it with --seed {folder.settings.seed} for the same background rows.")
    raise Exit(exit_codes.PASSED if regression.is_proved else exit_codes.OPEN)
