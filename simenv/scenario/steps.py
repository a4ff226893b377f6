"""The ways in which people write the steps of `solution` and `history`."""

import json
from collections.abc import Iterator
from typing import Any

from simenv.scenario.source import Source

_SPEAKERS = {"say": "agent", "agent": "agent", "assistant": "agent", "user": "user", "customer": "user"}
_ARGUMENTS = ("params", "arguments", "args")
_FORMS = "a step is one 'TOOL: {arguments}', 'say: text' or 'user: text'. Indent arguments under their tool"


def step_fields(raw: Any) -> dict[str, Any]:
    if isinstance(raw, str):
        return {"tool": raw}
    if not isinstance(raw, dict):
        raise ValueError(_FORMS)
    if len(raw) > 1 and "refused" in raw:
        return step_fields({key: raw[key] for key in raw if key != "refused"}) | {"refused": raw["refused"]}
    if isinstance(raw.get("tool"), str) and len(raw) <= 2 and raw.keys() <= {"tool", *_ARGUMENTS}:
        raw = {raw["tool"]: next((raw[key] for key in _ARGUMENTS if key in raw), None)}
    if len(raw) != 1:
        raise ValueError(_FORMS)
    [(key, value)] = raw.items()
    if key in _SPEAKERS:
        return {"speaker": _SPEAKERS[key], "text": value}
    if not isinstance(value, dict | None):
        raise ValueError(_FORMS)
    return {"tool": key, "arguments": value or {}}


def one_step_each(raw: dict[str, Any], source: Source) -> tuple[dict[str, Any], Source]:
    """The scenario with each chat message written as the steps that it holds, which keep its line."""
    for key in ("history", "solution"):
        entries = raw.get(key)
        if not isinstance(entries, list) or not any(map(_is_a_message, entries)):
            continue
        steps: list[Any] = []
        lines = {place: line for place, line in source.lines.items() if place[:1] != (key,) or len(place) == 1}
        for index, entry in enumerate(entries):
            with source.at(key, index):
                for step in _steps_in(entry) if _is_a_message(entry) else [entry]:
                    if (key, index) in source.lines:
                        lines[key, len(steps)] = source.lines[key, index]
                    steps.append(step)
        raw, source = raw | {key: steps}, Source(source.file, lines)
    return raw, source


def _is_a_message(entry: Any) -> bool:
    return isinstance(entry, dict) and len(entry) > 1 and ("role" in entry or entry.keys() <= _SPEAKERS.keys())


def _steps_in(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    role = message.get("role")
    if role is None:
        yield from ({speaker: text} for speaker, text in message.items())
    elif role != "tool":  # a call really runs, and gives its own reply
        if str(role) not in _SPEAKERS:
            raise ValueError("a message's role is user, assistant or tool. The agent's prompt belongs to the agent")
        text, calls = message.get("content", message.get("text")), message.get("tool_calls")
        if text or not calls:
            yield {role: text}
        yield from map(_call, calls if isinstance(calls, list) else [calls] if calls else [])


def _call(written: Any) -> dict[str, Any]:
    try:
        function = written.get("function", written)
        arguments = function.get("arguments") or {}
        return {function["name"]: json.loads(arguments) if isinstance(arguments, str) else arguments}
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("write each of 'tool_calls' as {function: {name: TOOL, arguments: JSON}}") from None
