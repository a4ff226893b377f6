"""Playing a recorded trial again with no model, to its end or to a turn at which a live agent takes over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simenv.errors import InputError, unknown
from simenv.record.spans import MessageSpan, ModelSpan, Span, ToolSpan
from simenv.record.trial import Trial
from simenv.runner.cast import Cast
from simenv.runner.conversation import converse
from simenv.runner.folder import RunFolder
from simenv.runner.trial import conclude
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario
from simenv.scenario.times import moment
from simenv.world.world import World


@dataclass(frozen=True)
class Difference:
    """A way in which a call goes otherwise today."""

    span: int
    tool: str
    what: str
    then: Any
    now: Any


def recorded_trial(folder: RunFolder, scenario_id: str, number: int | None = None) -> Trial:
    """With no number, the first that failed, or else the first."""
    if scenario_id not in folder.scenarios:
        raise InputError(unknown("scenario", scenario_id, folder.scenarios), folder.path)
    trials = [trial for trial in folder.trials(skip_cut_off=True) if trial.scenario == scenario_id]
    wanted = [trial for trial in trials if number in (None, trial.trial)]
    if not trials:
        raise InputError(f"the run stopped before any trial of '{scenario_id}' ended.", folder.path)
    if not wanted:
        numbers = [trial.trial for trial in trials]
        raise InputError(
            f"'{scenario_id}' has no trial {number}. Its trials run from {min(numbers)} to {max(numbers)}."
        )
    return min(wanted, key=lambda trial: (trial.outcome != "fail", trial.trial))


async def replay(scenario: Scenario, seed: int, recorded: Trial, added: Sequence[Profile] = ()) -> Trial:
    """The same words and calls in a fresh world, graded without a judge."""
    with World(scenario, seed, recorded.trial, added) as world:
        retrace(world, recorded.spans)
        world.excuse = recorded.excuse
        return await conclude(world, recorded.end)


async def fork(scenario: Scenario, recorded: Trial, turn: int, cast: Cast, added: Sequence[Profile] = ()) -> Trial:
    """The record up to the customer's nth message, which the cast's agent then answers."""
    asked = [message for message in recorded.messages if message.role == "user"]
    turns = recorded.turns
    if not 1 <= turn <= turns:
        raise InputError(f"there is no turn {turn}: this trial has {turns}, one for each message of the customer.")
    # Where `history` ends on the customer's message, turn 1 has none of its own.
    until = next((message.id + 1 for message in asked if message.turn == turn), 0)
    with World(scenario, cast.settings.seed, recorded.trial, added) as world:
        retrace(world, recorded.spans[:until])
        end = await converse(world, cast.agent.join(world), cast.customer.join(world), cast.settings)
        return await conclude(world, end, cast)


def differences(recorded: Trial, again: Trial, before_turn: int | None = None) -> list[Difference]:
    found = []
    for then, now in zip(recorded.calls, again.calls, strict=False):
        if before_turn is None or then.turn < before_turn:
            old, new = _effects(then, recorded), _effects(now, again)
            what = next((what for what in old if old[what] != new[what]), None)
            found += [Difference(now.id, now.tool, what, *_narrowed(old[what], new[what]))] if what else []
    return found


def retrace(world: World, spans: Iterable[Span]) -> None:
    """Say and call all that was recorded, each at its time. The world plays `history` and events itself."""
    for span in (span for span in spans if span.turn):
        is_customer = isinstance(span, MessageSpan) and span.role == "user"  # whose reply takes its own time
        if span.kind in ("message", "tool") and not is_customer:
            world.clock.advance(max((moment(span.sim_time) - world.clock.now).total_seconds(), 0))  # the agent slept
        match span:
            case MessageSpan():
                world.say(span.role, span.text)
            case ToolSpan():
                world.call(span.tool, span.arguments)
            case ModelSpan() if span.role != "judge":
                world.record(replace(span, reused=True, cost=0.0))


def _effects(call: ToolSpan, trial: Trial) -> dict[str, Any]:
    rows = {"/".join(map(str, change.identity)): change.after for change in trial.changes if change.span == call.id}
    return {"status": " ".join(filter(None, (str(call.status), call.code))), "reply": call.data, "rows": rows}


def _narrowed(then: Any, now: Any) -> tuple[Any, Any]:
    """Only the fields that differ."""
    if not (isinstance(then, dict) and isinstance(now, dict)):
        return then, now
    shared = {key: _narrowed(then[key], now[key]) for key in then.keys() & now.keys() if then[key] != now[key]}
    old, new = (
        {key: shared[key][side] if key in shared else mine[key] for key in mine if key in shared or key not in other}
        for side, (mine, other) in enumerate([(then, now), (now, then)])
    )
    return old, new
