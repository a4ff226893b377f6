"""A Turn: all that an agent is given. It leads to no scenario, solution or fault plan."""

import json
import secrets
import weakref
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from simenv.record.spans import MessageSpan, Span, ToolSpan
from simenv.world.jsonable import jsonable
from simenv.world.result import Result
from simenv.world.world import World, WorldClosed

_worlds: weakref.WeakValueDictionary[str, World] = weakref.WeakValueDictionary()


class TrialOver(BaseException):
    """Unwinds an agent whose trial has ended. `except Exception` does not catch it."""


class Turn:
    def __init__(self, world: World, state: dict[str, Any]) -> None:
        self._token = secrets.token_hex(8)
        _worlds[self._token] = world
        self.messages = chat_messages(world.spans)
        """The conversation so far in OpenAI's chat shape, earlier tool calls included. The last is the customer's."""
        self.policy = world.domain.policy
        self.now = world.clock.now
        self.state = state
        """Lasts for the conversation."""
        self.base_url = world.domain.base_url

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        """In OpenAI's chat shape."""
        tools: list[dict[str, Any]] = jsonable(_world_of(self).domain.tool_schemas)
        return tools

    def call(self, name: str, arguments: Any = None) -> Result:
        """Call a tool with a mapping or JSON text. Errors are returned, never raised."""
        try:
            return _world_of(self).call(name, arguments)
        except WorldClosed:
            raise TrialOver from None


def _world_of(turn: Turn) -> World:
    if (world := _worlds.get(turn._token)) is None:
        raise TrialOver
    return world


def chat_messages(spans: Sequence[Span]) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = []
    for span in spans:
        if isinstance(span, MessageSpan):
            messages.append({"role": "user" if span.role == "user" else "assistant", "content": span.text})
        elif isinstance(span, ToolSpan):
            # Numbered by message: a span's id would give away the events that lie between.
            call_id = f"call{len(messages):05}"
            function = {"name": span.tool, "arguments": json.dumps(span.params, ensure_ascii=False)}
            call = {"id": call_id, "type": "function", "function": function}
            messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": call_id, "content": Result.of(span).text})
    return messages
