"""What every part of a file format shares: unknown keys are errors, and an error names its line."""

from datetime import datetime, timedelta
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from simenv.errors import InputError, shorten, unknown
from simenv.scenario.source import Source
from simenv.scenario.times import duration, moment
from simenv.scenario.values import problem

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

Many = Annotated[list[T], BeforeValidator(lambda raw: raw if isinstance(raw, list | tuple) else [raw])]
"""A list, which may be written as its only item."""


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

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, raw: Any) -> Any:
        raw = cls._expand(raw)
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in raw if isinstance(raw, dict) else ():
            if key not in known:
                raise bad_key(key, unknown("key", key, known))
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
    found = shorten(repr(detail["input"]))
    match detail["type"]:
        case "bad_key":
            return source.error((*place, context["key"]), context["message"])
        case "missing":
            message = f"{name} is missing."
        case "union_tag_invalid":
            place = (*place, "type")
            message = unknown("type", context["tag"], context["expected_tags"].replace("'", "").split(", "))
        case "union_tag_not_found":
            message = f"each entry of {name} needs a 'type'."
        case "literal_error":
            message = f"{name}: " + unknown("value", detail["input"], context["expected"].split("'")[1::2])
        case "model_type" | "dict_type" | "model_attributes_type":
            message = f"{name} must hold keys with values (key: value), not {found}."
        case "string_type" if isinstance(detail["input"], dict):
            message = f"{name} must be text, but ': ' made it a mapping. Put the text in quotes."
        case "value_error":
            message = f"{name}: {problem(detail).rstrip('.')}."
        case _:
            message = f"{name} is {found}: {problem(detail)}."
    return source.error(place, message)
