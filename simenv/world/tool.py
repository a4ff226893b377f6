"""A tool: a plain function, with the schema and the argument checks that follow from its signature."""

import inspect
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from simenv.errors import InputError, unknown
from simenv.record.spans import KEY
from simenv.scenario.matchers import Pattern, matcher
from simenv.scenario.values import ValueType, problem
from simenv.text import shorten
from simenv.world.jsonable import jsonable
from simenv.world.result import ToolError

_KEY_TYPE = Annotated[
    str | None,
    Field(
        max_length=255,
        description="Any unique text. Repeating a request with the same key returns the first answer "
        "and does not act twice.",
    ),
]
_CONTEXT = re.compile(r"^_*(ctx|context)?:|Context")
_ROUTE = re.compile(r"(GET|POST|PUT|PATCH|DELETE) (/\S*)")
_CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, protected_namespaces=())


class Tool:
    def __init__(
        self,
        function: Callable[..., Any],
        *,
        service: str,
        route: str | None,
        writes: bool,
        idempotent: bool,
        reliable: bool,
    ) -> None:
        self.function = function
        self.name = function.__name__
        self.description = " ".join((inspect.getdoc(function) or "").split())
        self.service, self.writes, self.idempotent, self.reliable = service, writes, idempotent, reliable
        self._parameters = self._own_parameters()
        if KEY in self._parameters:
            raise self._misdeclared(f"takes '{KEY}' itself. Remove it and declare idempotent=True.")
        if idempotent and not writes:
            raise self._misdeclared("is idempotent but does not write. Add writes=True.")
        parsed = _ROUTE.fullmatch(route or f"POST /tools/{self.name}")
        if not parsed:
            raise self._misdeclared(f"has the route '{route}'. Write one like 'GET /orders/{{order_id}}'.")
        self.method, self.path = parsed.groups()
        self.path_parameters: list[str] = re.findall(r"\{(\w+)\}", self.path)
        if stray := [name for name in self.path_parameters if name not in self._parameters]:
            raise self._misdeclared("has a route with an " + unknown("parameter", stray[0], self._parameters))

    def _own_parameters(self) -> dict[str, inspect.Parameter]:
        if inspect.iscoroutinefunction(self.function):
            raise self._misdeclared("must be a plain function, not async.")
        parameters = list(inspect.signature(self.function).parameters.values())
        if not parameters or not _CONTEXT.search(f"{parameters[0].name}: {parameters[0].annotation}"):
            raise self._misdeclared("must take 'ctx: Context' first.")
        if any(p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) for p in parameters[1:]):
            raise self._misdeclared("must name each of its arguments, with no *args, **kwargs or '/'.")
        return {parameter.name: parameter for parameter in parameters[1:]}

    @cached_property
    def _model(self) -> type[BaseModel]:
        try:
            return self._arguments_model()
        except (NameError, PydanticUserError) as error:
            cause = str(error).partition(". ")[0]
            raise self._misdeclared(f"has an annotation that is no JSON type: {cause}.") from None

    def _arguments_model(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        declared = {
            name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self._parameters.items()
        }
        if self.idempotent:
            declared[KEY] = _KEY_TYPE, None
        # Aliases let a parameter have any name, even one of BaseModel's own.
        fields: dict[str, Any] = {
            f"p_{name}": (Annotated[hint, Field(alias=name)], default) for name, (hint, default) in declared.items()
        }
        return create_model(self.name, __config__=_CONFIG, **fields)

    @cached_property
    def types(self) -> dict[str, ValueType]:
        return {name[2:]: ValueType(field.rebuild_annotation()) for name, field in self._model.model_fields.items()}

    @cached_property
    def required(self) -> list[str]:
        return [name[2:] for name, field in self._model.model_fields.items() if field.is_required()]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments, in the plain form that every model server takes."""
        schema = self._model.model_json_schema(schema_generator=_PlainSchema)
        schema.pop("title", None)
        return schema

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Python values for the function. Models in strict mode send null for what they leave out."""
        sent = {name: value for name, value in arguments.items() if value is not None or name in self.required}
        try:
            values = {name[2:]: value for name, value in vars(self._model.model_validate(sent)).items()}
        except ValidationError as error:
            found = [self._refusal(detail) for detail in error.errors()[:5]]
            raise ToolError(found[0][0], " ".join(message for _, message in found), status=422) from None
        for name, value in values.items():  # models often leave out the zone
            if isinstance(value, datetime) and value.tzinfo is None and not self.types[name].is_naive:
                values[name] = value.replace(tzinfo=UTC)
        return values

    def type_of(self, parameter: str) -> ValueType:
        if parameter not in self.types:
            raise ValueError(unknown(f"{self.name} parameter", parameter, self.types))
        return self.types[parameter]

    def pattern(self, written: Mapping[str, Any], now: datetime) -> Pattern:
        defaults = {name: p.default for name, p in self._parameters.items() if p.default is not p.empty}
        matchers = {name: matcher(raw, self.type_of(name), now) for name, raw in written.items()}
        return Pattern(matchers, jsonable({name: defaults[name] for name in matchers.keys() & defaults.keys()}))

    def _refusal(self, detail: Any) -> tuple[str, str]:
        name = shorten(".".join(map(str, detail["loc"])))
        if detail["type"] == "missing":
            return "missing_argument", f"'{name}' is required."
        if detail["type"] == "extra_forbidden":
            return "unknown_argument", "Got an " + unknown("argument", name, self.types)
        wrong_type = detail["type"].endswith(("_type", "_parsing"))
        return "bad_type" if wrong_type else "bad_value", f"'{name}': {problem(detail)}."

    def _misdeclared(self, message: str) -> InputError:
        code = inspect.unwrap(self.function).__code__
        return InputError(f"the tool '{self.name}' {message}", code.co_filename, code.co_firstlineno)


class _PlainSchema(GenerateJsonSchema):
    """No titles, no references to enums, and an optional argument is just one that is not required."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        if schema.get("default", ...) is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def generate_inner(self, schema: Any) -> dict[str, Any]:
        found = super().generate_inner(schema)
        target = self.definitions.get(self.json_to_defs_refs[found["$ref"]], {}) if "$ref" in found else {}
        if "enum" not in target:
            return found
        rest = {key: value for key, value in found.items() if key != "$ref"}
        return {key: target[key] for key in ("type", "enum") if key in target} | rest
