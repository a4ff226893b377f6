"""These are also the contract tests of endpoints/inside/hooks.py."""

import asyncio
import threading
import time
from contextlib import suppress

import httpx
import pytest

from tests.support.common import REFUND, cli, scenario_file, trial_of
from tests.support.inprocess import DONE, SHOP, TLS, at_once, one_turn, said
from tests.support.production import production

LIMIT = 0.5


def busy():
    while True:
        with suppress(Exception):
            sum(range(100))


def naps():
    while True:
        time.sleep(0.05)


HANGS = {"sleep": lambda: time.sleep(3600), "naps": naps, "busy": busy}


@pytest.mark.parametrize("hang", HANGS)
@pytest.mark.parametrize("is_async", [False, True])
def test_a_hung_agent_fails_alone_and_is_stopped(hang, is_async):
    stopped = threading.Event()

    def agent(turn):
        if said(turn) == "hang":
            try:
                HANGS[hang]()
            finally:
                stopped.set()
        return DONE

    async def async_agent(turn):
        await asyncio.sleep(0.01 if said(turn) == "hang" else 0.05)  # so that the others are under way
        return agent(turn)

    scenarios = [one_turn(), one_turn("hang"), one_turn()]
    trials = at_once(async_agent if is_async else agent, scenarios, turn_timeout=LIMIT)
    assert [trial.outcome for trial in trials] == ["pass", "fail", "pass"]
    assert trials[1].end.reason == "turn_timeout" and stopped.wait(5)


@pytest.mark.slow  # it leaves a thread behind, as it must
def test_the_loop_goes_on_without_a_thread_that_nothing_can_interrupt():
    release, resumed = threading.Event(), threading.Event()

    async def agent(turn):
        await asyncio.sleep(0.01 if said(turn) == "hang" else 0.05)
        if said(turn) == "hang":
            release.wait()
            resumed.set()
        return DONE

    trials = at_once(agent, [one_turn(), one_turn("hang")], turn_timeout=LIMIT)
    assert [trial.outcome for trial in trials] == ["pass", "fail"]
    release.set()
    assert not resumed.wait(0.2)
    assert trial_of(one_turn(), agent).outcome == "pass"


def test_an_agent_that_awaits_for_ever_is_cancelled():
    cancelled = threading.Event()

    async def agent(turn):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    assert trial_of(one_turn(), agent, turn_timeout=0.1).end.reason == "turn_timeout"
    assert cancelled.wait(5)


def test_agents_that_block_the_loop_in_turn_are_each_charged_their_own_time():
    async def agent(turn):
        threading.Event().wait(0.25)  # as a sync model client does in an async function
        return DONE

    assert [trial.outcome for trial in at_once(agent, [one_turn()] * 5, turn_timeout=0.8)] == ["pass"] * 5


def test_an_abandoned_agent_reaches_neither_a_later_world_nor_production():
    wake, finished, refusals = threading.Event(), threading.Event(), []

    def stubborn(turn):
        with suppress(BaseException):
            wake.wait()
        for attempt in (
            lambda: turn.call("process_refund", REFUND),
            lambda: client.post(f"{SHOP}/tools/process_refund", json=REFUND),
            lambda: client.get(server.url),
        ):
            try:
                attempt()
            except BaseException as error:
                refusals.append(type(error).__name__)
        finished.set()

    def later(turn):
        wake.set()
        return DONE if finished.wait(5) else ""

    with production() as server, httpx.Client(verify=TLS) as client:
        assert trial_of(one_turn(), stubborn, turn_timeout=0.1).outcome == "fail"
        trial = trial_of(one_turn(), later)
    assert (trial.outcome, trial.calls, server.paths, refusals) == ("pass", [], [], ["TrialOver"] * 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        "def agent(turn): threading.Event().wait()",
        "def agent(turn): ThreadPoolExecutor().submit(threading.Event().wait).result()",
        "async def agent(turn): threading.Event().wait()",
        "async def agent(turn): await asyncio.to_thread(threading.Event().wait)",
    ],
)
def test_a_hung_agent_does_not_hold_up_the_exit(source, tmp_path):
    imports = "import asyncio, threading\nfrom concurrent.futures import ThreadPoolExecutor\n"
    (tmp_path / "hung.py").write_text(imports + source, encoding="utf-8")
    (tmp_path / "pyproject.toml").write_text('[tool.simenv]\nturn_timeout = "500ms"', encoding="utf-8")
    done = cli("run", scenario_file(tmp_path), "--agent", "hung.py:agent", "-k", 2, cwd=tmp_path, timeout=60)
    assert done.returncode == 1 and "Traceback" not in done.stderr
