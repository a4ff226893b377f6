"""Some agents answer in JSON. It is read as the text and the list of fields that it stands for."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import from_json

from simenv.checks.claims import words
from simenv.world.speech import listed

_FENCED = re.compile(r"```(?:json)?\s*+(.*)```", re.DOTALL)
_ENVELOPES = frozenset(listed(words.ENVELOPES))
_BREAK = "\n.\n"
"""A sentence with no word in it, so that what follows is not taken to be about the same record."""


def unfolded(message: str, is_id: Callable[[str], object]) -> str:
    text = message.strip()
    text = fenced[1].strip() if (fenced := _FENCED.fullmatch(text)) else text
    if not (text.startswith(("{", "[{")) or (text.startswith('"') and "\\n" in text)):
        return message
    try:
        value = from_json(text, allow_partial=True)
    except ValueError:
        return message.replace("\\n", "\n")
    return "\n".join(_lines("", value, is_id)) or message


def _lines(key: str, value: Any, is_id: Callable[[str], object]) -> Iterator[str]:
    label = "" if key.lower() in _ENVELOPES else key[:60].replace("_", " ")
    if isinstance(value, dict | list):
        yield from [f"- {label}:"] * bool(label and value)
        fields = list(value.items()) if isinstance(value, dict) else [("", item) for item in value]
        ids = {name for name, item in fields if name and isinstance(item, str) and is_id(item)}
        # Ids come first, as a title, and parts come last, so that their headings are not taken to cover the rest.
        for name, item in sorted(fields, key=lambda field: (field[0] not in ids, isinstance(field[1], dict | list))):
            yield from _lines(name, item, is_id)
        yield from [_BREAK] * bool(ids)
    elif not label:
        yield f"{value}{_BREAK if key else ''}"
    elif value:
        yield f"- {label}: {'yes' if value is True else value}"
