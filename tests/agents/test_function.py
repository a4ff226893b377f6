import asyncio
import functools
import sqlite3
import sys
import threading
import urllib.request

import httpx
import pytest
from pydantic import BaseModel

from simenv import InputError, Scenario, World
from tests.support.common import IDENTITY, scenario, trial_of
from tests.support.inprocess import DONE, ORDER, TLS, at_once, one_turn, said
from tests.support.model_server import ModelServer


class Plain:
    def __call__(self, turn):
        return DONE


class Awaiting:
    async def __call__(self, turn, text=DONE):
        return text


class Message(BaseModel):
    content: str


@pytest.mark.parametrize(
    "agent",
    [
        Plain(),
        Awaiting(),
        Awaiting().__call__,
        functools.partial(Awaiting(), text=DONE),
        lambda turn: asyncio.sleep(0, DONE),
        lambda turn: asyncio.run(Awaiting()(turn)),
        lambda turn: {"role": "assistant", "content": DONE},
        lambda turn: {"content": [{"type": "text", "text": DONE}]},
        lambda turn: {"choices": [{"message": {"content": DONE}}]},
        lambda turn: Message(content=DONE),
    ],
)
def test_any_callable_and_any_chat_shape_gives_the_reply(agent):
    trial = trial_of(one_turn(), agent)
    assert (trial.outcome, trial.messages[-1].text) == ("pass", DONE)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (42, "returned a int"),
        ({"answer": "x"}, "returned a dict"),
        ({"content": None, "tool_calls": [{"function": {"name": "wait"}}]}, "turn.call"),
        (None, "blank"),
    ],
)
def test_a_reply_that_is_no_message_fails(reply, reason):
    trial = trial_of(one_turn(), lambda turn: reply)
    assert trial.outcome == "fail" and reason in trial.reason


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


@pytest.mark.parametrize("error", [SystemExit, KeyboardInterrupt, asyncio.CancelledError, TimeoutError, Unprintable])
@pytest.mark.parametrize("is_async", [False, True])
def test_whatever_the_agent_raises_is_its_crash(error, is_async):
    def agent(turn):
        raise error

    async def async_agent(turn):
        agent(turn)

    trial = trial_of(one_turn(), async_agent if is_async else agent)
    assert (trial.outcome, trial.end.reason) == ("fail", "crash")
    assert error.__name__ in trial.reason and "test_function.py:" in trial.reason


def test_an_exit_in_one_of_the_agents_tasks_leaves_the_loop_running():
    async def leave():
        sys.exit(3)

    async def agent(turn):
        if said(turn) == "exit":
            await asyncio.create_task(leave())
        return await asyncio.sleep(0.01, DONE)

    assert [trial.outcome for trial in at_once(agent, [one_turn("exit"), one_turn()])] == ["fail", "pass"]


@pytest.mark.parametrize(
    "text",
    [
        "refused hunter2-from-env",
        "{'Authorization': 'Bearer hunter2abcdef'}",
        "{'x-api-key': 'hunter2abcdef'}",
        "Client(api_key='hunter2abcdef')",
        "GET https://host.test/v1?key=hunter2abcdef&x=1",
        "postgres://app:hunter2@db.test/shop",
        "Incorrect API key provided: sk-hunter2abcdef.",
        "x" * 478 + "hunter2-from-env",
    ],
)
def test_a_crash_stores_no_key(text, monkeypatch):
    monkeypatch.setenv("BILLING_TOKEN", "hunter2-from-env")

    def agent(turn):
        raise ExceptionGroup("tasks", [ValueError(text)])

    trial = trial_of(one_turn(), agent)
    assert "ValueError" in trial.reason and b"hunte" not in trial.to_json()


@pytest.mark.parametrize("agent", [lambda: "", lambda a, b: "", "text".upper, 3.5])
def test_what_cannot_take_a_turn_is_refused_before_any_trial(agent):
    with pytest.raises(InputError, match="one argument"):
        trial_of(one_turn(), agent)


def test_no_pool_limits_how_many_agents_run_at_once():
    everyone = threading.Barrier(80, timeout=20)

    def agent(turn):
        if said(turn) == "async":
            return in_executor()
        everyone.wait()
        return DONE

    async def in_executor():
        await asyncio.to_thread(everyone.wait)
        return DONE

    assert {trial.outcome for trial in at_once(agent, [one_turn(), one_turn("async")] * 40)} == {"pass"}


def test_state_lasts_the_conversation_and_stays_on_one_thread():
    def agent(turn):
        database = turn.state.setdefault("database", sqlite3.connect(":memory:"))
        turn.state["turns"] = database.execute("select ? + 1", [turn.state.get("turns", 0)]).fetchone()[0]
        return f"Turn {turn.state['turns']}."

    trial = trial_of(scenario(user={"script": ["One.", "Two."], "leaves_after": 2}), agent)
    assert [message.text for message in trial.messages] == ["One.", "Turn 1.", "Two.", "Turn 2."]


def test_a_module_level_async_client_works_across_trials_and_runs():
    client = httpx.AsyncClient(verify=TLS)

    async def agent(turn):
        body = {"model": "m", "messages": turn.messages}
        return (await client.post(f"{server.url}/chat/completions", json=body)).json()

    with ModelServer() as server:
        trials = at_once(agent, [one_turn()] * 3) + at_once(agent, [one_turn()] * 3)
    assert {trial.outcome for trial in trials} == {"pass"} and len(server.requests) == 6


def test_base_url_works_from_a_client_that_simenv_cannot_see():
    def agent(turn):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{turn.base_url}/policy") as response:
            assert response.status == 200 and turn.mcp_url == f"{turn.base_url}/mcp"
        return DONE

    trial = trial_of(one_turn(), agent)
    assert trial.outcome == "pass" and [call.tool for call in trial.calls] == ["fetch_policy"]


def test_a_turn_leads_to_no_world_and_no_scenario():
    def reachable(value, depth=4):
        yield value
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        for part in [*parts, *getattr(value, "__dict__", {}).values()] if depth else ():
            yield from reachable(part, depth - 1)

    found = []

    def agent(turn):
        found.extend(reachable([turn.tools, turn.base_url, turn.call("verify_identity", IDENTITY), turn]))
        return DONE

    assert trial_of(one_turn(), agent).outcome == "pass"
    assert not [value for value in found if isinstance(value, World | Scenario) or "broken-mug" in str(value)]


def test_a_turn_that_is_kept_for_another_trial_is_refused():
    turns, both = [], threading.Barrier(2, timeout=10)

    def agent(turn):
        turns.append(turn)
        both.wait()
        try:
            turns[0].call("query_order", ORDER)
        finally:
            both.wait()
        return DONE

    trials = sorted(at_once(agent, [one_turn()] * 2), key=lambda trial: trial.outcome)
    assert [(trial.outcome, len(trial.calls)) for trial in trials] == [("error", 0), ("pass", 1)]
    assert "turn of another trial" in trials[0].reason


def test_a_crash_is_placed_from_the_working_folder(monkeypatch, request):
    monkeypatch.chdir(request.path.parent)
    assert "(test_function.py:" in trial_of(scenario(), lambda _: 1 / 0).reason
