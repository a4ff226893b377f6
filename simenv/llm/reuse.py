"""Answering a rerun's model calls from an earlier trial's record, for as long as the requests are the same."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from simenv.record.spans import ModelSpan, Span

_recorded: ContextVar[dict[str | None, deque[ModelSpan]] | None] = ContextVar("recorded", default=None)


@contextmanager
def reusing(spans: Iterable[Span]) -> Iterator[None]:
    """Play one trial inside this block. Other tasks are not affected, so trials stay independent samples."""
    recorded: dict[str | None, deque[ModelSpan]] = {}
    for span in spans:
        if isinstance(span, ModelSpan) and span.request and not span.error:
            recorded.setdefault(span.request, deque()).append(span)
    token = _recorded.set(recorded)
    try:
        yield
    finally:
        _recorded.reset(token)


def digest(request: bytes) -> str:
    return hashlib.sha256(request).hexdigest()[:24]


def fill_from_record(span: ModelSpan) -> bool:
    """Each recorded answer serves once: a request that is repeated to get another answer gets the next."""
    answers = (_recorded.get() or {}).get(span.request)
    if not answers:
        return False
    earlier = answers.popleft()
    for name in ("model", "input_tokens", "output_tokens", "cached_tokens", "finish_reason", "output"):
        setattr(span, name, getattr(earlier, name))
    span.cost, span.reused = 0.0, True
    return True
