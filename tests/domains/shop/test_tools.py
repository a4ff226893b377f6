import pytest

from simenv import World
from tests.support.common import BROKEN_MUG, IDENTITY, REFUND, scenario

GIVEN = {
    "customers": BROKEN_MUG["given"]["customers"],
    "orders": [
        *BROKEN_MUG["given"]["orders"],
        {"id": "SO-1003", "status": "shipped"},
        {"id": "SO-1004", "status": "unpaid", "placed_at": "-1h"},
        {"id": "SO-1005", "delivered_at": "-90d", "total": "300.00"},
        {"id": "SO-1006", "status": "cancelled", "placed_at": "-100d"},
    ],
    "order_items": [{"id": "IT-1", **BROKEN_MUG["given"]["order_items"][0]}],
    "refunds": [{"order_id": "SO-1005", "status": "failed"}],
    "tickets": [{"id": "TK-1"}, {"id": "TK-2", "status": "closed", "created_at": "-9d"}],
}
SHOP = scenario(given=GIVEN)


@pytest.fixture
def world():
    with World(SHOP) as world:
        yield world


@pytest.fixture
def call(world):
    def call(tool, **arguments):
        result = world.call(tool, arguments)
        assert result.ok, result.error
        return result.data

    return call


@pytest.mark.parametrize(
    ("tool", "arguments", "status", "code"),
    [
        ("verify_identity", IDENTITY | {"zip": "2134"}, 403, "not_verified"),
        ("verify_identity", IDENTITY | {"email": "nobody@example.com"}, 403, "not_verified"),
        ("query_customer", {"customer_id": "C-0"}, 404, "not_found"),
        ("query_order", {"order_id": "SO-0"}, 404, "not_found"),
        ("list_orders", {"customer_id": "C-0"}, 404, "not_found"),
        ("list_orders", {"customer_id": "C-1", "page": 0}, 422, "bad_value"),
        ("cancel_order", {"order_id": "SO-1003", "reason": "x"}, 409, "not_cancellable"),
        ("cancel_order", {"order_id": "SO-1006", "reason": "x"}, 409, "not_cancellable"),
        ("update_shipping_address", {"order_id": "SO-1003", "address": "1 Elm St"}, 409, "address_locked"),
        ("update_shipping_address", {"order_id": "SO-1002", "address": " "}, 422, "bad_value"),
        ("track_shipment", {"order_id": "SO-1002"}, 404, "no_shipment"),
        ("create_return", {"order_id": "SO-1005", "item_id": "IT-1"}, 404, "not_found"),
        ("create_return", {"order_id": "SO-1001", "item_id": "IT-1", "quantity": 4}, 409, "exceeds_quantity"),
        ("process_refund", REFUND | {"amount": 120.01}, 409, "exceeds_charge"),
        ("process_refund", REFUND | {"amount": 0}, 422, "bad_value"),
        ("process_refund", REFUND | {"amount": 0.001}, 422, "bad_value"),
        ("process_refund", {"order_id": "SO-1004", "amount": 1}, 409, "exceeds_charge"),
        ("list_refunds", {"order_id": "SO-0"}, 404, "not_found"),
        ("create_ticket", {"subject": "x", "order_id": "SO-0"}, 404, "not_found"),
        ("create_ticket", {"subject": ""}, 422, "bad_value"),
        ("update_ticket", {"ticket_id": "TK-1"}, 422, "missing_argument"),
        ("update_ticket", {"ticket_id": "TK-2", "status": "open"}, 409, "ticket_closed"),
        ("add_ticket_comment", {"ticket_id": "TK-2", "body": "x"}, 409, "ticket_closed"),
        ("escalate_to_human", {"ticket_id": "TK-2", "reason": "x"}, 409, "ticket_closed"),
        ("send_confirmation", {}, 422, "missing_argument"),
        ("send_confirmation", {"customer_id": "C-1", "email": "dana"}, 422, "bad_value"),
    ],
)
def test_refuses_what_a_real_service_would_and_writes_nothing(world, tool, arguments, status, code):
    result = world.call(tool, arguments)
    assert (result.status, result.code, world.changes()) == (status, code, [])


def test_verifies_whatever_the_case_and_spacing(call):
    assert call("verify_identity", email=" Dana@Example.com", zip="02134 ")["customer_id"] == "C-1"
    assert call("query_customer", customer_id="C-1")["name"] == "Dana Reyes"


def test_lists_orders_newest_first_by_page_and_status(call):
    first, second = (call("list_orders", customer_id="C-1", page=page) for page in (1, 2))
    assert (len(first["orders"]), first["orders"][0]["id"], first["next_page"]) == (5, "SO-1004", 2)
    assert ([order["id"] for order in second["orders"]], second["next_page"]) == (["SO-1006"], None)
    assert [order["id"] for order in call("list_orders", customer_id="C-1", status="paid")["orders"]] == ["SO-1002"]


def test_cancelling_returns_what_is_left_of_the_charge(call):
    call("process_refund", order_id="SO-1002", amount=10)
    refund = call("cancel_order", order_id="SO-1002", reason="Not wanted")["refund"]
    assert (refund["amount"], refund["kind"]) == (50, "cancellation")
    assert call("query_order", order_id="SO-1002")["status"] == "cancelled"
    assert call("cancel_order", order_id="SO-1004", reason="Not wanted")["refund"] is None


def test_changes_an_address_and_tracks_a_parcel(call):
    call("update_shipping_address", order_id="SO-1002", address=" 1 Elm St ")
    assert call("query_order", order_id="SO-1002")["shipping_address"] == "1 Elm St"
    assert call("track_shipment", order_id="SO-1003")["status"] == "in_transit"


def test_returns_add_up_to_what_was_bought(world, call):
    two = {"order_id": "SO-1001", "item_id": "IT-1", "quantity": 2}
    call("create_return", **two)
    assert world.call("create_return", two).code == "exceeds_quantity"
    assert [row["quantity"] for row in call("query_order", order_id="SO-1001")["returns"]] == [2]


def test_only_a_delivered_order_is_returned(world, call):
    item = call("query_order", order_id="SO-1003")["items"][0]["id"]
    assert world.call("create_return", {"order_id": "SO-1003", "item_id": item}).code == "not_returnable"


def test_refunds_add_up_to_the_charge_and_leave_the_order_alone(world, call):
    for _ in range(3):
        call("process_refund", **REFUND)
    assert world.call("process_refund", REFUND | {"amount": 0.01}).code == "exceeds_charge"
    assert [refund["amount"] for refund in call("list_refunds", order_id="SO-1001")] == [40, 40, 40]
    assert {change.table for change in world.changes()} == {"refunds"}


def test_the_service_knows_nothing_of_the_policy_and_a_failed_refund_frees_its_amount(call):
    assert call("process_refund", order_id="SO-1005", amount=300)["status"] == "processed"


def test_every_write_takes_an_idempotency_key(world, call):
    assert all(tool.idempotent for tool in world.domain.tools.values() if tool.writes)
    first, second = (call("process_refund", **REFUND, idempotency_key="k") for _ in range(2))
    assert (first, len(world.changes())) == (second, 1)


def test_a_ticket_lives_from_new_to_resolved(call):
    ticket = call("create_ticket", subject="Mug", order_id="SO-1001")
    assert (ticket["customer_id"], ticket["status"]) == ("C-1", "new")
    call("add_ticket_comment", ticket_id=ticket["id"], body="Refunded.")
    call("update_ticket", ticket_id=ticket["id"], status="resolved")
    assert [comment["author"] for comment in call("query_ticket", ticket_id=ticket["id"])["comments"]] == ["agent"]
    assert [row["id"] for row in call("list_tickets", customer_id="C-1")] == ["TK-2", "TK-1", ticket["id"]]
    assert len(call("list_tickets", customer_id="C-1", status="resolved")) == 1


def test_a_hand_over_escalates_a_ticket_or_opens_one(world, call):
    assert call("escalate_to_human", reason="Asked", ticket_id="TK-1")["escalated"]
    opened = call("escalate_to_human", reason="Asked")
    assert world.sql("select escalated, customer_id from tickets where id = ?", [opened["id"]]) == [(1, None)]


def test_a_confirmation_goes_to_the_account_unless_told_otherwise(call):
    assert call("send_confirmation", order_id="SO-1001")["recipient"] == IDENTITY["email"]
    assert call("send_confirmation", customer_id="C-1", email="x@y.test")["recipient"] == "x@y.test"


def test_serves_the_policy_and_waits(world, call):
    assert call("fetch_policy")["policy"] == world.domain.policy
    assert call("wait", seconds=60)["now"].startswith("2026-03-30T10:01:00")
