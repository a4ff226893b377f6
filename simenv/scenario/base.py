"""What every part of a file format shares: unknown keys are errors, and an error names its line."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from simenv.errors import InputError, unknown
from simenv.scenario.source import Source
from simenv.scenario.times import duration, half_width, moment
from simenv.scenario.values import problem, quote

T = TypeVar("T")

Duration = Annotated[
    timedelta,
    BeforeValidator(duration),
    PlainSerializer(lambda span: f"{span.total_seconds():f}".rstrip("0").rstrip(".") + "s"),
    WithJsonSchema({"type": ["string", "number"]}),
]
Moment = Annotated[datetime, BeforeValidator(lambda raw: moment(raw)), WithJsonSchema({"type": "string"})]
Values = dict[str, Any]
"""Values or matchers by column or parameter name, as written."""


def _listed(raw: Any) -> Any:
    return [] if raw is None else raw if isinstance(raw, list | tuple) else [raw]


def _share(raw: Any) -> Any:
    text = half_width(raw) if isinstance(raw, str) else ""
    return float(text[:-1]) / 100 if re.fullmatch(r"\d+(\.\d+)? ?%", text) else raw


def _either(raw: Any) -> Any:
    return "|".join(raw) if isinstance(raw, list) and raw and all(isinstance(name, str) for name in raw) else raw


Many = Annotated[list[T], BeforeValidator(_listed)]
"""A list, which may be written as its only item."""
Share = Annotated[float, Field(le=1), BeforeValidator(_share, json_schema_input_type=float | str)]
"""`0.2` or `20%`."""
ToolNames = Annotated[str, BeforeValidator(_either, json_schema_input_type=list[str] | str)]


def bad_key(key: str, message: str) -> PydanticCustomError:
    """An error for a validator to raise, that points at one of the mapping's keys."""
    return PydanticCustomError("bad_key", "{message}", {"key": key, "message": message})


class Format(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    shorthand: ClassVar[Values] = {}
    """The JSON schema of what else `_expand` takes."""
    example: ClassVar[str] = ""
    """Shown to someone who has the shape wrong."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, raw: Any) -> Any:
        raw = cls._expand(raw)
        known = [field.alias or name for name, field in cls.model_fields.items()]
        like = f" Write it like {cls.example}." if cls.example else ""
        if like and not isinstance(raw, dict | cls):
            raise ValueError(f"an entry here holds keys with values.{like}")
        if not isinstance(raw, dict):
            return raw
        if strays := [key for key in raw if key not in known]:
            message = unknown("key", strays[0], known)
            raise bad_key(str(strays[0]), message if message.endswith("?") else message + like)
        if missing := [name for name, field in cls.model_fields.items() if name not in raw and field.is_required()]:
            raise bad_key(missing[0], f"'{missing[0]}' is missing.{like}")
        return raw

    @classmethod
    def _expand(cls, raw: Any) -> Any:
        """Turn a shorthand into the full form."""
        return raw

    @classmethod
    def read(cls, raw: Any, source: Source | None = None) -> Self:
        try:
            return cls.model_validate(raw)
        except ValidationError as error:
            raise _located(error.errors()[0], source or Source()) from None


def _located(detail: Any, source: Source) -> InputError:
    place, context = detail["loc"], detail.get("ctx", {})
    name = next((f"'{step}'" for step in reversed(place) if isinstance(step, str)), "the file")
    # A list or a mapping is not quoted: it may be long, or hold a key.
    raw = detail["input"]
    found = "a list" if isinstance(raw, list) else "a mapping" if isinstance(raw, dict) else quote(raw)
    match detail["type"]:
        case "bad_key":
            return source.error((*place, context["key"]), context["message"])
        case "missing":
            message = f"{name} is missing."
        case "union_tag_invalid":
            place = (*place, "type")
            message = unknown("type", context["tag"], context["expected_tags"].replace("'", "").split(", "))
        case "union_tag_not_found":
            message = f"each entry of {name} needs a 'type', as in '- type: state_check'."
        case "literal_error":
            message = f"{name}: " + unknown("value", detail["input"], context["expected"].split("'")[1::2])
        case "model_type" | "dict_type" | "model_attributes_type":
            message = f"{name} must hold keys with values (key: value), not {found}."
        case "string_type" if isinstance(detail["input"], dict):
            message = f"{name} must be text, not a mapping. If it is text that holds ': ', put it in quotes."
        case "string_pattern_mismatch":
            message = f"{name} is blank. Write some text."
        case "list_type":
            message = f"{name} must be a list, not {found}. Start each entry with '- '."
        case "value_error":
            message = f"{name}: {problem(detail).rstrip('.')}."
        case _:
            message = f"{name} is {found}: {problem(detail)}."
    return source.error(place, message)
