"""`simenv replay`, from its options to its exit code."""

import asyncio
import json
from pathlib import Path
from typing import Any

from simenv import exit_codes
from simenv.cli.picking import picked_trial
from simenv.errors import InputError
from simenv.record.trial import Trial
from simenv.report.terminal.console import say
from simenv.report.terminal.trial import print_trial
from simenv.runner.cast import Cast
from simenv.runner.folder import RunFolder
from simenv.runner.promote.script import scripted_user
from simenv.runner.replay import Difference, differences, fork, replay
from simenv.scenario.model import Scenario
from simenv.settings import load_settings
from simenv.text import shorten

_SHOWN = 5


def replay_and_show(run: Path, name: str | None, number: int | None, turn: int | None, live: dict[str, Any]) -> int:
    folder = RunFolder.open(run)
    recorded = picked_trial(folder, name, number)
    scenario = folder.staged(folder.scenarios[recorded.scenario])
    if not turn and any(live.values()):
        raise InputError("a replay calls no agent or model. To go on with a live one, give --agent and --turn.")
    if scenario is None:
        if turn:
            raise InputError("this conversation was imported, so there is no world for an agent to go on in.", run)
        print_trial(recorded)
        say("This conversation was imported and has no world, so it is shown as recorded. No tool ran.")
        return exit_codes.PASSED
    if turn:
        trial = asyncio.run(_fork(folder, scenario, recorded, turn, live))
        print_trial(trial)
        _print_differences(differences(recorded, trial, turn))
        say(f"Forked at turn {turn}. The recorded trial ended as {recorded.outcome}.")
        return exit_codes.of_outcome(trial.outcome)
    trial = asyncio.run(replay(scenario, folder.settings.seed, recorded, folder.profiles))
    print_trial(trial)
    _print_differences(found := differences(recorded, trial))
    if not found:
        say("Every call went as recorded.")
    if trial.outcome != recorded.outcome:
        say((f"The record says {recorded.outcome}. A replay runs today's checks, and asks no judge.", "yellow"))
    return exit_codes.OPEN if found else exit_codes.PASSED


async def _fork(folder: RunFolder, scenario: Scenario, recorded: Trial, turn: int, live: dict[str, Any]) -> Trial:
    # Models and keys come from this project's settings. A run folder, which may be anyone's, must not choose them.
    settings = load_settings(**live, seed=folder.settings.seed)
    settings = settings if settings.judge else settings.replace(judge=["none"])
    async with Cast(settings) as cast:
        if not cast.customer.uses_model:
            scenario = scenario.replace(user=scripted_user(scenario, recorded))
        cast.must_suit([scenario])
        return await fork(scenario, recorded, turn, cast, folder.profiles)


def _print_differences(found: list[Difference]) -> None:
    for difference in found[:_SHOWN]:
        say((f"Parts from the record at span {difference.span}: the {difference.what} of {difference.tool}", "yellow"))
        for label, value in (("then", difference.then), ("now ", difference.now)):
            say((f"  {label}  ", "dim"), shorten(json.dumps(value, ensure_ascii=False), 300))
    if found[_SHOWN:]:
        say(f"And at {len(found) - _SHOWN} more calls.")
