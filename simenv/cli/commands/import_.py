import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Kind(StrEnum):
    TAU2_TASKS = "tau2-tasks"
    TAU2_RESULTS = "tau2-results"


def import_(
    kind: Annotated[Kind, Argument(help="What the source holds.", show_default=False)],
    source: Annotated[Path, Argument(help="The file to read.", show_default=False)],
    out: Annotated[Path, Option(help="The folder to write.", show_default=False)],
    data: Annotated[Path | None, Option(help="tau2 only: your checkout of tau2-bench, or its retail folder.")] = None,
) -> None:
    """Turn another tool's tasks, results or logs into scenarios or a run folder."""
    from simenv.report.outputs import write_outputs

    if kind == Kind.TAU2_TASKS:
        from simenv.interop.tau2_tasks import import_tasks

        imported = import_tasks(source, out, data)
        print(*imported.notes(), sep="\n")
        return
    from simenv.interop.tau2_results import import_results

    replayed = import_results(source, out, data or Path(os.environ["SIMENV_TAU2"]))
    write_outputs(replayed.folder).print()
    print(*replayed.notes(), sep="\n")
