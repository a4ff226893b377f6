from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from simenv.cli import options


class Kind(StrEnum):
    ATIF = "atif"
    OTLP = "otlp"


def export(
    kind: Annotated[Kind, Argument(help="atif: Harbor's trajectories. otlp: OpenTelemetry spans.", show_default=False)],
    run: options.Run,
    out: Annotated[
        Path | None, Option(help="A folder; for otlp also a .json or .jsonl file. Default: RUN/atif or RUN/otlp.json.")
    ] = None,
) -> None:
    """Write a run's trials in another tool's format."""
    from simenv.interop.atif import export_atif
    from simenv.interop.otlp import export_otlp
    from simenv.runner.folder import RunFolder
    from simenv.text import one_line
    from simenv.words import counted

    folder = RunFolder.open(run)
    if kind == Kind.ATIF:
        out = out or run / "atif"
        count = export_atif(folder, out)
    else:
        out = out if out and out.suffix in (".json", ".jsonl") else (out or run) / "otlp.json"
        count = export_otlp(folder, out)
    print(one_line(f"Wrote {counted(count, 'trial')} to {out}."))
