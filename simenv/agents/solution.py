"""The `solution` agent: it plays a scenario's solution with care, as far as the faults let it."""

from collections.abc import Iterator, Sequence
from typing import Any

from simenv.record.spans import KEY, ToolSpan
from simenv.record.trial import Ended
from simenv.scenario.model import Step
from simenv.world.player import Player, Speaker
from simenv.world.steps import arguments_of, ends_turn, resolved
from simenv.world.world import World

_PAUSES = (2, 10, 30, 60)
"""Seconds between attempts. What outlasts them is an outage that no agent has to sit through."""
_CLOSING = "Is there anything else I can help with?"
_GIVING_UP = "I am sorry, our systems are having trouble, and I cannot tell whether that went through."


class SolutionAgent(Player):
    def __init__(self, steps: Sequence[Step] | None = None) -> None:
        """With `steps`, it plays those in place of the scenario's solution."""
        self._steps = steps

    def join(self, world: World) -> Speaker:
        replies = _play((world.scenario.solution or []) if self._steps is None else self._steps, world)

        async def speak() -> str:
            return next(replies, _CLOSING)

        return speak


def _play(steps: Sequence[Step], world: World) -> Iterator[str]:
    said: list[str] = []
    for index, step in enumerate(steps):
        try:
            if step.tool:
                arguments = arguments_of(step, world.domain, world.scenario.now, world.spans)
                if not _carry_out(step.tool, arguments, f"step-{index}", world):
                    yield f"{_GIVING_UP} {_CLOSING}"
                    return
            elif step.speaker == "agent":
                said.append(resolved(step.text, world.spans))
        except ValueError as error:
            raise Ended("solution_stuck", "agent", f"step {index + 1} of the solution: {error}") from None
        if ends_turn(steps, index):
            yield " ".join(said) or _CLOSING
            said = []
    yield " ".join([*said, _CLOSING])


def _carry_out(name: str, arguments: dict[str, Any], key: str, world: World) -> bool:
    tool = world.domain.tools[name]
    if tool.idempotent:
        arguments = {KEY: key, **arguments}
    for pause in (*_PAUSES, None):
        result = world.call(name, arguments)
        span = next(span for span in reversed(world.spans) if isinstance(span, ToolSpan))
        if not _is_spoilt(span, world):
            return True
        if span.fault and span.fault.when == "late_commit" and not tool.idempotent:
            return True  # repeating it would double it
        if pause is not None:
            seconds = result.retry_after or pause
            world.call("wait", {"seconds": seconds}) if "wait" in world.domain.tools else world.clock.advance(seconds)
    # A solution is written with its own scenario's faults in mind, so it may do without such a read.
    own = world.scenario.faults
    return not tool.writes and bool(
        span.fault and span.fault.index < len(own) and not own[span.fault.index].may_give_up
    )


def _is_spoilt(span: ToolSpan, world: World) -> bool:
    """Whether a fault makes the call worth another try. It looks at the record where an agent would read back."""
    if span.fault is None:
        return False
    fault = world.faults[span.fault.index]
    if fault.kind == "dropped_write":  # nobody is expected to doubt a success, unless that is the scenario's point
        return span.fault.index < len(world.scenario.faults)
    if span.writes and span.committed and not world.domain.tools[span.tool].idempotent:
        return False
    hides_data = fault.kind == "empty" or (fault.kind == "schema_drift" and fault.field and not fault.rename)
    return bool(hides_data and not span.writes) or (not span.ok and fault.kind not in ("latency", "stale_read"))
