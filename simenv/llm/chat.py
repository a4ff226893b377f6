"""A conversation in the shape of each API. Every message is serialised once, however often it is sent."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic_core import to_json

from simenv.llm.reply import Reply, read_items, read_message
from simenv.llm.stream import Json
from simenv.llm.usage import GIVEN_UP


class Chat(ABC):
    path: ClassVar[str]
    key: ClassVar[str]
    """The request's key for the conversation."""

    def __init__(self, head: bytes, instructions: str) -> None:
        self._head, self._items = head, [b""]
        self.instruct(instructions)

    @classmethod
    def head(cls, model: str, tools: Sequence[Json], stream: bool, params: Json) -> bytes:
        """All of a request but its conversation. A parameter that is set to "" is left out."""
        fields = {"model": model, **cls._fields(tools, stream), **({"stream": True} if stream else {}), **params}
        return to_json({name: value for name, value in fields.items() if value not in ("", [])} | {cls.key: []})[:-2]

    @property
    def request(self) -> bytes:
        return b"".join((self._head, b",".join(self._items), b"]}"))

    def instruct(self, instructions: str) -> None:
        self._items[0] = to_json({"role": "system", "content": instructions})

    def say(self, role: str, text: str) -> None:
        self.add({"role": role, "content": text})

    def answer(self, call_id: str, text: str) -> None:
        self.add({"role": "tool", "tool_call_id": call_id, "content": text})

    def keep(self, reply: Reply) -> None:
        self._items += map(to_json, reply.echo)

    def add(self, message: Json) -> None:
        """Append a message that is in the Chat Completions shape."""
        self._items.append(to_json(message))

    @staticmethod
    @abstractmethod
    def output_in(body: Any) -> Any:
        """The provider's own message or items, or None if this body is no finished answer."""

    @abstractmethod
    def read(self, output: Any, finish: str | None) -> Reply: ...

    @staticmethod
    @abstractmethod
    def _fields(tools: Sequence[Json], stream: bool) -> Json: ...


class Completions(Chat):
    path, key = "/chat/completions", "messages"

    @staticmethod
    def output_in(body: Any) -> Any:
        choice = body["choices"][0]
        if choice.get("finish_reason") in GIVEN_UP:
            return None
        return choice.get("message") or ({} if choice.get("finish_reason") else None)

    def read(self, output: Any, finish: str | None) -> Reply:
        return read_message(output, finish, len(self._items))

    @staticmethod
    def _fields(tools: Sequence[Json], stream: bool) -> Json:
        return {"tools": list(tools), **({"stream_options": {"include_usage": True}} if stream else {})}


class Responses(Chat):
    path, key = "/responses", "input"

    def add(self, message: Json) -> None:
        if message["role"] == "tool":
            super().add(
                {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
            )
        elif message["content"]:
            super().add({"role": message["role"], "content": message["content"]})
        for call in message.get("tool_calls", ()):
            super().add({"type": "function_call", "call_id": call["id"], **call["function"]})

    @staticmethod
    def output_in(body: Any) -> Any:
        return body["output"] if body.get("status") in ("completed", "incomplete", None) else None

    def read(self, output: Any, finish: str | None) -> Reply:
        return read_items(output, finish, len(self._items))

    @staticmethod
    def _fields(tools: Sequence[Json], stream: bool) -> Json:
        # Strict mode would make every optional parameter required.
        flat = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
        return {"tools": flat, "store": False}
