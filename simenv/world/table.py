"""A domain's table, and its rows in their three forms: stored by SQLite, Python values, and JSON."""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlmodel import SQLModel

from simenv.errors import InputError, unknown
from simenv.record.changes import Row
from simenv.scenario.matchers import Pattern, matcher
from simenv.world.column import Column
from simenv.world.jsonable import jsonable

quoted = sqlite.dialect().identifier_preparer.quote_identifier


class Table:
    def __init__(self, model: type[SQLModel]) -> None:
        if not hasattr(model, "__table__"):
            name = getattr(model, "__name__", repr(model))
            raise InputError(f"{name} is not a table. Declare it as a class with (SQLModel, table=True).")
        self.model = model
        self.mapper: sa.orm.Mapper[Any] = sa.inspect(model)
        self.schema: sa.Table = model.__table__
        self.name = self.schema.name
        if renamed := [column.name for column in self.schema.columns if column.name not in model.model_fields]:
            raise InputError(f"the column '{renamed[0]}' of {self.name} must have the same name as its field.")
        if computed := [column.name for column in self.schema.columns if column.computed is not None]:
            raise InputError(f"the column '{computed[0]}' of {self.name} is computed. Work it out in the tool instead.")
        self.columns = {column.name: Column(model, column) for column in self.schema.columns}
        self.key = [column.name for column in self.schema.primary_key]
        self._loaded = [(name, column.load) for name, column in self.columns.items() if column.load]
        names = ", ".join(map(quoted, self.columns))
        self.select_sql = f"SELECT {names} FROM {quoted(self.name)}"
        self.insert_sql = f"INSERT INTO {quoted(self.name)} ({names}) VALUES ({', '.join('?' * len(self.columns))})"
        settings = ", ".join(f"{quoted(name)} = excluded.{quoted(name)}" for name in self.columns)
        self.upsert_sql = f"{self.insert_sql} ON CONFLICT ({', '.join(map(quoted, self.key))}) DO UPDATE SET {settings}"

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise ValueError(unknown(f"{self.name} column", name, self.columns))
        return self.columns[name]

    def read(self, written: Mapping[str, Any], now: datetime) -> dict[str, Any]:
        """Python values from what a person wrote."""
        return {name: self.column(name).type.read(raw, now) for name, raw in written.items()}

    def pattern(self, written: Mapping[str, Any], now: datetime) -> Pattern:
        return Pattern({name: matcher(raw, self.column(name).type, now) for name, raw in written.items()})

    def where(self, equal: Mapping[str, Any]) -> tuple[str, list[Any]]:
        """A WHERE clause and its parameters, from Python values."""
        clause = " AND ".join(f"{quoted(name)} IS ?" for name in equal) or "1"
        return f" WHERE {clause}", [self.column(name).store(value) for name, value in equal.items()]

    def to_python(self, stored: Iterable[Any]) -> dict[str, Any]:
        values = dict(zip(self.columns, stored, strict=False))
        for name, load in self._loaded:
            values[name] = load(values[name])
        return values

    def to_json(self, stored: Iterable[Any]) -> Row:
        row: Row = jsonable(self.to_python(stored))
        return row

    def to_stored(self, values: Mapping[str, Any]) -> Sequence[Any]:
        return [column.store(values[name]) for name, column in self.columns.items()]

    def from_json(self, row: Row) -> dict[str, Any]:
        return {name: self.column(name).from_json(value) for name, value in row.items()}

    def restored(self, row: Row) -> Sequence[Any]:
        """A recorded row as it was stored. Tables don't validate, so a tool may have broken a field's constraint."""
        values = dict(row)
        for name, column in self.columns.items():
            with suppress(ValueError):
                values[name] = column.from_json(row[name])
        return self.to_stored(values)

    def key_of(self, row: Row) -> Row:
        return {name: row[name] for name in self.key}

    def defaults(self, given: Container[str] = ()) -> dict[str, Any]:
        """For one new row that has the `given` values."""
        return {name: c.default() for name, c in self.columns.items() if c.has_default and name not in given}


def table_of(model: type[SQLModel], tables: Mapping[str, Table]) -> Table:
    if (table := tables.get(getattr(model, "__tablename__", ""))) is None:
        raise TypeError(f"{getattr(model, '__name__', model)} is not among the tables that the Domain was given")
    return table
