"""Column defaults that follow the world's clock and seed.

Real models say `default_factory=uuid4` or `datetime.now`. Left alone, those would make two runs differ.
"""

from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, date, datetime, timedelta
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from pydantic.fields import FieldInfo

from simenv.world.ids import Ids

_ambient: ContextVar[tuple[datetime, Ids] | None] = ContextVar("ambient", default=None)
_UUID_FORMS: tuple[Callable[[UUID], Any], ...] = (lambda uuid: uuid, str, lambda uuid: uuid.hex)


class Ambience:
    """While it is entered, defaults take their time and ids from here."""

    def __init__(self, now: datetime, ids: Ids) -> None:
        self._ambient = now, ids

    def __enter__(self) -> None:
        self._token = _ambient.set(self._ambient)

    def __exit__(self, *_: object) -> None:
        _ambient.reset(self._token)


def ambient_now() -> datetime | None:
    ambient = _ambient.get()
    return ambient[0] if ambient else None


def make_steady(field: FieldInfo, column: sa.Column[Any]) -> None:
    """Outside a world the model behaves as before."""
    name = f"{column.table.name}.{column.name}"
    if field.default_factory and not field.default_factory_takes_validated_data:
        field.default_factory = _steady(field.default_factory, name)
    defaults: list[Any] = [column.default, column.onupdate]
    for default in defaults:
        # SQLAlchemy wraps a function that takes no execution context.
        if default is not None and default.is_callable and hasattr(default.arg, "__wrapped__"):
            default.arg = _steady(default.arg.__wrapped__, name)


def database_default(column: sa.Column[Any]) -> Any:
    """What an insert would put into a column that is left out, where that is plain to see. Else None."""
    default: Any = column.default if column.default is not None else column.server_default
    value = getattr(default, "arg", None)
    if isinstance(value, sa.ClauseElement):
        text = str(value).lower()
        if text in ("now()", "current_timestamp", "current_date"):
            return ambient_now()
        return str(value).strip("'") if isinstance(value, sa.TextClause) and "(" not in text else None
    return value(None) if callable(value) else value


def _steady(factory: Callable[..., Any], name: str) -> Callable[..., Any]:
    stand_in = _stand_in(factory, name)

    def steady(_: object = None) -> Any:
        ambient = _ambient.get()
        return stand_in(*ambient) if stand_in and ambient else factory()

    return steady


def _stand_in(factory: Callable[..., Any], name: str) -> Callable[[datetime, Ids], Any] | None:
    """A factory is known by what it returns."""
    first, second = factory(), factory()
    if isinstance(first, datetime) and _is_now(first):
        return lambda now, _: now if first.tzinfo else now.replace(tzinfo=None)
    if type(first) is date and first in (date.today(), datetime.now(UTC).date()):
        return lambda now, _: now.date()
    if type(first) is not date and (first == second or not isinstance(first, str | int | float | UUID | datetime)):
        return None
    if form := _uuid_form(first):
        return lambda _, ids: form(ids.uuid())

    def refuse(*_: object) -> None:
        raise ValueError(f"the default of {name} differs between runs. Set the column from ctx.now or ctx.new_id")

    return refuse


def _is_now(time: datetime) -> bool:
    readings = [datetime.now(UTC)] if time.tzinfo else [datetime.now(), datetime.now(UTC).replace(tzinfo=None)]
    return any(abs(time - reading) < timedelta(seconds=30) for reading in readings)


def _uuid_form(value: object) -> Callable[[UUID], Any] | None:
    try:
        return next((form for form in _UUID_FORMS if form(UUID(str(value))) == value), None)
    except ValueError:
        return None
