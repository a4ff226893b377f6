"""Chat messages as OpenAI, tau-bench and tau2 write them, turned into spans."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, Field, NonNegativeInt, field_validator

from simenv.interop.reading import Foreign
from simenv.record.spans import MessageSpan, ModelSpan, Span, ToolSpan
from simenv.text import shorten, storable
from simenv.world.arguments import received
from simenv.world.result import ToolError

NO_RESULT = "no_result"
"""The code of a call whose result was not recorded."""

_TEXT_PARTS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
_UNSPOKEN_PARTS = {"thinking", "redacted_thinking", "reasoning"}
_ERROR = re.compile(r"\s*error\b", re.IGNORECASE)
_STOP = re.compile(r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###")


def _either(*names: str | AliasPath, **options: Any) -> Any:
    return Field(validation_alias=AliasChoices(*names), **options)


class Call(Foreign):
    id: str | None = None
    name: str = _either(AliasPath("function", "name"), AliasPath("custom", "name"), "name")
    arguments: Any = _either(
        AliasPath("function", "arguments"), AliasPath("custom", "input"), "arguments", "args", default=None
    )


class Usage(Foreign):
    input: NonNegativeInt | None = _either("prompt_tokens", "input_tokens", default=None)
    output: NonNegativeInt | None = _either("completion_tokens", "output_tokens", default=None)


class Message(Foreign):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str = ""
    refusal: str | None = None
    name: str | None = None
    tool_calls: list[Call] | None = None
    function_call: Call | None = None
    answers: str | None = _either("tool_call_id", "id", default=None)
    failed: Any = _either("error", "is_error", default=None)
    model: str | None = None
    usage: Usage | None = None
    cost: float | None = None

    @field_validator("content", mode="before")
    @classmethod
    def _as_text(cls, content: Any, info: Any) -> str:
        if content is None or isinstance(content, str):
            return content or ""
        parts = content if isinstance(content, list) else [content]
        if info.data.get("role") in ("tool", "function") and not (parts and all(map(_is_text_part, parts))):
            return json.dumps(content, ensure_ascii=False)
        return "\n".join(filter(None, map(_text_of, parts)))

    @property
    def calls(self) -> list[Call]:
        return self.tool_calls or ([self.function_call] if self.function_call else [])


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and str(part.get("type")) in _TEXT_PARTS


def _text_of(part: Any) -> str:
    if not isinstance(part, dict):
        return str(part)
    kind = str(part.get("type"))
    if kind in _TEXT_PARTS:
        return str(part.get(_TEXT_PARTS[kind]) or "")
    if "type" not in part or re.search("tool|function", kind):  # dropping a call would hide it from the graders
        raise ValueError(f"a part of type '{shorten(kind)}' is not in OpenAI's chat format. Convert the log first")
    return "" if kind in _UNSPOKEN_PARTS else f"[{shorten(kind)}]"


def spans_of(
    messages: Sequence[Message], agent_model: str | None = None, user_model: str | None = None, *, tau: bool = False
) -> list[Span]:
    """In a `tau` conversation, text beside a tool call never reaches the customer, who ends it with a signal."""
    spans: list[Span] = []
    waiting: list[tuple[str | None, ToolSpan]] = []
    turn = 0
    for message in messages:
        new: list[Span] = []
        if message.role == "user":
            text = _STOP.sub("", message.content).strip() if tau else message.content
            new += [_model_span("user", message, user_model)] if message.usage else []
            new += [MessageSpan(role="user", text=text)] if text or not tau else []
            turn += bool(text or not tau)
        elif message.role == "assistant":
            calls = [(call.id, _tool_span(call.name, call.arguments)) for call in message.calls]
            waiting += calls
            text = message.content or message.refusal or ""
            is_heard = text.strip() and not (tau and calls)
            if turn or calls or message.usage:  # a greeting before the customer speaks is a fixed text
                new.append(_model_span("agent", message, agent_model, unheard="" if is_heard else text))
            new += [MessageSpan(role="agent", text=text)] if is_heard else []
            new += [span for _, span in calls]
        elif message.role in ("tool", "function"):
            if not (span := _answered(waiting, message)):
                new.append(span := _tool_span(message.name or "unknown", None))
            _give_result(span, message)
        for made in new:
            made.id, made.turn = len(spans), max(turn, 1)
            spans.append(made)
    return spans


def _model_span(role: Literal["user", "agent"], message: Message, model: str | None, unheard: str = "") -> ModelSpan:
    usage = message.usage or Usage()
    return ModelSpan(
        role=role,
        model=message.model or model or "unknown",
        input_tokens=usage.input,
        output_tokens=usage.output,
        cost=message.cost,
        output={"role": "assistant", "content": unheard} if unheard.strip() else None,
    )


def _tool_span(name: str, arguments: Any) -> ToolSpan:
    try:
        arguments = received(arguments)
    except ToolError:
        arguments = storable(arguments) if isinstance(arguments, str) else f"<{type(arguments).__name__}>"
    return ToolSpan(tool=name, arguments=arguments, code=NO_RESULT, error="The log holds no result for this call.")


def _answered(waiting: list[tuple[str | None, ToolSpan]], result: Message) -> ToolSpan | None:
    """The call with the result's id. Where either has none, the oldest one that could be meant."""
    same_id = (n for n, (call_id, _) in enumerate(waiting) if call_id and call_id == result.answers)
    could_be = (
        n
        for n, (call_id, span) in enumerate(waiting)
        if not (call_id and result.answers and result.role == "tool") and result.name in (None, span.tool)
    )
    index = next(same_id, None)
    index = next(could_be, None) if index is None else index
    return None if index is None else waiting.pop(index)[1]


def _give_result(span: ToolSpan, result: Message) -> None:
    data: Any = result.content
    if data.lstrip().startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError, ToolError):
            data = received({"value": json.loads(data)})["value"]
    body = data if isinstance(data, dict) else {}
    says_so = body.get("error") or body.get("ok") is False or body.get("success") is False
    if result.failed or says_so or (isinstance(data, str) and _ERROR.match(data)):
        span.ok, span.status, span.code, span.error, span.data = False, 400, "error", result.content, body or None
    else:
        span.ok, span.status, span.code, span.error, span.data = True, 200, None, None, data
