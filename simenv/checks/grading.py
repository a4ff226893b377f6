"""Running all of a scenario's checks on one trial."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simenv.checks.base import Check
from simenv.checks.calls import compile_calls
from simenv.checks.causes import cause_of
from simenv.checks.claims import check_claims
from simenv.checks.custom import compile_python
from simenv.checks.invariants import compile_invariants
from simenv.checks.panel import Panel
from simenv.checks.reference import reference_of
from simenv.checks.rubric import compile_rubric
from simenv.checks.state import compile_state
from simenv.checks.transcript import compile_transcript
from simenv.checks.verdict import decide
from simenv.errors import InputError, describe, unknown
from simenv.imports import placed
from simenv.record.trial import CheckResult, Trial
from simenv.scenario.graders import Rubric, StateCheck
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.text import storable
from simenv.world.evidence import Evidence

_COMPILERS: dict[str, Callable[[Any, Scenario, int, Place], Check]] = {
    "state_check": compile_state,
    "tool_calls": compile_calls,
    "transcript": compile_transcript,
    "python": compile_python,
}
_BUILT_IN = ("claims", "invariants", "conversation")


@dataclass(frozen=True)
class PlannedCheck:
    name: str
    run: Callable[[Evidence, Panel], Awaitable[CheckResult]]
    weight: float
    veto: bool = False


def checks_of(scenario: Scenario, seed: int) -> list[PlannedCheck]:
    """Compiled once for all trials. A grader that does not fit the domain is refused with its line."""
    return scenario.derive(("checks", seed), lambda: _plan(scenario, seed))


async def grade(trial: Trial, evidence: Evidence, judges: Sequence[Any] = (), agent_model: str | None = None) -> None:
    """Give the trial its checks, outcome and cause."""
    panel = Panel(judges, trial.spans, agent_model)
    trial.checks = [await _run(check, evidence, panel) for check in checks_of(evidence.scenario, evidence.seed)]
    decide(trial, evidence.scenario)
    trial.failure = await cause_of(trial, evidence, panel) if trial.outcome == "fail" else None


async def _run(check: PlannedCheck, evidence: Evidence, panel: Panel) -> CheckResult:
    try:
        result = await check.run(evidence, panel)
    except InputError:
        raise
    except Exception as error:
        result = CheckResult(outcome="error", reason=placed(f"the check crashed with {describe(error)}", error))
    return replace(result, name=check.name, weight=check.weight, veto=check.veto, reason=storable(result.reason))


def _plan(scenario: Scenario, seed: int) -> list[PlannedCheck]:
    graders = list(scenario.graders)
    if scenario.solution is not None and not any(isinstance(grader, StateCheck) for grader in graders):
        graders.append(reference_of(scenario, seed).state_check)
    weights = scenario.scoring.weights if scenario.scoring else {}
    planned, uses = [], Counter[str]()
    for index, grader in enumerate(graders):
        at, name = ("graders", index), grader.name or grader.type
        uses[name] += 1
        if name in _BUILT_IN or (grader.name and uses[name] > 1):
            raise scenario.source.error((*at, "name"), f"another check is named '{name}'. Rename this one.")
        if isinstance(grader, Rubric):
            run = compile_rubric(grader, scenario, at)
        else:
            run = _awaitable(_COMPILERS[grader.type](grader, scenario, seed, at))
        weight = weights.get(name, 1.0) if grader.weight is None else grader.weight
        name += f"_{uses[name]}" if uses[name] > 1 else ""
        planned.append(PlannedCheck(name, run, weights.get(name, weight), grader.veto))
    # These two weigh nothing, so that passing them can't lift the score of an agent that did nothing.
    planned.append(PlannedCheck("claims", check_claims, weights.get("claims", 0.0)))
    planned.append(PlannedCheck("invariants", _awaitable(compile_invariants(scenario)), 0.0, veto=True))
    names = [check.name for check in planned]
    if strays := [name for name in weights if name not in names]:
        raise scenario.source.error(("scoring", "weights", strays[0]), unknown("check", strays[0], names))
    if scenario.scoring and not any(check.weight for check in planned):
        raise scenario.source.error(("scoring",), "every check weighs 0. Give one a weight.")
    return planned


def _awaitable(check: Check) -> Callable[[Evidence, Panel], Awaitable[CheckResult]]:
    async def run(evidence: Evidence, _: Panel) -> CheckResult:
        return check(evidence)

    return run
