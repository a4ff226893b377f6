"""Telling a request to a model from one to production, and reading the replies of providers other than OpenAI."""

import os
import re
from typing import Any, NamedTuple

import httpx

from simenv.llm.stream import Json, body_of, events_in, json_or_none
from simenv.settings import Settings

_HOSTS = re.compile(
    r"(\w+\.)?api\.openai\.com|api\.(anthropic\.com|mistral\.ai|groq\.com|deepseek\.com|cohere\.com|x\.ai|together\.xyz)"
    r"|openrouter\.ai|generativelanguage\.googleapis\.com|[\w-]+\.openai\.azure\.com"
)
_PATH = re.compile(
    r"(?:/deployments/(?P<deployment>[^/]+))?/(?P<api>chat/completions|completions|responses|embeddings|messages|api/chat)/?$"
    r"|/models?/(?P<model>.+)[:/](?P<verb>(?:stream)?(?:generateContent|rawPredict)|invoke(?:-with-response-stream)?)$",
    re.IGNORECASE,
)
_SIDE_PATH = re.compile(r"/(models(/[^/]+)?|moderations|messages/count_tokens|responses/input_tokens)")
_ANTHROPIC_ENDINGS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool_calls",
    "refusal": "content_filter",
}


class Asked(NamedTuple):
    model: str
    is_embedding: bool


def model_request(request: httpx.Request, settings: Settings | None) -> Asked | None:
    """A path alone proves nothing, since a help desk has /messages too. The body must be a model's as well."""
    found = _PATH.search(request.url.path) if request.method == "POST" else None
    if not found or not isinstance(body := json_or_none(request.content), dict):
        return None
    model, api = body.get("model") or found["deployment"] or found["model"], found["api"]
    is_chat = _is_list_of(body.get("messages"), "role")
    is_vouched_for = bool(
        _HOSTS.fullmatch(request.url.host)
        or _under_configured(request.url, settings) is not None
        or request.headers.get("user-agent", "").startswith(("OpenAI/", "AsyncOpenAI/", "AzureOpenAI/", "AsyncAzure"))
    )
    if api in ("chat/completions", "api/chat"):
        fits = is_chat
    elif api == "messages":
        fits = is_chat and (is_vouched_for or "anthropic-version" in request.headers)
    elif api:
        fits = is_vouched_for or (api == "responses" and _is_list_of(body.get("input"), "role", "type"))
    else:
        fits = _is_list_of(body.get("contents"), "parts") or (is_chat and "anthropic_version" in body)
    return Asked(model, api == "embeddings") if fits and isinstance(model, str) else None


def is_provider(request: httpx.Request, settings: Settings) -> bool:
    """Whether a request that calls no model is for a provider's API all the same, such as one that counts tokens."""
    path = _under_configured(request.url, settings)
    return bool(_HOSTS.fullmatch(request.url.host) or (path and _SIDE_PATH.fullmatch(path.removeprefix("/v1"))))


def reply_body(content: bytes, is_stream: bool) -> Any:
    """A reply as OpenAI would have written it, as far as usage, ending and error go. None if it is not JSON."""
    if not is_stream:
        body = json_or_none(content) or json_or_none(content.rstrip().rpartition(b"\n")[2])  # Ollama streams lines
        body = body[-1] if isinstance(body, list) and body else body  # and Gemini, an array
    elif not (events := list(events_in(content))):
        return None
    elif events[0].get("type") == "message_start":
        body = _anthropic_stream(events)
    else:
        body = events[-1] if "usageMetadata" in events[-1] else body_of(events)
    return _translated(body) if isinstance(body, dict) else None


def _anthropic_stream(events: list[Json]) -> Json:
    message: Json = events[0]["message"]
    for event in events:
        if event.get("type") == "message_delta":
            counted = {name: count for name, count in event.get("usage", {}).items() if count is not None}
            message |= event["delta"] | {"usage": message.get("usage", {}) | counted}
        elif event.get("type") == "error":
            message["error"] = event["error"]
    return message


def _translated(body: Json) -> Json:
    if body.get("type") == "message" and (usage := body.get("usage")):  # Anthropic's input leaves out the cache
        cached = usage.get("cache_read_input_tokens") or 0
        sent = usage["input_tokens"] + cached + (usage.get("cache_creation_input_tokens") or 0)
        ending = body.get("stop_reason")
        return body | _counted(sent, usage["output_tokens"], cached, _ANTHROPIC_ENDINGS.get(str(ending), ending))
    if usage := body.get("usageMetadata"):
        written = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
        ending = (body.get("candidates") or [{}])[0].get("finishReason", "").lower() or None
        counted = _counted(usage.get("promptTokenCount"), written, usage.get("cachedContentTokenCount"), ending)
        return {"model": body.get("modelVersion")} | counted
    if "eval_count" in body:
        return body | _counted(body.get("prompt_eval_count"), body["eval_count"], None, body.get("done_reason"))
    return body


def _counted(sent: object, written: object, cached: object, ending: object) -> Json:
    usage = {"prompt_tokens": sent, "completion_tokens": written, "prompt_tokens_details": {"cached_tokens": cached}}
    return {"usage": usage, "choices": [{"finish_reason": ending}]}


def _is_list_of(items: object, *keys: str) -> bool:
    """Whether there are items, and each has one of the keys."""
    return isinstance(items, list) and bool(items) and all(isinstance(i, dict) and i.keys() & keys for i in items)


def _under_configured(url: httpx.URL, settings: Settings | None) -> str | None:
    """The path after a base URL that the user gave for a model."""
    bases = [os.environ.get(name) for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL")]
    text = str(url).partition("?")[0]
    for base in filter(None, [*bases, settings and settings.agent.base_url]):
        if text.startswith(prefix := str(base).rstrip("/") + "/"):
            return text[len(prefix) - 1 :]
    return None
