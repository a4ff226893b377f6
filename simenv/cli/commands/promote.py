from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from simenv.cli import options


def promote(
    run: options.Run,
    scenario: Annotated[str, Argument(help="A scenario's id.", show_default=False)],
    trial: Annotated[int | None, Option(help="The trial's number. Default: the first that failed.")] = None,
    out: Annotated[Path, Option(help="The file to write, or a folder for it.")] = Path("scenarios/regressions"),
) -> None:
    """Turn a failed trial into a regression scenario."""
    import asyncio

    from simenv.report.regression import proof_lines
    from simenv.report.terminal.console import say
    from simenv.runner import promote as promoting
    from simenv.runner.folder import RunFolder
    from simenv.runner.replay import recorded_trial

    folder = RunFolder.open(run)
    regression = asyncio.run(promoting.promote(folder, recorded_trial(folder, scenario, trial), out))
    say(f"Wrote {regression.file}")
    for line in proof_lines(regression):
        say(f"  {line}")
    if folder.settings.seed:
        say(f"  Run it with --seed {folder.settings.seed} for the same background rows.")
    raise Exit(0 if regression.is_proved else 3)
