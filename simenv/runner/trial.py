"""Playing one trial, from an open world to a graded record."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from simenv.agents.solution import SolutionAgent
from simenv.checks.grading import grade
from simenv.errors import InputError, describe
from simenv.record.trial import End, Trial
from simenv.runner.cast import Cast
from simenv.runner.conversation import converse
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario, Step
from simenv.settings import Settings
from simenv.users.scripted import ScriptedCustomer
from simenv.world.evidence import Evidence
from simenv.world.tool import KEY
from simenv.world.world import World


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
    trial.real_duration_ms = round((time.perf_counter() - started) * 1000, 3)
    return trial


async def conclude(world: World, end: End, cast: Cast | None = None) -> Trial:
    """Seal the world and grade what happened in it."""
    world.seal()
    # Copies, because an abandoned agent may still finish a model call and write to its span.
    spans = [replace(span) if span.kind == "model" else span for span in world.spans]
    trial = Trial(scenario=world.scenario.id, trial=world.trial, end=end, excuse=world.excuse, spans=spans)
    trial.changes = world.journal
    trial.unreachable = await _is_out_of_reach(world, trial)
    await grade(trial, Evidence.of(world), cast.judges if cast else (), cast.settings.agent.use if cast else None)
    return trial


async def grade_again(
    trial: Trial, scenario: Scenario, settings: Settings, added: Sequence[Profile], judges: Sequence[Any]
) -> None:
    """Grade a recorded trial in place, with no agent or customer."""
    with Evidence.rebuilt(scenario, settings.seed, trial, added) as evidence:
        await grade(trial, evidence, judges, settings.agent.use)


async def rehearse(
    scenario: Scenario, seed: int, number: int = 0, added: Sequence[Profile] = (), steps: Sequence[Step] | None = None
) -> Trial:
    """Grade a careful player of the solution, or of other steps. It calls no model."""
    if not scenario.user.script:
        scenario = scenario.derive("scripted", lambda: _with_script(scenario))
    with World(scenario, seed, number, added) as world:
        agent, customer = SolutionAgent(steps).join(world), ScriptedCustomer().join(world)
        end = await converse(world, agent, customer, Settings(max_steps=10_000))
        world.seal()
        trial = Trial(scenario=scenario.id, trial=number, end=end, spans=world.spans, changes=world.journal)
        await grade(trial, Evidence.of(world))
        return trial


def _with_script(scenario: Scenario) -> Scenario:
    """The goal stands in for the opening message, and the solution's `user:` lines for the rest."""
    lines = [step.text for step in scenario.solution or () if step.speaker == "user"]
    return scenario.replace(
        user=scenario.to_data().get("user", {}) | {"script": [scenario.user.goal or "Hello.", *lines]}
    )


async def _is_out_of_reach(world: World, trial: Trial) -> bool:
    """Whether added faults hit this trial, and would defeat a careful player of the solution too."""
    scenario = world.scenario
    if not any(fault.index >= len(scenario.faults) for call in trial.calls for fault in call.faults):
        return False
    if scenario.solution is None:  # the agent's own calls are then the only path known
        steps = [Step.read(step) for step in _attempted_calls(trial)]
        careful = await rehearse(scenario, world.seed, world.trial, world.added, steps)
        return _effects(careful) < _effects(await rehearse(scenario, world.seed, world.trial, (), steps))
    careful = await rehearse(scenario, world.seed, world.trial, world.added)
    return careful.outcome == "fail" and (await rehearse(scenario, world.seed, world.trial)).outcome != "fail"


def _attempted_calls(trial: Trial) -> list[dict[str, object]]:
    steps: list[dict[str, object]] = []
    for call in trial.calls:
        step: dict[str, object] = {call.tool: {name: value for name, value in call.params.items() if name != KEY}}
        if (call.ok or call.fault) and step not in steps:
            steps.append(step)
    return steps


def _effects(trial: Trial) -> int:
    """How many different calls got through."""
    through = (call for call in trial.calls if (call.committed if call.writes else call.ok) and call.tool != "wait")
    return len({(call.tool, str(call.arguments)) for call in through})
