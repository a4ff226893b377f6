"""Giving a scalar from a file the type of its column or parameter."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, NaiveDatetime, TypeAdapter, ValidationError

from simenv.errors import folded, unknown
from simenv.scenario.times import day, duration, half_width, moment
from simenv.secrecy import scrubbed
from simenv.text import shorten

_WRITTEN_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<symbol>[$€£¥￥]?) ?(?P<whole>\d{1,3}(?:,\d{3})+|\d*)"
    r"(?P<fraction>\.\d+)? ?(?:[$€£元]|USD|EUR|GBP)?"
)


class ValueType:
    """An annotation, with the ways in which people write values of it."""

    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation
        base = _base(annotation)
        self.is_naive = base is NaiveDatetime
        # The agent's clock may stand in for datetime and date, with a class that knows the `_real` one.
        self.base: Any = datetime if base in (AwareDatetime, NaiveDatetime) else getattr(base, "_real", base)
        self.is_number = self.base in (int, float, Decimal)
        self.is_time = self.base in (datetime, date)
        self.options = _options(self.base)
        """The values of an enum or a Literal."""
        self.choices = self.options if all(isinstance(option, str) for option in self.options) else []
        self.is_text = self.base is str or bool(self.choices)
        is_other_scalar = bool(self.options) or self.base in (bool, time, timedelta, UUID)
        self.is_scalar = self.is_number or self.is_time or self.is_text or is_other_scalar

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation)

    def read(self, raw: Any, now: datetime | None = None) -> Any:
        """The Python value, or a ValueError that says what to write."""
        try:
            value = self.adapter.validate_python(self._plain(raw, now))
        except ValidationError as error:
            if self.options and raw is not None:
                raise ValueError(unknown("value", raw, map(str, self.options))) from None
            detail = error.errors()[0]
            part = ".".join(map(str, detail["loc"])) + ": " if detail["loc"] and isinstance(raw, dict | list) else ""
            raise ValueError(f"{quote(raw)} is not valid: {part}{problem(detail)}") from None
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{quote(raw)} is not a finite number")
        return value

    def to_json(self, value: Any) -> Any:
        return self.adapter.dump_python(value, mode="json")

    def _plain(self, raw: Any, now: datetime | None) -> Any:
        if raw is None or isinstance(raw, Enum):
            return raw
        if isinstance(raw, dict | list):
            return self._plain_parts(raw, now)
        if self.is_time:
            return day(raw, now) if self.base is date else self._zoned(moment(raw, now))
        if self.options:
            return raw if raw in self.options else self._option(raw)
        if isinstance(raw, str):
            return self._from_text(raw)
        return json.dumps(raw) if self.base is str and isinstance(raw, int | float) else raw

    def _zoned(self, time: datetime) -> datetime:
        return time.replace(tzinfo=None) if self.is_naive else time

    def _option(self, raw: Any) -> Any:
        alike = [option for option in self.options if folded(str(option)) == folded(str(raw))]
        return alike[0] if len(alike) == 1 else raw

    def _from_text(self, text: str) -> Any:
        if self.base is int and re.fullmatch(r"[1-9]\d{0,2}\.000", text):
            raise ValueError(f"the point in '{text}' is ambiguous. Write a whole number with digits alone")
        if self.base is timedelta and not text.startswith(("P", "-P")) and ":" not in text:
            return duration(text)
        return plain_number(text) if self.is_number else text

    def _plain_parts(self, raw: dict[Any, Any] | list[Any], now: datetime | None) -> Any:
        def plain(key: Any, part: Any) -> Any:
            kind = self._parts.get(key) or self._parts.get(None)
            return kind._plain(part, now) if kind else part

        if isinstance(raw, list):
            return [plain(None, item) for item in raw]
        return {key: plain(key, item) for key, item in raw.items()}

    @cached_property
    def _parts(self) -> Mapping[str | None, "ValueType"]:
        """The types of a model's fields by name, or under None that of a list's or mapping's values."""
        origin, arguments = get_origin(self.base), get_args(self.base)
        if origin is None and isinstance(self.base, type) and issubclass(self.base, BaseModel):
            return {field.alias or name: ValueType(field.annotation) for name, field in self.base.model_fields.items()}
        if not arguments or origin is Literal or (origin is tuple and arguments[-1] is not ...):
            return {}
        return {None: ValueType(arguments[0 if origin is tuple else -1])}


def quote(raw: Any) -> str:
    """A value that a person wrote, for a message."""
    text = shorten(scrubbed(str(raw)))  # once it is cut, a secret may no longer look like one
    return "null" if raw is None else f"'{text}'" if isinstance(raw, str) else text


def plain_number(text: str) -> str:
    """`$1,200.00` as `1200.00`. Other text is returned for the caller to refuse."""
    written = _WRITTEN_NUMBER.fullmatch(text := half_width(text))
    if written and ("," not in text or written["fraction"] or written["symbol"] == "$" or text.count(",") > 1):
        return written["sign"] + written["whole"].replace(",", "") + (written["fraction"] or "")
    if re.search(r"\d,\d", text):
        raise ValueError(f"the comma in '{shorten(text)}' is ambiguous. Write the number like 1200.50")
    return text


def problem(detail: Any) -> str:
    """One of pydantic's errors, as the end of a sentence."""
    message: str = detail["msg"].removeprefix("Value error, ")
    return message[0].lower() + message[1:]


def _base(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return _base(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        options = [option for option in get_args(annotation) if option is not NoneType]
        return _base(options[0]) if len(options) == 1 else Any
    return annotation


def _options(base: Any) -> list[Any]:
    if isinstance(base, type) and issubclass(base, Enum):
        return [member.value for member in base]
    return list(get_args(base)) if get_origin(base) is Literal else []


ANY = ValueType(Any)
