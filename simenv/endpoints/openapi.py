"""A domain's OpenAPI document. It follows from the tools alone, so it gives nothing of a scenario away."""

from typing import Any

from simenv.record.spans import KEY
from simenv.world.domain import Domain
from simenv.world.tool import Tool

_ERROR = {
    "type": "object",
    "properties": {
        "error": {
            "type": "object",
            "properties": {"code": {"type": "string"}, "message": {"type": "string"}},
            "required": ["code", "message"],
        }
    },
}
_RESPONSES = {
    "200": {"description": "The tool's answer.", "content": {"application/json": {"schema": {}}}},
    "default": {
        "description": "A refusal or a failure.",
        "content": {"application/json": {"schema": {"anyOf": [_ERROR, {"description": "The service's own body."}]}}},
    },
}


def document(domain: Domain, base_url: str) -> dict[str, Any]:
    """One operation for each tool, at its own route: a generated client then has each tool once, by its name."""
    paths: dict[str, dict[str, Any]] = {}
    schemas: dict[str, Any] = {}
    for tool in domain.tools.values():
        schema = _relocated(tool.schema, f"#/components/schemas/{tool.name}.")
        schemas |= {f"{tool.name}.{name}": shared for name, shared in schema.pop("$defs", {}).items()}
        paths.setdefault(tool.path, {})[tool.method.lower()] = _operation(tool, schema)
    about = "Each operation also answers at POST /tools/OPERATION_ID, with all of its arguments in a JSON body."
    return {
        "openapi": "3.1.0",
        "info": {"title": domain.name, "version": "1", "description": about},
        "servers": [{"url": base_url}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def _operation(tool: Tool, schema: dict[str, Any]) -> dict[str, Any]:
    rest = dict(schema["properties"])
    parameters = [_parameter(name, "path", rest.pop(name), True) for name in tool.path_parameters]
    if tool.idempotent:
        parameters.append(_parameter("Idempotency-Key", "header", rest.pop(KEY), False))
    if tool.method in ("GET", "DELETE"):
        parameters += [_parameter(name, "query", rest.pop(name), name in tool.required) for name in list(rest)]
    operation = {"operationId": tool.name, "description": tool.description, "tags": [tool.service]}
    if not rest:
        return operation | {"parameters": parameters, "responses": _RESPONSES}
    required = [name for name in tool.required if name in rest]
    content = {"application/json": {"schema": schema | {"properties": rest, "required": required}}}
    body = {"required": bool(required), "content": content}
    return operation | {"parameters": parameters, "requestBody": body, "responses": _RESPONSES}


def _parameter(name: str, place: str, schema: dict[str, Any], required: bool) -> dict[str, Any]:
    described = {"description": schema["description"]} if "description" in schema else {}
    return {"name": name, "in": place, "required": required, "schema": schema, **described}


def _relocated(value: Any, prefix: str) -> Any:
    """A copy whose references point into the document's components."""
    if isinstance(value, dict):
        return {key: _relocated(item, prefix) for key, item in value.items()}
    if isinstance(value, list):
        return [_relocated(item, prefix) for item in value]
    is_reference = isinstance(value, str) and value.startswith("#/$defs/")
    return prefix + value.removeprefix("#/$defs/") if is_reference else value
