"""A streamed reply, put together into the body that the same call would give unstreamed."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

Json = dict[str, Any]

_SENT_WHOLE = {"role", "id", "type", "name", "format"}
"""Some servers repeat these in every chunk. All other text arrives in pieces."""


def json_or_none(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def events_in(content: bytes) -> Iterator[Json]:
    """The JSON objects in a body of server-sent events."""
    for line in content.splitlines():
        if line.startswith(b"data:") and isinstance(event := json_or_none(line[5:]), dict):  # not [DONE], nor cut off
            yield event


def has_token(event: Json) -> bool:
    """Whether the event carries anything that the model wrote."""
    deltas = (choice.get("delta") or {} for choice in event.get("choices") or ())
    return bool(event.get("delta")) or any(value for delta in deltas for key, value in delta.items() if key != "role")


def body_of(events: Iterable[Json]) -> Json:
    """From either API's events. A stream that broke off gives a body with no finish reason."""
    body: Json = {}
    message: Json = {}
    items: list[Json] = []
    finish = None
    for event in events:
        if event.get("error") or event.get("type") == "error":
            return body | {"error": event.get("error") or event}
        if event.get("type") == "response.output_item.done":
            items.append(event["item"])
        body |= event.get("response") or {key: event[key] for key in ("model", "usage") if event.get(key)}
        if event.get("type") == "response.completed":
            body["status"] = "completed" if body.get("status") in (None, "in_progress") else body["status"]
        for choice in event.get("choices") or ():
            if not choice.get("index"):
                _add(message, choice.get("delta") or {})
                finish = choice.get("finish_reason") or finish
    if "status" in body:
        return body | {"output": body.get("output") or items}
    message = _joined(message)
    for call in message.get("tool_calls") or ():
        call.pop("index", None)
    return body | {"choices": [{"message": {"role": "assistant"} | message, "finish_reason": finish}]}


class _Pieces(list[str]):
    """Text that is joined once, at the end, so that a long reply takes linear time."""


def _add(whole: Json, delta: Json) -> None:
    for key, value in delta.items():
        if isinstance(value, dict):
            _add(whole.setdefault(key, {}), value)
        elif isinstance(value, list):
            for entry in value:
                _add_entry(whole.setdefault(key, []), entry)
        elif isinstance(value, str) and key not in _SENT_WHOLE:
            whole.setdefault(key, _Pieces()).append(value)
        elif value not in (None, ""):
            whole.setdefault(key, value)


def _add_entry(entries: list[Any], delta: Any) -> None:
    """A piece of a tool call joins the last one with its index, unless it has a new id or both are whole."""
    if not isinstance(delta, dict):
        entries.append(delta)
        return
    for entry in reversed(entries):
        is_same_kind = delta.get("type") in (None, "", entry.get("type"))
        if entry.get("index") == delta.get("index") and delta.get("id") in (None, "", entry.get("id")) and is_same_kind:
            if not delta.get("id") and _is_whole_call(delta) and _is_whole_call(_joined(entry)):
                break
            _add(entry, delta)
            return
    entries.append({})
    _add(entries[-1], delta)


def _is_whole_call(call: Json) -> bool:
    function = call.get("function") or {}
    sent = function.get("arguments")
    return bool(function.get("name")) and isinstance(json_or_none(sent) if isinstance(sent, str) else sent, dict)


def _joined(value: Any) -> Any:
    if isinstance(value, _Pieces):
        return "".join(value)
    if isinstance(value, dict):
        return {key: _joined(item) for key, item in value.items()}
    return [_joined(item) for item in value] if isinstance(value, list) else value
