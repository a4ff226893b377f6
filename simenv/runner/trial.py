"""Playing one trial, from an open world to a graded record."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from simenv.checks.grading import grade
from simenv.checks.verdict import NO_KNOWN_PATH
from simenv.errors import InputError, describe
from simenv.record.spans import ms_since
from simenv.record.trial import End, Trial
from simenv.runner.cast import Cast
from simenv.runner.conversation import converse
from simenv.runner.reach import reach_of
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.world.evidence import Evidence
from simenv.world.world import World

_IN_DOUBT = End(
    reason=NO_KNOWN_PATH,
    blame="test",
    detail="added faults stopped a write, and with no 'solution' nothing shows whether the agent needed it",
)


async def play(scenario: Scenario, number: int, cast: Cast, added: Sequence[Profile] = ()) -> Trial:
    """Only bad input, such as a refused key, raises. Any other exception becomes this trial's `error`."""
    started = time.perf_counter()
    trial = Trial(scenario=scenario.id, trial=number)
    try:
        with World(scenario, cast.settings.seed, number, added) as world:
            trial.spans, trial.changes = world.spans, world.journal
            end = await converse(world, cast.agent.join(world), cast.customer.join(world), cast.settings)
            trial = await conclude(world, end, cast)
    except InputError:
        raise
    except Exception as error:
        trial.reason = f"simenv failed with {describe(error)}"
        trial.end = End(reason="internal_error", blame="environment", detail=trial.reason)
    trial.real_duration_ms = ms_since(started)
    return trial


async def conclude(world: World, end: End, cast: Cast | None = None) -> Trial:
    """Seal the world and grade what happened in it."""
    world.seal()
    # Copies, because an abandoned agent may still finish a model call and write to its span.
    spans = [replace(span) if span.kind == "model" else span for span in world.spans]
    trial = Trial(scenario=world.scenario.id, trial=world.trial, end=end, excuse=world.excuse, spans=spans)
    trial.changes = world.journal
    judges, model = (cast.judges, cast.settings.agent.model) if cast else ((), None)
    await _grade(trial, Evidence.of(world), world.added, judges, model)
    return trial


async def grade_again(
    trial: Trial, scenario: Scenario, settings: Settings, added: Sequence[Profile], judges: Sequence[Any]
) -> None:
    """Grade a recorded trial in place, with no agent or customer."""
    with Evidence.rebuilt(scenario, settings.seed, trial, added) as evidence:
        await _grade(trial, evidence, added, judges, settings.agent.model)


async def _grade(
    trial: Trial, evidence: Evidence, added: Sequence[Profile], judges: Sequence[Any], agent_model: str | None
) -> None:
    """What the added faults left possible depends on the checks and the solution, so it is worked out each time."""
    end = End(reason="finished") if trial.end.reason == NO_KNOWN_PATH else trial.end
    reach = await reach_of(trial, evidence.scenario, evidence.seed, added)
    trial.unreachable = reach == "beyond"
    trial.end = replace(_IN_DOUBT) if reach == "unknown" and end.blame is None else end
    await grade(trial, evidence, judges, agent_model)
    if trial.outcome != "invalid":  # the doubt made no difference
        trial.end = end
