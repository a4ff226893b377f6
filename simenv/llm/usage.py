"""What a provider's reply says about its own call: the model, the tokens, why it stopped, and so the cost."""

from typing import Any

from simenv.record.spans import ModelSpan
from simenv.settings import Prices
from simenv.text import storable

MALFORMED_CALL = "malformed_tool_call"
"""The finish reason of a tool call that the server itself could not parse."""
GIVEN_UP = ("error", "abort", "insufficient_system_resource")
"""The finish reasons of a server that failed after it had answered 200."""


def read_usage(span: ModelSpan, body: Any, prices: Prices | None = None) -> None:
    """Fill the span from a Chat Completions or Responses body. Whatever is missing or odd stays None."""
    if isinstance(model := _at(body, "model"), str) and model:
        span.model = storable(model)
    span.input_tokens = _count(body, "prompt_tokens", "input_tokens")
    span.output_tokens = _count(body, "completion_tokens", "output_tokens")
    span.cached_tokens = _count(
        body, "prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "prompt_cache_hit_tokens"
    )
    if span.input_tokens == 0:  # no request is empty: this server sends zeros for "not counted"
        span.input_tokens = span.output_tokens = span.cached_tokens = None
    span.finish_reason = finish_reason(body)
    span.cost = cost_of(span, prices)


def finish_reason(body: Any) -> str | None:
    """In Chat Completions' words for both APIs: stop, tool_calls, length or content_filter."""
    reason = _at(body, "choices", 0, "finish_reason") or _at(body, "incomplete_details", "reason")
    if isinstance(reason, str) and "MALFORMED_FUNCTION_CALL" in reason:
        return MALFORMED_CALL
    if isinstance(reason, str):
        return "length" if reason in ("max_output_tokens", "max_tokens", "model_length") else storable(reason)
    if _at(body, "status") != "completed" or not isinstance(output := _at(body, "output"), list):
        return None
    return "tool_calls" if any(_at(item, "type") == "function_call" for item in output) else "stop"


def cost_of(span: ModelSpan, prices: Prices | None) -> float | None:
    if prices is None or span.input_tokens is None or span.output_tokens is None:
        return None
    cached = min(span.cached_tokens or 0, span.input_tokens)
    cached_price = prices.input if prices.cached_input is None else prices.cached_input
    sent = (span.input_tokens - cached) * prices.input + cached * cached_price
    return (sent + span.output_tokens * prices.output) / 1e6


def _count(body: Any, *paths: str) -> int | None:
    values = (_at(body, "usage", *path.split(".")) for path in paths)
    return next((value for value in values if type(value) is int and 0 <= value < 2**53), None)


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
