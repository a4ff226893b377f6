"""Completing partly written rows so that they agree with each other. The background is made the same way."""

import re
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal
from typing import Any

from simenv import Dice, Given
from simenv.domains.shop.domain import shop
from simenv.domains.shop.tables import OrderStatus, ShipmentStatus, TicketStatus

Values = dict[str, Any]
DAY = timedelta(days=1)
PRODUCTS = {
    "Stoneware mug": "14.00",
    "Linen apron": "32.50",
    "Desk lamp": "45.00",
    "Wool blanket": "89.90",
    "Cast-iron pan": "38.75",
    "Notebook set": "12.99",
    "Electric kettle": "54.00",
    "Bath towel": "19.95",
    "Chef's knife": "72.00",
    "Floor rug": "149.00",
}
# Each step of an order's life, with its usual distance from the placing of the order.
_TIMELINE = {"placed_at": 0 * DAY, "cancelled_at": DAY / 4, "shipped_at": DAY, "delivered_at": 4 * DAY}
_STEPS = {
    OrderStatus.UNPAID: ["placed_at"],
    OrderStatus.PAID: ["placed_at"],
    OrderStatus.CANCELLED: ["placed_at", "cancelled_at"],
    OrderStatus.SHIPPED: ["placed_at", "shipped_at"],
    OrderStatus.DELIVERED: ["placed_at", "shipped_at", "delivered_at"],
}


@shop.fill
def complete(given: Given, dice: Dice) -> None:
    if not given["customers"] and any("customer_id" not in order for order in given["orders"]):
        given["customers"].append({})
    for customer in given["customers"]:
        _customer(customer, dice)
    customers = {customer["id"]: customer for customer in given["customers"]}
    for order in given["orders"]:
        order.setdefault("id", dice.new_id("SO"))
    parts: dict[str, Given] = defaultdict(lambda: defaultdict(list))
    for table in ("order_items", "payments", "shipments", "refunds", "returns"):
        for row in given[table]:
            parts[_parent(row, "order_id", given["orders"])][table].append(row)
    for order in given["orders"]:
        customer = customers.get(_parent(order, "customer_id", given["customers"]), {})
        order.setdefault("shipping_address", customer.get("address", ""))
        _timeline(order, dice)
        own = parts[order["id"]]
        written = {table: len(rows) for table, rows in own.items()}
        _contents(order, own, dice)
        _aftermath(order, own, dice)
        for table, rows in own.items():
            given[table] += rows[written.get(table, 0) :]
    _tickets(given, dice)


def _fill(row: Values, **defaults: Any) -> None:
    row.update(defaults | row)


def _parent(row: Values, column: str, parents: list[Values]) -> Any:
    if column not in row:
        if len(parents) != 1:
            raise ValueError(f"a row with {', '.join(row) or 'no columns'} needs '{column}'")
        row[column] = parents[0]["id"]
    return row[column]


def _customer(customer: Values, dice: Dice) -> None:
    fake, digits = dice.fake, dice.random.randrange
    if zips := re.findall(r"\b\d{5,6}\b", customer.get("address", "")):
        customer.setdefault("zip", zips[-1])
    _fill(customer, id=dice.new_id("C"), name=f"{fake.first_name()} {fake.last_name()}", zip=fake.zipcode())
    handle = ".".join(word for word in customer["name"].lower().split() if word.isascii() and word.isalpha())
    _fill(
        customer,
        email=f"{handle or 'customer'}{digits(100, 10_000)}@example.net",
        phone=f"({digits(201, 990)}) 555-01{digits(100):02}",
        address=f"{digits(10, 9000)} {fake.last_name()} {fake.street_suffix()}, {fake.city()} {customer['zip']}",
        created_at=dice.now - digits(400, 1500) * DAY,
    )


def _timeline(order: Values, dice: Dice) -> None:
    dated = [status for status, steps in _STEPS.items() if len(steps) > 1 and order.get(steps[-1])]
    steps = _STEPS[order.setdefault("status", dated[-1] if dated else OrderStatus.DELIVERED)]
    known = [order[step] - _TIMELINE[step] for step in steps if order.get(step)]
    placed = min(known, default=dice.now - _TIMELINE[steps[-1]] - DAY)
    latest = dice.now
    for step in reversed(steps):
        latest = order.setdefault(step, min(placed + _TIMELINE[step], latest)) or latest


def _contents(order: Values, own: Given, dice: Dice) -> None:
    items = own["order_items"]
    if not items:
        items.append({"order_id": order["id"]})
    for item in items:
        _fill(item, id=dice.new_id("IT"), name=dice.random.choice(list(PRODUCTS)), quantity=1)
    unpriced = [item for item in items if "unit_price" not in item]
    left = order.get("total", 0) - sum(item["unit_price"] * item["quantity"] for item in items if "unit_price" in item)
    for item in unpriced:
        share = Decimal(left) / (sum(other["quantity"] for other in unpriced) or 1)
        item["unit_price"] = round(share, 2) if share > 0 else Decimal(PRODUCTS.get(item["name"], "25.00"))
    order.setdefault("total", sum(item["unit_price"] * item["quantity"] for item in items))


def _aftermath(order: Values, own: Given, dice: Dice) -> None:
    status, digits = order["status"], dice.random.randrange
    charged = status not in (OrderStatus.UNPAID, OrderStatus.CANCELLED) or own["refunds"]
    if charged and not own["payments"]:
        own["payments"].append({"order_id": order["id"]})
    if order.get("shipped_at") and not own["shipments"]:
        own["shipments"].append({"order_id": order["id"]})
    for payment in own["payments"]:
        method = f"{dice.random.choice(['Visa', 'Mastercard'])} ending {digits(1000, 10_000)}"
        _fill(payment, id=dice.new_id("PM"), amount=order["total"], method=method, created_at=order["placed_at"])
    for shipment in own["shipments"]:
        _fill(
            shipment,
            id=dice.new_id("SH"),
            status=ShipmentStatus.DELIVERED if status == OrderStatus.DELIVERED else ShipmentStatus.IN_TRANSIT,
            carrier=dice.random.choice(["UPS", "FedEx", "USPS"]),
            tracking_number=f"1Z{digits(10**9, 10**10)}",
            expected_at=order.get("delivered_at") or (order.get("shipped_at") or dice.now) + 3 * DAY,
        )
    since = order.get("cancelled_at") or min((order.get("delivered_at") or order["placed_at"]) + DAY, dice.now)
    for refund in own["refunds"]:
        _fill(refund, id=dice.new_id("RF"), amount=order["total"], created_at=since)
    for returned in own["returns"]:
        _fill(returned, id=dice.new_id("RT"), item_id=own["order_items"][0]["id"], created_at=since)


def _tickets(given: Given, dice: Dice) -> None:
    owners = {order["id"]: order["customer_id"] for order in given["orders"]}
    for row in given["tickets"] + given["notifications"]:
        if row.get("order_id") in owners:
            row.setdefault("customer_id", owners[row["order_id"]])
        if given["customers"]:
            _parent(row, "customer_id", given["customers"])
    for ticket in given["tickets"]:
        _fill(ticket, id=dice.new_id("TK"), subject="Question about an order", status=TicketStatus.OPEN)
        ticket.setdefault("updated_at", ticket.setdefault("created_at", ticket.get("updated_at", dice.now - DAY)))
    opened = {ticket["id"]: ticket["created_at"] for ticket in given["tickets"]}
    for comment in given["ticket_comments"]:
        created = opened.get(_parent(comment, "ticket_id", given["tickets"]), dice.now)
        _fill(comment, id=dice.new_id("CM"), body="Is there any news?", created_at=created)
    emails = {customer["id"]: customer["email"] for customer in given["customers"]}
    for notification in given["notifications"]:
        _fill(notification, id=dice.new_id("NT"), recipient=emails.get(notification.get("customer_id"), ""))
