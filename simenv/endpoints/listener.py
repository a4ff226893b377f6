"""uvicorn on a thread of its own, with the one thing that ASGI lacks: dropping a connection unanswered."""

import asyncio
import contextvars
import socket
import threading

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

_HANG_UP = "simenv.hang_up"


class Listener:
    def __init__(self, app: ASGIApp, listening: socket.socket) -> None:
        self._app, self._socket = app, listening
        config = uvicorn.Config(
            self._handle,
            interface="asgi3",
            http=H11Protocol,
            ws="none",
            lifespan="off",
            log_config=None,
            proxy_headers=False,
            server_header=False,
            date_header=False,  # it would show the host's clock
            timeout_keep_alive=86_400,  # closing an idle connection as a client reuses it is a fault nobody scripted
        )
        config.load()
        self._server = uvicorn.Server(config)

    def start(self) -> None:
        """Clients need not wait for the thread: the socket already queues them."""
        thread = threading.Thread(target=self._serve, name="simenv-server", daemon=True)
        contextvars.Context().run(thread.start)  # it serves every trial, so it inherits the context of none

    def _serve(self) -> None:
        asyncio.run(self._server.serve([self._socket]))

    async def _handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope[_HANG_UP] = self._close
        await self._app(scope, receive, send)

    def _close(self, client: tuple[str, int]) -> None:
        # `server_state.connections` is not documented; tests/endpoints/test_server.py holds uvicorn to it.
        for connection in list(self._server.server_state.connections):
            if isinstance(connection, H11Protocol) and connection.client == client:
                connection.transport.close()


async def hang_up(scope: Scope, receive: Receive) -> None:
    """Close the request's socket without a byte of reply."""
    scope[_HANG_UP](scope["client"])
    await client_gone(receive)


async def client_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
