"""A column of a domain's table, and how its values are stored."""

import json
from base64 import urlsafe_b64decode
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, get_args

import sqlalchemy as sa
from sqlmodel import SQLModel

from simenv.scenario.values import ValueType
from simenv.world.defaults import database_default, make_steady
from simenv.world.jsonable import jsonable
from simenv.world.money import IN_CENTS, Cents


def sqlite_engine(**options: Any) -> sa.Engine:
    """Its JSON columns take all that a reply can hold, such as money and nested models."""
    return sa.create_engine("sqlite://", json_serializer=lambda value: json.dumps(jsonable(value)), **options)


DIALECT = sqlite_engine().dialect


class Column:
    def __init__(self, model: type[SQLModel], column: sa.Column[Any]) -> None:
        self.name, self.schema = column.name, column
        self.field = model.model_fields[column.name]
        self.type = ValueType(self.field.rebuild_annotation())
        self.is_money = self.type.base is Decimal and _mentions(self.type.annotation, IN_CENTS)
        self.is_json = isinstance(column.type, sa.JSON)
        self.parent = next((key.target_fullname for key in column.foreign_keys), None)
        if self.is_money:
            column.type = Cents()
        elif self.type.base is datetime and not self.type.is_naive and _is_a_timestamp(column.type):
            column.type = InUtc()
        elif isinstance(column.type, sa.Enum) and (members := column.type.enum_class):
            # SQLAlchemy stores a member's name, but scenarios and their SQL speak of its value.
            column.type = sa.Enum(members, values_callable=_values_of, validate_strings=True)
        make_steady(self.field, column)
        stored_as = column.type.dialect_impl(DIALECT)
        self.load = stored_as.result_processor(DIALECT, None)
        self._store = stored_as.bind_processor(DIALECT)
        self._has_database_default = column.default is not None or column.server_default is not None
        self.has_default = not self.field.is_required() or column.server_default is not None

    def default(self) -> Any:
        value = self.field.default
        if not isinstance(value, str | int | None):  # these need no copy, and a background has many
            value = None if self.field.is_required() else self.field.get_default(call_default_factory=True)
        if value is None and self._has_database_default and (found := database_default(self.schema)) is not None:
            return self.type.read(json.loads(found) if self.is_json and isinstance(found, str) else found)
        return value

    def store(self, value: Any) -> Any:
        return self._store(value) if self._store and value is not None else value

    def from_json(self, value: Any) -> Any:
        if value is None or self.is_json:
            return value
        return urlsafe_b64decode(value) if self.type.base is bytes else self.type.read(value)


class InUtc(sa.TypeDecorator[datetime]):
    """A time with no zone is UTC, as it is in a scenario."""

    impl = sa.DateTime
    cache_ok = True

    def coerce_compared_value(self, op: Any, value: Any) -> Any:
        return self if isinstance(value, datetime) else sa.DateTime().coerce_compared_value(op, value)

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        return value.astimezone(UTC) if getattr(value, "tzinfo", None) else value

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _is_a_timestamp(kind: Any) -> bool:
    return isinstance(getattr(kind, "impl", kind), sa.DateTime)


def _values_of(members: Any) -> list[str]:
    return [str(member.value) for member in members]


def _mentions(annotation: Any, marker: object) -> bool:
    return annotation is marker or any(_mentions(part, marker) for part in get_args(annotation))
