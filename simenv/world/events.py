"""Events: changes that the world makes on its own."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from simenv.scenario.faults import Event
from simenv.scenario.model import Scenario
from simenv.scenario.times import upcoming
from simenv.text import shorten
from simenv.world.connection import Connection
from simenv.world.domain import domain_of
from simenv.world.given import filled
from simenv.world.seeder import Dice
from simenv.world.stage import building, stage_of
from simenv.world.table import quoted


@dataclass(frozen=True)
class ReadyEvent:
    event: Event
    at: datetime | None
    sql: str
    parameters: list[Any]

    @property
    def description(self) -> str:
        event = self.event
        action = "a row is added to" if event.insert else "rows change in" if event.set else "rows are deleted from"
        return event.description or f"{action} {event.table}"

    def happen(self, connection: Connection) -> int:
        """The number of rows that it touched."""
        return connection.execute(self.sql, self.parameters).rowcount


def events_of(scenario: Scenario, seed: int) -> list[ReadyEvent]:
    """Each is tried once, in order, so that one that can't happen is refused with its line."""

    def prepare() -> list[ReadyEvent]:
        stage, dice = stage_of(scenario, seed), Dice(scenario.now, 4, "events", seed)
        ready = []
        with building, stage.opened() as connection:
            for index, event in enumerate(scenario.events):
                with scenario.at("events", index):
                    ready.append(_ready(event, scenario, seed, dice))
                    _try(ready[-1], scenario, connection)
        return ready

    return scenario.derive(("events", seed), prepare) if scenario.events else []


def _ready(event: Event, scenario: Scenario, seed: int, dice: Dice) -> ReadyEvent:
    domain, now = domain_of(scenario), scenario.now
    table, at = domain.table(event.table), upcoming(event.at, now) if event.at else None
    if at and at < now:
        raise ValueError("this event is due before the scenario starts. Put its change in 'given'")
    if event.after_call and event.after_call not in domain.tools:
        domain.tools_named(event.after_call)
        raise ValueError("'after_call' takes one tool's name, not a glob")
    if event.insert:
        values = filled(table, table.read(event.insert, now), stage_of(scenario, seed).given, dice)
        return ReadyEvent(event, at, table.insert_sql, list(table.to_stored(values)))
    clause, parameters = table.where(table.read(event.where, now))
    if not event.set:
        return ReadyEvent(event, at, f"DELETE FROM {quoted(table.name)}{clause}", parameters)
    changed = {name: table.columns[name].store(value) for name, value in table.read(event.set, now).items()}
    settings = ", ".join(f"{quoted(name)} = ?" for name in changed)
    return ReadyEvent(
        event, at, f"UPDATE {quoted(table.name)} SET {settings}{clause}", [*changed.values(), *parameters]
    )


def _try(ready: ReadyEvent, scenario: Scenario, connection: Connection) -> None:
    event, tools = ready.event, domain_of(scenario).tools
    try:
        touched = ready.happen(connection)
    except (sqlite3.IntegrityError, OverflowError) as error:
        raise ValueError(f"the database refuses this event: {error}") from None
    after_a_write = event.after_call and tools[event.after_call].writes
    names_a_key = set(connection.tables[event.table].key) <= event.where.keys()
    if not touched and (not after_a_write or (names_a_key and len(event.where) == 1)):
        raise ValueError(f"no row of {event.table} has {shorten(str(event.where))}. Add it to 'given'")
