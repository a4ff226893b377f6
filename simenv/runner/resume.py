"""Taking up a run that was interrupted, or that left trials in `error`."""

from collections.abc import Mapping
from typing import Any

from simenv.checks.verdict import excuse_of
from simenv.errors import InputError
from simenv.record.trial import Trial, TrialKey
from simenv.runner.cast import Cast
from simenv.runner.crew import for_each
from simenv.runner.description import differences
from simenv.runner.folder import RunFolder
from simenv.runner.trial import grade_again
from simenv.scenario.model import Scenario
from simenv.words import listed


def must_match(folder: RunFolder, wanted: dict[str, Any]) -> None:
    if changed := differences(folder.description, wanted):
        names = listed(changed)
        raise InputError(f"can't resume, because these differ from the run's: {names}. Use a new --out.", folder.path)


async def clear_errors(folder: RunFolder, scenarios: Mapping[str, Scenario], cast: Cast) -> None:
    """Drop a cut-off last line and the trials to play again. Where only a check failed, grade again alone."""
    ungraded: dict[TrialKey, Trial] = {}
    for trial in folder.trials(skip_cut_off=True):
        if not 0 <= trial.trial < cast.settings.k:
            raise InputError(f"trial {trial.trial} of '{trial.scenario}' is no part of this run.", folder.trials_file)
        if _only_grading_failed(trial):
            ungraded[trial.key] = trial

    async def regrade(trial: Trial) -> None:
        await grade_again(trial, scenarios[trial.scenario], cast.settings, folder.profiles, cast.judges)

    await for_each(ungraded.values(), regrade, cast.settings.concurrency)
    folder.rewrite(
        ungraded.get(trial.key, trial)
        for trial in folder.trials(skip_cut_off=True)
        if trial.outcome != "error" or _only_grading_failed(trial)
    )


def _only_grading_failed(trial: Trial) -> bool:
    was_sound = trial.end.blame != "environment" and not excuse_of(trial) and not any(c.bug for c in trial.calls)
    return trial.outcome == "error" and was_sound
