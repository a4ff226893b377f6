"""Recording the calls that an agent makes to its own model. The agent gets the reply untouched, as it arrives."""

import re
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx
import httpx2

from simenv.endpoints.inside.providers import Asked, reply_body
from simenv.endpoints.inside.stay import Stay
from simenv.llm.stream import events_in, has_token
from simenv.llm.trouble import Trouble
from simenv.llm.usage import GIVEN_UP, finish_reason, read_usage
from simenv.record.spans import ModelSpan, ms_since
from simenv.text import shorten, storable

_BAD_REQUEST = (400, 413, 422)
_BAD_ACCOUNT = re.compile(r"API.key|usage limit", re.IGNORECASE)
"""Some providers answer 400 to these too."""
_ODD_REPLY = (AttributeError, LookupError, TypeError, ValueError, httpx.DecodingError, httpx2.DecodingError)


class ModelCall:
    def __init__(self, stay: Stay, asked: Asked, library: Any) -> None:
        self._stay, self._asked, self._library = stay, asked, library
        model = storable(shorten(asked.model, 200))
        self._span = stay.world.record(ModelSpan(role="agent", model=model, error="no answer had come yet"))
        stay.model_calls.add(self)
        self._started = time.perf_counter()
        self._chunks: list[bytes] = []
        self._status, self._headers, self._is_stream = 0, library.Headers(), False

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Around anything that waits for the provider."""
        try:
            yield
        except GeneratorExit:  # the agent has read all that it wants
            raise
        except BaseException as error:
            if self._end():
                self._span.error = self._stay.provider_failure = f"the request ended with {type(error).__name__}"
            raise

    def follow(self, response: httpx.Response) -> httpx.Response:
        self._status, self._headers = response.status_code, response.headers
        self._is_stream = self._headers.get("content-type", "").startswith("text/event-stream")
        response.stream = _Tap(response.stream, self)
        return response

    def receive(self, chunk: bytes) -> None:
        self._chunks.append(chunk)
        if self._is_stream and self._span.real_first_token_ms is None:
            with suppress(*_ODD_REPLY):
                events = events_in(b"".join(self._chunks[-8:]))  # an event may span chunks
                if any(has_token(event) or "candidates" in event for event in events):
                    self._span.real_first_token_ms = ms_since(self._started)

    def finish(self) -> None:
        """Take stock of what has come, whether or not that is all."""
        if not self._end():
            return
        span, body, content = self._span, None, b"".join(self._chunks)
        with suppress(*_ODD_REPLY):
            content = self._library.Response(200, headers=self._headers, content=content).content  # decompressed
            body = reply_body(content, self._is_stream)
        span.error = self._stay.provider_failure = self._failure(body)
        if self._status == 200 and body:
            # The agent's prices are those of its chat model.
            read_usage(span, body, None if self._asked.is_embedding else self._stay.settings.agent.prices)
            if self._asked.is_embedding and span.input_tokens:
                span.output_tokens = 0

    def _failure(self, body: Any) -> str | None:
        """What the provider did wrong. None of its words are kept, since they may quote the key."""
        if self._status >= 400:
            kind = Trouble(body, self._status).kind
            is_bad_request = self._status in _BAD_REQUEST and kind != "quota" and not _BAD_ACCOUNT.search(str(body))
            return None if is_bad_request or kind in ("overflow", "malformed_call") else f"HTTP {self._status}"
        if body and body.get("error"):
            is_theirs = Trouble(body["error"]).kind in ("outage", "quota")
            return "an error in place of the reply" if is_theirs else None
        if (finish := finish_reason(body)) in (*GIVEN_UP, "content_filter"):
            return f"the reply ended with '{finish}'"
        is_page = self._status == 200 and self._headers.get("content-type", "").startswith("text/html")
        return "a web page in place of the reply" if is_page and not body else None

    def _end(self) -> bool:
        """Whether the call was still open."""
        is_open = self in self._stay.model_calls and not self._stay.abandoned.is_set()
        self._stay.model_calls.discard(self)
        if is_open:
            self._span.real_duration_ms = ms_since(self._started)
        return is_open


_STREAMS: Any = {httpx.SyncByteStream, httpx.AsyncByteStream, httpx2.SyncByteStream, httpx2.AsyncByteStream}


class _Tap(*_STREAMS):  # type: ignore[misc]
    """A response's stream, of whichever kind and library, that shows the call what passes."""

    def __init__(self, stream: Any, call: ModelCall) -> None:
        self._stream, self._call = stream, call

    def __iter__(self) -> Iterator[bytes]:
        with self._call.waiting():
            for chunk in self._stream:
                self._call.receive(chunk)
                yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with self._call.waiting():
            async for chunk in self._stream:
                self._call.receive(chunk)
                yield chunk

    def close(self) -> None:
        self._call.finish()
        self._stream.close()

    async def aclose(self) -> None:
        self._call.finish()
        await self._stream.aclose()
