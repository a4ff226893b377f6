"""A scenario file as a test: it passes when all k trials do."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from simenv.errors import InputError
from simenv.loading import validated
from simenv.record.trial import Trial
from simenv.report.stories import stories
from simenv.runner.crew import play_all
from simenv.runner.schedule import Run
from simenv.scenario.model import Scenario
from simenv.testing.setup import settings_of, without_traceback


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            scenario = Scenario.from_file(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        split = self.config.getoption("simenv_split")
        if split in ("all", scenario.split) or (not split and (scenario.split == "dev" or self._was_named)):
            yield ScenarioTest.from_parent(self, name=scenario.id, scenario=scenario)

    @property
    def _was_named(self) -> bool:
        return self.session.isinitpath(self.path)


class ScenarioTest(pytest.Item):
    def __init__(self, *, scenario: Scenario, **node: Any) -> None:
        super().__init__(**node)
        self.scenario = scenario
        self.extra_keyword_matches.update(scenario.tags)

    def runtest(self) -> None:
        with without_traceback():
            trials = self._play()
        unpassed = sorted((trial for trial in trials if trial.outcome != "pass"), key=lambda trial: trial.trial)
        if not unpassed:
            return
        report = "\n".join([f"{len(trials) - len(unpassed)} of {len(trials)} trials passed", *stories(unpassed)[:3]])
        if (
            "capability" in self.scenario.tags
            and not self.scenario.must_pass
            and not any(t.is_vetoed for t in unpassed)
        ):
            pytest.xfail(report)
        pytest.fail(report, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"

    def _play(self) -> list[Trial]:
        settings = settings_of(self.config)
        run = Run([validated(self.scenario, settings.seed)], settings)
        jobs = [(self.scenario.id, number) for number in range(settings.k)]
        trials: list[Trial] = []

        async def play() -> None:
            async with run.cast as cast:
                await play_all(jobs, run.scenarios, cast, run.profiles, trials.append, settings.concurrency)

        asyncio.run(play())
        return trials
