"""The same calls through every interface leave the same record, and the agent sees what that record says."""

import json
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import cache, partial
from typing import get_args
from urllib.parse import quote

import httpx
import httpx2
import pytest
from mcp import Client

from simenv import Result
from simenv.domains.shop import shop
from simenv.endpoints.server import world_url
from simenv.scenario.faults import LOST_REQUESTS, FaultKind
from simenv.settings import Settings
from simenv.world.player import Player
from tests.support.common import BROKEN_MUG, IDENTITY, REFUND, doing, scenario, trial_of

GIVEN = BROKEN_MUG["given"] | {
    "order_items": [{"id": "LI-1", **BROKEN_MUG["given"]["order_items"][0]}],
    "tickets": [{"id": "T-1", "customer_id": "C-1", "subject": "Broken mug", "status": "open"}],
}
ORDER, PAID, CUSTOMER, TICKET = (
    {"order_id": "SO-1001"},
    {"order_id": "SO-1002"},
    {"customer_id": "C-1"},
    {"ticket_id": "T-1"},
)
EVERY_TOOL = [
    ("fetch_policy", {}),
    ("verify_identity", IDENTITY),
    ("query_customer", CUSTOMER),
    ("list_orders", CUSTOMER | {"status": "delivered", "page": 1}),
    ("query_order", ORDER),
    ("track_shipment", ORDER),
    ("process_refund", ORDER | {"amount": 19.99, "reason": "杯子碎了 & 50% off?", "idempotency_key": "k-1"}),
    ("list_refunds", ORDER),
    ("create_return", ORDER | {"item_id": "LI-1", "quantity": 1}),
    ("update_shipping_address", PAID | {"address": "12 Quay Street, Boston, MA 02134"}),
    ("cancel_order", PAID | {"reason": "no longer needed"}),
    ("create_ticket", CUSTOMER | {"subject": "Packaging", "priority": "high"}),
    ("list_tickets", CUSTOMER),
    ("add_ticket_comment", TICKET | {"body": "Refunded."}),
    ("update_ticket", TICKET | {"status": "resolved"}),
    ("query_ticket", TICKET),
    ("escalate_to_human", CUSTOMER | {"reason": "Asked for a person."}),
    ("send_confirmation", CUSTOMER | {"message": "Your refund is on its way."}),
    ("wait", {"seconds": 1.5}),
]
REFUSED = [
    ("query_order", {"order_id": "SO 订单/9?"}),
    ("list_orders", CUSTOMER | {"page": "first"}),
    ("process_refund", ORDER),
    ("process_refund", ORDER | {"amount": 5000}),
    ("process_refund", REFUND | {"currency": "EUR"}),
    ("refund_everything", {}),
]
RETRYING = [
    ("verify_identity", IDENTITY),
    *[("process_refund", REFUND | {"idempotency_key": "k-1"}), ("list_refunds", ORDER)] * 2,
    ("wait", {"seconds": 120}),
    ("process_refund", REFUND),
    ("list_refunds", ORDER),
    ("query_order", PAID),
]
SPECIAL_FAULTS = {
    "stale_read": {"tool": "list_refunds"},
    "empty": {"tool": "list_refunds"},
    "rate_limit": {"retry_after": "60s"},
}
FAULTS = [
    *({"kind": kind, **SPECIAL_FAULTS.get(kind, {})} for kind in get_args(FaultKind)),
    *({"kind": kind, "when": when} for kind in LOST_REQUESTS for when in ("after_commit", "late_commit")),
    {"kind": "malformed", "style": "html"},
]
EVENTS = [
    {"after_call": "process_refund", "table": "tickets", "where": {"id": "T-1"}, "set": {"status": "pending"}},
    {"at": "+1m", "table": "orders", "where": {"id": "SO-1002"}, "set": {"status": "shipped"}},
]
CASES = {
    "every tool": (EVERY_TOOL, {}),
    "refusals": (REFUSED, {}),
    "events": (RETRYING, {"events": EVENTS}),
    **{
        " ".join(fault[key] for key in ("kind", "when", "style") if key in fault): (
            RETRYING,
            {"faults": [{"tool": "process_refund", "call": 1} | fault]},
        )
        for fault in FAULTS
    },
}


@asynccontextmanager
async def over_http(library, url, own_routes):
    async def call(name, arguments):
        request = as_request(name, arguments) if own_routes else {"url": f"/tools/{name}", "json": arguments}
        try:
            response = await client.request(**{"method": "POST", **request})
        except library.ReadTimeout:
            return "timeout"
        except library.RemoteProtocolError:
            return "disconnect"
        return response.status_code, response.text

    async with library.AsyncClient(base_url=url, verify=False, trust_env=False) as client:
        yield call


def as_request(name, arguments):
    if name not in shop.tools:
        return {"url": f"/tools/{name}", "json": arguments}
    tool, rest = shop.tools[name], dict(arguments)
    path = tool.path.format(**{key: quote(rest.pop(key), safe="") for key in tool.path_parameters})
    headers = {"Idempotency-Key": rest.pop("idempotency_key")} if "idempotency_key" in rest else {}
    return {"method": tool.method, "url": path, "headers": headers, "params" if tool.method == "GET" else "json": rest}


@asynccontextmanager
async def over_mcp(url, mode):
    async def call(name, arguments):
        result = await client.call_tool(name, arguments)
        return not result.is_error, result.content[0].text

    async with Client(f"{url}/mcp", mode=mode) as client:
        yield call


async def make(calls, connection, seen):
    async with connection as call:
        seen += [await call(name, arguments) for name, arguments in calls if not seen]
    return "Is there anything else I can help with?"


class Outside(Player):
    """An agent that reaches its world through the real server."""

    def __init__(self, connect, calls, seen):
        self.connect, self.calls, self.seen = connect, calls, seen

    def join(self, world):
        return lambda: make(self.calls, self.connect(world_url(world, Settings())), self.seen)


def inside(connect, calls, seen):
    async def agent(turn):
        return await make(calls, connect(turn.base_url), seen)

    return agent


def as_mocked(result):
    return result.transport or (result.status, result.text)


def as_served(result):
    return "disconnect" if result.transport == "disconnect" else (result.status, result.text)


def as_tool_result(result):
    return result.ok, result.text


INTERFACES = {
    "respx httpx": (inside, partial(over_http, httpx, own_routes=True), as_mocked),
    "respx httpx2": (inside, partial(over_http, httpx2, own_routes=False), as_mocked),
    "http routes": (Outside, partial(over_http, httpx, own_routes=True), as_served),
    "http by name": (Outside, partial(over_http, httpx, own_routes=False), as_served),
    "mcp": (Outside, partial(over_mcp, mode="auto"), as_tool_result),
    "mcp handshake": (Outside, partial(over_mcp, mode="legacy"), as_tool_result),
}
SLOW = {"http by name": pytest.mark.slow, "mcp handshake": pytest.mark.slow}


@cache
def called_directly(case):
    calls, changes = CASES[case]
    played = scenario(given=GIVEN, **changes)
    return played, trial_of(played, doing(*calls))


def record(trial):
    spans = [{key: value for key, value in asdict(span).items() if not key.startswith("real_")} for span in trial.spans]
    # As text, so that 1 and 1.0 differ.
    return json.dumps(spans, indent=1, sort_keys=True), trial.changes, trial.outcome, trial.checks


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("interface", [pytest.param(name, marks=SLOW.get(name, ())) for name in INTERFACES])
def test_an_interface_leaves_the_record_of_direct_calls(interface, case):
    (played, direct), (agent, connect, shown), seen = called_directly(case), INTERFACES[interface], []
    trial = trial_of(played, agent(connect, CASES[case][0], seen))
    assert record(trial) == record(direct)
    assert seen == [shown(Result.of(call)) for call in direct.calls]


def test_the_cases_reach_every_tool_and_fault_kind_and_event():
    trials = {case: called_directly(case)[1] for case in CASES}
    assert {call.tool for call in trials["every tool"].calls if call.ok} == set(shop.tools)
    assert not any(call.ok for call in trials["refusals"].calls)
    assert [change.actor for change in trials["events"].changes].count("event") == 2
    fired = [{call.fault.kind for call in trial.calls if call.fault} for trial in list(trials.values())[3:]]
    assert fired == [{fault["kind"]} for fault in FAULTS]
