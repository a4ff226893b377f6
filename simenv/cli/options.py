"""The options that several commands share. None means "as [tool.simenv] says, or the default"."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def in_panel(panel: str, text: str) -> Any:
    return Option(help=text, rich_help_panel=panel, show_default=False)


Paths = Annotated[
    list[Path] | None,
    Argument(help="Scenario files or folders. Default: ./scenarios, or else the bundled ones.", show_default=False),
]
Run = Annotated[Path, Argument(help="A run folder.", show_default=False)]
Recorded = Annotated[
    str | None,
    Argument(help="A scenario's id or file, or ID/TRIAL. Default: the first that failed.", show_default=False),
]
Trial = Annotated[int | None, Option(help="The trial's number. Default: the first that failed.")]
Agent = Annotated[
    str | None,
    Option(help="openai:MODEL, FILE.py:NAME, MODULE:NAME, a URL, demo:careful, demo:naive or solution."),
]
User = Annotated[str | None, Option(help="Who plays the customer: script (default) or openai:MODEL.")]
Judges = Annotated[
    list[str] | None, Option("--judge", metavar="<model>", help="openai:MODEL, or none. Repeat it for two judges.")
]
Faults = Annotated[
    list[str] | None,
    Option("--faults", metavar="<profile>", help="A fault profile to add, by name or path. Repeatable."),
]
Tags = Annotated[
    list[str] | None,
    Option("--tag", metavar="<tag>", help="Only scenarios with this tag. Repeat it for any of several."),
]
Split = Annotated[str | None, Option(help="dev, test or all. A folder's test scenarios run only when asked for.")]
Seed = Annotated[int | None, Option(help="Fixes the data, ids and fault draws. Default: 0.")]
Concurrency = Annotated[int | None, Option(help="Trials at once. Default: 8.")]
Out = Annotated[Path | None, Option(help="The folder to write. Default: a new one under ./runs.")]
Port = Annotated[int | None, Option(help="Serve the worlds on this port, for an agent with one fixed backend URL.")]
AllowHosts = Annotated[
    list[str] | None,
    Option("--allow-host", metavar="<host>", help="Let an in-process agent reach this HOST or HOST:PORT. Repeatable."),
]
RealClock = Annotated[bool | None, Option("--real-clock", help="Leave an in-process agent's clock alone.")]
MapUrls = Annotated[
    list[str] | None,
    Option("--map-url", metavar="<url>", help="Answer requests to this base URL from the trial's world. Repeatable."),
]

MinPass = Annotated[float | None, in_panel("Gate", "Block below this pass rate, such as 0.9.")]
MaxDrop = Annotated[float | None, in_panel("Gate", "The drop in pass rate that blocks. Default: 0.05.")]
MaxCostRise = Annotated[float | None, in_panel("Gate", "The rise in cost that blocks: 0.2 is 20%.")]

MaxTurns = Annotated[int | None, in_panel("Limits", "Customer messages in a trial. Default: 30.")]
MaxSteps = Annotated[int | None, in_panel("Limits", "Tool calls in one turn. Default: 50.")]
TurnTimeout = Annotated[str | None, in_panel("Limits", "Real time for one reply. Default: 3m.")]
TrialTimeout = Annotated[str | None, in_panel("Limits", "Real time for one trial. Default: 15m.")]
RequestsPerMinute = Annotated[float | None, in_panel("Limits", "For simenv's own model calls.")]
