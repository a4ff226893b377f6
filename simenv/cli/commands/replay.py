from typing import Annotated

from typer import Exit, Option

from simenv.cli import options


def replay(
    run: options.Run,
    scenario: options.Recorded = None,
    trial: options.Trial = None,
    turn: Annotated[int | None, Option(help="Let --agent take over at the customer's nth message.", min=1)] = None,
    agent: options.Agent = None,
    user: options.User = None,
    judge: options.Judges = None,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
    real_clock: options.RealClock = None,
    port: options.Port = None,
    max_turns: options.MaxTurns = None,
    max_steps: options.MaxSteps = None,
    turn_timeout: options.TurnTimeout = None,
    trial_timeout: options.TrialTimeout = None,
) -> None:
    """Play a recorded trial again with no model, or fork it at a turn with a live agent."""
    given = dict(locals())
    from simenv.cli.replaying import replay_and_show
    from simenv.settings import options_among

    live = options_among(given)
    raise Exit(replay_and_show(run, scenario, trial, turn or (1 if agent else None), live))
