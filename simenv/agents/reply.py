"""Reading what an agent gives back, where that is a message or a completion in OpenAI's chat shape."""

from typing import Any

from simenv.llm.reply import read_message
from simenv.llm.stream import Json


def message_of(reply: Any) -> Json | None:
    """The assistant's message in a reply, if it holds one that `read_message` can read."""
    match reply:
        case {"choices": [{"message": dict(message)}, *_]}:
            pass
        case {"reply": content}:
            message = {"content": content, "tool_calls": reply.get("tool_calls")}
        case {"content": _} | {"tool_calls": _}:
            message = {key: value for key, value in reply.items() if key not in ("usage", "model")}
        case _:
            return None
    try:
        text_of(message)
    except (AttributeError, TypeError):
        return None
    return message


def text_of(message: Json) -> str:
    return read_message(message, None, 0).text
