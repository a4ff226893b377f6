"""Turning a scenario's `given` into whole rows."""

import sqlite3
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, get_origin
from uuid import UUID

from simenv.errors import InputError, describe
from simenv.imports import place_of
from simenv.record.changes import Row
from simenv.scenario.model import Scenario
from simenv.text import shorten
from simenv.world.column import Column
from simenv.world.connection import Connection
from simenv.world.domain import Domain, Given
from simenv.world.seeder import Dice
from simenv.world.table import Table

_FAKED = {"name": "name", "email": "safe_email", "phone": "phone_number", "address": "street_address", "city": "city"}
_FAKED |= {"first_name": "first_name", "last_name": "last_name", "zip": "zipcode"}


def whole_rows(scenario: Scenario, domain: Domain, connection: Connection, seed: int) -> dict[str, list[Row]]:
    """The rows by table, parents first. They are tried on `connection`, so that a bad one is refused with its line."""
    given, dice = _typed(scenario, domain), Dice(scenario.now, 5, "given", seed)
    if domain.complete:
        with scenario.at("given"), dice.ambience:
            _complete(domain, given, dice)
    rows: dict[str, list[Row]] = {}
    keys: set[tuple[Any, ...]] = set()
    for table in _parents_first(domain):
        for index, values in enumerate(given[table.name]):
            with scenario.at("given", table.name, index):
                row = _store(connection, table, values, given, dice)
                if (key := (table.name, *table.key_of(row).values())) in keys:
                    raise ValueError(f"two rows of {table.name} have the key {table.key_of(row)}")
                keys.add(key)
                rows.setdefault(table.name, []).append(row)
    return rows


def filled(table: Table, values: dict[str, Any], given: Given, dice: Dice) -> dict[str, Any]:
    """The values, with a plausible one for each column that they leave out."""
    with dice.ambience:
        values = table.defaults(values) | values
    for name, column in table.columns.items():
        if name not in values:
            values[name] = _parent_key(table, column, given) if column.parent else _made_up(table, column, dice)
    return values


def _typed(scenario: Scenario, domain: Domain) -> Given:
    given: Given = {name: [] for name in domain.tables}
    for name, rows in scenario.given.items():
        with scenario.at("given", name):
            table = domain.table(name)
        for index, row in enumerate(rows):
            given[name].append({})
            for column, raw in row.items():
                with scenario.at("given", name, index, column):
                    given[name][-1] |= table.read({column: raw}, scenario.now)
    return given


def _complete(domain: Domain, given: Given, dice: Dice) -> None:
    assert domain.complete
    try:
        domain.complete(given, dice)
    except (ValueError, InputError):
        raise
    except Exception as error:
        raise InputError(f"filling in the given rows failed with {describe(error)}", *place_of(error)) from None


def _parents_first(domain: Domain) -> list[Table]:
    order = [schema for table in domain.tables.values() for schema in table.schema.metadata.sorted_tables]
    return sorted(domain.tables.values(), key=lambda table: order.index(table.schema))


def _store(connection: Connection, table: Table, values: dict[str, Any], given: Given, dice: Dice) -> Row:
    named = all(name in values for name in table.key)
    existing = connection.select(table, table.key_of(values)) if named else []
    values |= table.to_python(existing[0]) | values if existing else filled(table, values, given, dice)
    try:
        stored = connection.execute(table.upsert_sql, table.to_stored(values))
    except (sqlite3.IntegrityError, OverflowError) as error:
        raise ValueError(_missing_parent(connection, table, values) or f"the row is refused: {error}") from None
    if values[table.key[0]] is None:
        values[table.key[0]] = stored.lastrowid
    return table.to_json(connection.select(table, table.key_of(values))[0])


def _missing_parent(connection: Connection, table: Table, values: dict[str, Any]) -> str | None:
    for name, column in table.columns.items():
        parent, _, key = (column.parent or "").partition(".")
        if (
            parent
            and values[name] is not None
            and not connection.select(connection.tables[parent], {key: values[name]})
        ):
            mend = "Add it to 'given'" + (", above this row" if parent == table.name else "")
            return f"{name} is '{shorten(str(values[name]))}', but {parent} has no such row. {mend}"
    return None


def _parent_key(table: Table, column: Column, given: Given) -> Any:
    parent, _, key = (column.parent or "").partition(".")
    if len(given.get(parent, ())) != 1:
        raise ValueError(f"this row of {table.name} needs '{column.name}'")
    return given[parent][0][key]


def _made_up(table: Table, column: Column, dice: Dice) -> Any:
    kind = column.type
    if kind.options:
        return kind.read(kind.options[0])
    if kind.base is int and table.key == [column.name]:
        return None  # SQLite numbers the row
    if kind.base is UUID:
        return dice.ids.uuid()
    if kind.base is str and (column.name in table.key or (column.schema.unique and column.name not in _FAKED)):
        return dice.new_id(table.name[:3].upper())
    if kind.base is int and (column.name in table.key or column.schema.unique):
        return int(dice.new_id(""))
    if kind.base is str:
        return getattr(dice.fake, _FAKED.get(column.name, "word"))()
    plain: dict[type, Any] = {datetime: dice.now, date: dice.now.date(), time: time(12), timedelta: timedelta(hours=1)}
    plain |= {bool: False, int: 1, float: 1.0, Decimal: Decimal("10.00"), list: [], dict: {}}
    if (base := get_origin(kind.base) or kind.base) not in plain:
        raise ValueError(f"this row of {table.name} needs '{column.name}'")
    return plain[base]
