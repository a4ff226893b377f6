"""The recorded trial that a command's arguments name."""

from pathlib import Path

from simenv.errors import InputError
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder
from simenv.runner.replay import recorded_trial


def picked_trial(folder: RunFolder, name: str | None, number: int | None) -> Trial:
    """`name` is a scenario's id, its file, or ID/TRIAL."""
    name = name or _default_scenario(folder)
    if name not in folder.scenarios:
        head, _, tail = name.rpartition("/")
        if head and tail.isdecimal() and number is None:
            return recorded_trial(folder, head, int(tail))
        files = {s.source.file.resolve(): s.id for s in folder.scenarios.values() if s.source.file}
        name = files.get(Path(name).resolve(), name)
    return recorded_trial(folder, name, number)


def _default_scenario(folder: RunFolder) -> str:
    """The first that failed in the run's own order, which does not depend on timing, or else the only one."""
    failed = {trial.scenario for trial in folder.trials(skip_cut_off=True) if trial.outcome == "fail"}
    if not failed and len(folder.scenarios) != 1:
        raise InputError("no trial failed in this run. Name a scenario.", folder.path)
    return next(name for name in folder.scenarios if name in failed or not failed)
