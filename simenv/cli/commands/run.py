import gc
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from simenv.cli import options


def run(
    paths: options.Paths = None,
    agent: options.Agent = None,
    user: options.User = None,
    judge: options.Judges = None,
    k: Annotated[int | None, Option("-k", help="Trials for each scenario. Default: 1.", min=1)] = None,
    faults: options.Faults = None,
    tags: options.Tags = None,
    split: options.Split = None,
    failed: Annotated[Path | None, Option(help="Only the scenarios that failed in this run.")] = None,
    smoke: Annotated[int | None, Option(help="Only so many scenarios that most often failed or flaked.", min=1)] = None,
    past: Annotated[list[Path] | None, Option(help="A run for --smoke to learn from. Default: all in ./runs.")] = None,
    seed: options.Seed = None,
    out: options.Out = None,
    resume: Annotated[
        bool, Option("--resume", help="Finish the run given as the path or --out, and play its errors again.")
    ] = False,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
    real_clock: options.RealClock = None,
    port: options.Port = None,
    baseline: Annotated[Path | None, options.in_panel("Gate", "Block if this run is worse than that one.")] = None,
    min_pass: options.MinPass = None,
    max_drop: options.MaxDrop = None,
    max_cost_rise: options.MaxCostRise = None,
    max_turns: options.MaxTurns = None,
    max_steps: options.MaxSteps = None,
    turn_timeout: options.TurnTimeout = None,
    trial_timeout: options.TrialTimeout = None,
    max_tokens: Annotated[
        int | None, options.in_panel("Limits", "Start no trial once the run has used this many.")
    ] = None,
    max_cost: Annotated[
        float | None, options.in_panel("Limits", "Start no trial once the run has cost this much.")
    ] = None,
    requests_per_minute: options.RequestsPerMinute = None,
    concurrency: options.Concurrency = None,
    workers: Annotated[int | None, Option(help="Processes to play trials in. Default: 1.")] = None,
    cluster: Annotated[str | None, Option(help="The address of a Dask scheduler to play trials on.")] = None,
) -> None:
    """Run scenarios against an agent."""
    given = dict(locals())
    gc.disable()  # imports make no garbage, and walking what they load takes a tenth of the start-up
    from simenv.cli.running import Selection, run_and_report
    from simenv.settings import options_among

    gc.freeze()
    gc.set_threshold(20_000)  # at the default, it walks every open conversation many times a second
    gc.enable()
    if resume and not out and paths and len(paths) == 1 and (paths[0] / "run.json").exists():
        out, paths = paths[0], []
    selection = Selection(paths or [], tags or [], split, failed, smoke, past or [])
    settings = options_among(given)
    raise Exit(run_and_report(selection, settings, out, resume, baseline))
