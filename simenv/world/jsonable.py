"""Python values in the JSON form that replies and records hold."""

from collections.abc import Iterator, Mapping, ValuesView
from dataclasses import fields, is_dataclass
from datetime import datetime
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from sqlalchemy import Row, ScalarResult

from simenv.scenario.times import iso

_PLAIN = frozenset({str, int, float, bool, type(None)})


def jsonable(value: Any) -> Any:
    """A fresh copy. Unlike pydantic's own conversion, it keeps a Decimal a number and a row's columns in order."""
    if type(value) in _PLAIN:
        return value
    match value:
        case dict():
            return {key if type(key) is str else str(jsonable(key)): jsonable(item) for key, item in value.items()}
        case list() | tuple():
            return [jsonable(item) for item in value]
        case Enum():
            return jsonable(value.value)
        case Decimal():
            return float(value)
        case datetime():
            return iso(value)
        case BaseModel() if hasattr(value, "__table__"):
            return {name: jsonable(getattr(value, name)) for name in _shown_columns(type(value))}
        case BaseModel():
            return jsonable(value.model_dump(by_alias=True))
    return _less_common(value)


def parts_of(value: Any) -> list[Any]:
    """What a JSON object or list holds."""
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _less_common(value: Any) -> Any:
    match value:
        case Mapping():
            return jsonable(dict(value))
        case set() | frozenset():
            return sorted(map(jsonable, value), key=repr)  # a set's own order changes between processes
        case Iterator() | Row() | ScalarResult() | ValuesView():
            return [jsonable(item) for item in value]
        case _ if is_dataclass(value):
            return {field.name: jsonable(getattr(value, field.name)) for field in fields(value)}
    return to_jsonable_python(value, bytes_mode="base64")


@cache
def _shown_columns(model: type[BaseModel]) -> list[str]:
    return [name for name, field in model.model_fields.items() if not field.exclude]
