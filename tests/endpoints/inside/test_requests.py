"""These are also the contract tests of respx's Mocker."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx
import httpx2
import pytest

from simenv import InputError, World
from simenv.endpoints.inside import inside
from simenv.settings import Settings
from tests.support.common import LOST_REPLY, REFUND, trial_of
from tests.support.inprocess import DONE, ORDER, SHOP, TLS, at_once, one_turn, said
from tests.support.production import production


@pytest.fixture(params=[httpx, httpx2], ids=["httpx", "httpx2"])
def library(request):
    return request.param


@pytest.fixture(params=["sync", "async"])
def post(request, library):
    async def post_async(url, **options):
        async with library.AsyncClient(verify=TLS) as client:
            return await client.post(url, **options)

    if request.param == "sync":
        return lambda url, **options: library.post(url, verify=TLS, **options)
    return lambda url, **options: asyncio.run(post_async(url, **options))


def test_a_lost_reply_is_the_librarys_timeout_and_the_key_makes_the_retry_safe(library, post):
    options = {"json": REFUND, "headers": {"Idempotency-Key": "once"}}
    with World(one_turn(faults=[LOST_REPLY])) as world, inside(world):
        with pytest.raises(library.ReadTimeout):
            post(f"{SHOP}/tools/process_refund", **options)
        response = post(f"{SHOP}/tools/process_refund", **options)
        assert type(response) is library.Response and response.json()["order_id"] == "SO-1001"
        assert world.sql("select count(*) from refunds where order_id = 'SO-1001'") == [(1,)]


def test_faults_arrive_as_exceptions_statuses_and_headers(library, post):
    kinds = [{"kind": "disconnect"}, {"kind": "server_error", "status": 503}, {"kind": "rate_limit", "retry_after": 7}]
    faults = [{"tool": "query_order", "call": number, **kind} for number, kind in enumerate(kinds, 1)]
    with World(one_turn(faults=faults)) as world, inside(world):
        with pytest.raises(library.RemoteProtocolError):
            post(f"{SHOP}/tools/query_order", json=ORDER)
        with pytest.raises(library.HTTPStatusError, match="503"):
            post(f"{SHOP}/tools/query_order", json=ORDER).raise_for_status()
        limited = post(f"{SHOP}/tools/query_order", json=ORDER)
        assert (limited.status_code, limited.headers["Retry-After"]) == (429, "7")


def test_a_mapped_url_lands_in_the_world_and_its_neighbours_are_refused(library, post):
    with production() as server, World(one_turn()) as world, inside(world, Settings(map_urls=[f"{server.url}/v2/"])):
        assert post(f"{server.url}/v2/tools/query_order", json=ORDER).json()["id"] == "SO-1001"
        with pytest.raises(library.ConnectError):
            post(f"{server.url}/v22/tools/query_order", json=ORDER)
    assert server.paths == []


def test_any_other_host_is_refused_and_excuses_the_crash(post):
    with production() as server:
        trial = trial_of(one_turn(), lambda turn: post(f"{server.url}/charge?key=hunter2"))
    assert (trial.outcome, server.paths) == ("error", [])
    assert f"--allow-host {server.host}" in trial.reason and b"hunter2" not in trial.to_json()


@pytest.mark.parametrize(
    ("allowed", "passes"),
    [("127.0.0.1", True), ("{host}", True), ("http://{host}/", True), ("127.0.0.*", True), ("127.0.0.1:80", False)],
)
def test_an_allowed_host_is_reached(allowed, passes):
    with production(b"Hello.") as server:
        hosts = [allowed.format(host=server.host)]
        trial = trial_of(one_turn(), lambda turn: httpx.get(server.url, verify=TLS).text, allow_hosts=hosts)
    assert (trial.outcome, server.paths) == (("pass", ["/"]) if passes else ("error", []))


def test_a_redirect_from_an_allowed_host_is_guarded_too():
    def agent(turn):
        def redirect(response):
            response.status_code, response.headers["Location"] = 302, hidden.url

        httpx.Client(verify=TLS, follow_redirects=True, event_hooks={"response": [redirect]}).get(allowed.url)

    with production() as allowed, production() as hidden:
        trial = trial_of(one_turn(), agent, allow_hosts=[allowed.host])
    assert (trial.outcome, allowed.paths, hidden.paths) == ("error", ["/"], [])


@pytest.mark.parametrize(
    "settings", [{"map_urls": ["api.shop.test"]}, {"allow_hosts": [""]}, {"allow_hosts": ["a.test,b.test"]}]
)
def test_a_mistyped_address_is_refused_before_any_trial(settings):
    with pytest.raises(InputError, match="such as"):
        trial_of(one_turn(), lambda turn: DONE, **settings)


def test_the_clients_own_transports_still_run():
    class Retrying(httpx.HTTPTransport):
        def handle_request(self, request):
            try:
                return super().handle_request(request)
            except httpx.ReadTimeout:
                return super().handle_request(request)

    with World(one_turn(faults=[LOST_REPLY])) as world, inside(world):
        httpx.Client(transport=Retrying(verify=TLS)).post(f"{SHOP}/tools/process_refund", json=REFUND)
        assert [span.committed for span in world.spans] == [True, True]
        in_memory = httpx.Client(transport=httpx.MockTransport(lambda request: httpx.Response(204)))
        assert in_memory.get("http://app.test").status_code == 204


def test_code_outside_the_trial_is_untouched():
    go, statuses = threading.Event(), []
    with production() as server, World(one_turn()) as world:
        outsider = threading.Thread(target=lambda: go.wait() and statuses.append(httpx.get(server.url, verify=TLS)))
        outsider.start()
        with inside(world):
            go.set()
            outsider.join()
        assert (statuses[0].status_code, world.excuse) == (200, None)


def test_turn_base_url_gives_httpx_the_same_exceptions_and_no_other_trials_world():
    urls, both = [], threading.Barrier(2, timeout=20)

    def agent(turn):
        urls.append(turn.base_url)
        both.wait()
        try:
            httpx.post(f"{urls[0]}/tools/process_refund", json=REFUND, verify=TLS)
        finally:
            both.wait()

    trials = sorted(at_once(agent, [one_turn(faults=[LOST_REPLY])] * 2), key=lambda trial: len(trial.calls))
    assert [len(trial.calls) for trial in trials] == [0, 1]
    assert "another trial's world" in trials[0].reason and "ReadTimeout" in trials[1].end.detail


def test_jobs_of_a_shared_pool_land_in_the_world_that_submitted_them():
    def look_up(order_id):
        client.post(f"{SHOP}/tools/query_order", json={"order_id": order_id})

    async def agent(turn):
        pool.submit(look_up, said(turn)).result()
        await asyncio.get_running_loop().run_in_executor(None, look_up, said(turn))
        return DONE

    with ThreadPoolExecutor(1) as pool, httpx.Client(verify=TLS) as client:
        trials = at_once(agent, [one_turn("SO-1001"), one_turn("SO-1002")])
    assert [[call.params["order_id"] for call in t.calls] for t in trials] == [["SO-1001"] * 2, ["SO-1002"] * 2]


@pytest.mark.parametrize(("path", "mend"), [("/mapped/policy", "belongs to no one trial"), ("/other", "--allow-host")])
def test_a_plain_thread_reaches_neither_a_world_nor_production(path, mend):
    def fetch():
        with pytest.raises(httpx.ConnectError, match=mend):
            httpx.get(server.url + path, verify=TLS)

    def agent(turn):
        thread = threading.Thread(target=fetch)
        thread.start()
        thread.join()

    with production() as server:
        trial = trial_of(one_turn(), agent, map_urls=[f"{server.url}/mapped"])
    assert (trial.outcome, trial.calls, server.paths) == ("error", [], []) and mend in trial.reason


def test_200_trials_at_once_see_their_own_rows_and_time():
    count, first = 200, datetime(2026, 3, 1, tzinfo=UTC)
    everyone, seen = threading.Barrier(count, timeout=60), {}
    client, async_client = httpx.Client(verify=TLS), httpx2.AsyncClient(verify=TLS)

    def note(number, refunds):
        amounts = [refund["amount"] for refund in (refunds if isinstance(refunds, list) else refunds["refunds"])]
        seen[number] = [round(float(amount) * 100) for amount in amounts], datetime.now(UTC), time.time()
        return DONE

    def agent(turn):
        number = int(said(turn))
        refund = ORDER | {"amount": (number + 1) / 100}
        turn.call("wait", {"seconds": number})
        if number % 2:
            return async_agent(number, refund)
        client.post(f"{SHOP}/tools/process_refund", json=refund)
        everyone.wait()
        return note(number, client.post(f"{SHOP}/tools/list_refunds", json=ORDER).json())

    async def async_agent(number, refund):
        await async_client.post(f"{SHOP}/tools/process_refund", json=refund)
        await asyncio.to_thread(everyone.wait)
        return note(number, (await async_client.post(f"{SHOP}/tools/list_refunds", json=ORDER)).json())

    starts = [one_turn(now=first + timedelta(days=day)) for day in range(5)]
    scenarios = [starts[n % 5].replace(user={"script": [str(n)], "leaves_after": 1}) for n in range(count)]
    trials = at_once(agent, scenarios)
    times = [first + timedelta(days=n % 5, seconds=n) for n in range(count)]
    assert seen == {number: ([number + 1], now, now.timestamp()) for number, now in enumerate(times)}
    assert {(len(trial.calls), len(trial.changes)) for trial in trials} == {(3, 1)}
