"""The ASGI application: it guards the door, finds the request's world, and plays out what the network does to it."""

import asyncio
import re
import secrets
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from simenv import limits
from simenv.endpoints.directory import HEADER, Directory
from simenv.endpoints.listener import client_gone, hang_up
from simenv.endpoints.rest import Reply, answer
from simenv.endpoints.strays import wrong_base
from simenv.world.result import ToolError
from simenv.world.world import World

if TYPE_CHECKING:
    from simenv.endpoints.mcp import StreamableHttp

_WORLD_PATH = re.compile(r"/w/([^/]+)(.*)")
_PORT = re.compile(r":\d*$")


class App:
    def __init__(self, directory: Directory, url: str, token: str | None, guesses: bool) -> None:
        """`guesses` lets a request that names no world go to the only one that is open."""
        self._directory, self._url, self._token, self._guesses = directory, url, token, guesses
        self._hosts = {"localhost", "127.0.0.1", "::1", urlsplit(url).hostname}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            self._admit(request.headers)
            world, prefix, path = self._find(request)
            if path in ("/mcp", "/mcp/"):
                return await self._mcp.handle(world, self._directory.listings[world].hang, scope, receive, send)
            query, body = scope["query_string"].decode(errors="replace"), await _body(request)
            reply = answer(world, request.method, path, query, request.headers, body, self._url + prefix)
            if reply.status == 404:  # other strays prove nothing here: clients probe a server, and people mistype
                world.excuse = world.excuse or wrong_base(world.domain, request.method, path)
        except ToolError as error:
            reply = Reply.of(error)
            reply.headers.update({"WWW-Authenticate": "Bearer"} if error.status == 401 else {})
        except ClientDisconnect:
            return None
        if reply.transport == "disconnect":
            return await hang_up(scope, receive)
        if reply.transport == "timeout" and (hang := self._directory.listings[world].hang):
            with suppress(TimeoutError):
                await asyncio.wait_for(client_gone(receive), hang.total_seconds())
        return await Response(reply.body, reply.status, reply.headers)(scope, receive, send)

    @cached_property
    def _mcp(self) -> "StreamableHttp":
        from simenv.endpoints.mcp import StreamableHttp

        return StreamableHttp()

    def _admit(self, headers: Headers) -> None:
        """Keeps out web pages, which can reach loopback through a browser, and strangers beyond it."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if self._token:  # the token stands in for the Host check: a machine has names that it can't know
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(token.encode(), self._token.encode()):
                raise ToolError("unauthorized", "Send this server's token as 'Authorization: Bearer TOKEN'.", 401)
        elif _PORT.sub("", host).strip("[]") not in self._hosts:
            raise ToolError("foreign_host", "The Host header is not this server's. Set public_url to add a name.", 403)
        is_foreign = origin is not None and origin.lower().partition("://")[2] != host
        if is_foreign or headers.get("sec-fetch-site") == "cross-site":
            raise ToolError("foreign_origin", "This server takes no requests from another site's pages.", 403)

    def _find(self, request: Request) -> tuple[World, str, str]:
        """The world, the part of the path that names it, and the rest."""
        path = request.scope["raw_path"].decode()
        if named := _WORLD_PATH.fullmatch(path):
            return self._directory.named(named[1]), f"/w/{named[1]}", named[2]
        if HEADER in request.headers:
            return self._directory.named(request.headers[HEADER]), "", path
        if self._guesses:
            return self._directory.only(request.method, path), "", path
        raise ToolError("unknown_world", f"The request names no world. Use its URL, or the {HEADER} header.", 404)


async def _body(request: Request) -> bytes:
    """Enough of it to tell that it is too large. uvicorn discards the rest."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.ARGUMENT_BYTES:
            break
    return bytes(body)
