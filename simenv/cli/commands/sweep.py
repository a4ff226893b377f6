from typing import Annotated

from typer import Exit, Option

from simenv import exit_codes
from simenv.cli import options


def sweep(
    paths: options.Paths = None,
    agent: options.Agent = None,
    user: options.User = None,
    judge: options.Judges = None,
    depth: Annotated[int, Option(help="Faults in one case: 2 tries pairs.", min=1, max=3)] = 1,
    budget: Annotated[int, Option(help="The most cases to try, the most telling first.", min=1)] = 2000,
    fail_on_crash: Annotated[bool, Option("--fail-on-crash", help="Exit 1 for a crash or a hang too.")] = False,
    tags: options.Tags = None,
    split: options.Split = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    out: options.Out = None,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
    real_clock: options.RealClock = None,
    port: options.Port = None,
    max_turns: options.MaxTurns = None,
    max_steps: options.MaxSteps = None,
    turn_timeout: options.TurnTimeout = None,
    trial_timeout: options.TrialTimeout = None,
    max_tokens: Annotated[
        int | None, options.in_panel("Limits", "Start no case once the sweep has used this many.")
    ] = None,
    max_cost: Annotated[
        float | None, options.in_panel("Limits", "Start no case once the sweep has cost this much.")
    ] = None,
    requests_per_minute: options.RequestsPerMinute = None,
) -> None:
    """Search for the faults that break an agent, and write each bug as a scenario."""
    given = dict(locals())
    from simenv.loading import load_suite
    from simenv.report.sweep import print_sweep, sweep_progress, write_sweep
    from simenv.report.terminal.console import say
    from simenv.runner import sweep as sweeping
    from simenv.runner.cast import Cast
    from simenv.runner.schedule import new_folder
    from simenv.settings import load_settings, options_among

    settings = load_settings(**options_among(given))
    scenarios, out = load_suite(paths or [], tags or [], split, settings.seed), out or new_folder("sweep")
    with sweep_progress() as on_result:
        harvest = sweeping.sweep(scenarios, Cast(settings), out, depth, budget, on_result)
    code = harvest.exit_code(fail_on_crash)
    write_sweep(harvest, settings, out / sweeping.SUMMARY, depth=depth, budget=budget, exit_code=code)
    print_sweep(harvest)
    if code == exit_codes.PASSED and depth == 1:
        say("One fault at a time was tried. --depth 2 tries pairs, such as a lost reply and then a stale read.")
    say(f"Results: {out / sweeping.SUMMARY}")
    raise Exit(code)
