"""A run folder for imported conversations that have no world behind them."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from simenv.record.trial import Trial
from simenv.runner.cast import closing_all, judges_of, must_have_judge
from simenv.runner.crew import for_each
from simenv.runner.folder import RunFolder
from simenv.runner.traces import grade_trace
from simenv.scenario.model import Scenario
from simenv.settings import Settings


def write_run(
    out: Path, kind: str, scenarios: Sequence[Scenario], trials: list[Trial], settings: Settings
) -> RunFolder:
    """`settings` gives the judges."""
    for scenario in scenarios:
        must_have_judge(scenario, settings)
    models = {call.model for trial in trials for call in trial.model_calls if call.role == "agent"}
    recorded = Settings().replace(
        agent=f"recorded:{','.join(sorted(models)[:5]) or 'unknown'}",
        user="recorded:unknown",
        judge=settings.to_data()["judge"],
        k=max(Counter(trial.scenario for trial in trials).values()),
    )
    judges = judges_of(settings)
    folder = RunFolder.create(out, scenarios, recorded, staged=False, planned=len(trials), imported={"kind": kind})
    by_id = {scenario.id: scenario for scenario in scenarios}

    async def grade_all() -> None:
        async with closing_all(judges):
            await for_each(
                trials, lambda trial: grade_trace(trial, by_id[trial.scenario], judges), settings.concurrency
            )

    asyncio.run(grade_all())
    folder.rewrite(trials)
    return folder
