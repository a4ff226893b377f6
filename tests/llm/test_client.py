import asyncio
import json
import random
import time
from collections import Counter

import pytest

from simenv.errors import InputError
from simenv.llm.model import Model
from simenv.llm.reuse import reusing
from simenv.record.trial import Trial
from simenv.runner.cast import Cast
from simenv.runner.trial import play
from simenv.settings import Role, Settings
from tests.support.common import LOST_REPLY, check, scenario, trial_of
from tests.support.model_server import ModelServer, Reply, failure, in_order
from tests.support.models import DONE, agent_trial, both_sides, refunding, role

KEY = "k3y-of-the-account-0123456789"
AT_ONCE = {"retry-after-ms": "1"}


def ask(settings, times=1):
    async def main():
        model, spans = Model(Role.read(settings), "agent", Settings()), []
        chat = model.chat("Be brief.")
        chat.say("user", "Hello")
        try:
            asks = (model.ask(chat, lambda span: spans.append(span) or span) for _ in range(times))
            return await asyncio.gather(*asks), spans
        finally:
            await model.close()

    return asyncio.run(main())


def after(*troubles):
    """The refunding model, once these replies are used up."""
    left = list(troubles)
    return lambda request: left.pop(0) if left else refunding(request)


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize("stream", [False, True])
def test_a_call_records_tokens_cost_and_timings(api, stream):
    prices = {"input": 2, "output": 10, "cached_input": 0.5}
    with ModelServer(lambda request: Reply("Grüße, 你好 🙂", usage=(1000, 50, 400), delay=0.02)) as server:
        [reply], [span] = ask(role(server, api=api, stream=stream, prices=prices, params={"seed": 0}))
    assert reply.text == "Grüße, 你好 🙂"
    assert (span.input_tokens, span.output_tokens, span.cached_tokens, span.finish_reason) == (1000, 50, 400, "stop")
    assert span.cost == pytest.approx((600 * 2 + 400 * 0.5 + 50 * 10) / 1e6)
    assert 15 <= span.real_first_token_ms <= span.real_duration_ms if stream else span.real_first_token_ms is None
    [request] = server.requests
    assert (request.api, request.body["seed"], request.system) == (api, 0, "Be brief.")
    assert not request.body.keys() & {"temperature", "tools"}


@pytest.mark.parametrize("usage", [None, (0, 0)])
def test_missing_usage_stays_unknown_and_cannot_pass_a_budget(usage):
    case = scenario(graders=[{"type": "transcript", "max_tokens": 1000}], solution=None)
    trial, _ = agent_trial(lambda request: Reply("Goodbye.", usage=usage), case, prices={"input": 1, "output": 1})
    assert {(span.tokens, span.cost) for span in trial.model_calls} == {(None, None)}
    assert (check(trial, "transcript").outcome, trial.outcome) == ("error", "error")


@pytest.mark.parametrize(
    "trouble",
    [
        failure(429, "You exceeded your current quota of requests per minute.", headers=AT_ONCE),
        Reply(status=502, body="<html>Bad gateway</html>", headers=AT_ONCE),
        Reply(body="<html>Sign in to this network</html>"),
        Reply(body={"error": {"message": "Upstream overloaded", "code": 502}}),
        Reply(body={"choices": []}),
        Reply("I have ref", finish="error"),
        Reply(DONE, disconnect=True),
        Reply(
            body='data: {"choices": [{"delta": {"content": "I"}}]}\n\n', headers={"Content-Type": "text/event-stream"}
        ),
    ],
)
def test_a_passing_outage_is_retried_and_counted(trouble, monkeypatch):
    monkeypatch.setattr("simenv.llm.model._FIRST_WAIT", 0.001)
    trial, _ = agent_trial(after(trouble, trouble), retries=2, stream=True)
    assert trial.outcome == "pass"
    assert [(span.retries, span.error) for span in trial.model_calls[:2]] == [(2, None), (0, None)]


def test_retries_are_bounded_and_end_in_error():
    trial, requests = agent_trial(lambda request: failure(503, "Overloaded", headers=AT_ONCE), retries=3)
    assert (trial.outcome, len(requests)) == ("error", 4)
    assert "after 4 attempts: HTTP 503: Overloaded" in trial.reason


def test_retry_after_is_waited_for_unless_it_is_too_long():
    trial, _ = agent_trial(after(failure(429, headers={"Retry-After": "0.7"})), retries=1)
    assert trial.model_calls[0].real_start_ms >= 700
    dates = {"Retry-After": "Mon, 30 Mar 2026 11:00:00 GMT", "Date": "Mon, 30 Mar 2026 10:00:00 GMT"}
    trial, requests = agent_trial(after(failure(429, headers=dates)), retries=5)
    assert (trial.outcome, len(requests)) == ("error", 1)
    assert "3600 seconds" in trial.reason


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (failure(401, f"Incorrect API key provided: {KEY}", "invalid_api_key"), "refused the key.*Set MY_KEY"),
        (failure(404, "The model `m` does not exist", "model_not_found"), "does not exist.*model's name"),
        (failure(429, "You exceeded your current quota", "insufficient_quota"), "no quota left"),
        (failure(402, "Payment required"), "no quota left"),
        (failure(400, "Unsupported parameter: 'temperature'"), "temperature.*params"),
    ],
)
def test_what_the_user_must_mend_stops_the_run_at_once(reply, message, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with ModelServer(lambda request: reply) as server, pytest.raises(InputError, match=message) as raised:
        trial_of(scenario(), role(server, retries=5, api_key_env="MY_KEY"))
    assert len(server.requests) == 1
    assert KEY not in str(raised.value)


def test_a_refusal_after_the_settings_have_worked_ends_only_its_trial():
    trial, requests = agent_trial(in_order(Reply(calls=[("fetch_policy", {})]), failure(400, "Bad turn")), retries=5)
    assert (trial.outcome, len(requests)) == ("error", 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "no key.*OPENAI_API_KEY"),
        ({"use": "openai:"}, "no name"),
        ({"api_key_env": "NO_SUCH_KEY", "base_url": "http://127.0.0.1/v1"}, "Set NO_SUCH_KEY"),
        ({"api_key_env": KEY}, "not the key"),
        ({"base_url": "localhost:8000"}, "not a URL"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "password"),
        ({"params": {"stream": True}}, "Remove it"),
        ({"prompt": "prompts/missing.md"}, "no file"),
    ],
)
def test_bad_settings_are_refused_before_any_call(settings, message):
    with pytest.raises(InputError, match=message) as raised:
        Cast(Settings().replace(agent={"use": "openai:m", **settings}))
    assert KEY not in str(raised.value)


def test_the_default_api_is_responses_on_openai_and_chat_elsewhere(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    for url, key in ((None, "input"), ("http://127.0.0.1/v1", "messages")):
        model = Model(Role(use="openai:m", base_url=url), "agent", Settings())  # no request is sent
        assert key in json.loads(model.chat("").request)


def test_a_key_goes_only_to_the_url_that_it_was_set_for(monkeypatch):
    with ModelServer() as home, ModelServer() as other:
        ambient = {"API_KEY": KEY, "ADMIN_KEY": KEY, "ORG_ID": KEY, "PROJECT_ID": KEY, "BASE_URL": home.url}
        for name, value in (ambient | {"CUSTOM_HEADERS": f"X-Gateway: {KEY}\nAuthorization: Bearer {KEY}"}).items():
            monkeypatch.setenv(f"OPENAI_{name}", value)
        monkeypatch.setenv("OTHER_KEY", "other\n")
        for settings in ("openai:m", role(home), role(other), role(other, api_key_env="OTHER_KEY")):
            ask(settings)
    assert [request.headers["authorization"] for request in home.requests] == [f"Bearer {KEY}"] * 2
    assert home.requests[0].headers["x-gateway"] == home.requests[0].headers["openai-organization"] == KEY
    assert [request.headers.get("authorization") for request in other.requests] == [None, "Bearer other"]
    assert KEY not in str(other.requests)


def test_a_redirect_is_not_followed():
    with ModelServer() as other:
        moved = Reply(status=307, body="", headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(InputError, match="redirects to"):
            agent_trial(lambda request: moved)
    assert other.requests == []


def test_a_key_that_an_error_quotes_reaches_no_record(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    trial, _ = agent_trial(lambda request: failure(500, f"Crashed on {request.headers}"), api_key_env="MY_KEY")
    assert trial.outcome == "error"
    assert b"[key]" in trial.to_json()
    assert KEY.encode() not in trial.to_json()


@pytest.mark.parametrize("stream", [False, True])
def test_half_an_emoji_does_not_spoil_the_record(stream):
    trial, _ = agent_trial(lambda request: "Goodbye \ud83d", stream=stream)
    assert Trial.from_json(trial.to_json()).messages[1].text == "Goodbye �"


@pytest.mark.parametrize(("calls", "delay"), [(110, 1.5), pytest.param(1100, 15, marks=pytest.mark.slow)])
def test_no_hidden_pool_limits_concurrency(calls, delay):
    """aiohttp's own limit is 100, and the SDK's is 1,000."""
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 3 * calls), hard))
    with ModelServer(lambda request: Reply("Hi", delay=delay)) as server:
        ask(role(server), times=calls)
    assert server.most_at_once == calls


@pytest.mark.parametrize(
    ("agent", "settings", "cause"),
    [
        ({"timeout": "0.05s"}, {}, "no answer within"),
        ({}, {"turn_timeout": "0.1s"}, "time ran out"),
    ],
)
def test_a_slow_provider_is_never_the_agents_fail(agent, settings, cause):
    trial, _ = agent_trial(lambda request: Reply("Hi", delay=30), settings=settings, **agent)
    assert trial.outcome == "error"
    assert cause in trial.reason


def test_waiting_for_the_rate_limit_is_never_the_agents_fail():
    trial, _ = agent_trial(refunding, settings={"requests_per_minute": 1.5, "turn_timeout": "1s"})
    assert trial.outcome == "error"
    assert "requests_per_minute" in trial.reason


def test_all_roles_share_one_rate_limit_divided_among_the_workers():
    with ModelServer(both_sides) as server:
        started = time.monotonic()
        trial = trial_of(scenario(), role(server), user=role(server), requests_per_minute=1200, workers=2)
    assert len(trial.model_calls) == 8
    assert time.monotonic() - started >= 0.7


def test_a_rerun_pays_only_from_where_it_departs():
    with ModelServer(both_sides) as server:
        cast = {"agent": role(server, prices={"input": 1, "output": 1}), "user": role(server, api="responses")}
        first = Trial.from_json(trial_of(scenario(), **cast).to_json())
        with reusing(first.spans):
            same = trial_of(scenario(), **cast)
        assert len(server.requests) == 8
        with reusing(first.spans):
            faulty = trial_of(scenario(), added=[LOST_REPLY], **cast)
        assert len(server.requests) == 9
        trial_of(scenario(), **cast)
        assert len(server.requests) == 17
    assert same.outcome == "pass"
    assert [message.text for message in same.messages] == [message.text for message in first.messages]
    assert {(span.reused, span.cost, span.tokens) for span in same.model_calls} == {(True, 0, 120)}
    assert [span.reused for span in faulty.model_calls] == [True] * 6 + [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("retries", [0, 5])
def test_a_server_that_fails_a_fifth_of_its_calls_fails_no_agent(retries):
    dice, case = random.Random(0), scenario()
    troubles = [failure(500), failure(503), failure(429, headers=AT_ONCE), Reply("I", disconnect=True)]
    troubles += [Reply(body="<html>"), Reply(body={"choices": []}), Reply("Late", delay=60)]

    async def main(settings):
        numbers = iter(range(1000))

        async def work():
            return [(await play(case, number, cast)).outcome for number in numbers]

        async with Cast(settings) as cast:
            return Counter(outcome for done in await asyncio.gather(*(work() for _ in range(50))) for outcome in done)

    def flaky(request):
        return dice.choice(troubles) if dice.random() < 0.2 else both_sides(request)

    with ModelServer(flaky, keep=False) as server:
        side = role(server, retries=retries, timeout="2s")
        outcomes = asyncio.run(main(Settings().replace(agent=side, user=side | {"stream": True})))
    print(outcomes)
    assert outcomes["pass"] + outcomes["error"] == 1000
    assert outcomes["pass"] >= 990 if retries else outcomes["error"] >= 500
