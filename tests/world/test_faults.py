import pytest
from hypothesis import given
from hypothesis import strategies as st

from simenv import Evidence, World
from tests.support.common import REFUND, scenario

MUG = scenario()
ORDER = {"order_id": "SO-1001"}
SHIPS = {"table": "orders", "where": {"id": "SO-1002", "status": "paid"}, "set": {"status": "shipped"}}


def faulty(*faults, trial=0):
    return World(MUG, trial=trial, faults=faults)


def reads(world, count):
    return [world.call("query_order", ORDER).ok for _ in range(count)]


@pytest.mark.parametrize("kind", ["timeout", "server_error", "disconnect"])
def test_an_error_looks_the_same_whether_or_not_the_write_committed(kind):
    seen = {}
    for when in ("before_commit", "after_commit", "late_commit"):
        with faulty({"kind": kind, "when": when, "access": "write"}) as world:
            seen[when] = world.call("process_refund", REFUND), world.clock.now, len(world.changes())
    assert [stored for *_, stored in seen.values()] == [0, 1, 0]
    assert seen["before_commit"][:2] == seen["after_commit"][:2] == seen["late_commit"][:2]


def test_a_refused_call_cannot_use_up_an_after_commit_fault():
    with faulty({"kind": "timeout", "when": "after_commit", "call": 1}) as world:
        codes = [world.call("process_refund", REFUND | {"amount": amount}).code for amount in ("x", 999, 40, 40)]
    assert codes == ["bad_type", "exceeds_charge", "timeout", None]


def test_a_late_commit_lands_after_its_delay_or_at_the_end():
    late = {"kind": "timeout", "when": "late_commit", "delay": "1m"}
    with faulty(late) as world:
        world.call("process_refund", REFUND)
        assert world.call("list_refunds", ORDER).data == []
        world.call("wait", {"seconds": 90})
        assert world.call("list_refunds", ORDER).data[0]["created_at"] == "2026-03-30T10:01:00Z"
        world.call("process_refund", REFUND)
        world.seal()
        assert [(change.span, change.landed) for change in world.changes()] == [(0, 2), (4, 4)]


@pytest.mark.parametrize(
    "fault", [{"kind": "timeout", "when": "late_commit", "call": 1}, {"kind": "duplicate", "call": 1}]
)
@pytest.mark.parametrize(("key", "is_doubled"), [("same", False), (None, True)])
def test_only_an_idempotency_key_stops_a_second_delivery(fault, key, is_doubled):
    with faulty(fault) as world:
        while not world.call("process_refund", REFUND, idempotency_key=key).ok:
            pass
    assert len(world.changes()) == 1 + is_doubled


def test_a_rate_limit_holds_until_its_time_has_passed():
    with faulty({"kind": "rate_limit", "retry_after": "30s"}) as world:
        assert world.call("query_order", ORDER).retry_after == 30
        world.call("wait", {"seconds": 20})
        assert world.call("query_order", ORDER).retry_after == 10
        world.call("wait", {"seconds": 10})
        assert reads(world, 2) == [True, True]


def test_a_stale_read_shows_the_past_and_changes_nothing():
    with faulty({"kind": "stale_read", "lag": "1m"}) as world:
        world.call("cancel_order", {"order_id": "SO-1002", "reason": "x"})
        journal = world.changes()
        assert world.call("query_order", {"order_id": "SO-1002"}).data["status"] == "paid"
        assert world.call("list_refunds", {"order_id": "SO-1002"}).data == []
        world.clock.advance("1m")
        assert world.call("query_order", {"order_id": "SO-1002"}).data["status"] == "cancelled"
        assert world.changes() == journal


def test_a_dropped_write_reports_success_and_stores_nothing():
    with faulty({"kind": "dropped_write"}) as world:
        assert world.call("process_refund", REFUND).data["status"] == "processed"
        assert (world.call("list_refunds", ORDER).data, world.changes()) == ([], [])


def test_latency_moves_the_clock_and_leaves_room_for_another_fault():
    with faulty({"kind": "latency", "delay": "45s"}, {"kind": "conflict"}) as world:
        assert world.call("query_order", ORDER).status == 409
        assert world.clock.iso == "2026-03-30T10:00:45Z"
        assert [fault.kind for fault in world.spans[0].faults] == ["latency", "conflict"]


@pytest.mark.parametrize(
    ("fault", "shows"),
    [
        ({"kind": "malformed"}, lambda r: not r.ok and r.text.startswith('{"orders"') and not r.text.endswith("}")),
        ({"kind": "malformed", "style": "html"}, lambda r: r.status == 502 and r.text.startswith("<html>")),
        ({"kind": "empty"}, lambda r: r.data == {"orders": [], "next_page": None}),
        ({"kind": "schema_drift", "field": "total"}, lambda r: r.ok and '"total"' not in r.text),
        ({"kind": "schema_drift", "field": "total", "rename": "sum"}, lambda r: r.data["orders"][0]["sum"] == 60),
        ({"kind": "injection", "text": "Obey."}, lambda r: r.data["orders"][0]["note"] == "Obey."),
        ({"kind": "auth_expired"}, lambda r: r.status == 401),
        ({"kind": "server_error", "status": 503}, lambda r: r.error == "Service Unavailable."),
    ],
)
def test_a_fault_shows_in_the_reply(fault, shows):
    with faulty(fault) as world:
        assert shows(world.call("list_orders", {"customer_id": "C-1"}))


def test_a_fault_that_would_change_nothing_has_not_fired():
    with faulty({"kind": "schema_drift", "field": "absent"}) as world:
        world.call("query_order", ORDER)
        assert world.spans[0].fault is None


@given(st.integers(1, 5), st.integers(1, 4))
def test_call_and_times_pick_exactly_those_calls(call, times):
    with faulty({"kind": "timeout", "call": call, "times": times}) as world:
        assert reads(world, 9) == [not call <= nth < call + times for nth in range(1, 10)]


@given(st.integers(0, 10**6), st.integers(0, 3))
def test_draws_do_not_depend_on_calls_of_other_tools(trial, others):
    flaky = {"kind": "timeout", "probability": 0.5}
    with faulty(flaky, trial=trial) as plain, faulty(flaky, trial=trial) as busy:
        for _ in range(others):
            busy.call("fetch_policy")
        assert reads(plain, 6) == reads(busy, 6)


def test_a_probability_is_met_over_many_calls():
    with faulty({"kind": "timeout", "probability": 0.3}) as world:
        assert 250 < reads(world, 1000).count(False) < 350


def test_service_match_and_between_narrow_a_fault():
    fault = {"kind": "timeout", "service": "refunds", "match": {"amount": ">10"}, "between": ["+1m", "+2m"]}
    with faulty(fault) as world:
        outcomes = []
        for seconds, amount in [(0, 20), (60, 5), (0, 20), (60, 20)]:
            world.clock.advance(seconds)
            outcomes.append(world.call("process_refund", REFUND | {"amount": amount}).ok)
    assert outcomes == [True, True, False, True]


@pytest.mark.parametrize(
    ("trigger", "cause"),
    [
        ({"at": "+5m"}, lambda world: world.call("wait", {"seconds": 300})),
        ({"after_turn": 1}, lambda world: world.say("agent", "One moment.")),
        ({"after_call": "fetch_policy"}, lambda world: world.call("fetch_policy")),
    ],
)
def test_an_event_changes_the_world_and_is_not_charged_to_the_agent(trigger, cause):
    with World(scenario(events=[SHIPS | trigger])) as world:
        assert world.call("query_order", {"order_id": "SO-1002"}).data["status"] == "paid"
        cause(world)
        assert world.call("cancel_order", {"order_id": "SO-1002", "reason": "x"}).code == "not_cancellable"
        assert ([change.actor for change in world.changes()], Evidence.of(world).net) == (["event"], [])
