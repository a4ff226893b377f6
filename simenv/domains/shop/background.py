"""The other customers, among whom a scenario's own rows must be found."""

from collections import defaultdict
from datetime import timedelta
from decimal import Decimal

from simenv import Given, Seeder
from simenv.domains.shop.domain import shop
from simenv.domains.shop.fill import DAY, PRODUCTS, Values, complete
from simenv.domains.shop.tables import (
    TABLES,
    OrderStatus,
    RefundKind,
    RefundStatus,
    ReturnStatus,
    ShipmentStatus,
    TicketStatus,
)

CUSTOMERS = 300
_STATUS_WEIGHTS = {"unpaid": 1, "paid": 2, "shipped": 2, "delivered": 10, "cancelled": 1}
_COMPLAINTS = ["Item arrived damaged", "Where is my parcel?", "Question about an invoice", "Wrong colour delivered"]


@shop.background
def populate(seeder: Seeder) -> None:
    rows: Given = defaultdict(list)
    names = [f"{seeder.fake.first_name()} {seeder.fake.last_name()}" for _ in range(CUSTOMERS * 9 // 10)]
    for name in names + names[: CUSTOMERS - len(names)]:  # the last tenth are namesakes
        rows["customers"].append({"id": seeder.new_id("C"), "name": name})
        for _ in range(seeder.random.choice([0, 1, 1, 2, 2, 3, 7])):
            _add_order(rows, seeder)
    complete(rows, seeder)
    for model in TABLES:
        seeder.insert(model, rows[str(model.__tablename__)])


def _add_order(rows: Given, seeder: Seeder) -> None:
    random = seeder.random
    status = OrderStatus(random.choices(list(_STATUS_WEIGHTS), list(_STATUS_WEIGHTS.values()))[0])
    age = random.randrange(2, 5) if status in ("unpaid", "paid", "shipped") else random.randrange(7, 300)
    order: Values = {
        "id": seeder.new_id("SO"),
        "customer_id": rows["customers"][-1]["id"],
        "status": status,
        "placed_at": seeder.now - age * DAY - timedelta(minutes=random.randrange(1440)),
    }
    rows["orders"].append(order)
    of_order = {"order_id": order["id"]}
    for name in random.sample(list(PRODUCTS), random.choice([1, 1, 2, 3])):
        price = Decimal(PRODUCTS[name])
        item = {"id": seeder.new_id("IT"), "name": name, "quantity": random.choice([1, 1, 2]), "unit_price": price}
        rows["order_items"].append(of_order | item)
    if status == OrderStatus.CANCELLED:
        order["cancel_reason"] = "No longer needed"
        rows["refunds"].append(of_order | {"kind": RefundKind.CANCELLATION, "reason": "Order cancelled"})
    elif status == OrderStatus.DELIVERED and random.random() < 0.15:
        refund_status = random.choice([*RefundStatus, RefundStatus.PROCESSED])
        rows["refunds"].append(of_order | {"amount": price, "status": refund_status, "reason": "Damaged"})
    elif status == OrderStatus.DELIVERED and random.random() < 0.1:
        returned = {"item_id": item["id"], "status": random.choice(list(ReturnStatus)), "reason": "Not wanted"}
        rows["returns"].append(of_order | returned)
        if returned["status"] == ReturnStatus.RECEIVED:
            rows["refunds"].append(of_order | {"amount": price, "reason": "Returned"})
    elif status == OrderStatus.SHIPPED and random.random() < 0.15:
        rows["shipments"].append(of_order | {"status": ShipmentStatus.LOST})
    if status == OrderStatus.DELIVERED and random.random() < 0.25:
        ticket = {"id": seeder.new_id("TK"), "subject": random.choice(_COMPLAINTS)}
        opened = {"status": random.choice(list(TicketStatus)), "created_at": order["placed_at"] + 5 * DAY}
        rows["tickets"].append(of_order | ticket | opened)
        rows["ticket_comments"].append({"ticket_id": ticket["id"]})
