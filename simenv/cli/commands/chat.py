import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from simenv import exit_codes
from simenv.cli import options


def chat(
    scenario: Annotated[Path, Argument(help="The scenario whose customer you play.", show_default=False)],
    agent: options.Agent = None,
    judge: options.Judges = None,
    faults: options.Faults = None,
    seed: options.Seed = None,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
    real_clock: options.RealClock = None,
    port: options.Port = None,
    max_steps: options.MaxSteps = None,
    turn_timeout: options.TurnTimeout = None,
) -> None:
    """Play the customer yourself, and watch the agent's calls and changes."""
    given = dict(locals())
    from simenv.loading import load
    from simenv.record.trial import Ended
    from simenv.report.terminal.live import LiveView, print_brief
    from simenv.report.terminal.trial import print_span, print_verdict
    from simenv.runner.dialogue import Dialogue
    from simenv.settings import load_settings, options_among
    from simenv.world.world import World

    chosen = options_among(given)
    settings = load_settings(user="script", **chosen)
    subject = load(scenario, settings.seed)
    subject = subject.with_user(leaves_after=None)
    with World(subject, settings.seed, faults=settings.faults) as world, Dialogue(world, settings) as dialogue:
        print_brief(subject)
        for span in world.spans:
            print_span(span)
        world.watchers.append(view := LiveView(world.journal, echo=not sys.stdin.isatty()))
        with suppress(Ended, EOFError, KeyboardInterrupt):
            while (line := input("> " if sys.stdin.isatty() else "").strip()) != "/end":
                if line:
                    dialogue.say(line)
        trial = dialogue.finish()
    view.print_new_changes()
    print_verdict(trial)
    raise Exit(exit_codes.of_outcome(trial.outcome))
