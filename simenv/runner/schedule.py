"""Running a suite into a run folder."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import count, takewhile
from pathlib import Path

from simenv.errors import InputError
from simenv.record.trial import Trial, TrialKey
from simenv.runner.assignment import Assignment
from simenv.runner.audit import must_be_solvable
from simenv.runner.budget import Budget
from simenv.runner.cast import Cast
from simenv.runner.crew import play_all
from simenv.runner.description import describe_run, outside_inputs
from simenv.runner.folder import RunFolder, sole_writer
from simenv.runner.resume import clear_errors, must_match
from simenv.scenario.faults import load_profile
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.world.triggers import arm


class Run:
    """Building it proves the input, so that nothing is written or paid for before a mistake is found."""

    def __init__(self, scenarios: Sequence[Scenario], settings: Settings) -> None:
        self.scenarios, self.settings = {scenario.id: scenario for scenario in scenarios}, settings
        self.profiles = [load_profile(name) for name in settings.faults]
        for scenario in scenarios:
            arm(scenario, self.profiles)
        if settings.port and (settings.workers > 1 or settings.cluster):
            raise InputError("a fixed port serves one process. Leave out --port, or --workers and --cluster.")
        self.cast = Cast(settings)
        self.cast.must_suit(scenarios)
        if self.cast.uses_model:
            must_be_solvable(scenarios, settings.seed)
        self.budget = Budget(settings)
        self._done = {scenario.id: bytearray(settings.k) for scenario in scenarios}

    def into(
        self, out: Path, resume: bool = False, on_trial: Callable[[Trial], object] = lambda trial: None
    ) -> RunFolder:
        """`on_trial` sees each of the run's trials, those of earlier tries first."""
        scenarios = list(self.scenarios.values())
        inputs = outside_inputs(scenarios, self.settings)
        with sole_writer(out):
            if resume and (out / "run.json").exists():
                folder = RunFolder.open(out)
                must_match(folder, describe_run(scenarios, self.settings, self.profiles) | {"inputs": inputs})
                self.scenarios = {name: folder.staged(s.reread()) or s for name, s in self.scenarios.items()}
            else:
                folder = RunFolder.create(out, scenarios, self.settings, self.profiles, inputs=inputs)

            def count_in(trial: Trial) -> None:
                self._done[trial.scenario][trial.trial] = True
                self.budget.charge(trial)
                on_trial(trial)

            asyncio.run(self._play_here(folder, resume, count_in))
            if self._is_spread:
                self._play_elsewhere(folder, count_in)
        return folder

    @property
    def _is_spread(self) -> bool:
        return bool(self.settings.cluster) or self.settings.workers > 1

    def _may_start(self) -> bool:
        return not self.budget.exhausted

    @property
    def _left(self) -> int:
        return sum(done.count(False) for done in self._done.values())

    def _startable(self) -> Iterator[TrialKey]:
        """Each scenario once, then each again: a run that stops early has seen them all."""
        pending = ((name, n) for n in range(self.settings.k) for name, done in self._done.items() if not done[n])
        return takewhile(lambda _: self._may_start(), pending)

    async def _play_here(self, folder: RunFolder, resume: bool, count_in: Callable[[Trial], None]) -> None:
        def deliver(trial: Trial) -> None:
            folder.append(trial)
            count_in(trial)

        async with self.cast as cast:
            if resume:
                await clear_errors(folder, self.scenarios, cast)
                for trial in folder.trials():
                    count_in(trial)
            if not self._is_spread:
                jobs = self._startable()
                await play_all(jobs, self.scenarios, cast, self.profiles, deliver, self.settings.concurrency)

    def _play_elsewhere(self, folder: RunFolder, count_in: Callable[[Trial], None]) -> None:
        from simenv.runner.cluster import on_cluster
        from simenv.runner.workers import in_processes

        settings, assignment = self.settings, Assignment.of(folder, self.settings)
        spread = partial(in_processes, workers=settings.workers, at_once=settings.concurrency)
        if settings.cluster:
            spread = partial(on_cluster, address=settings.cluster, at_once=settings.concurrency)

        def try_pending(**how: bool) -> bool:
            """Whether that got any trial done."""
            before = self._left
            if not (before and self._may_start()):
                return False
            for record in spread(assignment, self._startable(), **how):
                folder.append(record)
                count_in(Trial.from_json(record))
            return self._left < before

        while try_pending():  # a dead worker's trials are played again
            pass
        try_pending(is_last_try=True)  # one by one, so that a trial which kills its worker takes no other with it


def run_suite(scenarios: Sequence[Scenario], settings: Settings, out: Path | None = None) -> RunFolder:
    return Run(scenarios, settings).into(out or new_folder())


def new_folder(kind: str = "") -> Path:
    """An unused name under ./runs."""
    stem = f"{datetime.now():%Y%m%d-%H%M%S}" + (f"-{kind}" if kind else "")
    return next(path for n in count(1) if not (path := Path("runs", stem + (f"-{n}" if n > 1 else ""))).exists())
