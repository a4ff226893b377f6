"""Giving a scalar from a file the type of its column or parameter."""

import re
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

from simenv.errors import shorten, unknown
from simenv.scenario.times import moment

_WRITTEN_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<symbol>[$€£¥￥]?) ?(?P<whole>\d{1,3}(?:,\d{3})+|\d*)"
    r"(?P<fraction>\.\d+)? ?(?:[$€£元]|USD|EUR|GBP)?"
)


class ValueType:
    """An annotation, with the ways in which people write values of it."""

    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation
        self.base = _base(annotation)
        self.base = getattr(self.base, "_real", self.base)  # the agent's clock may stand in for datetime and date
        self.is_number = self.base in (int, float, Decimal)
        self.is_time = self.base in (datetime, date)
        self.choices = _choices(self.base)
        self.is_text = self.base is str or bool(self.choices)
        self.is_scalar = self.is_number or self.is_time or self.is_text or self.base is bool

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation)

    def read(self, raw: Any, now: datetime | None = None) -> Any:
        """The Python value, or a ValueError that says what to write."""
        try:
            return self.adapter.validate_python(raw if raw is None else self._plain(raw, now))
        except ValidationError as error:
            if self.choices and raw is not None:
                raise ValueError(unknown("value", raw, self.choices)) from None
            raise ValueError(f"{shorten(repr(raw))} is not valid: {problem(error.errors()[0])}") from None

    def to_json(self, value: Any) -> Any:
        return self.adapter.dump_python(value, mode="json")

    def _plain(self, raw: Any, now: datetime | None) -> Any:
        if self.is_time:
            time = moment(raw, now)
            return time if self.base is datetime else time.date()
        if self.is_number and isinstance(raw, str):
            return plain_number(raw)
        if self.base is str and isinstance(raw, int | float) and not isinstance(raw, bool):
            return str(raw)
        return raw


def plain_number(text: str) -> str:
    """`$1,200.00` as `1200.00`. Other text is returned as it is."""
    written = _WRITTEN_NUMBER.fullmatch(text.strip())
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


def _choices(base: Any) -> list[str]:
    if isinstance(base, type) and issubclass(base, Enum):
        values = [member.value for member in base]
    else:
        values = list(get_args(base)) if get_origin(base) is Literal else []
    return values if all(isinstance(value, str) for value in values) else []


ANY = ValueType(Any)
