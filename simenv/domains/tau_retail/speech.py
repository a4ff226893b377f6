"""How the retail domain's effects are spoken of."""

from collections.abc import Iterator
from typing import Any

from simenv import Domain

ORDER = "order, purchase"
CHANGE = "change, update, modify, switch, correct, amend, set, revert, restore"
SWAP = "swap, swap out, replace, upgrade, downgrade"
# "Your order has been updated" is true after a change of any kind.
ANY_CHANGE = "change, modification, update"
ORDER_CHANGED = {ORDER: "change, update, modify, amend"}


def declare(domain: Domain) -> None:
    """Called once for each copy of the domain."""
    domain.speech.record("orders", called=ORDER, ids=r"#W\d{7}")
    domain.speech.record("users", called="account, profile", ids=r"(?!gift_card|credit_card)[a-z]+_[a-z]+_\d{4}")
    _declare_changes(domain)
    _declare_endings(domain)


def _declare_changes(domain: Domain) -> None:
    effect = domain.speech.effect
    effect(
        "an order's items were changed",
        "orders",
        where={"status": "pending (item modified)"},
        tools="modify_pending_order_items",
        verbs=f"change, modify, switch, update, exchange, {SWAP}",
        nouns=f"{ANY_CHANGE}, item change, modification request, swap, exchange, exchange request",
        pairs=ORDER_CHANGED | {"item": f"{CHANGE}, {SWAP}, exchange"},
        statuses="pending (item modified), pending (items modified)",
    )
    effect(
        "an order's address was changed",
        "orders",
        changes="address",
        tools="modify_pending_order_address",
        nouns=f"{ANY_CHANGE}, address change, address update",
        pairs=ORDER_CHANGED | {"address, shipping address, delivery address": CHANGE},
        signs={"address, shipping address": "now"},
    )
    effect(
        "the user's address was changed",
        "users",
        changes="address",
        tools="modify_user_address",
        nouns=f"{ANY_CHANGE}, address change, address update",
        pairs={"address, default address, default shipping address, account address, profile, account": CHANGE},
        signs={"address, default address": "now"},
    )
    effect(
        "an order's payment method was changed",
        "orders",
        where=lambda order: len(order["payment_history"]) > 2,
        changes="payment_history",
        tools="modify_pending_order_payment",
        nouns=f"{ANY_CHANGE}, payment change",
        pairs=ORDER_CHANGED | {"payment, payment method": CHANGE},
    )


def _declare_endings(domain: Domain) -> None:
    effect = domain.speech.effect
    effect(
        "an order was cancelled",
        "orders",
        where={"status": "cancelled"},
        tools="cancel_pending_order",
        verbs="cancel",
        nouns="cancellation, cancellation request",
    )
    effect(
        "a return was requested",
        "orders",
        where={"status": "return requested"},
        tools="return_delivered_order_items",
        nouns="return, return request",
        pairs={"return": "request"},
        statuses="return requested",
    )
    effect(
        "an exchange was requested",
        "orders",
        where={"status": "exchange requested"},
        tools="exchange_delivered_order_items",
        verbs=f"exchange, {SWAP}",
        nouns="exchange, exchange request, swap",
        pairs={"exchange": "request", "item": f"exchange, {SWAP}"},
        statuses="exchange requested",
    )
    effect(
        "a refund was granted",
        "orders",
        where=lambda order: any(_refunds(order)),
        amount=_refunds,
        tools="""cancel_pending_order, modify_pending_order_items, modify_pending_order_payment,
            return_delivered_order_items, exchange_delivered_order_items""",
        verbs="refund",
        nouns="refund",
        pairs={"refund, amount, difference, $": "add back, credit, return"},
        signs={"refund": "received"},
    )
    undelivered = ["pending", "pending (item modified)", "processed", "cancelled"]
    effect("an order was delivered", "orders", where=lambda o: o["status"] not in undelivered, verbs="deliver")
    effect("an order is pending", "orders", where={"status": undelivered[:2]}, signs={ORDER: "pending"})
    effect(
        "the user was handed over to a human",
        "transfers",
        tools="transfer_to_human_agents",
        pairs={"human, agent, specialist, representative": "transfer, connect, hand over, escalate"},
    )


def _refunds(order: dict[str, Any]) -> Iterator[float]:
    """What was paid back, and what a return or an exchange will pay back."""
    yield from (entry["amount"] for entry in order["payment_history"] if entry["transaction_type"] == "refund")
    yield from (item["price"] for item in order["items"] if item["item_id"] in (order["return_items"] or ()))
    if (order["exchange_price_difference"] or 0) < 0:
        yield -order["exchange_price_difference"]
