"""A run, packed for a worker in another process or on another machine."""

import asyncio
import threading
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simenv.record.trial import Trial, TrialKey
from simenv.runner.cast import Cast
from simenv.runner.crew import play_all
from simenv.runner.folder import RunFolder
from simenv.settings import Settings
from simenv.world.background import scratch_folder

_unpacking = threading.Lock()
_unpacked: dict[str, RunFolder] = {}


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

    def play(self, jobs: Iterable[TrialKey], deliver: Callable[[Trial], object], at_once: int) -> None:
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
