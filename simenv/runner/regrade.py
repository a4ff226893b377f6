"""Grading a run's recorded trials again, into a new run folder. No agent or customer is called."""

import asyncio
import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from simenv.errors import InputError
from simenv.files import writing
from simenv.llm.reuse import reusing
from simenv.record.spans import ModelSpan
from simenv.record.trial import Outcome, Trial
from simenv.runner.cast import closing_all, judges_of, must_have_judge
from simenv.runner.crew import for_each
from simenv.runner.description import describe_run
from simenv.runner.folder import RunFolder
from simenv.runner.traces import grade_trace
from simenv.runner.trial import grade_again
from simenv.scenario.model import Scenario
from simenv.settings import Settings

# The record of a trial that ended so is not what the agent did, and no check may be run on it.
_UNSOUND = ("internal_error", "replay_diverged")
_JUDGING = ("concurrency", "requests_per_minute", "score_weights", "gate")


@dataclass(frozen=True, slots=True)
class Revision:
    """A trial whose outcome, or the outcome of one of whose checks, is not what it was."""

    scenario: str
    trial: int
    before: Outcome
    after: Outcome
    checks: tuple[tuple[str, str | None, str | None], ...]
    """Each such check's name and its two outcomes. None is a check that did not exist."""


def regrade_run(
    run: RunFolder, scenarios: Mapping[str, Scenario], today: Settings, out: Path
) -> tuple[RunFolder, list[Revision]]:
    """`scenarios` come from `edits.with_edits`, and the judges from `today`. `out` gets a whole run or nothing."""
    settings = _settings_for(run, today)
    for scenario in scenarios.values():
        must_have_judge(scenario, settings)
    judges = judges_of(settings)
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        if any(out.iterdir()):
            raise InputError("this folder is not empty, and regrading overwrites nothing. Choose another --out.", out)
        draft = TemporaryDirectory(prefix=".draft-", dir=out)
    with draft:
        folder = RunFolder(Path(draft.name), _describe(run, scenarios, settings))
        revisions = asyncio.run(_grade_all(run, scenarios, settings, judges, folder))
        with writing(out):
            _copy_world(run.path, out)
            folder.trials_file.touch()
            folder.trials_file.rename(out / folder.trials_file.name)
            (out / "run.json").write_text(json.dumps(folder.description, ensure_ascii=False), encoding="utf-8")
    return RunFolder.open(out), sorted(revisions, key=lambda revision: (revision.scenario, revision.trial))


def _settings_for(run: RunFolder, today: Settings) -> Settings:
    """A judge is never taken from the run folder, which could name any URL for the user's key."""
    earlier = [role.use for role in run.settings.judges]
    if earlier and not today.judge:
        mend = f"Give --judge {' --judge '.join(earlier)} or another, or drop its verdicts with --judge none."
        raise InputError(f"a judge graded this run. {mend}", run.path)
    data = today.to_data()
    judging = {key: data[key] for key in _JUDGING if data[key] != Settings().to_data()[key]}
    return Settings.read(run.settings.to_data() | judging | ({"judge": data["judge"]} if today.judge else {}))


def _describe(run: RunFolder, scenarios: Mapping[str, Scenario], settings: Settings) -> dict[str, Any]:
    fresh = describe_run(list(scenarios.values()), settings, ())
    edited = {entry["id"]: entry for entry in fresh["scenarios"]}
    for entry in edited.values():  # a scenario that came from no file must not point to the earlier run.json
        entry["file"] = None if entry["file"] == str((run.path / "run.json").resolve()) else entry["file"]
    return run.description | {
        "settings": fresh["settings"],
        "versions": run.description.get("versions", {}) | {"simenv": fresh["versions"]["simenv"]},
        "scenarios": [entry | edited[entry["id"]] for entry in run.description["scenarios"]],
        "regraded_from": run.path.resolve().name,
    }


def _copy_world(source: Path, out: Path) -> None:
    """The backgrounds, and the domain's file that an import wrote."""
    if (source / "backgrounds").is_dir():
        shutil.copytree(source / "backgrounds", out / "backgrounds")
    for file in source.glob("*_domain.py"):
        shutil.copyfile(file, out / file.name)


async def _grade_all(
    run: RunFolder, scenarios: Mapping[str, Scenario], settings: Settings, judges: list[Any], folder: RunFolder
) -> list[Revision]:
    staged = {entry["id"] for entry in run.description["scenarios"] if "background" in entry}
    revisions = []

    async def grade(trial: Trial) -> None:
        outcome, checks = trial.outcome, _outcomes(trial)
        if trial.end.reason not in _UNSOUND:
            answers = _take_judge_calls(trial)
            with reusing(() if "error" in checks.values() else answers):  # a judge that failed gets another try
                if trial.scenario in staged:
                    await grade_again(trial, scenarios[trial.scenario], settings, run.profiles, judges)
                else:
                    await grade_trace(trial, scenarios[trial.scenario], judges)
        now = _outcomes(trial)
        moved = tuple(
            (name, checks.get(name), now.get(name)) for name in checks | now if checks.get(name) != now.get(name)
        )
        if moved or outcome != trial.outcome:
            revisions.append(Revision(trial.scenario, trial.trial, outcome, trial.outcome, moved))
        folder.append(trial)

    async with closing_all(judges):
        await for_each(run.trials(), grade, settings.concurrency if judges else 1)
    return revisions


def _outcomes(trial: Trial) -> dict[str, str]:
    return {check.name: check.outcome for check in trial.checks}


def _take_judge_calls(trial: Trial) -> list[ModelSpan]:
    """They are the last spans, and belong to the earlier grading."""
    calls = [call for call in trial.model_calls if call.role == "judge"]
    del trial.spans[len(trial.spans) - len(calls) :]
    return calls
