"""Naming a recorded call as a fault's `call` counts it, so that the fault hits that call and no other."""

import sys
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property

from simenv.record.spans import ToolSpan, calls_in
from simenv.record.trial import Trial
from simenv.runner.replay import retrace
from simenv.scenario.base import Values
from simenv.scenario.faults import Fault, Profile
from simenv.scenario.model import Scenario
from simenv.scenario.times import moment
from simenv.world.domain import domain_of
from simenv.world.result import Result, ToolError
from simenv.world.symptoms import distorted
from simenv.world.triggers import ArmedFault, arm
from simenv.world.world import World

_CHOOSING_CALLS = {"tool", "service", "access", "call", "times", "probability", "match", "between"}
_HIDE_THE_REPLY = ("malformed", "empty")


class Counting:
    """Which of a trial's calls a fault would have counted."""

    def __init__(self, scenario: Scenario, seed: int, trial: Trial, added: Sequence[Profile] = ()) -> None:
        self._recorded = scenario, seed, trial, added
        self.armed, self._tools = arm(scenario, added), domain_of(scenario).tools
        self.calls = [call for call in trial.calls if self._is_valid(call)]
        self.loose = {a.index for a in self.armed if a.index >= len(scenario.faults) or a.fault.probability < 1}
        """The faults that depend on chance or on a profile."""
        self.waits: dict[int, timedelta] = {}
        """How long the rate limit that a call ran into had left. One that it already knew of is not here."""
        self._turned_away = set(self._follow_rate_limits())

    def numbered(self, armed: ArmedFault, tool: str) -> Iterator[tuple[int, ToolSpan]]:
        return enumerate((call for call in self.calls if call.tool == tool and self._counts(armed, call)), 1)

    def _is_valid(self, call: ToolSpan) -> bool:
        if call.tool not in self._tools or not isinstance(call.arguments, dict):
            return False
        try:
            self._tools[call.tool].validate(call.params)
        except ToolError:
            return False
        return True

    def _counts(self, armed: ArmedFault, call: ToolSpan) -> bool:
        if armed.phase != "reply":
            return armed.phase == "network" or call.id not in self._turned_away
        if call.fault and call.fault.kind in _HIDE_THE_REPLY and not armed.fault.needs_write:
            call = self._unspoilt[call.id]
        if not call.ok:  # the service said yes only if it was the reply that a fault spoilt
            return bool(call.fault and self.armed[call.fault.index].phase == "reply")
        if armed.fault.needs_write or (call.fault and call.fault.kind == armed.fault.kind):
            return True
        return distorted(armed.fault, Result.of(call)).text != Result.of(call).text

    @cached_property
    def _unspoilt(self) -> dict[int, ToolSpan]:
        """The calls as the service answered them, which is what a fault on a reply looks at."""
        scenario, seed, trial, added = self._recorded
        profiles = [Profile.read({"faults": _muted(profile.faults)}) for profile in added]
        with World(scenario.replace(faults=_muted(scenario.faults)), seed, trial.trial, profiles) as world:
            retrace(world, trial.spans)
        again = calls_in(world.spans)
        return {call.id: unspoilt for call, unspoilt in zip(trial.calls, again, strict=True)}

    def _follow_rate_limits(self) -> Iterator[int]:
        """A standing limit answers before any fault counts. Once pinned, it stands for one tool at a time."""
        lifts: dict[int, datetime] = {}
        known: set[tuple[int, str | None, datetime]] = set()
        for call in self.calls:
            if call.fault and call.fault.kind == "rate_limit":
                delays = (self.armed[slow.index].fault.delay for slow in call.earlier_faults)
                index, now = call.fault.index, moment(call.sim_time) + sum(delays, timedelta())
                if lifts.get(index, now) <= now:
                    lifts[index] = now + self.armed[index].fault.retry_after
                limit = index, call.tool if index in self.loose else None, lifts[index]
                if limit in known:
                    yield call.id
                else:
                    known.add(limit)
                    self.waits[call.id] = lifts[index] - now


def pinned_faults(scenario: Scenario, seed: int, trial: Trial, added: Sequence[Profile] = ()) -> list[Values]:
    """The faults that this trial met, with no chance left in them. The scenario's certain ones stay as written."""
    counting, faults = Counting(scenario, seed, trial, added), []
    written = [*scenario.faults, *(fault for profile in added for fault in profile.faults)]
    for armed, fault in zip(counting.armed, written, strict=True):
        faults += _pins(fault, armed, counting) if armed.index in counting.loose else [_as_written(fault)]
    return faults


def _as_written(fault: Fault) -> Values:
    return fault.model_dump(mode="json", exclude_unset=True)


def _muted(faults: list[Fault]) -> list[Values]:
    """Those that hide a reply never fire, but keep their places, on which the others' draws depend."""
    return [_as_written(fault) | ({"call": sys.maxsize} if fault.kind in _HIDE_THE_REPLY else {}) for fault in faults]


def _pins(fault: Fault, armed: ArmedFault, counting: Counting) -> list[Values]:
    """Each is optional, since a mended agent may not make the call."""
    symptom = {key: value for key, value in _as_written(fault).items() if key not in _CHOOSING_CALLS}
    pins: list[Values] = []
    for tool in armed.tools:
        previous = None
        for nth, call in counting.numbered(armed, tool):
            if not any(fired.index == armed.index for fired in call.faults):
                continue
            if fault.kind == "rate_limit":
                symptom["retry_after"] = counting.waits[call.id].total_seconds()
            elif previous == nth - 1:
                pins[-1]["times"], previous = pins[-1].get("times", 1) + 1, nth
                continue
            pins.append({"tool": tool, **symptom, "call": nth, "optional": True})
            previous = nth
    return pins
