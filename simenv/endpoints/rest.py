"""The one translation from an HTTP request to `World.call`. It knows no server and no client library."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, unquote

from simenv import limits
from simenv.endpoints.openapi import document
from simenv.text import shorten
from simenv.world.arguments import received
from simenv.world.domain import Domain
from simenv.world.result import Result, ToolError
from simenv.world.service import refusal
from simenv.world.tool import Tool
from simenv.world.world import World, WorldClosed

CLOSED = ToolError("world_closed", "The trial is over, and its world takes no more calls.", 410)
_BY_NAME = re.compile(r"/tools/([^/]+)/?")
_DOCUMENTS = ("/tools", "/openapi.json")
_FORM_FIELD = re.compile(rb"[\w%]+=")
_JSON_SCALAR = re.compile(r"true|false|-?(0|[1-9]\d{0,30})(\.\d{1,30})?([eE][-+]?\d{1,2})?", re.ASCII)
_MOST_FIELDS = 1000


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: dict[str, str]
    body: bytes
    transport: Literal["timeout", "disconnect"] | None = None
    """Set where a network client would get an exception rather than this response."""

    @classmethod
    def of(cls, result: Result | ToolError) -> Self:
        result = refusal(result) if isinstance(result, ToolError) else result
        headers = {"Content-Type": "application/json", **result.headers}
        return cls(result.status, headers, result.text.encode(errors="replace"), result.transport)


def answer(
    world: World, method: str, path: str, query: str, headers: Mapping[str, str], body: bytes, base_url: str = ""
) -> Reply:
    """`path` follows the base URL; it and `query` are still percent-encoded. `headers` takes lower-case names.

    `base_url` is what the OpenAPI document names as its server, if that is not the domain's own.
    """
    try:
        if world.sealed:
            raise WorldClosed
        if route := route_of(world.domain, method, path):
            name, in_path = route
            arguments = _arguments(world.domain.tools.get(name), in_path, query, headers.get("content-type", ""), body)
            return Reply.of(world.call(name, arguments, idempotency_key=headers.get("idempotency-key")))
        return Reply.of(_without_tool(world.domain, method, path, base_url))
    except WorldClosed:
        return Reply.of(CLOSED)
    except ToolError as error:
        return Reply.of(error)


def route_of(domain: Domain, method: str, path: str) -> tuple[str, list[tuple[str, str]]] | None:
    """The name of the tool that a request calls, and the arguments in its path."""
    named = _BY_NAME.fullmatch(path) if method == "POST" else None
    if named and named[1] in domain.tools:
        return named[1], []
    tools = (tool for tool in domain.tools.values() if tool.method == method)
    if found := [(tool, match) for tool in tools if (match := _pattern(tool.path).fullmatch(path))]:
        tool, match = min(found, key=lambda pair: len(pair[0].path_parameters))  # /orders/recent before /orders/{id}
        return tool.name, list(zip(tool.path_parameters, map(unquote, match.groups()), strict=True))
    return (unquote(named[1]), []) if named else None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile("([^/]+)".join(map(re.escape, re.split(r"\{\w+\}", template.rstrip("/")))) + "/?")


def _without_tool(domain: Domain, method: str, path: str, base_url: str) -> Result:
    is_document = path.rstrip("/") in _DOCUMENTS
    if is_document and method == "GET":
        is_list = path.startswith("/tools")
        return Result(data=domain.tool_schemas if is_list else document(domain, base_url or domain.base_url))
    others = [other for other in ("GET", "POST", "PUT", "PATCH", "DELETE") if route_of(domain, other, path)]
    if allowed := ", ".join(others or (["GET"] if is_document else [])):
        message = f"{shorten(path)} takes {allowed}, not {shorten(method)}."
        return Result(status=405, code="method_not_allowed", error=message, headers={"Allow": allowed})
    message = f"There is no route {shorten(method + ' ' + (path or '/'))}. GET /openapi.json lists the routes."
    return Result(status=404, code="unknown_route", error=message)


def _arguments(tool: Tool | None, in_path: list[tuple[str, str]], query: str, content_type: str, body: bytes) -> Any:
    """The path, the query and the body as one mapping. A body that is unfit goes to the world, which records it."""
    if tool is None or len(body) > limits.ARGUMENT_BYTES:
        return body
    fields = in_path + _fields(query)
    # curl labels JSON as a form unless it is told otherwise, so the body must look like one too.
    if content_type.startswith("application/x-www-form-urlencoded") and _FORM_FIELD.match(body):
        fields, body = fields + _fields(body.decode(errors="replace")), b""
    if not fields:
        return body
    try:
        in_body = received(body)
    except ToolError:
        return body
    arguments = _typed(tool, fields)
    for name, value in in_body.items():
        if value is not None and str(arguments.setdefault(name, value)) != str(value) and arguments[name] != value:
            raise _given_twice(name)
    return in_body | arguments


def _fields(encoded: str) -> list[tuple[str, str]]:
    try:
        return parse_qsl(encoded, keep_blank_values=True, max_num_fields=_MOST_FIELDS) if encoded else []
    except ValueError:
        raise ToolError("too_large", f"A query or form has at most {_MOST_FIELDS:,} fields.", 413) from None


def _typed(tool: Tool, fields: list[tuple[str, str]]) -> dict[str, Any]:
    """Text as the JSON that the tool's schema asks for, so that the record is the same as for a direct call."""
    arguments: dict[str, Any] = {}
    for name, text in fields:
        schema = tool.schema["properties"].get(name, {})
        if schema.get("type") == "array":
            arguments.setdefault(name, []).append(_value(text, schema.get("items", {})))
        elif arguments.setdefault(name, value := _value(text, schema)) != value:
            raise _given_twice(name)
    return arguments


def _value(text: str, schema: Mapping[str, Any]) -> Any:
    is_text = schema.get("type") not in ("integer", "number", "boolean")
    if not text and (not is_text or "enum" in schema):
        return None  # httpx sends a parameter that is None as `name=`
    return text if is_text or not _JSON_SCALAR.fullmatch(text) else json.loads(text)


def _given_twice(name: str) -> ToolError:
    return ToolError("bad_value", f"'{shorten(name)}' is given twice, with different values.", 422)
