"""The HTTP link to a deployed agent, and who is to blame when it breaks."""

import json
import re
import socket
from base64 import b64encode
from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import aiohttp

from simenv import limits
from simenv.endpoints.server import bearer_token
from simenv.errors import InputError
from simenv.record.trial import Ended
from simenv.secrecy import scrubbed
from simenv.settings import Role
from simenv.text import shorten

_CONNECT_SECONDS = 10
_NOT_ITS_DOING = (401, 403, 407, 408, 429, 502, 503, 504)
"""From a gateway in front of the agent, or the model provider behind it."""
_PAGE = re.compile(r"\s*<(!doctype|html)", re.IGNORECASE)
_MARKUP = re.compile(r"<style.*?(</style>|$)|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_SHORTEST_SECRET = 4  # hiding the 1 of ?v=1 would only garble a message


class Link:
    def __init__(self, role: Role, also_secret: str) -> None:
        try:
            parts = urlsplit(role.use)
            address = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
            if not address[0].encode("idna"):
                raise ValueError
        except ValueError:
            raise InputError("the agent's URL is not valid. Write one like http://127.0.0.1:8000/chat.") from None
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
        self._url = bare.geturl()
        self.name = bare._replace(query="").geturl()
        """The URL with nothing that could be a credential."""
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        self._headers = {"Content-Type": "application/json", **_login(role, user, password)}
        token = self._headers.get("Authorization", "").partition(" ")[2]
        secrets = [token, also_secret, parts.query, password or user, *(value for _, value in parse_qsl(parts.query))]
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._has_answered = False
        self._must_listen(address)

    async def post(self, body: dict[str, Any], met_in_world: Callable[[int], bool]) -> Any:
        """The reply's JSON. `met_in_world` says whether a tool has just failed with a status."""
        status, content = await self._exchange(json.dumps(body).encode())
        if not 200 <= status < 300:
            raise self._refused(status, content, met_in_world(status))
        self._has_answered = True
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise Ended("bad_reply", "agent", f"the agent's reply is not JSON: {self.quoted(content)}") from None

    async def close(self) -> None:
        if session := vars(self).pop("_session", None):
            await session.close()

    def quoted(self, content: bytes) -> str:
        """The start of something that the agent sent. An error page may echo the request, credentials included."""
        text = scrubbed(content.decode(errors="replace"), self._secrets)
        text = _MARKUP.sub(" ", text) if _PAGE.match(text) else text
        return shorten(" ".join(text.split()), 200) or "(nothing)"

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            # No limit, so that --concurrency is the real one. No reuse, so that an idle connection which the agent's
            # server closes at the wrong moment is not taken for a crash.
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),  # a session cookie would carry one trial into the next
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            headers=self._headers,
        )

    async def _exchange(self, body: bytes) -> tuple[int, bytes]:
        try:
            async with self._session.post(self._url, data=body, allow_redirects=False) as response:
                content = bytearray()
                async for chunk in response.content.iter_any():
                    content += chunk
                    if len(content) > limits.FILE_BYTES:
                        raise Ended("reply_too_long", "agent", f"the agent's reply exceeds {limits.FILE_BYTES:,} bytes")
                return response.status, bytes(content)
        # aiohttp's own messages hold the whole URL, so they are not passed on.
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            is_tls = isinstance(error, aiohttp.ClientSSLError)
            if is_tls and not self._has_answered:
                raise self._unreachable("TLS failed. Check its certificate, or whether it is plain http") from None
            raise Ended("agent_unreachable", "environment", f"the agent at {self.name} can't be reached") from None
        except (aiohttp.ClientResponseError, aiohttp.http.HttpProcessingError):
            raise Ended("bad_reply", "agent", "the agent's reply is not valid HTTP") from None
        except (aiohttp.ClientError, ConnectionError):
            raise Ended("crash", "agent", "the agent closed the connection before its reply was complete") from None

    def _refused(self, status: int, content: bytes, passed_on: bool) -> Exception:
        """An agent that only passes on a tool's failure has crashed on it, whatever the status."""
        said = f"answered HTTP {status}: {self.quoted(content)}"
        if not (passed_on or self._has_answered or status >= 500 or status in (408, 429)):
            mend = "Name its token's variable with api_key_env" if status in (401, 403) else "Check the URL's path"
            return InputError(f"the agent at {self.name} {said}\n{mend}. It must take the POST of docs/server.md.")
        if status in _NOT_ITS_DOING and not passed_on:
            return Ended("agent_unavailable", "environment", f"the agent's gateway or provider {said}")
        return Ended("crash", "agent", f"the agent {said}")

    def _must_listen(self, address: tuple[str, int]) -> None:
        try:
            socket.create_connection(address, _CONNECT_SECONDS).close()
        except OSError as error:
            raise self._unreachable(f"{error.strerror or error}. Start it first, or mend the URL") from None

    def _unreachable(self, why: str) -> InputError:
        return InputError(f"the agent at {self.name} can't be reached: {why}.")


def _login(role: Role, user: str, password: str) -> dict[str, str]:
    if role.api_key_env and (user or password):
        raise InputError("the agent has both a login in its URL and api_key_env. Keep one of them.")
    if role.api_key_env:
        return {"Authorization": "Bearer " + bearer_token(role.api_key_env, "the agent's token")}
    return {"Authorization": "Basic " + b64encode(f"{user}:{password}".encode()).decode()} if user or password else {}
