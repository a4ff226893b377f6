"""The run folder: run.json, the backgrounds, and trials.jsonl."""

import hashlib
import json
import platform
import shutil
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from simenv.errors import InputError
from simenv.record.trial import Trial
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario
from simenv.scenario.source import Source
from simenv.settings import Settings

FORMAT = 1


class RunFolder:
    def __init__(self, path: Path, description: dict[str, Any]) -> None:
        self.path = path
        self.description = description
        """The contents of run.json."""

    @classmethod
    def create(
        cls,
        path: Path,
        scenarios: Sequence[Scenario],
        settings: Settings,
        profiles: Sequence[Profile] = (),
        *,
        planned: int | None = None,
        staged: bool = True,
        **more: Any,
    ) -> Self:
        """`staged=False` is for imported conversations that have no world behind them. `more` goes into run.json."""
        if (path / "run.json").exists():
            raise InputError("this folder already holds a run. Choose another --out, or add --resume.", path)
        path.mkdir(parents=True, exist_ok=True)
        backgrounds: dict[Path, str] = {}
        description = {
            "format": FORMAT,
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "planned": len(scenarios) * settings.k if planned is None else planned,
            "settings": settings.to_data(),
            "versions": {name: version(name) for name in ("simenv", "faker", "sqlmodel", "openai")},
            "machine": {"python": platform.python_version(), "platform": platform.platform()},
            "profiles": [profile.model_dump(mode="json", exclude_unset=True) for profile in profiles],
            "scenarios": [
                _entry(scenario) | (_stage(scenario, settings.seed, path, backgrounds) if staged else {})
                for scenario in scenarios
            ],
            **more,
        }
        (path / "run.json").write_text(json.dumps(description, ensure_ascii=False, indent=1), encoding="utf-8")
        (path / "trials.jsonl").touch()
        return cls(path, description)

    @classmethod
    def open(cls, path: Path) -> Self:
        file = path / "run.json"
        if not file.is_file():
            raise InputError("this is not a run folder: it has no run.json.", path)
        return cls(path, json.loads(file.read_bytes()))

    @property
    def planned(self) -> int:
        return int(self.description["planned"])

    @cached_property
    def settings(self) -> Settings:
        return Settings.read(self.description["settings"])

    @cached_property
    def profiles(self) -> list[Profile]:
        return [Profile.read(data) for data in self.description["profiles"]]

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        """By id. Reading them imports no domain."""
        return {
            name: Scenario.read(entry["scenario"], Source(Path(entry["file"]) if entry["file"] else None))
            for name, entry in self._entries.items()
        }

    def fingerprint(self, scenario_id: str) -> str:
        return str(self._entries[scenario_id]["fingerprint"])

    def staged(self, scenario: Scenario) -> Scenario | None:
        """The scenario, or an edited one of the same id, on this run's own rows. None where the run has no world."""
        from simenv.world.stage import restore_stage

        entry = self._entries[scenario.id]
        if "background" not in entry:
            return None
        restore_stage(scenario, self.settings.seed, self.path.resolve() / entry["background"], entry["given"])
        return scenario

    def trials(self) -> Iterator[Trial]:
        """One at a time, in the order that they ended."""
        with (self.path / "trials.jsonl").open("rb") as lines:
            yield from map(Trial.from_json, lines)

    def append(self, trial: Trial) -> None:
        with (self.path / "trials.jsonl").open("ab") as lines:
            lines.write(trial.to_json() + b"\n")

    @cached_property
    def _entries(self) -> dict[str, dict[str, Any]]:
        return {entry["id"]: entry for entry in self.description["scenarios"]}


def _entry(scenario: Scenario) -> dict[str, Any]:
    file = scenario.source.file
    return {
        "id": scenario.id,
        "fingerprint": scenario.fingerprint,
        "file": str(file.resolve()) if file else None,
        "scenario": scenario.to_data(),
    }


def _stage(scenario: Scenario, seed: int, folder: Path, copied: dict[Path, str]) -> dict[str, Any]:
    from simenv.world.stage import stage_of

    stage = stage_of(scenario, seed)
    source = stage.background.path
    if source not in copied:
        with source.open("rb") as file:
            copied[source] = f"backgrounds/{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}.sqlite"
        (folder / "backgrounds").mkdir(exist_ok=True)
        shutil.copyfile(source, folder / copied[source])
    return {"background": copied[source], "given": stage.given}
