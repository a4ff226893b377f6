"""One attempt at one request, through the openai SDK. Bodies travel as bytes, since its typed models are slow."""

import asyncio
import json
import time
from functools import cache
from typing import Any

import aiohttp
import httpx2
import openai
from pydantic_core import from_json

from simenv.errors import describe
from simenv.llm.account import Account
from simenv.llm.stream import body_of, events_in, has_token
from simenv.llm.trouble import Trouble
from simenv.record.spans import ModelSpan, ms_since

_HARMLESS_HEADERS = ("accept", "content-type", "user-agent")
_TELEMETRY = "x-stainless-"
_NO_POOL_LIMIT = httpx2.Limits(max_connections=0)  # None would mean aiohttp's default of 100
_certificates = cache(httpx2.create_ssl_context)  # loading them takes longer than a whole trial


class Transport:
    def __init__(self, account: Account, path: str, timeout: float, stream: bool) -> None:
        self._account, self._url, self._timeout, self._stream = account, account.endpoint(path), timeout, stream
        self._client: openai.AsyncOpenAI | None = None
        self._options: openai.RequestOptions = {}

    async def send(self, request: bytes, span: ModelSpan) -> Any:
        """The reply's body, or Trouble."""
        client = self._client or self._connect()
        started = time.perf_counter()
        try:
            async with asyncio.timeout(self._timeout):
                response = await client.post(
                    self._url, cast_to=httpx2.Response, content=request, options=self._options, stream=self._stream
                )
                assert isinstance(response, httpx2.Response)
                content = await _read_timed(response, span, started) if self._stream else response.content
        except openai.APIStatusError as error:
            headers = error.response.headers
            moved = f"it redirects to {headers['location']}" if error.response.has_redirect_location else None
            raise Trouble(moved or error.body or "no details", error.status_code, headers) from None
        except TimeoutError:
            raise Trouble(f"no answer within {self._timeout:g} seconds") from None
        except (openai.APIError, httpx2.HTTPError, aiohttp.ClientError, OSError) as error:
            raise Trouble(f"the connection failed: {str(error.__cause__ or '') or describe(error)}") from None
        try:
            return _streamed(content) if "event-stream" in response.headers.get("content-type", "") else _json(content)
        except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
            raise Trouble(f"the answer is not readable JSON: {content[:2000].decode(errors='replace')}") from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    def _connect(self) -> openai.AsyncOpenAI:
        """On first use, because the connections belong to the running loop."""
        account = self._account
        # A redirect would carry the conversation, and perhaps the key, to a server that nobody named.
        http = openai.DefaultAioHttpClient(limits=_NO_POOL_LIMIT, follow_redirects=False, verify=_certificates())
        client = openai.AsyncOpenAI(
            api_key="unused", base_url=account.place, http_client=http, max_retries=0, timeout=None
        )
        # The SDK makes headers of OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, whatever the server.
        # Its reports on this machine go to no server: they take a tenth of a call's CPU.
        names = [name.lower() for name in client.default_headers] + [f"{_TELEMETRY}retry-count"]
        unsent = (name for name in names if name.startswith(_TELEMETRY) or not account.is_ambient)
        headers: dict[str, str | openai.Omit] = {name: openai.omit for name in unsent if name not in _HARMLESS_HEADERS}
        headers["authorization"] = f"Bearer {account.key}" if account.key else openai.omit
        self._client, self._options = client, {"headers": headers, "security": {"bearer_auth": True}}
        return client


async def _read_timed(response: httpx2.Response, span: ModelSpan, started: float) -> bytes:
    content, unread = bytearray(), 0
    try:
        async for chunk in response.aiter_bytes():
            content += chunk
            if span.real_first_token_ms is None and b"\n" in chunk:
                lines, unread = bytes(content[unread:]), content.rfind(b"\n")
                if any(map(has_token, events_in(lines))):
                    span.real_first_token_ms = ms_since(started)
    finally:
        await response.aclose()
    return bytes(content)


def _streamed(content: bytes) -> Any:
    body = body_of(events_in(content))
    if "choices" in body and not body["choices"][0]["finish_reason"] and b"[DONE]" not in content[-20:]:
        raise Trouble("the stream broke off")
    return _storable(body)


def _json(content: bytes) -> Any:
    try:
        return from_json(content)
    except ValueError:
        return _storable(json.loads(content.decode(errors="replace"), strict=False))


def _storable(body: Any) -> Any:
    """Join the halves of an emoji that came in two chunks, and replace a half that came alone."""
    text = json.dumps(body, ensure_ascii=False)
    return from_json(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
