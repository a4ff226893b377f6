"""The rows that the shop makes up: the rest of a scenario's `given`, and the background."""

import pytest

from simenv import Evidence, InputError, World
from simenv.domains.shop import shop, tables
from tests.support.common import scenario

INCOHERENT = {
    "a total is not its items' sum": "select id from orders o where total != "
    "(select coalesce(sum(unit_price * quantity), 0) from order_items where order_id = o.id)",
    "a payment is missing or stray": "select id from orders o where status != 'cancelled' and (status != 'unpaid') "
    "* total != (select coalesce(sum(amount), 0) from payments where order_id = o.id)",
    "refunds pass the charge": "select order_id from refunds r where status != 'failed' group by order_id "
    "having sum(amount) > (select coalesce(sum(amount), 0) from payments where order_id = r.order_id)",
    "a parcel is missing or stray": "select id from orders o where (status in ('shipped', 'delivered')) != "
    "exists (select 1 from shipments where order_id = o.id)",
    "dates do not fit the status": "select id from orders where (status = 'delivered') != (delivered_at is not null) "
    "or (status = 'cancelled') != (cancelled_at is not null)",
    "time runs backwards": "select id from orders where placed_at > shipped_at or shipped_at > delivered_at "
    "or placed_at > cancelled_at or date(coalesce(delivered_at, shipped_at, placed_at)) > date('now')",
    "a return is of another order": "select r.id from returns r join order_items i on i.id = item_id "
    "where i.order_id != r.order_id",
    "a ticket is about another's order": "select t.id from tickets t join orders o on o.id = order_id "
    "where o.customer_id != t.customer_id",
    "an address has another zip": "select id from customers where instr(address, zip) = 0",
    "an email is shared": "select email from customers group by email having count(*) > 1",
}


def problems(world):
    return [name for name, query in INCOHERENT.items() if world.sql(query)]


def given(**rows):
    return scenario(given=rows, solution=None, graders=[{"type": "state_check", "expect": {}}])


@pytest.mark.parametrize(
    "rows",
    [
        *({"orders": [{"status": status}]} for status in map(str, tables.OrderStatus)),
        {"orders": [{"delivered_at": "-1h"}]},
        {"orders": [{"placed_at": "-1h", "status": "delivered"}]},
        {"orders": [{"total": "100.00"}], "order_items": [{"quantity": 2}, {"unit_price": "30.00"}]},
        {"orders": [{}], "refunds": [{}], "returns": [{}], "tickets": [{}], "ticket_comments": [{}]},
        {"orders": [{"status": "cancelled"}], "refunds": [{}], "notifications": [{}]},
        {"customers": [{"name": "王芳", "address": "9 Elm St, Salem 97301"}], "orders": [{}]},
    ],
    ids=str,
)
def test_partly_written_rows_are_completed_coherently(rows):
    with World(given(**rows)) as world:
        assert not problems(world)
        assert all(len(Evidence.of(world).given[table]) == len(written) for table, written in rows.items())


def test_what_is_written_stands_and_the_rest_follows_from_it():
    order = {"id": "SO-1", "shipped_at": "2026-03-28T10:00:00Z"}
    with World(given(orders=[order], order_items=[{"unit_price": "7.50", "quantity": 2}])) as world:
        filled = Evidence.of(world).given
    [order], [customer] = filled["orders"], filled["customers"]
    assert (order["status"], order["total"], order["shipped_at"][:10]) == ("shipped", 15, "2026-03-28")
    assert (order["customer_id"], order["shipping_address"]) == (customer["id"], customer["address"])


def test_a_row_whose_parent_is_ambiguous_is_refused():
    with pytest.raises(InputError, match="needs 'order_id'"):
        World(given(orders=[{}, {}], refunds=[{"amount": "5.00"}]))


def test_the_background_is_coherent_and_has_namesakes_and_every_state():
    states = {
        "orders": tables.OrderStatus,
        "shipments": tables.ShipmentStatus,
        "refunds": tables.RefundStatus,
        "returns": tables.ReturnStatus,
        "tickets": tables.TicketStatus,
    }
    with World(shop) as world:
        assert not problems(world)
        [(customers, names)] = world.sql("select count(*), count(distinct name) from customers")
        assert customers >= 200 and names < customers
        for table, kind in states.items():
            assert {status for (status,) in world.sql(f"select status from {table}")} == set(kind)
