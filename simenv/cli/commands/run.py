from typing import Annotated

from typer import Exit, Option

from simenv.cli import options


def run(
    paths: options.Paths = None,
    agent: options.Agent = None,
    user: options.User = None,
    judge: options.Judges = None,
    k: Annotated[int | None, Option("-k", help="Trials for each scenario. Default: 1.")] = None,
    faults: options.Faults = None,
    tags: options.Tags = None,
    split: options.Split = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    out: options.Out = None,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
) -> None:
    """Run scenarios against an agent."""
    from simenv.loading import load_suite
    from simenv.runner.schedule import run_suite
    from simenv.settings import load_settings

    settings = load_settings(
        agent=agent,
        user=user,
        judge=judge,
        k=k,
        faults=faults,
        seed=seed,
        concurrency=concurrency,
        allow_hosts=allow_hosts,
        map_urls=map_urls,
    )
    folder = run_suite(load_suite(paths or (), tags or (), split, settings.seed), settings, out)
    outcomes = set()
    for trial in folder.trials():
        outcomes.add(trial.outcome)
        print(trial.outcome, trial.scenario, trial.reason, [(c.name, c.reason) for c in trial.failed_checks])
    raise Exit(1 if "fail" in outcomes else 3 if outcomes - {"pass"} else 0)
