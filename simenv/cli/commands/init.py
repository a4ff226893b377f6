import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument


def init(folder: Annotated[Path, Argument(help="Where to write the project.")] = Path()) -> None:
    """Start a project: a small domain, a scenario, an agent, a test and a CI workflow."""
    from simenv.cli.starter import write_project
    from simenv.report.terminal.console import say

    for file in write_project(folder):
        say(f"wrote {file}")
    say("Next: ", (("" if folder == Path() else f"cd {shlex.quote(str(folder))} && ") + "simenv run", "bold"))
