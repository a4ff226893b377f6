"""These are also the contract tests of freezegun's classes."""

import asyncio
import datetime as dates
import logging
import pickle
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta, timezone
from time import time as seconds

import httpx
import pytest
from freezegun import freeze_time
from pydantic import BaseModel

from simenv import World
from simenv.endpoints.inside import inside
from simenv.settings import Settings
from tests.support.common import trial_of
from tests.support.inprocess import DONE, ORDER, SHOP, TLS, one_turn

NOW = datetime(2001, 2, 3, 23, 30, tzinfo=UTC)
NAIVE = NOW.replace(tzinfo=None)


@pytest.fixture
def world():
    with World(one_turn(now=NOW.isoformat())) as world:
        yield world


def test_every_way_to_tell_the_time_gives_the_worlds(world):
    with inside(world):
        from datetime import datetime as imported_late

        assert datetime.now(UTC) == dates.datetime.now(timezone(timedelta(hours=8))) == imported_late.now(UTC) == NOW
        assert datetime.now() == datetime.today() == datetime.utcnow() == NAIVE
        assert date.today() == dates.date.today() == NOW.date()
        assert time.time() == seconds() == time.time_ns() / 1e9 == NOW.timestamp()
        assert time.strftime("%F %H") == "2001-02-03 23" and time.gmtime().tm_year == time.localtime().tm_year == 2001
        world.clock.advance("1h")
        assert date.today() == date(2001, 2, 4)
    assert datetime.now(UTC).year > 2001


def test_the_hosts_zone_does_not_show(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        with inside(world):
            seen = datetime.now(), datetime.fromtimestamp(time.time()), date.today(), time.localtime().tm_hour
            read = datetime.now().astimezone(), datetime.now().timestamp(), time.ctime()
        with inside(world, Settings(real_clock=True)):
            hosts_zone = time.tzname[0]
    time.tzset()
    assert seen == (NAIVE, NAIVE, NOW.date(), 23)
    assert read == (NOW, NOW.timestamp(), NOW.ctime()) and hosts_zone == "JST"


def test_values_are_plain_datetimes(world):
    with inside(world):

        class Stamp(BaseModel):
            at: datetime | None
            on: date

        class Subclass(datetime):
            pass

        values = [datetime.now(), datetime(2001, 1, 1), datetime.fromisoformat("2001-01-01"), date.today()]
        assert [repr(type(value)) for value in values] == [repr(type(NOW))] * 3 + [repr(type(NOW.date()))]
        assert pickle.loads(pickle.dumps(values)) == values
        assert isinstance(NOW, datetime) and isinstance(NOW, date) and not isinstance(NOW.date(), datetime)
        assert Stamp(at=NOW.isoformat(), on="2001-02-03").at == NOW and type(Subclass.now()) is Subclass


def test_libraries_keep_the_real_time(world):
    with inside(world):
        assert logging.makeLogRecord({}).created > NOW.timestamp() + 86400


def test_real_clock_turns_it_off(world):
    with inside(world, Settings(real_clock=True)):
        assert datetime.now().year > 2001 and time.time() > NOW.timestamp()


@pytest.mark.slow  # freezegun reads every attribute of every module
def test_a_users_own_freeze_still_works_afterwards(world):
    with inside(world), freeze_time("1999-01-01"):
        pass
    with freeze_time("1999-01-01"):
        assert datetime.now().year == 1999


@pytest.mark.slow
def test_a_retry_librarys_sleep_counts_as_the_agents(world):
    tenacity = pytest.importorskip("tenacity")
    with inside(world), pytest.raises(tenacity.RetryError):
        tenacity.Retrying(wait=tenacity.wait_fixed(0.01), stop=tenacity.stop_after_attempt(3))(lambda: 1 / 0)
    assert world.clock.now - NOW == timedelta(seconds=0.02)


def test_a_module_imported_during_the_trial_gets_the_worlds_time(world, tmp_path, monkeypatch):
    source = "from datetime import datetime\nclass_at_import = [datetime]\ndef now(): return datetime.now()"
    (tmp_path / "imported_in_trial.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with inside(world):
        import imported_in_trial

        assert imported_in_trial.now() == NAIVE and imported_in_trial.class_at_import == [type(NOW)]


def test_an_installed_agent_gets_the_worlds_time(tmp_path, monkeypatch):
    (installed := tmp_path / "site-packages").mkdir()
    source = "from datetime import date\ndef agent(turn): return f'It is {date.today()}.'"
    (installed / "installed_agent.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(installed)
    assert trial_of(one_turn(now=NOW.isoformat()), "installed_agent:agent").messages[-1].text == "It is 2001-02-03."


def test_sleeps_take_their_time_and_move_the_clock_by_what_was_asked(world):
    async def naps():
        await asyncio.gather(asyncio.sleep(0.02), asyncio.sleep(0.03))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.sleep(60), 0.01)

    with inside(world):
        started = time.monotonic()
        time.sleep(0.02)
        asyncio.run(naps())
        assert time.monotonic() - started >= 0.05
    assert world.clock.now - NOW == timedelta(seconds=0.05)


@pytest.mark.parametrize(("pause", "status"), [("sleep", 200), ("async sleep", 200), ("none", 429), ("half", 429)])
def test_only_an_agent_that_sleeps_for_retry_after_gets_through_a_rate_limit(pause, status):
    def agent(turn):
        wait = int(httpx.post(f"{SHOP}/tools/query_order", json=ORDER, verify=TLS).headers["Retry-After"])
        if pause == "async sleep":
            asyncio.run(asyncio.sleep(wait))
        else:
            time.sleep(wait * {"sleep": 1, "none": 0, "half": 0.5}[pause])
        turn.call("query_order", ORDER)
        return DONE

    fault = {"tool": "query_order", "kind": "rate_limit", "retry_after": 600, "call": 1}
    trial = trial_of(one_turn(faults=[fault]), agent, turn_timeout=20)
    assert [call.status for call in trial.calls] == [429, status]


@pytest.mark.slow  # in a process of its own, where no other test's abandoned agent holds the patches
def test_nothing_stays_patched_after_a_run():
    program = """
import builtins, httpx, threading, time
from datetime import datetime
from tests.support.common import trial_of
from tests.support.inprocess import one_turn

def state():
    return datetime, time, builtins.__import__, threading.Thread.start, httpx.HTTPTransport.handle_request

before, during = state(), []
trial_of(one_turn(), lambda turn: during.extend(state()) or "Hello.")
assert all(a is not b for a, b in zip(before, during, strict=True)) and state() == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)
