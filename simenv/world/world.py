"""One trial's world, and the one door into it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from simenv.errors import unknown
from simenv.record.changes import Actor, Change
from simenv.record.spans import KEY, BaseSpan, EventSpan, MessageSpan, Span, ToolSpan, ms_since
from simenv.scenario.faults import Fault, Profile, load_profile
from simenv.scenario.model import Scenario
from simenv.text import shorten, storable
from simenv.world.arguments import received
from simenv.world.clock import Clock
from simenv.world.delivery import Delivery
from simenv.world.domain import Domain, domain_of, on_domain
from simenv.world.events import ReadyEvent, events_of
from simenv.world.ids import Ids
from simenv.world.jsonable import jsonable
from simenv.world.result import Result, ToolError
from simenv.world.service import Request, Service, crash, refusal
from simenv.world.stage import stage_of
from simenv.world.steps import arguments_of, resolved
from simenv.world.triggers import Triggers, arm

S = TypeVar("S", bound=Span)
AddedFaults = Profile | Fault | Mapping[str, Any] | str | Path
"""A profile, its name or path, or one fault."""


class WorldClosed(Exception):
    """The world's trial is over, and it takes no more calls."""


class World:
    def __init__(
        self, scenario: Scenario | Domain, seed: int = 0, trial: int = 0, faults: Sequence[AddedFaults] = ()
    ) -> None:
        """A world with a scenario's rows, history, faults and events, or with a domain's background alone."""
        if isinstance(scenario, Domain):
            scenario = on_domain(Scenario(id=scenario.name, domain=scenario.name), scenario)
        self.scenario = scenario
        self.domain, self.seed, self.trial = domain_of(scenario), seed, trial
        self.stage = stage_of(scenario, seed)
        self.lock = threading.RLock()  # frameworks call tools from several threads at once
        self.clock = Clock(scenario.now, self.lock)
        self.spans: list[Span] = []
        self.journal: list[Change] = []
        self.watchers: list[Callable[[Span], None]] = []
        """Each is called with every message, tool call and event, once that is complete."""
        self.excuse: str | None = None
        """The first trouble that was not the agent's, such as a model provider that was down."""
        self.extend_limits: Callable[[float], None] = lambda seconds: None
        """Gives the agent back real seconds for which another trial held it up. Call it on the runner's loop."""
        self.turn = 0
        self.sealed = False
        self._customer_messages = self._agent_replies = 0
        self._opened = time.perf_counter()
        self.added = [_profile(added) for added in faults]
        armed, events = arm(scenario, self.added), events_of(scenario, seed)
        self._events: list[ReadyEvent] = []
        self._released = False
        self.connection = self.stage.open()
        self.connection.now = partial(getattr, self.clock, "now")
        service = Service(self.connection, Ids(6, seed, trial))
        self._delivery = Delivery(self, service, Triggers((), seed, trial, scenario.id))
        try:
            self._play_history()
            self.turn = 1
            self._delivery.triggers.armed = armed
            self._await(events)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, name: str, arguments: Any = None, *, idempotency_key: str | None = None) -> Result:
        """Call a tool with a mapping or JSON text. Whatever is wrong with the call comes back as an error result.

        `idempotency_key` is for a key that travelled in a header; a tool that takes no key ignores it.
        """
        with self.lock:
            self._must_be_open()
            started = time.perf_counter()
            span = self.record(ToolSpan(tool=storable(shorten(str(name), 200)), arguments=None))
            try:
                result = self._delivery.send(span, *self._request(span, arguments, idempotency_key))
            except ToolError as error:
                result = refusal(error)
            except TimeoutError as error:  # a fault's regex, which is no more the agent's doing than a tool's bug
                result, span.bug = crash(), str(error)
            span.ok, span.status, span.code, span.error = result.ok, result.status, result.code, result.error
            span.data = jsonable(result.data)
            span.real_duration_ms = ms_since(started)
            self._announce(span)
            if span.carried_out and self._events:
                self._trigger(lambda ready: ready.event.after_call == span.tool)
            return result

    def say(self, role: Literal["user", "agent"], text: str) -> MessageSpan:
        """Record a message. A customer's reply takes the scenario's `turn_time`."""
        with self.lock:
            self._must_be_open()
            if role == "user":
                if self._customer_messages:
                    self.clock.advance(self.scenario.turn_time)
                self.turn = self._customer_messages = self._customer_messages + 1
            span = self.record(MessageSpan(role=role, text=storable(text)))
            self._announce(span)
            if role == "agent":
                self._agent_replies += 1
                self._trigger(lambda ready: ready.event.after_turn == self._agent_replies)
            return span

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
        """Read the database as it is stored: money in cents, times as UTC text."""
        with self.lock:
            if self._released:
                raise WorldClosed("the world is closed")
            return self.connection.query(query, parameters)

    def changes(self) -> list[Change]:
        """Every write since the world opened, in order, with the rows before and after."""
        return list(self.journal)

    def add_faults(self, *faults: AddedFaults) -> None:
        with self.lock:
            added = [*self.added, *map(_profile, faults)]
            self._delivery.triggers.armed, self.added = arm(self.scenario, added), added

    @property
    def faults(self) -> list[Fault]:
        """The scenario's faults and then the added ones, as `FiredFault.index` counts them."""
        return [armed.fault for armed in self._delivery.triggers.armed]

    def record(self, span: S) -> S:
        """Stamp a span and append it, unless the trial is over."""
        with self.lock:
            span.id, span.turn, span.sim_time = len(self.spans), self.turn, self.clock.iso
            span.real_start_ms = ms_since(self._opened)
            if not self.sealed:
                self.spans.append(span)
            return span

    def note(self, changes: list[Change], cause: BaseSpan, actor: Actor) -> None:
        for change in changes:
            change.actor, change.span, change.sim_time = actor, cause.id, self.clock.iso
            change.landed = len(self.spans) - 1
        self.journal += changes

    def seal(self) -> None:
        """End the trial: late commits land, and no more calls are taken. The rows can still be read."""
        with self.lock:
            if not self.sealed:
                self.sealed = True
                self.clock.cancel_all()
                self._delivery.land_all()

    def close(self) -> None:
        with self.lock:
            try:
                self.seal()
            finally:
                if not self._released:
                    self._released = True
                    self.stage.background.release(self.connection)

    def _request(self, span: ToolSpan, arguments: Any, header_key: str | None) -> tuple[Request, dict[str, Any]]:
        tool = self.domain.tools.get(span.tool)
        span.writes = bool(tool and tool.writes)
        try:
            sent = span.arguments = received(arguments)
        except ToolError:
            text = arguments.decode(errors="replace") if isinstance(arguments, bytes) else arguments
            span.arguments = storable(shorten(text, 2000)) if isinstance(text, str) else f"<{type(text).__name__}>"
            raise
        if tool is None:
            raise ToolError("unknown_tool", "Called an " + unknown("tool", span.tool, self.domain.tools), status=404)
        if header_key and tool.idempotent:
            if sent.get(KEY) not in (None, "", header_key):
                raise ToolError("bad_value", "The header and the arguments give different idempotency keys.", 422)
            sent[KEY] = storable(header_key)
        values = tool.validate(sent)
        return Request(tool, sent, values.pop(KEY, None) or None), values

    def _play_history(self) -> None:
        for index, step in enumerate(self.scenario.history):
            with self.scenario.at("history", index):
                if step.speaker:
                    self.record(MessageSpan(role=step.speaker, text=resolved(step.text, self.spans)))
                    self._customer_messages = int(step.speaker == "user")
                    continue
                result = self.call(str(step.tool), arguments_of(step, self.domain, self.scenario.now, self.spans))
                if not result.ok and self.domain.tools[str(step.tool)].writes:
                    raise ValueError(f"this call of the history is refused: {result.error}")

    def _await(self, events: list[ReadyEvent]) -> None:
        self._events = [event for event in events if not event.at]
        for event in events:
            if event.at:
                self.clock.schedule(event.at, partial(self._happen, event))
        if events:
            self.clock.advance(0)

    def _trigger(self, is_due: Callable[[ReadyEvent], bool]) -> None:
        waiting, self._events = self._events, [ready for ready in self._events if not is_due(ready)]
        for ready in filter(is_due, waiting):
            self._happen(ready)

    def _happen(self, ready: ReadyEvent) -> None:
        try:
            ready.happen(self.connection)
        except sqlite3.IntegrityError:  # the agent has changed what it depends on, so it no longer applies
            return
        if changes := self.connection.drain():
            span = self.record(EventSpan(description=ready.description))
            self.note(changes, span, "event")
            self._announce(span)

    def _announce(self, span: Span) -> None:
        for watcher in self.watchers:
            watcher(span)

    def _must_be_open(self) -> None:
        if self.sealed:
            raise WorldClosed("the trial is over, and its world takes no more calls")


def _profile(added: AddedFaults) -> Profile:
    if isinstance(added, str | Path):
        return load_profile(added)
    return added if isinstance(added, Profile) else Profile.read({"faults": [added]})
