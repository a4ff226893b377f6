"""A world's tools over MCP. Importing this takes over a second, so it waits for the first MCP request."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

import simenv
from simenv import limits
from simenv.endpoints.rest import CLOSED
from simenv.world.service import refusal
from simenv.world.tool import Tool
from simenv.world.world import World, WorldClosed

_Context = ServerRequestContext[Any, Any]
_TARGET = "simenv.target"
_ENVELOPE_BYTES = 10_000
_LAST_REPLY_SECONDS = 0.25
"""The SDK drops what is unanswered when its input ends, which in a pipeline is the last request."""


class StreamableHttp:
    """One stateless server for all worlds, so a client's connection can outlive a trial. Build it in a running loop."""

    def __init__(self) -> None:
        server = _server(lambda context: context.request.scope[_TARGET] if context.request else None)
        # The application has already checked Host and Origin.
        self._manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=limits.ARGUMENT_BYTES + _ENVELOPE_BYTES
        )
        self._ready = asyncio.Event()
        self._running = asyncio.create_task(self._run())

    async def handle(self, world: World, hang: timedelta, scope: Scope, receive: Receive, send: Send) -> None:
        await self._ready.wait()
        await self._manager.handle_request({**scope, _TARGET: (world, hang)}, receive, send)

    async def _run(self) -> None:
        async with self._manager.run():
            self._ready.set()
            await asyncio.Future()


async def serve_stdio(world: World, hang: timedelta) -> None:
    """Until standard input closes."""
    server = _server(lambda context: (world, hang))
    relay, relayed = anyio.create_memory_object_stream[Any]()
    async with stdio_server() as (reader, writer), asyncio.TaskGroup() as tasks, relay:
        tasks.create_task(server.run(relayed, writer, server.create_initialization_options()))
        async for message in reader:
            await relay.send(message)
        await asyncio.sleep(_LAST_REPLY_SECONDS)


def _server(target_of: Callable[[_Context], Any]) -> Server[Any]:
    async def list_tools(context: _Context, _: object) -> types.ListToolsResult:
        world, _ = target_of(context)
        return types.ListToolsResult(tools=[_described(tool) for tool in world.domain.tools.values()])

    async def call_tool(context: _Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        world, hang = target_of(context)
        try:
            result = world.call(call.name, call.arguments)
        except WorldClosed:
            result = refusal(CLOSED)
        if result.transport == "timeout" and hang:
            await asyncio.sleep(hang.total_seconds())
        # A disconnect is a tool error here, as from an MCP server whose backend hung up. Closing this socket would
        # end the official client's whole session, and no agent could then recover.
        return types.CallToolResult(
            content=[types.TextContent(text=result.text)],
            structured_content=result.data if result.ok and isinstance(result.data, dict) else None,
            is_error=not result.ok,
        )

    return Server(
        "simenv",
        version=simenv.__version__,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda name: None,  # no tool takes Mcp-Param headers; this saves a listing on each call
    )


def _described(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=not tool.writes)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints)
