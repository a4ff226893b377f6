"""Did added faults put the expected state out of an agent's reach?"""

from collections.abc import Sequence
from typing import Literal

from simenv.record.spans import ToolSpan
from simenv.record.trial import Trial
from simenv.runner.rehearsal import rehearse
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario, Step

Reach = Literal["within", "beyond", "unknown"]


async def reach_of(trial: Trial, scenario: Scenario, seed: int, added: Sequence[Profile]) -> Reach:
    """It is `beyond` where added faults hit this trial, and would defeat a careful player of the solution too."""
    if not any(fault.index >= len(scenario.faults) for fault in trial.faults):
        return "within"
    if scenario.solution is None:
        return await _reach_of_own_path(trial, scenario, seed, added)
    careful = await rehearse(scenario, seed, trial.trial, added)
    # An agent that was merely slowed down never came as far as what stopped the careful player.
    if careful.outcome != "fail" or (_was_hindered(careful, scenario) and not _was_hindered(trial, scenario)):
        return "within"
    return "within" if (await rehearse(scenario, seed, trial.trial)).outcome == "fail" else "beyond"


async def _reach_of_own_path(trial: Trial, scenario: Scenario, seed: int, added: Sequence[Profile]) -> Reach:
    """With no solution, the agent's calls are the only path known."""
    steps = _attempted(trial)
    careful = await rehearse(scenario, seed, trial.trial, added, steps)
    unhindered = await rehearse(scenario, seed, trial.trial, (), steps)
    if _effects(careful) >= _effects(unhindered):
        return "within"
    # An agent may stop for want of any fact. A write shows whether it mattered by what it would have mended.
    lacks_a_fact = bool(careful.calls) and not careful.calls[-1].writes
    return "beyond" if lacks_a_fact or _omissions(unhindered) < _omissions(careful) else "unknown"


def _was_hindered(trial: Trial, scenario: Scenario) -> bool:
    return any(fault.index >= len(scenario.faults) and fault.kind != "latency" for fault in trial.faults)


def _attempted(trial: Trial) -> list[Step]:
    steps: list[dict[str, object]] = []
    for call in trial.calls:
        step: dict[str, object] = {call.tool: call.params_without_key}
        if (call.ok or call.fault) and step not in steps:
            steps.append(step)
    return [Step.read(step) for step in steps]


def _effects(trial: Trial) -> int:
    """How many different calls got through."""
    return len({(call.tool, str(call.arguments)) for call in trial.calls if _got_through(call)})


def _got_through(call: ToolSpan) -> bool:
    return (call.committed if call.writes else call.ok) and call.tool != "wait"


def _omissions(trial: Trial) -> int:
    return sum(not finding["harm"] for check in trial.failed_checks for finding in check.details)
