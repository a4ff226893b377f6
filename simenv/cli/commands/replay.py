from typing import Annotated

from typer import Argument, Exit, Option

from simenv.cli import options


def replay(
    run: options.Run,
    scenario: Annotated[str, Argument(help="A scenario's id.", show_default=False)],
    trial: Annotated[int | None, Option(help="The trial's number. Default: the first that failed.")] = None,
    turn: Annotated[int | None, Option(help="Let --agent take over at the customer's nth message.", min=1)] = None,
    agent: options.Agent = None,
    user: options.User = None,
    judge: options.Judges = None,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
    real_clock: options.RealClock = None,
    port: options.Port = None,
) -> None:
    """Play a recorded trial again with no model, or fork it at a turn with a live agent."""
    given = dict(locals())
    from simenv.cli.replaying import replay_and_show
    from simenv.settings import Settings

    live = {name: value for name, value in given.items() if name in Settings.model_fields}
    raise Exit(replay_and_show(run, scenario, trial, turn or (1 if agent else None), live))
