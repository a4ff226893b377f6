"""Telling whether two calls ask for the same thing."""

from typing import Any

from simenv.record.spans import ToolSpan


def is_prose(value: Any) -> bool:
    """Free text, such as a reason, differs between any two right calls."""
    return isinstance(value, str) and (" " in value or not value.isascii())


def plain(value: Any) -> str:
    """40, 40.0 and "40.00" are one amount, but 2134 is not the zip code 02134."""
    text = str(value).strip().lower()
    return text.rstrip("0").removesuffix(".") if "." in text and text.replace(".", "", 1).isdigit() else text


def request_of(call: ToolSpan) -> str:
    """The same for a call and its retry, whatever their idempotency keys."""
    return repr((call.tool, sorted((name, plain(value)) for name, value in call.params_without_key.items())))
