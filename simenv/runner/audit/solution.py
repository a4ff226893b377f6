"""Can the scenario be passed: by its solution, and under its faults?"""

from collections.abc import AsyncIterator, Iterator

from simenv.checks.reference import reference_of
from simenv.checks.verdict import unfired_faults
from simenv.record.spans import ToolSpan
from simenv.record.trial import Trial
from simenv.runner.audit.findings import Problem, checks_fail, outcome_of, why
from simenv.runner.rehearsal import rehearse
from simenv.scenario.graders import ToolCalls
from simenv.scenario.model import Scenario, Step
from simenv.text import shorten
from simenv.world.domain import domain_of
from simenv.world.result import Result
from simenv.world.steps import ends_turn
from simenv.world.triggers import arm

_DRAWS = 3
"""How many trials a scenario with random faults is rehearsed for."""


def refusals(scenario: Scenario, seed: int) -> Iterator[Problem]:
    steps = [(index, step) for index, step in enumerate(scenario.solution or ()) if step.tool]
    for (index, step), call in zip(steps, reference_of(scenario, seed).calls, strict=True):
        place = ("solution", index)
        if step.refused == "expected" and call.ok:
            message = f"the solution's {call.tool} is expected to be refused, but succeeds"
            yield Problem("not refused", message, "remove `refused`, or mend `given`", place)
        elif step.refused != "expected" and not call.ok:
            message = f"the solution's {call.tool} fails: {shorten(call.bug or call.error or '', 200)}"
            yield refused(message, call.writes, place)


def refused(message: str, writes: bool, place: tuple[str | int, ...]) -> Problem:
    mend = "mend the call or `given`, or add `refused: expected` to the step if that is its point"
    return Problem("refused write" if writes else "refused read", message, mend, place)


def unsolved(trial: Trial, scenario: Scenario) -> Problem | None:
    """`trial` is of the solution without faults."""
    calls = [index for index, step in enumerate(scenario.solution or ()) if step.tool]
    if unplayed := calls[len(trial.calls) :]:
        cause = f": {trial.end.detail}" if trial.end.detail else ""
        mend = "give the customer a line or a fact that answers the solution's question"
        return Problem(
            "solution fails", f"the conversation ends before this step{cause}", mend, ("solution", unplayed[0])
        )
    if outcome_of(trial, scenario) != "pass":
        message = f"the solution does not pass without faults. {why(trial)}"
        return Problem("solution fails", message, "make the solution and the checks agree", ("solution",))
    return None


async def fault_problems(scenario: Scenario, seed: int, steps: list[Step], calm: Trial) -> AsyncIterator[Problem]:
    """`steps` are the solution as it was played in the trial `calm`, without faults."""
    is_random = any(fault.probability < 1 for fault in scenario.faults)
    for number in range(_DRAWS if is_random else 1):
        trial = await rehearse(scenario, seed, number)
        unfired = unfired_faults(trial, scenario)
        if checks_fail(trial, scenario) or (not unfired and outcome_of(trial, scenario) != "pass"):
            message = f"a careful player of the solution does not pass under the faults. {why(trial)}"
            mend = "limit the fault with `call` or `times`, or accept giving up with `any_of`"
            yield Problem("faults can't be survived", message, mend, ("faults",))
            return
        for index in unfired:
            message = f"the {scenario.faults[index].kind} never fires on the solution, so a right trial is invalid"
            mend = "put it on a call that the solution makes, or add `optional: true`"
            yield Problem("fault never fires", message, mend, ("faults", index))
        if unfired:
            return
    for index, fault in enumerate(scenario.faults):
        is_scripted = fault.probability == 1 and not fault.optional
        if is_scripted and (path := await _way_round(scenario, seed, index, steps, calm)):
            message = f"an agent that {path} meets every check but never the {fault.kind}, so its trial is invalid"
            mend = (
                "put the fault on every tool that could serve (`a|b`) and require one of them, or add `optional: true`"
            )
            yield Problem("fault can be avoided", message, mend, ("faults", index))


async def _way_round(scenario: Scenario, seed: int, index: int, steps: list[Step], calm: Trial) -> str | None:
    """A path that the checks accept and the fault misses. Only reads are open to choice."""
    domain, hit = domain_of(scenario), arm(scenario)[index].tools.keys()
    exposed = [place for place, step in enumerate(steps) if step.tool in hit]
    if not exposed or any(domain.tools[str(steps[place].tool)].writes for place in exposed):
        return None
    # The solution's statements go too, since they may hold what only the dropped read could tell.
    spoken = {place for place, step in enumerate(steps) if not step.tool and not ends_turn(steps, place)}
    for dropped in dict.fromkeys([tuple(exposed), tuple(exposed[-1:])]):
        kept = [step for place, step in enumerate(steps) if place not in spoken and place not in dropped]
        trial = await rehearse(scenario, seed, steps=kept)
        is_missed = index in unfired_faults(trial, scenario) and not checks_fail(trial, scenario)
        if is_missed and not _knows_too_much(trial, scenario, calm):
            return f"does without {' and '.join(dict.fromkeys(str(steps[place].tool) for place in dropped))}"
    required = [call for grader in scenario.graders if isinstance(grader, ToolCalls) for call in grader.required]
    choices = [{tool.name for tool in domain.tools_named(call.tool)} for call in required]
    used = {steps[place].tool for place in exposed}
    others = [choice - hit for choice in choices if used <= choice]
    return f"calls {min(others[0])} instead" if others and not any(choice <= hit for choice in choices) else None


def _knows_too_much(trial: Trial, scenario: Scenario, calm: Trial) -> bool:
    """Whether it sent a text, such as an id, that the solution read in a reply and that it was never told."""
    read = " ".join(Result.of(call).text for call in calm.calls if not call.writes)
    replies = (Result.of(span).text for span in trial.spans if isinstance(span, ToolSpan) and not span.writes)
    told = " ".join([*replies, str(scenario.user), str(scenario.history)])
    sent = (value for call in trial.calls for value in call.params.values() if isinstance(value, str))
    return any(f'"{value}"' in read and value not in told for value in sent)
