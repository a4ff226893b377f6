"""A conversation in OpenAI's chat shape."""

import json
from collections.abc import Sequence
from typing import Any

from simenv.record.spans import MessageSpan, Span, ToolSpan
from simenv.world.result import Result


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
