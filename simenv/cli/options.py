"""The options that several commands share. None means "as [tool.simenv] says, or the default"."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Paths = Annotated[
    list[Path] | None,
    Argument(help="Scenario files or folders. Default: ./scenarios, or else the bundled ones.", show_default=False),
]
Run = Annotated[Path, Argument(help="A run folder.", show_default=False)]
Agent = Annotated[
    str | None,
    Option(help="openai:MODEL, FILE.py:NAME, MODULE:NAME, a URL, demo:careful, demo:naive or solution."),
]
User = Annotated[str | None, Option(help="Who plays the customer: script (default) or openai:MODEL.")]
Judges = Annotated[list[str] | None, Option("--judge", help="openai:MODEL, or none. Repeat it for two judges.")]
Faults = Annotated[list[str] | None, Option("--faults", help="A fault profile to add, by name or path. Repeatable.")]
Tags = Annotated[list[str] | None, Option("--tag", help="Only scenarios with this tag. Repeat it for any of several.")]
Split = Annotated[str | None, Option(help="dev, test or all. A folder's test scenarios run only when asked for.")]
Seed = Annotated[int | None, Option(help="Fixes the data, ids and fault draws. Default: 0.")]
Concurrency = Annotated[int | None, Option(help="Trials at once. Default: 8.")]
Out = Annotated[Path | None, Option(help="The folder to write. Default: a new one under ./runs.")]
Port = Annotated[int | None, Option(help="Serve the worlds on this port, for an agent with one fixed backend URL.")]
AllowHosts = Annotated[
    list[str] | None, Option("--allow-host", help="Let an in-process agent reach this HOST or HOST:PORT. Repeatable.")
]
RealClock = Annotated[bool | None, Option("--real-clock", help="Leave an in-process agent's clock alone.")]
MapUrls = Annotated[
    list[str] | None, Option("--map-url", help="Answer requests to this base URL from the trial's world. Repeatable.")
]
