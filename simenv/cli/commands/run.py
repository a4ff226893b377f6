from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from simenv.cli import options


def _option(panel: str, text: str, *names: str) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, show_default=False)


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
    resume: Annotated[bool, Option("--resume", help="Finish the run in --out, and play its errors again.")] = False,
    allow_hosts: options.AllowHosts = None,
    map_urls: options.MapUrls = None,
    real_clock: options.RealClock = None,
    port: options.Port = None,
    baseline: Annotated[Path | None, _option("Gate", "Block if this run is worse than that one.")] = None,
    min_pass: Annotated[float | None, _option("Gate", "Block below this pass rate, such as 0.9.")] = None,
    max_turns: Annotated[int | None, _option("Limits", "Customer messages in a trial. Default: 30.")] = None,
    max_steps: Annotated[int | None, _option("Limits", "Tool calls in one turn. Default: 50.")] = None,
    turn_timeout: Annotated[str | None, _option("Limits", "Real time for one reply. Default: 3m.")] = None,
    trial_timeout: Annotated[str | None, _option("Limits", "Real time for one trial. Default: 15m.")] = None,
    max_tokens: Annotated[int | None, _option("Limits", "Start no trial once the run has used this many.")] = None,
    max_cost: Annotated[float | None, _option("Limits", "Start no trial once the run has cost this much.")] = None,
    requests_per_minute: Annotated[float | None, _option("Limits", "For simenv's own model calls.")] = None,
    concurrency: options.Concurrency = None,
    workers: Annotated[int | None, Option(help="Processes to play trials in. Default: 1.")] = None,
    cluster: Annotated[str | None, Option(help="The address of a Dask scheduler to play trials on.")] = None,
) -> None:
    """Run scenarios against an agent."""
    given = dict(locals())
    from simenv.cli.running import Selection, run_and_report
    from simenv.settings import Settings

    selection = Selection(paths or [], tags or [], split, failed, smoke, past or [])
    settings = {name: value for name, value in given.items() if name in Settings.model_fields} | {"min_pass": min_pass}
    raise Exit(run_and_report(selection, settings, out, resume, baseline))
