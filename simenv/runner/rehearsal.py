"""Rehearsals: a careful player of the solution, against the scripted customer. They call no model."""

from collections.abc import Sequence

from simenv.agents.solution import SolutionAgent
from simenv.checks.grading import grade
from simenv.record.trial import Trial
from simenv.runner.conversation import converse
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario, Step
from simenv.settings import Settings
from simenv.users.scripted import ScriptedCustomer
from simenv.world.evidence import Evidence
from simenv.world.world import World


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
    return scenario.with_user(script=[scenario.user.goal or "Hello.", *lines])
