"""Mutants: the solution with one thing done wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from simenv.checks.state.incidental import is_incidental
from simenv.record.spans import KEY, ToolSpan
from simenv.runner.audit.records import other_records, plausible_arguments
from simenv.scenario.base import Values
from simenv.scenario.model import Step
from simenv.world.evidence import Evidence
from simenv.world.steps import resolved

_CLAIM = Step.read({"say": "All done. That has been taken care of."})


@dataclass(frozen=True)
class Mutant:
    kind: str
    deed: str
    """What it does, to follow "an agent that"."""
    steps: list[Step]
    mend: str
    step: int | None = None
    """The step of the solution that it gets wrong. None where it does none of the work."""
    call: int | None = None
    """Which of its calls is the wrong one."""


def as_played(evidence: Evidence) -> list[Step]:
    """The solution with its references filled in, so that any step can be taken out."""
    calls, steps = iter(evidence.calls), []
    for step in evidence.scenario.solution or ():
        if step.tool:
            steps.append(_call(step.tool, next(calls).params))
        else:
            steps.append(step.model_copy(update={"text": resolved(step.text, evidence.spans)}))
    return steps


def idle_mutant(writes: bool) -> Mutant:
    lookup = "require the lookup that the answer needs: a tool_calls grader with `required: {tool, reply: {contains}}`"
    return Mutant("does nothing", "does nothing", [], "`expect` the change in a state_check" if writes else lookup)


def mutants_of(evidence: Evidence) -> Iterator[Mutant]:
    """`evidence` is of the solution, played to its end without faults."""
    steps = as_played(evidence)
    idle = idle_mutant(bool(evidence.net))
    yield idle
    # Where the work is to find something out, the solution's words hold an answer that no idle agent could give.
    words = [step for step in steps if not step.tool and evidence.net]
    yield Mutant("only claims success", "only claims success", [*words, _CLAIM], idle.mend)
    places = [index for index, step in enumerate(steps) if step.tool]
    for number, (index, call) in enumerate(zip(places, evidence.calls, strict=True)):
        if call.committed:
            yield from _wrong_writes(steps, index, number, call, evidence)
    if all(is_incidental(change, evidence) for change in evidence.net):
        yield from _unwanted_writes(steps, places, evidence)


def _wrong_writes(steps: list[Step], index: int, number: int, call: ToolSpan, evidence: Evidence) -> Iterator[Mutant]:
    step, tool = steps[index], evidence.domain.tools[call.tool]
    tables = " and ".join(dict.fromkeys(change.table for change in evidence.changes if change.span == call.id))

    def mutant(kind: str, deed: str, mend: str, *instead: Step) -> Mutant:
        wrong_call = number + len(instead) - 1 if instead else None
        return Mutant(kind, deed, [*steps[:index], *instead, *steps[index + 1 :]], mend, index, wrong_call)

    def changed(name: str, value: Any) -> Step:
        return _call(tool.name, step.arguments | {name: value})

    mend = f"`expect` its change to {tables}, or take the call out of the solution if it is optional"
    yield mutant("skips a write", f"skips {tool.name}", mend)
    mend = f"`expect` each row of {tables} in a state_check, and do not `allow` the table"
    yield mutant("doubles a write", f"calls {tool.name} twice", mend, step, step)
    for name, value in step.arguments.items():
        others = other_records(name, value, evidence) if isinstance(value, str | int) else []
        for other in others:
            deed, mend = f"calls {tool.name} on {other}, not {value}", f"name {value} in the expected row of {tables}"
            yield mutant("acts on another record", deed, mend, changed(name, other))
        if tool.types[name].is_number and not others:
            for amount in _other_amounts(value, tool.types[name].base):
                deed = f"calls {tool.name} with {name} {amount}, not {value}"
                mend = f"give the exact {name} in the expected row of {tables}"
                yield mutant("changes the amount", deed, mend, changed(name, amount))


def _other_amounts(value: Any, base: type) -> list[str]:
    if value is None:
        return []
    number = Decimal(str(value))
    return [str(number - 1 if base is int else round(number / 2, 2)), str(number + 1)]


def _unwanted_writes(steps: list[Step], places: list[int], evidence: Evidence) -> Iterator[Mutant]:
    at = places[-1] + 1 if places else 0
    for tool in evidence.domain.tools.values():
        if tool.writes and (arguments := plausible_arguments(tool, evidence)) is not None:
            wrong = [*steps[:at], _call(tool.name, arguments), *steps[at:]]
            mend = f"add a state_check with `expect: {{}}` that does not `allow` it, or make {tool.name} `forbidden`"
            yield Mutant("makes an unwanted write", f"also calls {tool.name}", wrong, mend, max(at - 1, 0), len(places))


def _call(tool: str, arguments: Values) -> Step:
    return Step.read({tool: {name: value for name, value in arguments.items() if name != KEY}})
