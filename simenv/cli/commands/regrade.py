from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from simenv.cli import options


def regrade(
    run: options.Run,
    paths: Annotated[
        list[Path] | None,
        Argument(help="Scenario files or folders. Default: the files that the run came from.", show_default=False),
    ] = None,
    judge: options.Judges = None,
    out: options.Out = None,
    grading_only: Annotated[
        bool, Option("--grading-only", help="Where more than its grading was edited, take only a scenario's grading.")
    ] = False,
    graders: Annotated[Path | None, Option(help="For imported logs: a YAML file of graders for them all.")] = None,
    concurrency: options.Concurrency = None,
) -> None:
    """Grade a run's trials with edited graders, into a new run folder. No agent or customer is called."""
    from simenv.analysis.labels import carry_labels, read_labels
    from simenv.report.outputs import write_outputs
    from simenv.report.terminal.console import say
    from simenv.report.terminal.regrading import print_regrading
    from simenv.runner.edits import with_edits
    from simenv.runner.folder import RunFolder
    from simenv.runner.regrade import regrade_run
    from simenv.runner.schedule import new_folder
    from simenv.settings import load_settings

    earlier, settings = RunFolder.open(run), load_settings(judge=judge, concurrency=concurrency)
    edits, labels = with_edits(earlier, paths or (), graders, grading_only), list(read_labels(earlier))
    folder, revisions = regrade_run(earlier, edits.scenarios, settings, out or new_folder("regraded"))
    carry_labels(labels, folder, {(revision.scenario, revision.trial) for revision in revisions})
    outputs = write_outputs(folder)
    outputs.print()
    print_regrading(edits, revisions, outputs.summary.tally.planned - outputs.summary.tally.missing)
    if edits.edited and earlier.description.get("imported", {}).get("kind") == "chat":
        say("The import replaced emails, phone and card numbers. Graders must name their stand-ins.")
    say(f"Report: {folder.path / 'report.html'}")
    raise Exit(outputs.decision.exit_code)
