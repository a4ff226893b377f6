"""What a tool call costs through each interface, against an empty route on the same library.

The figures are the CPU time of the whole process, client and server together: the median of rounds that take turns.
"""

import asyncio
import socket
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager, contextmanager, nullcontext
from functools import partial
from operator import truediv
from statistics import median
from typing import Any

import httpx
import respx
import uvicorn
from mcp import Client, types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from simenv import World
from simenv.domains.shop import shop
from simenv.endpoints.inside import inside
from simenv.endpoints.server import world_url
from simenv.settings import Settings

ROUNDS, CALLS = 100, 10
TOOL = "query_order"

Call = Callable[[], Awaitable[object]]
Setting = Callable[[], AbstractContextManager[Any]]


def main() -> None:
    with World(shop) as world:
        costs = asyncio.run(_measure(world))
        assert len(world.spans) == 4 * ROUNDS * (CALLS + 1) and all(span.ok for span in world.spans)
    print(f"{TOOL}, in ms of CPU for each call\n")
    print(f"{'interface':<10}{'call':>8}{'added':>8}{'empty route':>13}{'added / empty':>15}")
    print(f"{'direct':<10}{median(costs['direct']):>8.2f}")
    for name in ("respx", "HTTP", "MCP"):
        added = [through - direct for through, direct in zip(costs[name], costs["direct"], strict=True)]
        empty = costs[f"empty {name}"]
        ratio = median(map(truediv, added, empty))  # round by round, so that the machine's moods cancel out
        print(f"{name:<10}{median(costs[name]):>8.2f}{median(added):>8.2f}{median(empty):>13.2f}{ratio:>15.2f}")


async def _measure(world: World) -> dict[str, list[float]]:
    arguments = {"order_id": world.sql("select min(id) from orders")[0][0]}
    url, empty_url = world_url(world, Settings()), _serve_empty_routes()

    async def direct() -> object:
        return world.call(TOOL, arguments)

    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(httpx.AsyncClient(trust_env=False))
        mcp, empty_mcp = [await stack.enter_async_context(Client(at)) for at in (f"{url}/mcp", f"{empty_url}/mcp/")]

        def post(base_url: str) -> Call:
            return partial(http.post, f"{base_url}/tools/{TOOL}", json=arguments)

        ways: dict[str, tuple[Call, Setting]] = {
            "direct": (direct, nullcontext),
            "respx": (post(shop.base_url), partial(inside, world)),
            "empty respx": (post(shop.base_url), _empty_respx_route),
            "HTTP": (post(url), nullcontext),
            "empty HTTP": (post(empty_url), nullcontext),
            "MCP": (partial(mcp.call_tool, TOOL, arguments), nullcontext),
            "empty MCP": (partial(empty_mcp.call_tool, TOOL, arguments), nullcontext),
        }
        rounds = [{name: await _cost(*way) for name, way in ways.items()} for _ in range(ROUNDS)]
    return {name: [costs[name] for costs in rounds] for name in ways}


async def _cost(call: Call, setting: Setting) -> float:
    with setting():
        await call()
        started = time.process_time()
        for _ in range(CALLS):
            await call()
        return (time.process_time() - started) * 1000 / CALLS


@contextmanager
def _empty_respx_route() -> Iterator[None]:
    with respx.mock() as router:
        router.post(f"{shop.base_url}/tools/{TOOL}").respond(json={})
        yield


def _serve_empty_routes() -> str:
    async def route(request: Request) -> JSONResponse:
        return JSONResponse({})

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool(name=TOOL, input_schema={"type": "object"})])

    async def call_tool(*_: object) -> types.CallToolResult:
        return types.CallToolResult(content=[])

    server = Server("empty", on_list_tools=list_tools, on_call_tool=call_tool, get_tool_input_schema=lambda _: None)
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with manager.run():
            yield

    routes = [Route(f"/tools/{TOOL}", route, methods=["POST"]), Mount("/mcp", manager.handle_request)]
    config = uvicorn.Config(Starlette(routes=routes, lifespan=lifespan), http="h11", log_config=None)
    listening = socket.create_server(("127.0.0.1", 0))
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=uvicorn.Server(config).run, args=([listening],), daemon=True).start()
    return f"http://127.0.0.1:{listening.getsockname()[1]}"


if __name__ == "__main__":
    main()
