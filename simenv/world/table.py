"""A domain's table, and its rows in their three forms: stored by SQLite, Python values, and JSON."""

from base64 import urlsafe_b64decode
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, get_args

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlmodel import SQLModel

from simenv.errors import InputError, unknown
from simenv.record.changes import Row
from simenv.scenario.matchers import Pattern, matcher
from simenv.scenario.values import ValueType
from simenv.world.jsonable import jsonable
from simenv.world.money import IN_CENTS, Cents

DIALECT = sa.create_engine("sqlite://").dialect
quoted = sqlite.dialect().identifier_preparer.quote_identifier


class Column:
    def __init__(self, model: type[SQLModel], column: sa.Column[Any]) -> None:
        self.name = column.name
        self.field = model.model_fields[column.name]
        self.type = ValueType(self.field.rebuild_annotation())
        self.is_money = _mentions(self.type.annotation, IN_CENTS)
        self.is_json = isinstance(column.type, sa.JSON)
        self.parent = next((key.target_fullname for key in column.foreign_keys), None)
        if self.is_money:
            column.type = Cents()
        elif isinstance(column.type, sa.Enum) and (members := column.type.enum_class):
            # SQLAlchemy stores a member's name, but scenarios and their SQL speak of its value.
            column.type = sa.Enum(members, values_callable=lambda kind: [str(member.value) for member in kind])
        stored_as = column.type.dialect_impl(DIALECT)
        self.load = stored_as.result_processor(DIALECT, None)
        self._store = stored_as.bind_processor(DIALECT)

    def store(self, value: Any) -> Any:
        return self._store(value) if self._store and value is not None else value

    def from_json(self, value: Any) -> Any:
        if value is None or self.is_json:
            return value
        return urlsafe_b64decode(value) if self.type.base is bytes else self.type.read(value)


class Table:
    def __init__(self, model: type[SQLModel]) -> None:
        if not hasattr(model, "__table__"):
            raise InputError(f"{model.__name__} is not a table. Declare it with (SQLModel, table=True).")
        self.model = model
        self.mapper: sa.orm.Mapper[Any] = sa.inspect(model)
        self.schema: sa.Table = model.__table__
        self.name = self.schema.name
        if renamed := [column.name for column in self.schema.columns if column.name not in model.model_fields]:
            raise InputError(f"the column '{renamed[0]}' of {self.name} must have the same name as its field.")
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

    def key_of(self, row: Row) -> Row:
        return {name: row[name] for name in self.key}

    def defaults(self) -> dict[str, Any]:
        fields = {name: column.field for name, column in self.columns.items() if not column.field.is_required()}
        return {name: field.get_default(call_default_factory=True) for name, field in fields.items()}


def _mentions(annotation: Any, marker: object) -> bool:
    return annotation is marker or any(_mentions(part, marker) for part in get_args(annotation))
