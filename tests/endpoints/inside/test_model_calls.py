import asyncio
import gzip
import json

import httpx
import openai
import pytest

from tests.support.common import trial_of
from tests.support.inprocess import DONE, TLS, at_once, one_turn
from tests.support.model_server import ModelServer, Reply, failure, in_order
from tests.support.production import production

KEY = "opaque0credential"
CHAT = {"model": "m", "messages": [{"role": "user", "content": "Hello."}]}
ANTHROPIC = {"anthropic-version": "2023-06-01"}


def chatting(server, retries=0, **options):
    http_client = openai.DefaultHttpxClient(verify=TLS)
    client = openai.OpenAI(base_url=server.url, api_key=KEY, max_retries=retries, http_client=http_client)

    def agent(turn):
        reply = client.chat.completions.create(model="m", messages=turn.messages, **options)
        if not options.get("stream"):
            return reply
        return "".join(chunk.choices[0].delta.content or "" for chunk in reply if chunk.choices)

    return agent


@pytest.mark.parametrize("options", [{}, {"stream": True, "stream_options": {"include_usage": True}}])
def test_a_call_becomes_a_span_with_tokens_timing_and_cost(options):
    with ModelServer(lambda request: Reply(DONE, delay=0.02)) as server:
        [trial] = at_once(chatting(server, **options), [one_turn()], agent={"prices": {"input": 2, "output": 10}})
    [span] = trial.model_calls
    assert (trial.outcome, trial.messages[-1].text) == ("pass", DONE) and KEY.encode() not in trial.to_json()
    assert (span.role, span.model, span.tokens, span.cost, span.error) == ("agent", "m", 120, 0.0004, None)
    assert span.real_duration_ms >= 20 and (span.real_first_token_ms is not None) == bool(options)


@pytest.mark.parametrize("transport", [openai.DefaultAsyncHttpxClient, openai.DefaultAioHttpClient])
def test_an_async_stream_of_the_responses_api_is_recorded(transport):
    async def agent(turn):
        async with openai.AsyncOpenAI(base_url=server.url, api_key=KEY, http_client=transport(verify=TLS)) as client:
            events = await client.responses.create(model="m", input="Hello.", stream=True)
            return "".join([event.delta async for event in events if event.type == "response.output_text.delta"])

    with ModelServer() as server:
        trial = trial_of(one_turn(), agent)
    [span] = trial.model_calls
    assert (trial.outcome, span.tokens, span.finish_reason) == ("pass", 120, "stop") and span.real_first_token_ms


def test_missing_usage_stays_unknown():
    with ModelServer() as server:
        [span] = trial_of(one_turn(), chatting(server, stream=True)).model_calls
    assert (span.tokens, span.cost, span.error) == (None, None, None)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (failure(500), "error"),
        (failure(429), "error"),
        (failure(401, f"Incorrect key: {KEY}"), "error"),
        (failure(400, "Your credit balance is too low."), "error"),
        (Reply(disconnect=True), "error"),
        (Reply("", finish="insufficient_system_resource"), "error"),
        (Reply("", finish="content_filter"), "error"),
        (Reply("", finish="length"), "fail"),
        (Reply(DONE, delay=30), "error"),
        (failure(400, f"Unknown parameter, said {KEY}"), "fail"),
        (failure(400, "Too long.", "context_length_exceeded"), "fail"),
    ],
)
def test_only_the_providers_own_failure_excuses_the_agent(reply, outcome):
    with ModelServer(lambda request: reply) as server:
        trial = trial_of(one_turn(), chatting(server), turn_timeout=0.5 if reply.delay else 20)
    assert trial.outcome == outcome and KEY.encode() not in trial.to_json()


def test_a_failure_among_calls_made_at_once_excuses_the_crash():
    async def agent(turn):
        async def ask(model):
            (await client.post(f"{server.url}/chat/completions", json=CHAT | {"model": model})).raise_for_status()

        await asyncio.gather(ask("down"), ask("quick"), ask("slow"))

    replies = {"down": failure(503, delay=0.2), "quick": Reply(DONE), "slow": Reply(DONE, delay=30)}
    with ModelServer(lambda request: replies[request.model]) as server:
        client = httpx.AsyncClient(verify=TLS)
        trial = trial_of(one_turn(), agent)
    assert trial.outcome == "error" and "HTTP 503" in trial.reason


def test_a_stream_that_breaks_off_is_the_providers_failure():
    with ModelServer(lambda request: Reply(DONE, disconnect=True)) as server:
        assert trial_of(one_turn(), chatting(server, stream=True)).outcome == "error"


def test_a_retry_that_works_excuses_nothing_and_leaves_the_clock_alone():
    with ModelServer(in_order(failure(503, headers={"retry-after-ms": "20"}), "")) as server:
        trial = trial_of(one_turn(), chatting(server, retries=1))
    assert (trial.outcome, [span.error for span in trial.model_calls]) == ("fail", ["HTTP 503", None])
    assert len({span.sim_time for span in trial.spans}) == 1


def test_an_agent_that_calls_its_model_for_ever_is_not_excused_by_the_call_in_flight():
    def agent(turn):
        while True:
            client.post(f"{server.url}/chat/completions", json=CHAT)

    with ModelServer(in_order(*[DONE] * 12, Reply(delay=30))) as server, httpx.Client(verify=TLS) as client:
        assert trial_of(one_turn(), agent, turn_timeout=1).outcome == "fail"


def events(*bodies):
    return "".join(f"event: {body['type']}\ndata: {json.dumps(body)}\n\n" for body in bodies).encode()


CLAUDE = {"type": "message", "usage": {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 1}}
CLAUDE_STREAM = events(
    {"type": "message_start", "message": CLAUDE},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Hi"}},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 20}},
    {"type": "message_stop"},
)
GEMINI = {"usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}}


@pytest.mark.parametrize(
    ("path", "asked", "reply", "headers", "tokens"),
    [
        ("/v1/messages", CHAT, gzip.compress(json.dumps(CLAUDE).encode()), {"Content-Encoding": "gzip"}, (100, 1)),
        ("/v1/messages", CHAT, CLAUDE_STREAM, {"Content-Type": "text/event-stream"}, (100, 20)),
        ("/v1beta/models/m:generateContent", {"contents": [{"parts": []}]}, json.dumps(GEMINI).encode(), {}, (100, 20)),
        ("/api/chat", CHAT, b'{"done": false}\n{"prompt_eval_count": 9, "eval_count": 2}\n', {}, (9, 2)),
        ("/v1/embeddings", {"model": "m", "input": "Hi"}, b'{"usage": {"prompt_tokens": 3}}', {}, (3, 0)),
        ("/chat/completions", CHAT, b'{"usage": [], "choices": 3}', {}, (None, None)),
    ],
    ids=["anthropic", "anthropic-stream", "gemini", "ollama", "embeddings", "odd"],
)
def test_other_apis_are_recorded(path, asked, reply, headers, tokens, monkeypatch):
    def agent(turn):
        return httpx.post(server.url + path, json=asked, headers=ANTHROPIC, verify=TLS).reason_phrase

    with production(reply, headers) as server:
        if "embeddings" in path:
            monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        trial = trial_of(one_turn(), agent)
    [span] = trial.model_calls
    assert (trial.outcome, span.model, span.error, span.input_tokens, span.output_tokens) == (
        "pass",
        "m",
        None,
        *tokens,
    )


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/messages", {"to": "dana@example.com", "text": "Your refund is on its way."}),
        ("/v1/messages", CHAT),
        ("/surveys/1/responses", {"model": "Stoneware mug", "input": "It broke."}),
        ("/tasks/1/completions", {"model": "Stoneware mug"}),
        ("/chat/completions", {"model": "Stoneware mug", "messages": ["It broke."]}),
        ("/chat/completions", [CHAT]),
    ],
)
def test_production_that_only_looks_like_a_model_is_refused(path, body):
    with production() as server:
        trial = trial_of(one_turn(), lambda turn: httpx.post(server.url + path, json=body, verify=TLS))
    assert (server.paths, trial.model_calls) == ([], []) and "--allow-host" in trial.reason
