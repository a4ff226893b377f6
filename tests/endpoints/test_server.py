import asyncio
import gc
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest
from mcp import Client

from simenv import InputError, World, limits
from simenv.endpoints.server import server_of, world_url
from simenv.settings import Settings
from tests.support.common import LOST_REPLY, REFUND, scenario
from tests.support.network import client, free_port

SETTINGS = Settings()
MCP_REFUND = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "process_refund", "arguments": REFUND},
}
DOORS = pytest.mark.parametrize(("path", "body"), [("/tools/process_refund", REFUND), ("/mcp", MCP_REFUND)])


@pytest.fixture
def world():
    with World(scenario()) as world:
        yield world


@pytest.fixture(scope="module")
def fixed():
    return SETTINGS.replace(port=free_port())


def refund(url, **options):
    return client.post(f"{url}/tools/process_refund", json=REFUND, **options)


def test_concurrent_worlds_each_get_only_their_own_calls():
    played = scenario()
    worlds = [World(played, trial=number) for number in range(20)]

    def refund_own_amount(world):
        client.post(f"{world_url(world, SETTINGS)}/orders/SO-1001/refunds", json={"amount": world.trial + 1})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(refund_own_amount, worlds))
    assert [[span.arguments["amount"] for span in world.spans] for world in worlds] == [[n] for n in range(1, 21)]
    for world in worlds:
        world.close()


def test_a_url_is_stable_and_does_not_follow_from_the_seed(world):
    with World(world.scenario) as twin:
        assert world_url(world, SETTINGS) == world_url(world, SETTINGS) != world_url(twin, SETTINGS)
    assert urlsplit(world_url(world, SETTINGS)).hostname == "127.0.0.1"


@DOORS
def test_a_world_is_forgotten_when_it_is_over(path, body):
    with World(scenario()) as world:
        url, reference = world_url(world, SETTINGS), weakref.ref(world)
        assert client.post(url + path, json=body).status_code == 200
    assert client.post(url + path, json=body).json()["error"]["code"] == "unknown_world"
    assert len(world.changes()) == 1
    with World(world.scenario) as world:  # takes over the pooled connection, which remembers its last world
        deadline = time.monotonic() + 10  # the server's thread may still be tidying up after the request
        while reference() and time.monotonic() < deadline:
            gc.collect()
        assert reference() is None


@DOORS
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Host": "127.0.0.1.example:80"},
        {"Origin": "https://shop.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(world, path, body, headers):
    response = client.post(world_url(world, SETTINGS) + path, json=body, headers=headers)
    assert (response.status_code, world.spans) == (403, [])


def test_the_servers_own_names_are_accepted(world):
    headers = {"Host": "localhost:8400", "Origin": "http://localhost:8400"}
    assert refund(world_url(world, SETTINGS), headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/tools/process_refund", "/mcp"])
@pytest.mark.parametrize(
    ("content", "status"),
    [(b'{"amount": ', 400), (b" " * 3 * limits.ARGUMENT_BYTES, 413), ([b" " * limits.ARGUMENT_BYTES] * 3, 413)],
    ids=["malformed", "oversized", "oversized in chunks"],
)
def test_a_bad_body_is_refused_and_the_server_goes_on(world, path, content, status):
    url = world_url(world, SETTINGS)
    response = client.post(url + path, content=content, headers={"Content-Type": "application/json"})
    assert (response.status_code, world.changes()) == (status, [])
    assert refund(url).status_code == 200


def test_an_ephemeral_port_never_guesses_the_world(world):
    world_url(world, SETTINGS)
    root = server_of(SETTINGS).url
    assert [refund(url).status_code for url in (root, f"{root}/w/{'0' * 32}")] == [404, 404]
    assert world.spans == []


def test_the_openapi_document_names_the_worlds_own_url(world):
    url = world_url(world, SETTINGS)
    assert client.get(f"{url}/openapi.json").json()["servers"] == [{"url": url}]


@pytest.mark.parametrize("when", ["before_commit", "after_commit"])
def test_a_disconnect_closes_that_socket_alone_without_a_byte(world, when, caplog):
    world.add_faults(LOST_REPLY | {"kind": "disconnect", "when": when})
    url, body = urlsplit(world_url(world, SETTINGS)), json.dumps(REFUND)
    with socket.create_connection((url.hostname, url.port), 5) as idle, socket.socket() as caller:
        caller.settimeout(5)
        caller.connect((url.hostname, url.port))
        head = f"POST {url.path}/tools/process_refund HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
        caller.sendall(f"{head}\r\n\r\n{body}".encode())
        assert caller.recv(1) == b""
        idle.sendall(f"GET {url.path}/policy HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert idle.recv(12) == b"HTTP/1.1 200"
    assert len(world.changes()) == (when == "after_commit")
    assert caplog.records == []


def test_a_timeout_answers_504_at_once(world):
    world.add_faults(LOST_REPLY)
    assert refund(world_url(world, SETTINGS)).status_code == 504


@DOORS
def test_a_timeout_can_hang_without_holding_up_other_requests(world, path, body):
    url = world_url(world, SETTINGS.replace(hang="60s"))
    client.post(f"{url}/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "ping"}, timeout=30)
    world.add_faults(LOST_REPLY)
    with pytest.raises(httpx.ReadTimeout):
        client.post(url + path, json=body, timeout=0.3)
    assert len(client.get(f"{url}/orders/SO-1001/refunds").json()) == 1


def test_a_hang_ends_in_504(world):
    world.add_faults(LOST_REPLY)
    assert refund(world_url(world, SETTINGS.replace(hang="0.01s"))).status_code == 504


def test_faults_keep_their_headers_and_no_header_shows_the_hosts_clock(world):
    url = world_url(world, SETTINGS)
    world.add_faults({"kind": "malformed", "style": "html", "tool": "query_order"})
    assert client.get(f"{url}/orders/SO-1001").headers["Content-Type"] == "text/html"
    world.add_faults({"kind": "rate_limit", "retry_after": "7s"})
    headers = refund(url).headers
    assert (headers["Retry-After"], headers.get("Date")) == ("7", None)


@DOORS
def test_a_fixed_url_leads_to_the_only_open_world(fixed, path, body):
    for _ in range(2):
        with World(scenario()) as world:
            world_url(world, fixed)
            client.post(f"http://127.0.0.1:{fixed.port}{path}", json=body)
            assert len(world.changes()) == 1
    assert client.post(f"http://127.0.0.1:{fixed.port}{path}", json=body).status_code == 404


def test_among_several_worlds_a_fixed_url_needs_the_header(fixed, world):
    server = server_of(fixed)
    with World(world.scenario) as other:
        headers = [server.headers_of(each, fixed) for each in (world, other)]
        assert client.get(f"{server.url}/tools").status_code == 200
        assert refund(server.url, headers=headers[1]).status_code == 200
        assert (world.changes(), len(other.changes()), world.excuse) == ([], 1, None)
        assert "--concurrency 1" in refund(server.url).json()["error"]["message"]
        assert (world.changes(), len(other.changes())) == ([], 1)
        assert "Simenv-World" in world.excuse
    assert refund(server.url, headers=headers[1]).status_code == 404
    assert world.changes() == []


def test_a_port_in_use_is_bad_input(world):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="another --port"):
        world_url(world, SETTINGS.replace(port=taken.getsockname()[1]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"host": "0.0.0.0"}, "needs a token"),
        ({"host": "::"}, "needs a token"),
        ({"host": "0.0.0.0", "token_env": "SIMENV_TEST_UNSET"}, "SIMENV_TEST_UNSET is not set"),
        ({"public_url": "worlds.test:8400"}, "plain base URL"),
    ],
)
def test_unsafe_settings_are_refused_before_anything_listens(world, monkeypatch, settings, message):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it went on to listen"))
    with pytest.raises(InputError, match=message):
        world_url(world, SETTINGS.replace(**settings))


@DOORS
def test_a_server_with_a_token_asks_for_it(world, monkeypatch, path, body):
    monkeypatch.setenv("SIMENV_TEST_TOKEN", "open-sesame")
    settings = SETTINGS.replace(token_env="SIMENV_TEST_TOKEN")
    url = world_url(world, settings) + path
    for headers in ({}, {"Authorization": "Bearer open"}, {"Authorization": "Bearer é".encode()}):
        assert client.post(url, json=body, headers=headers).status_code == 401
    assert world.spans == []
    client.post(url, json=body, headers=server_of(settings).headers_of(world, settings))
    assert len(world.changes()) == 1


def test_a_public_url_is_handed_out_and_its_host_accepted(world):
    port = free_port()
    url = world_url(world, SETTINGS.replace(port=port, public_url="http://worlds.test:8400/"))
    assert url.startswith("http://worlds.test:8400/w/")
    local = f"http://127.0.0.1:{port}{urlsplit(url).path}"
    assert refund(local, headers={"Host": "worlds.test:8400"}).status_code == 200


def test_mcp_lists_the_tools_and_gives_structured_results(world):
    async def use():
        async with Client(world_url(world, SETTINGS) + "/mcp") as mcp:
            return (await mcp.list_tools()).tools, await mcp.call_tool("process_refund", REFUND)

    tools, result = asyncio.run(use())
    listed = {tool.name: (tool.input_schema, not tool.annotations.read_only_hint) for tool in tools}
    assert listed == {name: (tool.schema, tool.writes) for name, tool in world.domain.tools.items()}
    assert result.structured_content == world.spans[0].data


@pytest.mark.slow
def test_rest_alone_never_imports_mcp():
    program = """
import sys, urllib.request
from simenv.endpoints.server import world_url
assert not {"starlette", "uvicorn", "mcp"} & sys.modules.keys()
from simenv import World
from simenv.domains.shop import shop
from simenv.settings import Settings
with World(shop) as world:
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(world_url(world, Settings()) + "/policy")
assert "uvicorn" in sys.modules and "mcp" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(world, tmp_path):
    program = os.environ.get("SIMENV_SCHEMATHESIS") or shutil.which("schemathesis")
    if not program:
        pytest.skip("schemathesis is not on PATH, and SIMENV_SCHEMATHESIS does not name it")
    # Real ids part of the time, so that generated calls get past the lookups and into the writes.
    ids = {"order_id": ["SO-1001", "SO-1002"], "customer_id": ["C-1"]}
    ids["ticket_id"] = [world.call("create_ticket", {"customer_id": "C-1", "subject": "Mug"}).data["id"]]
    config = [f"dictionaries.{name}.values = {json.dumps(values)}" for name, values in ids.items()]
    config += [f'parameters."path.{name}" = {{dictionary = "{name}", probability = 0.7}}' for name in ids]
    (tmp_path / "schemathesis.toml").write_text("\n".join(config), encoding="utf-8")
    checks = "not_a_server_error,content_type_conformance,response_schema_conformance,unsupported_method"
    command = [program, "run", f"{world_url(world, SETTINGS)}/openapi.json", "--checks", checks, "--seed", "1"]
    run = subprocess.run([*command, "-n", "50"], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    print(run.stdout)
    assert run.returncode == 0, run.stderr
    assert {span.tool for span in world.spans} == set(world.domain.tools)
    assert any(span.committed for span in world.spans if span.tool == "process_refund")
    assert [span.bug for span in world.spans if span.status >= 500] == []
