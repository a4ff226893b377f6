"""The run folder: run.json, the backgrounds, and trials.jsonl."""

import json
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from simenv.errors import InputError, describe
from simenv.files import reading, replace_file, writing
from simenv.record.trial import Trial
from simenv.runner.description import FORMAT, damage_in, describe_run, digest
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario
from simenv.scenario.source import Source
from simenv.secrecy import key_hider
from simenv.settings import Settings

_OWN_FILES = ("run.json", "trials.jsonl", "summary.json", "junit.xml", "report.html")


class RunFolder:
    def __init__(self, path: Path, description: dict[str, Any]) -> None:
        self.path = path
        self.description = description
        """The contents of run.json."""
        self.trials_file = path / "trials.jsonl"
        self._hide_keys = key_hider()
        self._intact: set[Path] = set()

    @classmethod
    def create(
        cls,
        path: Path,
        scenarios: Sequence[Scenario],
        settings: Settings,
        profiles: Sequence[Profile] = (),
        *,
        staged: bool = True,
        **more: Any,
    ) -> Self:
        """`staged=False` is for imported conversations with no world behind them.

        `more` goes into run.json, such as `planned` where that is not k trials for each scenario.
        """
        if taken := [name for name in _OWN_FILES if (path / name).exists()]:
            mend = "Choose another --out" + (", or add --resume to finish that run." if "run.json" in taken else ".")
            raise InputError(f"this folder already holds a {taken[0]}. {mend}", path)
        description = describe_run(scenarios, settings, profiles) | more
        with writing(path):
            path.mkdir(parents=True, exist_ok=True)
            copied: dict[Path, str] = {}
            for entry, scenario in zip(description["scenarios"], scenarios if staged else (), strict=False):
                entry |= _save_stage(scenario, settings.seed, path, copied)
            # Last and whole: a folder with a run.json has all that it needs.
            replace_file(path / "run.json", [json.dumps(description, ensure_ascii=False).encode(errors="replace")])
            (path / "trials.jsonl").touch()
        return cls(path, description)

    @classmethod
    def open(cls, path: Path) -> Self:
        file = path / "run.json"
        if not file.is_file():
            raise InputError("this is not a run folder: it has no run.json." if path.exists() else _ABSENT, path)
        try:
            with reading(file):
                description = json.loads(file.read_bytes())
        except (ValueError, RecursionError) as error:
            raise InputError(f"the file is not whole JSON: {error}.", file, getattr(error, "lineno", None)) from None
        written = description.get("format") if isinstance(description, dict) else None
        if isinstance(written, int) and written > FORMAT:
            raise InputError(f"the run has format {written}, and this simenv reads {FORMAT}. Upgrade simenv.", file)
        if written != FORMAT or "scenarios" not in description:
            raise InputError("simenv did not write this file. For another tool's results, see `simenv import`.", file)
        if damage := damage_in(description):
            raise InputError(f"the file is damaged at '{damage}'.", file)
        return cls(path, description)

    @property
    def planned(self) -> int:
        return int(self.description["planned"])

    @cached_property
    def settings(self) -> Settings:
        return Settings.read(self.description["settings"], Source(self.path / "run.json"))

    @cached_property
    def profiles(self) -> list[Profile]:
        return [Profile.read(data, Source(self.path / "run.json")) for data in self.description["profiles"]]

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        """By id. Reading them imports no domain."""
        return {
            name: Scenario.read(entry["scenario"], Source(Path(entry["file"] or self.path / "run.json")))
            for name, entry in self._entries.items()
        }

    def fingerprint(self, scenario_id: str) -> str:
        return str(self._entries[scenario_id]["fingerprint"])

    def staged(self, scenario: Scenario) -> Scenario | None:
        """The scenario, or an edited one of the same id, on this run's own rows. None where the run has no world.

        The scenario must be freshly read: one that has been validated is already on today's rows.
        """
        from simenv.world.stage import restore_stage

        entry = self._entries[scenario.id]
        if "background" not in entry:
            return None
        background = self.path.resolve() / "backgrounds" / Path(entry["background"]).name
        if background not in self._intact and background.is_file() and digest(background) != background.stem:
            raise InputError("the file is damaged: it is not the one that the run saved.", background)
        self._intact.add(background)
        try:
            restore_stage(scenario, self.settings.seed, background, entry["given"])
        except (KeyError, ValueError) as error:
            cause = f"the rows of '{scenario.id}' do not fit its domain: {describe(error)}"
            raise InputError(cause, self.path / "run.json") from None
        return scenario

    def trials(self, skip_cut_off: bool = False) -> Iterator[Trial]:
        """One at a time, in the order that they ended."""
        seen: dict[str, set[int]] = {name: set() for name in self._entries}
        for number, trial in self._records(skip_cut_off):
            if trial.scenario not in seen:
                raise InputError(f"run.json has no scenario '{trial.scenario}'.", self.trials_file, number)
            if trial.trial in seen[trial.scenario]:
                cause = f"trial {trial.trial} of '{trial.scenario}' is recorded twice. Remove one of the lines."
                raise InputError(cause, self.trials_file, number)
            seen[trial.scenario].add(trial.trial)
            yield trial

    def _records(self, skip_cut_off: bool) -> Iterator[tuple[int, Trial]]:
        if not self.trials_file.exists():
            return
        with reading(self.trials_file), self.trials_file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield number, Trial.from_json(line.removeprefix(BOM_UTF8))
                except ValidationError:
                    if line.endswith(b"\n"):
                        raise InputError("this line is not a trial's record.", self.trials_file, number) from None
                    if not skip_cut_off:
                        raise InputError(_CUT_OFF, self.trials_file, number) from None

    def append(self, trial: Trial | bytes) -> None:
        line = self._line(trial)
        with writing(self.trials_file), self.trials_file.open("ab", buffering=0) as file:
            whole = file.tell()
            try:
                while line:
                    line = line[file.write(line) :]
            except BaseException:
                file.truncate(whole)
                raise

    def rewrite(self, trials: Iterable[Trial]) -> None:
        """Replace all records at once, or none."""
        with writing(self.trials_file):
            replace_file(self.trials_file, map(self._line, trials))

    def _line(self, trial: Trial | bytes) -> bytes:
        return self._hide_keys(trial if isinstance(trial, bytes) else trial.to_json()) + b"\n"

    @cached_property
    def _entries(self) -> dict[str, dict[str, Any]]:
        return {entry["id"]: entry for entry in self.description["scenarios"]}


_ABSENT = "there is no such folder."
_CUT_OFF = "the last line is cut off, so the run was interrupted. Finish it with `simenv run --resume --out FOLDER`."


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """The operating system holds the lock, so a killed run leaves none behind."""
    from filelock import FileLock, Timeout

    lock = FileLock(path / ".lock", blocking=False)
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError("another simenv process is writing to this folder.", path) from None
    try:
        yield
    finally:
        lock.release()


def _save_stage(scenario: Scenario, seed: int, folder: Path, copied: dict[Path, str]) -> dict[str, Any]:
    from simenv.world.stage import stage_of

    stage = stage_of(scenario, seed)
    source = stage.background.path
    if source not in copied:
        copied[source] = f"backgrounds/{digest(source)}.sqlite"
        (folder / "backgrounds").mkdir(exist_ok=True)
        shutil.copyfile(source, folder / copied[source])
    return {"background": copied[source], "given": stage.given}
