"""The audit behind `simenv check`: each scenario can be passed, and can be failed. It calls no model."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence

from simenv.checks.grading import checks_of
from simenv.checks.reference import reference_of
from simenv.checks.state import compile_state
from simenv.errors import InputError
from simenv.loading import must_be_playable
from simenv.record.trial import Trial
from simenv.runner.audit.findings import Audit, Problem, checks_fail, outcome_of, why
from simenv.runner.audit.mutants import Mutant, as_played, idle_mutant, mutants_of
from simenv.runner.audit.solution import fault_problems, refusals, refused, unsolved
from simenv.runner.rehearsal import rehearse
from simenv.scenario.model import Scenario
from simenv.world.domain import domain_of
from simenv.world.evidence import Evidence
from simenv.world.steps import arguments_of

__all__ = ["Audit", "Problem", "audit_all", "must_be_solvable"]


def audit_all(scenarios: Sequence[Scenario], seed: int = 0) -> Iterator[Audit]:
    """Bad input in any scenario raises InputError before the first audit. A refused solution is only a finding."""
    refusals_at_load = [_load(scenario, seed) for scenario in scenarios]
    with asyncio.Runner() as runner:
        for scenario, refusal in zip(scenarios, refusals_at_load, strict=True):
            yield Audit(scenario, [refusal]) if refusal else runner.run(_audit(scenario, seed))


def must_be_solvable(scenarios: Iterable[Scenario], seed: int = 0) -> None:
    """Raise InputError for a scenario whose checks fail its own solution, before a model is paid to try it."""

    async def replay() -> None:
        for scenario in (scenario for scenario in scenarios if scenario.solution is not None):
            trial = await rehearse(scenario, seed)
            if checks_fail(trial, scenario) and checks_fail(await rehearse(calm := _calm(scenario), seed), calm):
                message = f"the solution of '{scenario.id}' fails its own checks. {why(trial)}. Run `simenv check`."
                raise scenario.source.error(("solution",), message)

    asyncio.run(replay())


def _load(scenario: Scenario, seed: int) -> Problem | None:
    must_be_playable(scenario, seed)
    for index, step in enumerate(scenario.solution or ()):
        with scenario.at("solution", index):
            if step.tool:
                arguments_of(step, domain_of(scenario), scenario.now)
    try:
        reference_of(scenario, seed)
    except InputError as error:
        places = [("solution", index) for index in range(len(scenario.solution or ()))]
        place = next((place for place in places if scenario.source.error(place, "").line == error.line), ("solution",))
        return refused(error.message, True, place)
    checks_of(scenario, seed)
    return None


def _calm(scenario: Scenario) -> Scenario:
    return scenario.replace(faults=[]) if scenario.faults else scenario


async def _audit(scenario: Scenario, seed: int) -> Audit:
    audit, calm = Audit(scenario, list(refusals(scenario, seed))), _calm(scenario)
    mutants = [idle_mutant(writes=True)]
    if scenario.solution is None:
        message = "there is no solution, so nothing shows that the scenario can be passed"
        audit.problems.append(Problem("no solution", message, "add `solution`, one right sequence of calls"))
    elif problem := unsolved(trial := await rehearse(calm, seed), calm):
        audit.problems.append(problem)
    else:
        with Evidence.rebuilt(calm, seed, trial) as evidence:
            steps, mutants = as_played(evidence), list(mutants_of(evidence))
        if scenario.faults:
            audit.problems += [found async for found in fault_problems(scenario, seed, steps, trial)]
    await _try_mutants(mutants, calm, seed, audit)
    return audit


async def _try_mutants(mutants: list[Mutant], scenario: Scenario, seed: int, audit: Audit) -> None:
    """Without faults, so that a mutant fails for its own mistake."""
    named: set[tuple[str, str]] = set()
    for mutant in mutants:
        trial = await rehearse(scenario, seed, steps=mutant.steps)
        if _was_refused(mutant, trial):
            audit.refused += 1
        # A mutant keeps the solution's words. An agent that made its mistake in silence must fail too.
        elif checks_fail(trial, scenario, ignoring=() if mutant.step is None else ("claims",)):
            audit.killed += 1
        elif mutant.step is not None and _ends_as_the_solution(trial, scenario, seed):
            audit.equivalent += 1
        else:
            audit.survived += 1
            if (sameness := (mutant.kind if mutant.step is not None else "", mutant.mend)) not in named:
                named.add(sameness)
                audit.problems.append(_survivor(mutant, trial, scenario))


def _survivor(mutant: Mutant, trial: Trial, scenario: Scenario) -> Problem:
    is_open = outcome_of(trial, scenario) in ("invalid", "error")
    fate = f"fails no check, and ends as {trial.outcome}: {why(trial)}" if is_open else "passes"
    place = ("graders",) if mutant.step is None else ("solution", mutant.step)
    return Problem(mutant.kind, f"an agent that {mutant.deed} {fate}", mutant.mend, place)


def _was_refused(mutant: Mutant, trial: Trial) -> bool:
    return mutant.call is not None and not any(call.committed for call in trial.calls[mutant.call : mutant.call + 1])


def _ends_as_the_solution(trial: Trial, scenario: Scenario, seed: int) -> bool:
    """It made all of the solution's changes, and besides them only what the domain calls incidental."""
    same_state = compile_state(reference_of(scenario, seed).state_check, scenario, seed, ())
    with Evidence.rebuilt(scenario, seed, trial) as evidence:
        return not any(found["harm"] or found["kind"] in ("missing", "wrong") for found in same_state(evidence).details)
