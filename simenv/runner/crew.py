"""Playing many trials at once. A run's own process, a worker process and a cluster's worker all use this."""

import asyncio
import sys
import threading
import uuid
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from simenv.record.trial import Trial
from simenv.runner.cast import Cast
from simenv.runner.folder import RunFolder
from simenv.runner.trial import play
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.world.background import scratch_folder

T = TypeVar("T")
Job = tuple[str, int]
"""A scenario's id and a trial's number."""


async def for_each(items: Iterable[T], do: Callable[[T], Awaitable[object]], at_once: int) -> None:
    """Take items as slots come free, so that memory does not grow with their number. An exception stops all."""
    remaining = iter(items)

    async def work() -> None:
        for item in remaining:
            await do(item)
            await asyncio.sleep(0)  # work that never waits must still let Ctrl-C in

    _allow_open_files(4 * at_once + 256)
    workers = [asyncio.create_task(work()) for _ in range(at_once)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)


async def play_all(
    jobs: Iterable[Job],
    scenarios: Mapping[str, Scenario],
    cast: Cast,
    profiles: Sequence[Profile],
    deliver: Callable[[Trial], object],
    at_once: int,
) -> None:
    async def play_one(job: Job) -> None:
        deliver(await play(scenarios[job[0]], job[1], cast, profiles))

    await for_each(jobs, play_one, at_once)


@dataclass(frozen=True, eq=False)
class Assignment:
    """All that another process needs to play a run's trials on the same rows."""

    name: str
    description: dict[str, Any]
    backgrounds: dict[str, bytes]

    @classmethod
    def of(cls, folder: RunFolder, settings: Settings) -> "Assignment":
        backgrounds = {file.name: file.read_bytes() for file in (folder.path / "backgrounds").iterdir()}
        source, _, name = settings.agent.use.rpartition(":")
        if source.endswith(".py"):  # a cluster's workers have a working folder of their own
            settings = settings.replace(agent=f"{Path(source).resolve()}:{name}")
        return cls(uuid.uuid4().hex, folder.description | {"settings": settings.to_data()}, backgrounds)

    def shared_by(self, processes: int) -> "Assignment":
        """Each of them keeps to its share of `requests_per_minute`."""
        settings = self.description["settings"] | {"workers": processes}
        return replace(self, description=self.description | {"settings": settings})

    def play(self, jobs: Iterable[Job], deliver: Callable[[Trial], object], at_once: int) -> None:
        folder = self._unpacked()

        async def main() -> None:
            async with Cast(folder.settings) as cast:
                await play_all(jobs, folder.scenarios, cast, folder.profiles, deliver, at_once)

        asyncio.run(main())

    def _unpacked(self) -> RunFolder:
        with _unpacking:
            if self.name not in _unpacked:
                folder = RunFolder(scratch_folder() / self.name, self.description)
                (folder.path / "backgrounds").mkdir(parents=True, exist_ok=True)
                for name, content in self.backgrounds.items():
                    (folder.path / "backgrounds" / name).write_bytes(content)
                for scenario in folder.scenarios.values():
                    folder.staged(scenario)
                _unpacked.clear()
                _unpacked[self.name] = folder
            return _unpacked[self.name]


_unpacking = threading.Lock()
_unpacked: dict[str, RunFolder] = {}


def _allow_open_files(wanted: int) -> None:
    """Each open world holds a file and its model calls a socket, and macOS allows 256 by default."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
