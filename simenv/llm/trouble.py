"""Why a model call gave no answer. Providers agree on few codes, so their wording is read too."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal

Kind = Literal["outage", "overflow", "malformed_call", "filtered", "quota", "key", "refused"]

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum (context|prompt|model) length|(prompt|input) is too long"
    r"|(exceed|longer than)[^.]{0,60}context (length|window|size|limit)|context (length|window|size)[^.]{0,30}exceeded"
    r"|context length is only|input token count[^.]{0,30}exceeds",
    re.IGNORECASE,
)
_MALFORMED_CALL = re.compile(r"tool_use_failed|(error parsing|failed to parse) tool call", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt|data_inspection_failed|moderation", re.IGNORECASE)
# Not "exceeded your quota": some providers say that of a limit for each minute.
_QUOTA = re.compile(r"insufficient[_ ](quota|balance|credits)|billing_hard_limit|credit balance", re.IGNORECASE)
_REFUSED = re.compile(r"model_not_found|invalid_request_error")


class Trouble(Exception):
    """One attempt that failed. `status` is None where no HTTP error came."""

    def __init__(self, body: Any, status: int | None = None, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(f"HTTP {status}: {_message(body)}" if status else _message(body))
        self.kind = _kind(str(body)[:5000], status)
        self.retry_after = _retry_after(headers or {})


def _kind(text: str, status: int | None) -> Kind:
    if status == 402 or _QUOTA.search(text):
        return "quota"
    if status == 401:
        return "key"
    if status in (408, 409, 425, 429, 498, 499):
        return "outage"
    if _OVERFLOW.search(text):
        return "overflow"
    if _MALFORMED_CALL.search(text):
        return "malformed_call"
    if not (status < 500 if status else _REFUSED.search(text)):
        return "outage"
    return "filtered" if _FILTERED.search(text) else "refused"


def _message(body: Any) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        body = inner
    return str(body)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    with suppress(KeyError, ValueError, TypeError):  # a date counts from the server's clock: ours may be frozen
        until, now = (parsedate_to_datetime(headers[name]) for name in ("retry-after", "date"))
        return max((until - now).total_seconds(), 0)
    return None
