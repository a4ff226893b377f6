"""The respx mocker that sees every request of httpx and httpx2 just before it would reach the network.

It stands under the client's own transports, so that those still retry and sign as they do in production, and those
that never leave the process (ASGI, mocks) are left alone.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import httpx
from respx.mocks import Mocker

from simenv.endpoints.inside.guard import concerns_a_trial, dispatch
from simenv.endpoints.inside.model_calls import ModelCall

_OWN = [f"{library}.{kind}HTTPTransport" for library in ("httpx", "httpx2") for kind in ("", "Async")]
_OVER_AIOHTTP = ("openai._vendor.httpx_aiohttp", "httpx_aiohttp")


class _WorldMocker(Mocker):
    name = "simenv"
    targets: ClassVar[list[str]] = []
    target_methods: ClassVar[list[str]] = ["handle_request", "handle_async_request"]

    @classmethod
    def mock(cls, spec: Callable[..., Any]) -> Callable[..., Any]:
        if spec.__module__ == __name__:  # httpx is an alias of httpx2
            return spec

        def send(transport: object, request: httpx.Request) -> Any:
            if not concerns_a_trial(request):
                return spec(transport, request)
            request.read()
            way = dispatch(request)
            if not isinstance(way, ModelCall):
                return way or spec(transport, request)
            with way.waiting():
                return way.follow(spec(transport, request))

        async def send_async(transport: object, request: httpx.Request) -> Any:
            if not concerns_a_trial(request):
                return await spec(transport, request)
            await request.aread()
            way = dispatch(request)
            if not isinstance(way, ModelCall):
                return way or await spec(transport, request)
            with way.waiting():
                return way.follow(await spec(transport, request))

        return send_async if inspect.iscoroutinefunction(spec) else send


@contextmanager
def patched() -> Iterator[None]:
    _WorldMocker.targets = _OWN + [
        f"{name}.transport.AiohttpTransport" for name in _OVER_AIOHTTP if name in sys.modules
    ]
    _WorldMocker.start()
    try:
        yield
    finally:
        _WorldMocker.stop()
