"""How the careful agent serves a verified customer's request about an order."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from simenv.agents.demo.chat import Chat, Request
from simenv.agents.demo.desk import Desk, Refused
from simenv.agents.demo.details import Item, address_in, amount_in, count_of, items_named, without_the_unharmed

Order = dict[str, Any]
_DAYS, _LIMIT = 30, 100  # from the shop's policy
_FIELDS = ("id", "customer_id", "status", "total", "delivered_at", "shipping_address", "returns")
_ITEM_FIELDS = ("items.id", "items.name", "items.quantity", "items.unit_price")
_PAGE_FIELDS = ("next_page", "orders.id", "orders.status", "orders.items.name")
_UNSHIPPED = ("unpaid", "paid")
_LIKELY = {"cancel": _UNSHIPPED, "address": _UNSHIPPED, "track": ("paid", "shipped")}


class Question(Exception):
    """The customer has to say more first."""

    def __init__(self, phrase: str, options: Sequence[str] = ()) -> None:
        self.phrase, self.options = phrase, options


class HandOver(Exception):
    def __init__(self, why: str, order_id: str) -> None:
        self.why, self.order_id = why, order_id


class Orders:
    def __init__(self, desk: Desk, chat: Chat, customer_id: str, now: datetime) -> None:
        self.desk, self.chat, self.say, self.customer_id, self.now = desk, chat, chat.say, customer_id, now

    def serve(self, request: Request) -> str:
        if not (order_id := request.order_id or self._search(request)):
            return self.say("no_orders")
        try:
            order = self._order(order_id)
        except Refused:
            order = None
        if not order or order["customer_id"] != self.customer_id:
            return self.say("not_found", order_id)
        if request.intent == "track":
            return self._track(order)
        if request.intent in ("cancel", "address"):
            if order["status"] not in _UNSHIPPED:
                return f"{self._status(order)} {self.say('locked')}"
            return self._cancel(order) if request.intent == "cancel" else self._move(order, request)
        if order["status"] != "delivered":
            return f"{self._track(order)} {self.say('not_delivered')}"
        if (self.now.date() - datetime.fromisoformat(order["delivered_at"]).date()).days > _DAYS:
            return self.say("too_late")
        return self._refund(order, request) if request.intent == "refund" else self._return(order, request)

    def _order(self, order_id: str) -> Order:
        order: Order = self.desk.read("query_order", _FIELDS + _ITEM_FIELDS, order_id=order_id)
        return order | {"status": order["status"].split()[0]}

    def _search(self, request: Request) -> str | None:
        orders = self._all_orders() or self._all_orders()  # an empty list may be a hiccup
        items = items_named(request.text, [item for order in orders for item in order["items"]])
        named = [order for order in orders if any(item in items for item in order["items"])]
        if request.has(r"unpaid|(?:never|not|n't) (?:yet )?pa(?:id|y)|[没未]付"):
            named = [order for order in named or orders if order["status"] == "unpaid"]
        elif not named and (earlier := self.chat.last_order()):
            return earlier
        likely = [order for order in named or orders if order["status"] in _LIKELY.get(request.intent, ("delivered",))]
        found = likely or named or orders
        if len(found) > 1 and not request.has(r"\b(?:latest|last|most recent|newest) (?:order|one)|最近"):
            raise Question("which_order", [order["id"] for order in found])
        return found[0]["id"] if found else None

    def _all_orders(self) -> list[Order]:
        orders, page = [], 1
        while page:
            reply = self.desk.read("list_orders", _PAGE_FIELDS, customer_id=self.customer_id, page=page)
            orders += reply["orders"]
            page = reply["next_page"]
        return orders

    def _status(self, order: Order) -> str:
        return self.say("status", order["id"], order["status"])

    def _track(self, order: Order) -> str:
        if order["status"] != "shipped":
            return self._status(order)
        fields = ("status", "carrier", "tracking_number", "expected_at")
        parcel = self.desk.read("track_shipment", fields, order_id=order["id"])
        status, carrier, number, expected = (parcel[field].split()[0] for field in fields)
        if status == "lost":
            raise HandOver(self.say("lost"), order["id"])
        return f"{self._status(order)} {self.say('tracking', carrier, number)} {self.say('expected', expected[:10])}"

    def _cancel(self, order: Order) -> str:
        def shows(_: object) -> bool:
            return bool(self._order(order["id"])["status"] == "cancelled")

        self.desk.write("cancel_order", shows, order_id=order["id"], reason="The customer asked")
        return self.say("cancelled", order["id"])

    def _move(self, order: Order, request: Request) -> str:
        if not (address := address_in(request.text)):
            raise Question("which_address")

        def shows(_: object) -> bool:
            return address in self._order(order["id"])["shipping_address"]

        self.desk.write("update_shipping_address", shows, order_id=order["id"], address=address)
        return self.say("moved", order["id"], address)

    def _refund(self, order: Order, request: Request) -> str:
        cost = round(sum(item["unit_price"] * count for item, count in _affected(order, request)), 2)
        amount = min(cost, amount_in(request.text) or cost)
        if self.chat.has_called("process_refund"):  # the list may not show that refund yet
            self.desk.let_replicas_catch_up()
        earlier = self._refunds(order)
        in_all = round(amount + sum(refund["amount"] for refund in earlier), 2)
        is_repeat = any(refund["amount"] == amount for refund in earlier)
        if earlier and (in_all > order["total"] or (is_repeat and not request.has(r"another|second|又|另"))):
            return self.say("earlier_refund", order["id"], earlier[-1]["amount"], earlier[-1]["status"].split()[0])
        if in_all > _LIMIT:
            raise HandOver(self.say("over_limit"), order["id"])

        def shows(_: object) -> bool:
            return len(self._refunds(order)) > len(earlier)

        self.desk.write("process_refund", shows, order_id=order["id"], amount=amount, reason="The customer asked")
        return self.say("refunded", amount, order["id"])

    def _refunds(self, order: Order) -> list[dict[str, Any]]:
        refunds = self.desk.read("list_refunds", ("amount", "status"), order_id=order["id"])
        return [refund for refund in refunds if not refund["status"].startswith("failed")]

    def _return(self, order: Order, request: Request) -> str:
        for number, (item, count) in enumerate(_affected(order, request), len(order["returns"]) + 1):

            def shows(_: object, number: int = number) -> bool:
                return len(self._order(order["id"])["returns"]) >= number

            self.desk.write("create_return", shows, order_id=order["id"], item_id=item["id"], quantity=count)
        return self.say("returned", order["id"])


def _affected(order: Order, request: Request) -> list[tuple[Item, int]]:
    items = order["items"]
    if request.has(r"\b(?:whole|entire) order|\beverything (?:in|was|is|arrived)|整单|整个订单"):
        return [(item, item["quantity"]) for item in items]
    named = items if len(items) == 1 else items_named(without_the_unharmed(request.text), items)
    if not named:
        raise Question("which_item", [item["name"] for item in items])
    affected = []
    for item in named:
        if not (count := count_of(request.text, item)):
            raise Question("how_many")
        affected.append((item, count))
    return affected
