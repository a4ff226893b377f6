"""The unreliable way between an agent and the services: where faults happen."""

import time
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from simenv.record.changes import Actor
from simenv.record.spans import KEY, ToolSpan
from simenv.scenario.faults import Fault
from simenv.scenario.times import moment
from simenv.world import symptoms
from simenv.world.result import Result
from simenv.world.service import Execution, Request, Service
from simenv.world.triggers import ArmedFault, Phase, Triggers

if TYPE_CHECKING:
    from simenv.world.world import World


class Delivery:
    def __init__(self, world: "World", service: Service, triggers: Triggers) -> None:
        self._world, self._service, self.triggers = world, service, triggers
        self._limits: dict[int, tuple[ArmedFault, datetime, float]] = {}
        self._in_flight: dict[int, tuple[ToolSpan, Request]] = {}

    def send(self, span: ToolSpan, request: Request, values: dict[str, Any]) -> Result:
        if not self.triggers.armed:
            return self._book(span, self._service.execute(request, values))
        if slow := self._draw("network", span, request):
            self._world.clock.advance(slow.fault.delay)
        if limited := self._rate_limit(span):
            return limited
        armed = self._draw("request", span, request)
        if armed is None:
            return self._reach_service(span, request, values)
        if armed.fault.kind == "stale_read":
            with self._world.connection.savepoint() as undo:
                self._rewind(armed)
                result = self._reach_service(span, request, values)
                undo()
            return result
        if armed.fault.kind == "rate_limit":
            wait = armed.fault.retry_after
            self._limits[armed.index] = armed, self._world.clock.now + wait, time.monotonic() + wait.total_seconds()
            return symptoms.rate_limited(wait.total_seconds())
        return symptoms.failure(armed.fault)

    def land_all(self) -> None:
        for span_id in list(self._in_flight):
            self._land(span_id)

    def _reach_service(self, span: ToolSpan, request: Request, values: dict[str, Any]) -> Result:
        fault: Fault | None = None

        def keep(result: Result) -> bool:
            nonlocal fault
            armed = self._draw("reply", span, request, result)
            fault = armed.fault if armed else None
            return not fault or (fault.when != "late_commit" and fault.kind != "dropped_write")

        result = self._book(span, self._service.execute(request, values, keep))
        if fault is None:
            return result
        if fault.when == "late_commit":
            self._in_flight[span.id] = span, request
            self._world.clock.schedule(self._world.clock.now + fault.delay, partial(self._land, span.id))
        elif fault.kind == "duplicate":
            # Where the tool takes no idempotency key, no agent could have prevented the second write.
            self._deliver_again(span, request, "agent" if request.tool.idempotent else "fault")
        return symptoms.distorted(fault, result)

    def _draw(self, phase: Phase, span: ToolSpan, request: Request, result: Result | None = None) -> ArmedFault | None:
        has_effect = partial(_has_effect, result) if result else None
        armed = self.triggers.draw(phase, span.tool, request.sent, self._world.clock.now, has_effect)
        if armed:
            span.add_fault(armed.fired)
        return armed

    def _rate_limit(self, span: ToolSpan) -> Result | None:
        for armed, until, real_until in self._limits.values():
            left = (until - self._world.clock.now).total_seconds()
            if span.tool in armed.tools and left > 0 and time.monotonic() < real_until:
                span.add_fault(armed.fired)
                return symptoms.rate_limited(left)
        return None

    def _rewind(self, stale: ArmedFault) -> None:
        connection, to = self._world.connection, self._world.clock.now - stale.fault.lag
        # A scenario was not written for an added fault, so an event that it turns on must stay in sight.
        visible = ("history",) if stale.index < len(self._world.scenario.faults) else ("history", "event")
        for change in reversed(self._world.journal):
            if change.actor not in visible and moment(change.sim_time) > to:
                connection.put(connection.tables[change.table], change.key, change.before)
        connection.forget_changes()

    def _land(self, span_id: int) -> None:
        if span_id in self._in_flight:
            self._deliver_again(*self._in_flight.pop(span_id), "agent")

    def _deliver_again(self, span: ToolSpan, request: Request, actor: Actor) -> None:
        values = request.tool.validate(request.sent)
        values.pop(KEY, None)
        execution = self._service.execute(request, values)
        span.committed |= bool(execution.changes)
        span.bug = span.bug or execution.bug
        self._world.note(execution.changes, span, actor)

    def _book(self, span: ToolSpan, execution: Execution) -> Result:
        span.committed, span.replayed, span.bug = bool(execution.changes), execution.replayed, execution.bug
        self._world.note(execution.changes, span, "agent" if span.turn else "history")
        if execution.waited:
            self._world.clock.advance(execution.waited)
        return execution.result


def _has_effect(result: Result, fault: Fault) -> bool:
    """A reply that a fault would leave as it is does not count as a firing."""
    return fault.needs_write or symptoms.distorted(fault, result).text != result.text
