"""Running a suite's trials, many at once, into a run folder."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from simenv.record.trial import Trial
from simenv.runner.cast import Cast
from simenv.runner.folder import RunFolder
from simenv.runner.trial import play
from simenv.scenario.faults import load_profile
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.world.triggers import arm


def run_suite(
    scenarios: Sequence[Scenario],
    settings: Settings,
    out: Path | None = None,
    on_trial: Callable[[Trial], object] = lambda trial: None,
) -> RunFolder:
    profiles = [load_profile(name) for name in settings.faults]
    for scenario in scenarios:
        arm(scenario, profiles)
    cast = Cast(settings)
    cast.must_suit(scenarios)
    folder = RunFolder.create(out or Path("runs", f"{datetime.now():%Y%m%d-%H%M%S-%f}"), scenarios, settings, profiles)
    jobs = ((scenario, number) for number in range(settings.k) for scenario in scenarios)

    async def work() -> None:
        for scenario, number in jobs:
            trial = await play(scenario, number, cast, profiles)
            folder.append(trial)
            on_trial(trial)

    async def main() -> None:
        async with cast:
            await asyncio.gather(*(work() for _ in range(settings.concurrency)))

    asyncio.run(main())
    return folder
