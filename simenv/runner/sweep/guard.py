"""A check against duplicates, for a scenario whose own checks never look at the end state."""

from simenv.checks.state.incidental import is_incidental
from simenv.record.trial import Trial
from simenv.scenario.base import Values
from simenv.scenario.graders import StateCheck
from simenv.scenario.model import Scenario
from simenv.world.evidence import Evidence


def guarded(scenario: Scenario, seed: int, passing: Trial) -> Scenario:
    """Where the passing trial only added rows to a table, no case may add more. Their values stay free."""
    if scenario.solution is not None or any(isinstance(grader, StateCheck) for grader in scenario.graders):
        return scenario
    expect: dict[str, list[Values]] = {}
    with Evidence.rebuilt(scenario, seed, passing) as evidence:
        tables, net = evidence.domain.tables, evidence.net
        grown = {change.table for change in net} - {change.table for change in net if change.before is not None}
        for change in net:
            if change.table in grown and not is_incidental(change, evidence):
                expect.setdefault(change.table, []).append({})
    if not grown:
        return scenario
    guard: Values = {"type": "state_check", "expect": expect, "allow": [name for name in tables if name not in grown]}
    if scenario.scoring:
        guard["weight"] = 0
    return scenario.replace(graders=[*scenario.to_data()["graders"], guard])
