"""A model's reply as it was meant, from the many ways in which servers write one."""

import json
import re
from dataclasses import dataclass, field

from simenv.llm.stream import Json, json_or_none

_THINKING = re.compile(r"<(think|thinking|thought|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL)
_WRITTEN_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


@dataclass(slots=True)
class Call:
    id: str
    name: str
    arguments: str
    """As the model wrote them, malformed or not."""
    echo: Json
    """The call as it goes back to the server, with valid JSON: some refuse a history that holds anything else."""


@dataclass(slots=True)
class Reply:
    text: str = ""
    """What the model says aloud, without its thinking."""
    calls: list[Call] = field(default_factory=list)
    finish: str | None = None
    echo: list[Json] = field(default_factory=list)
    """What goes back to the server as this reply, reasoning and signatures included."""


def read_message(message: Json, finish: str | None, position: int) -> Reply:
    """From Chat Completions. `position` in the conversation makes the ids that a server left out."""
    content = message.get("content") or message.get("refusal") or ""
    text, sent = _aloud(_text_of(content)), message.get("tool_calls") or []
    if not sent and message.get("function_call"):
        sent = [{"function": message["function_call"]}]
    if not sent and "<tool_call>" in text:  # from a server that runs without a parser for its model's calls
        sent = [{"function": _written(call)} for call in _WRITTEN_CALL.findall(text)]
        text, content = _WRITTEN_CALL.sub("", text).strip(), _WRITTEN_CALL.sub("", _text_of(content))
    calls: dict[str, Call] = {}
    for index, raw in enumerate(sent):
        call_id = str(raw["id"]) if raw.get("id") and raw["id"] not in calls else f"c{position:05}{index:03}"
        name, arguments, valid = _function(raw.get("function") or raw)
        echo = raw | {"id": call_id, "type": "function", "function": valid}
        calls[call_id] = Call(call_id, name, arguments, echo)
    kept = {key: value for key, value in message.items() if value and key not in ("function_call", "refusal")}
    kept |= {"role": "assistant", "content": content}
    if calls:
        kept |= {"content": content or None, "tool_calls": [call.echo for call in calls.values()]}
    return Reply(text, list(calls.values()), finish, [kept])


def read_items(items: list[Json], finish: str | None, position: int) -> Reply:
    """From Responses."""
    reply, texts = Reply(finish=finish), []
    for index, item in enumerate(items):
        if item.get("type") == "function_call":
            call_id = str(item.get("call_id") or f"c{position:05}{index:03}")
            name, arguments, valid = _function(item)
            item = item | valid | {"call_id": call_id}
            reply.calls.append(Call(call_id, name, arguments, item))
        elif item.get("type") == "message":
            texts.append(_text_of(item.get("content") or ""))
        reply.echo.append(item)
    reply.text = _aloud("\n\n".join(texts))
    return reply


def _text_of(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    spoken = (part for part in content if part.get("type") in ("text", "output_text", "refusal"))
    return "".join(part.get("text") or part.get("refusal") or "" for part in spoken)


def _aloud(text: str) -> str:
    """Some chat templates open the think block themselves, so that only its end is in the reply."""
    return _THINKING.sub("", text).rpartition("</think>")[2].strip()


def _function(function: Json) -> tuple[str, str, Json]:
    name = str(function.get("name") or "").removeprefix("functions.").partition("<|")[0].strip()
    sent = function.get("arguments", function.get("parameters"))
    text = sent if isinstance(sent, str) else json.dumps(sent, ensure_ascii=False)
    value = json_or_none(text)
    if value is None:
        text = text.strip().removeprefix("```json").strip("`")
        value = json_or_none(text)
    if isinstance(value, str):  # encoded twice
        text, value = value, json_or_none(value)
    if text.strip() in ("", "null"):
        text = "{}"
    valid = {
        "name": re.sub(r"[^a-zA-Z0-9_-]", "_", name)[:64] or "_",
        "arguments": text if isinstance(value, dict) else "{}",
    }
    return name, text, valid


def _written(text: str) -> Json:
    value = json_or_none(text)
    if isinstance(value, dict):
        return value
    name = re.search(r'"name":\s*"(\w+)"', text)
    return {"name": name and name[1], "arguments": text}
