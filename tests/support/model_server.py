"""A model server on loopback that speaks Chat Completions and Responses, plain or streamed.

def model(request):
    if request.last["role"] == "user":
        return Reply(calls=[("query_order", {"order_id": "SO-1001"})])
    return "Your order was delivered."

with ModelServer(model) as server:
    ...  # base_url=server.url; afterwards, server.requests
"""

import asyncio
import json
import socket
import threading
from dataclasses import dataclass, field
from functools import cached_property

from aiohttp import web


@dataclass
class Reply:
    """What the server answers. Plain text stands for Reply(text)."""

    text: str | None = None
    calls: list = field(default_factory=list)
    """(name, arguments) pairs. Arguments that are text are sent as they are."""
    finish: str | None = None
    """length or content_filter, on either API."""
    reasoning: str | None = None
    usage: tuple | None = (100, 20)
    """Input and output tokens, and optionally cached ones."""
    message: dict = field(default_factory=dict)
    """Fields that replace those of a Chat Completions message."""
    body: object = None
    """The whole body instead: JSON values, or text as it is."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    disconnect: bool = False
    """Drop the connection: halfway through a stream, else before any answer."""


def failure(status, message="The server had an error.", code=None, **options):
    error = {"message": message, "type": code or "error", "param": None, "code": code}
    return Reply(status=status, body={"error": error}, **options)


def in_order(*replies):
    """A model that gives these replies one by one, and then repeats the last."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


@dataclass
class Request:
    path: str
    headers: dict
    """With lower-case names."""
    body: dict

    @property
    def api(self):
        return "responses" if self.path.endswith("/responses") else "chat"

    @property
    def model(self):
        return self.body.get("model")

    @cached_property
    def messages(self):
        """The conversation in the Chat Completions shape, whichever API carried it. Each `content` is text."""
        if self.api == "chat":
            return [message | {"content": _text(message.get("content"))} for message in self.body["messages"]]
        items = self.body["input"]
        items = [{"role": "user", "content": items}] if isinstance(items, str) else items
        system = [{"role": "system", "content": self.body["instructions"]}] if self.body.get("instructions") else []
        return system + [_as_message(item) for item in items if item.get("type") != "reasoning"]

    @property
    def system(self):
        return "\n".join(m["content"] for m in self.messages if m["role"] in ("system", "developer"))

    @property
    def last(self):
        return self.messages[-1]

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools") or ()]


class ModelServer:
    """`model` maps a Request to a Reply or text. It runs on the server's one thread, so use Reply.delay to wait."""

    def __init__(self, model=lambda request: "Is there anything else I can help with?", *, keep=True):
        self.model, self.keep = model, keep
        self.requests = []
        self.most_at_once = self._at_once = 0
        self._crash = None

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve(listener)], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self._loop.close()
        if self._crash:
            raise self._crash

    async def _serve(self, listener):
        app = web.Application(client_max_size=2**28)
        app.add_routes(web.post(f"/v1/{path}", self._handle) for path in ("chat/completions", "responses"))
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=2048).start()
        await self._stop.wait()
        await runner.cleanup()

    async def _handle(self, http):
        request = Request(http.path, {k.lower(): v for k, v in http.headers.items()}, json.loads(await http.read()))
        if self.keep:
            self.requests.append(request)
        try:
            reply = self.model(request)
        except Exception as error:  # a failed assertion in the test's model must fail the test
            self._crash, reply = error, failure(400, repr(error))
        reply = Reply(reply) if isinstance(reply, str) else reply
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            await asyncio.sleep(reply.delay)
            return await _send(http, request, reply)
        finally:
            self._at_once -= 1


async def _send(http, request, reply):
    build, stream = (_completion, _chunks) if request.api == "chat" else (_response, _events)
    body = build(request, reply) if reply.body is None else reply.body
    if request.body.get("stream") and reply.body is None and reply.status == 200:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", **reply.headers})
        await response.prepare(http)
        events = list(stream(request, body))
        for event in events[: len(events) // 2] if reply.disconnect else events:
            await response.write(event.encode())
    else:
        text, kind = (body, "text/html") if isinstance(body, str) else (json.dumps(body), "application/json")
        response = web.Response(text=text, status=reply.status, headers={"Content-Type": kind, **reply.headers})
    if reply.disconnect:
        http.transport.close()
    return response


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _as_message(item):
    if item.get("type") == "function_call":
        function = {"name": item["name"], "arguments": item["arguments"]}
        call = {"id": item["call_id"], "type": "function", "function": function}
        return {"role": "assistant", "content": "", "tool_calls": [call]}
    if item.get("type") == "function_call_output":
        return {"role": "tool", "tool_call_id": item["call_id"], "content": _text(item["output"])}
    return {"role": item["role"], "content": _text(item["content"])}


def _calls(request, reply):
    for index, (name, arguments) in enumerate(reply.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        yield f"call_{len(request.messages)}_{index}", {"name": name, "arguments": text}


def _usage(reply, names):
    if reply.usage is None:
        return None
    (sent, written, cached), (sent_name, written_name) = (*reply.usage, 0)[:3], names
    return {
        sent_name: sent,
        written_name: written,
        "total_tokens": sent + written,
        f"{sent_name}_details": {"cached_tokens": cached},
        f"{written_name}_details": {"reasoning_tokens": 0},
    }


def _completion(request, reply):
    message = {"role": "assistant", "content": reply.text}
    if reply.calls:
        message["tool_calls"] = [{"id": id, "type": "function", "function": f} for id, f in _calls(request, reply)]
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    finish = reply.finish or ("tool_calls" if reply.calls else "stop")
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": request.model,
        "choices": [{"index": 0, "message": message | reply.message, "finish_reason": finish}],
        "usage": _usage(reply, ("prompt_tokens", "completion_tokens")),
    }


def _response(request, reply):
    output, number = [], len(request.messages)
    if reply.reasoning:
        output.append({"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": reply.reasoning})
    if reply.text is not None:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed"}
        output.append(message | {"content": content})
    for id, function in _calls(request, reply):
        output.append({"type": "function_call", "id": f"fc_{id}", "call_id": id, "status": "completed", **function})
    reason = "max_output_tokens" if reply.finish == "length" else reply.finish
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": request.model,
        "status": "incomplete" if reason else "completed",
        "error": None,
        "incomplete_details": reason and {"reason": reason},
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": _usage(reply, ("input_tokens", "output_tokens")),
    }


def _pieces(text):
    return [text[start : start + 8] for start in range(0, len(text or ""), 8)]


def _chunks(request, body):
    [choice] = body["choices"]
    message, deltas = choice["message"], [{"role": "assistant", "content": ""}]
    deltas += [{key: piece} for key in ("reasoning_content", "content") for piece in _pieces(message.get(key))]
    for index, call in enumerate(message.get("tool_calls", ())):
        deltas.append({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
        for piece in _pieces(call["function"]["arguments"]):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    chunk = body | {"object": "chat.completion.chunk", "usage": None}
    for delta in [*deltas, {}]:
        choices = [{"index": 0, "delta": delta, "finish_reason": None if delta else choice["finish_reason"]}]
        yield f"data: {json.dumps(chunk | {'choices': choices})}\n\n"
    if request.body.get("stream_options", {}).get("include_usage"):
        yield f"data: {json.dumps(chunk | {'choices': [], 'usage': body['usage']})}\n\n"
    yield "data: [DONE]\n\n"


def _events(request, body):
    events = [("created", {"response": body | {"status": "in_progress", "output": [], "usage": None}})]
    for index, item in enumerate(body["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        empty = {key: type(item[key])() for key in ("content", "arguments") if key in item}
        events.append(("output_item.added", {"output_index": index, "item": item | empty}))
        for part in item.get("content", ()):
            within = at | {"content_index": 0}
            events.append(("content_part.added", within | {"part": part | {"text": ""}}))
            events += [("output_text.delta", within | {"delta": p, "logprobs": []}) for p in _pieces(part["text"])]
            events.append(("output_text.done", within | {"text": part["text"], "logprobs": []}))
            events.append(("content_part.done", within | {"part": part}))
        events += [("function_call_arguments.delta", at | {"delta": piece}) for piece in _pieces(item.get("arguments"))]
        events.append(("output_item.done", {"output_index": index, "item": item}))
    for number, (name, event) in enumerate([*events, (body["status"], {"response": body})]):
        data = json.dumps({"type": f"response.{name}", "sequence_number": number, **event})
        yield f"event: response.{name}\ndata: {data}\n\n"
