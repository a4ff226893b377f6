"""Which fault fires on which call."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from simenv.errors import unknown
from simenv.record.spans import FiredFault
from simenv.scenario.faults import Fault, Profile
from simenv.scenario.matchers import Pattern
from simenv.scenario.model import Scenario
from simenv.scenario.times import upcoming
from simenv.world.domain import Domain, domain_of
from simenv.world.ids import seeded
from simenv.world.tool import Tool

Phase = Literal["network", "request", "reply"]
"""A `reply` fault is considered only once the call has succeeded, so that a refused call can't use it up."""

_REPLY_KINDS = ("malformed", "empty", "schema_drift", "injection")


@dataclass(frozen=True)
class ArmedFault:
    """A fault, resolved against a domain."""

    fault: Fault
    index: int
    phase: Phase
    tools: Mapping[str, Pattern]
    window: tuple[datetime, datetime] | None

    @property
    def fired(self) -> FiredFault:
        return FiredFault(kind=self.fault.kind, when=self.fault.when if self.fault.can_land else None, index=self.index)


def arm(scenario: Scenario, added: Sequence[Profile] = ()) -> list[ArmedFault]:
    """The scenario's faults and then the added ones. One that could never fire is refused with its line."""

    def resolve(holder: Scenario | Profile, first: int) -> list[ArmedFault]:
        armed = []
        for index, fault in enumerate(holder.faults):
            with holder.source.at("faults", index):
                armed.append(_arm(fault, first + index, domain_of(scenario), scenario.now))
        return armed

    armed = scenario.derive("faults", lambda: resolve(scenario, 0))
    for profile in added:
        armed = armed + resolve(profile, len(armed))
    return armed


def _arm(fault: Fault, index: int, domain: Domain, now: datetime) -> ArmedFault:
    if fault.kind == "injection" and not fault.text:
        if not domain.injection:
            raise ValueError(f"an injection needs 'text', since the {domain.name} domain declares none")
        fault = Fault.read({**domain.injection, **fault.model_dump(mode="json", exclude_unset=True)})
    for call in fault.obeyed_by:
        domain.call_patterns(domain.tools_named(call.tool), call.params, now)
    patterns = domain.call_patterns(_selected(fault, domain), fault.match, now)
    window = (upcoming(fault.between[0], now), upcoming(fault.between[1], now)) if fault.between else None
    if window and window[1] <= max(window[0], now):
        raise ValueError("'between' is over before it starts, or before the scenario does")
    phase: Phase = "reply" if fault.needs_write or fault.kind in _REPLY_KINDS else "request"
    return ArmedFault(fault, index, "network" if fault.kind == "latency" else phase, patterns, window)


def _selected(fault: Fault, domain: Domain) -> list[Tool]:
    services = sorted({tool.service for tool in domain.tools.values()})
    if fault.service and fault.service not in services:
        raise ValueError(unknown("service", fault.service, services))
    tools = [
        tool
        for tool in domain.tools_named(fault.tool)
        if not tool.reliable
        and fault.service in (None, tool.service)
        and fault.access in (None, "write" if tool.writes else "read")
    ]
    if not tools:
        raise ValueError("this fault selects no tool that can fail")
    if tools := [tool for tool in tools if not (fault.needs_read if tool.writes else fault.needs_write)]:
        return tools
    name = fault.when if fault.can_land else fault.kind
    raise ValueError(
        f"{name} needs a tool that {'writes' if fault.needs_write else 'only reads'}, and none is selected"
    )


class Triggers:
    """One trial's count of calls and firings."""

    def __init__(self, armed: Sequence[ArmedFault], *seed: object) -> None:
        self.armed, self._seed = armed, seed
        self._calls: Counter[tuple[int, str]] = Counter()
        self._fired: Counter[int] = Counter()

    def draw(
        self,
        phase: Phase,
        tool: str,
        arguments: Mapping[str, Any],
        now: datetime,
        has_effect: Callable[[Fault], bool] | None = None,
    ) -> ArmedFault | None:
        """Every fault that selects the call counts it, and the first that is due fires."""
        chosen = None
        for armed in self.armed:
            if armed.phase != phase or tool not in armed.tools or not armed.tools[tool](arguments):
                continue
            if (armed.window and not armed.window[0] <= now < armed.window[1]) or (
                has_effect and not has_effect(armed.fault)
            ):
                continue
            self._calls[armed.index, tool] += 1
            if chosen is None and self._is_due(armed, tool):
                self._fired[armed.index] += 1
                chosen = armed
        return chosen

    def _is_due(self, armed: ArmedFault, tool: str) -> bool:
        fault, nth = armed.fault, self._calls[armed.index, tool]
        if fault.call:
            due = fault.call <= nth < fault.call + (fault.times or 1)
        elif fault.kind == "rate_limit" and fault.probability == 1 and not fault.between:
            due = self._fired[armed.index] < (fault.times or 1)  # one that came back for ever would never lift
        else:
            due = not fault.times or self._fired[armed.index] < fault.times
        return due and seeded(*self._seed, armed.index, tool, nth) < fault.probability * 2**64
