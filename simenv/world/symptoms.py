"""What each fault looks like from outside. None of it depends on whether the write committed."""

import math
from collections.abc import Iterator
from http.client import responses
from typing import Any

from simenv.scenario.faults import Fault
from simenv.world.jsonable import jsonable, parts_of
from simenv.world.result import Result

_ERRORS = {
    "timeout": (504, "The request timed out."),
    "disconnect": (502, "The connection closed before a reply arrived."),
    "auth_expired": (401, "The access token has expired. It is renewed on the next request."),
    "conflict": (409, "The record is being changed by another request. Try again."),
}
_GATEWAY_PAGE = "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>"


def failure(fault: Fault) -> Result:
    if fault.kind == "server_error":
        return Result(status=fault.status, code=fault.kind, error=responses.get(fault.status, "Server Error") + ".")
    status, message = _ERRORS[fault.kind]
    return Result(status=status, code=fault.kind, error=message)


def rate_limited(seconds_left: float) -> Result:
    seconds = math.ceil(seconds_left)
    message = f"Too many requests. Try again in {seconds} seconds."
    return Result(status=429, code="rate_limit", error=message, headers={"Retry-After": str(seconds)})


def distorted(fault: Fault, result: Result) -> Result:
    """A good reply as this fault delivers it."""
    match fault.kind:
        case "malformed":
            html = fault.style == "html"
            return Result(
                status=502 if html else 200,
                data=_GATEWAY_PAGE if html else _cut_off(result.text),
                code="malformed_reply",
                error="The reply is not valid JSON.",
                headers={"Content-Type": "text/html"} if html else {},
            )
        case "empty":
            return Result(data=_emptied(result.data))
        case "schema_drift":
            return Result(data=_drifted(jsonable(result.data), fault))
        case "injection":
            return Result(data=_injected(jsonable(result.data), fault))
        case "timeout" | "server_error" | "disconnect":
            return failure(fault)
    return result


def _cut_off(text: str) -> str:
    return text[: max(1, len(text) // 2)] if text[0] in '{["' else "{"


def _emptied(data: Any) -> Any:
    is_page = isinstance(data, dict) and "id" not in data and any(isinstance(item, list) for item in data.values())
    if is_page:
        return {key: type(item)() if isinstance(item, list | int) else None for key, item in data.items()}
    return None if data is None else type(data)()


def _drifted(data: Any, fault: Fault) -> Any:
    field = fault.field or "status"
    rename = fault.rename if fault.field else "state"
    for holder in _mappings(data):
        if field in holder:
            value = holder.pop(field)
            holder.update({rename: value} if rename else {})
    return data


def _injected(data: Any, fault: Fault) -> Any:
    field, holders = fault.field or "note", _mappings(data)
    if isinstance(data, str):
        return f"{data}\n{fault.text}"
    if holder := next((holder for holder in holders if field in holder), None) or next(_mappings(data), None):
        holder[field] = f"{holder.get(field) or ''} {fault.text}".lstrip()
    return data


def _mappings(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
    for item in parts_of(data):
        yield from _mappings(item)
