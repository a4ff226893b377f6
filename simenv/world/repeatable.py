"""Proving that a user's tools depend on the seed alone."""

from contextlib import suppress
from typing import Any

from simenv.scenario.model import Scenario
from simenv.world.steps import arguments_of
from simenv.world.world import World

_MEND = "Take the time from ctx.now and ids from ctx.new_id, and keep no state outside the tables."


def must_be_repeatable(scenario: Scenario, seed: int) -> None:
    """Play the solution's calls twice. A tool that reads the real clock, or draws at random, gives itself away."""
    plain = scenario.replace(faults=[])
    for (index, tool, first), (_, _, second) in zip(_play(plain, seed), _play(plain, seed), strict=False):
        if first != second:
            raise scenario.source.error(("solution", index), f"{tool} gives another result each time. {_MEND}")


def _play(scenario: Scenario, seed: int) -> list[tuple[int, str, Any]]:
    played = []
    with World(scenario, seed) as world, suppress(ValueError):  # a step that needs a turn to pass ends the proof
        for index, step in enumerate(scenario.solution or ()):
            if step.tool:
                known = len(world.journal)
                result = world.call(step.tool, arguments_of(step, world.domain, scenario.now, world.spans))
                played.append((index, step.tool, (result, world.journal[known:])))
    return played
