import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from simenv.cli import options
from simenv.errors import InputError

if TYPE_CHECKING:
    from simenv.runner.folder import RunFolder


class Kind(StrEnum):
    TAU2_TASKS = "tau2-tasks"
    TAU2_RESULTS = "tau2-results"
    TAU_RESULTS = "tau-results"
    CHAT = "chat"


def import_(
    kind: Annotated[Kind, Argument(help="What the source holds.", show_default=False)],
    source: Annotated[Path, Argument(help="The file to read.", show_default=False)],
    out: Annotated[Path, Option(help="The folder to write.", show_default=False)],
    data: Annotated[Path | None, Option(help="For tau2: your checkout of tau2-bench, or its retail folder.")] = None,
    graders: Annotated[Path | None, Option(help="For chat: a YAML file of graders for every conversation.")] = None,
    judge: options.Judges = None,
) -> None:
    """Turn another tool's tasks, results or logs into scenarios or a run folder."""
    from simenv.text import one_line

    if data and not kind.startswith("tau2"):
        raise InputError("--data goes with tau2-tasks and tau2-results only.")
    if (graders or judge) and kind != Kind.CHAT:
        raise InputError("--graders and --judge go with chat only. To grade a run anew, see `simenv regrade`.")
    if kind == Kind.TAU2_TASKS:
        from simenv.interop.tau2_tasks import import_tasks

        imported = import_tasks(source, out, data)
        notes = [*imported.notes(), f"Wrote {len(imported.scenarios)} scenarios to {out}."]
    else:
        from simenv.report.outputs import write_outputs
        from simenv.report.terminal.summary import print_summary

        folder, notes = _import_run(kind, source, out, data, graders, judge)
        print_summary(write_outputs(folder).summary)
        notes.append(f"Wrote the run to {out}.")
    print(*map(one_line, notes), sep="\n")


def _import_run(
    kind: Kind, source: Path, out: Path, data: Path | None, graders: Path | None, judge: list[str] | None
) -> tuple["RunFolder", list[str]]:
    from simenv.domains.tau_retail import DATA_VARIABLE
    from simenv.interop.chat import import_chat
    from simenv.interop.tau2_results import import_results
    from simenv.interop.tau_results import import_tau_results
    from simenv.settings import load_settings

    if kind == Kind.CHAT:
        chat = import_chat(source, out, graders, load_settings(judge=judge) if graders else None)
        return chat.folder, chat.notes
    if kind == Kind.TAU_RESULTS:
        return import_tau_results(source, out), []
    if not (data or os.environ.get(DATA_VARIABLE)):
        raise InputError("replaying needs tau2's database. Give --data with your checkout of tau2-bench.")
    replayed = import_results(source, out, data or Path(os.environ[DATA_VARIABLE]))
    return replayed.folder, replayed.notes()
