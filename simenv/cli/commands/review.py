from typing import Annotated

from typer import Option

from simenv.cli import options


def review(
    run: options.Run,
    sample: Annotated[int, Option(help="How many trials to draw. Disputed ones come besides.", min=0)] = 20,
    seed: Annotated[int, Option(help="Fixes the draw.")] = 0,
    causes: Annotated[bool, Option("--causes", help="Correct the causes of failures, not label assertions.")] = False,
    trial: Annotated[str | None, Option(help="Correct the cause of this SCENARIO or SCENARIO/TRIAL.")] = None,
) -> None:
    """Label what the judges judged and see how far they agree with you, or correct the causes of failures."""
    from simenv.report.terminal.console import say
    from simenv.report.terminal.review import review_causes, review_judges
    from simenv.runner.folder import RunFolder

    folder = RunFolder.open(run)
    if not (causes or trial):
        if review_judges(folder, sample, seed):
            return
        say("No judge gave a verdict in this run, so there are only the causes of failures to review.")
    review_causes(folder, sample, seed, trial)
