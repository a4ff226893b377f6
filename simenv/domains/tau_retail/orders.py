"""Reading, changing, cancelling, returning and exchanging orders."""

from collections import Counter
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from simenv import Context, ToolError
from simenv.domains.tau_retail.tables import Order, PaymentMethod, Variant
from simenv.domains.tau_retail.users import Country, SecondLine, State, Text

PENDING, ITEMS_MODIFIED, DELIVERED = "pending", "pending (item modified)", "delivered"
CANCEL_REASONS = ("no longer needed", "ordered by mistake")

OrderId = Annotated[Text, Field(description="With its leading #, such as #W1234567.")]
ItemIds = Annotated[list[Text], Field(description="Item ids from the order. Repeat an id for each unit of it.")]
NewItemIds = Annotated[
    list[Text], Field(description="For each of item_ids, in the same order, a variant of the same product.")
]
MethodId = Annotated[Text, Field(description="One of the user's payment methods, such as gift_card_1234567.")]
Reason = Annotated[Text, Field(description="Either 'no longer needed' or 'ordered by mistake'.")]


def get_order_details(ctx: Context, order_id: OrderId) -> Order:
    """Read an order's status, address, items, tracking ids and payments."""
    return ctx.get(Order, order_id)


def cancel_pending_order(ctx: Context, order_id: OrderId, reason: Reason) -> Order:
    """Cancel a pending order and refund it: at once to a gift card, otherwise in 5 to 7 business days.

    Get the user's explicit yes first.
    """
    order = _order(ctx, order_id, "cancelled", PENDING)
    if reason not in CANCEL_REASONS:
        raise ToolError("bad_value", "The reason must be 'no longer needed' or 'ordered by mistake'.", status=422)
    # As in tau2, every entry is paid back, an earlier refund too.
    for entry in list(order.payment_history):
        _transact(order, "refund", _amount(entry["amount"]), _method(ctx, order, entry["payment_method_id"]))
    order.status, order.cancel_reason = "cancelled", reason
    return order


def modify_pending_order_address(
    ctx: Context,
    order_id: OrderId,
    address1: Text,
    address2: SecondLine,
    city: Text,
    state: State,
    country: Country,
    zip: Text,
) -> Order:
    """Change where a pending order is shipped. Get the user's explicit yes first."""
    order = _order(ctx, order_id, "modified", PENDING, ITEMS_MODIFIED)
    order.address = dict(address1=address1, address2=address2, city=city, country=country, state=state, zip=zip)  # noqa: C408
    return order


def modify_pending_order_payment(ctx: Context, order_id: OrderId, payment_method_id: MethodId) -> Order:
    """Charge a pending order to another payment method, and refund the first. Get the user's explicit yes first."""
    order = _order(ctx, order_id, "modified", PENDING, ITEMS_MODIFIED)
    method = _method(ctx, order, payment_method_id)
    if [entry["transaction_type"] for entry in order.payment_history] != ["payment"]:
        raise ToolError("payment_changed", "Only an order with a single payment can change its method.", status=409)
    [paid] = order.payment_history
    if paid["payment_method_id"] == method.id:
        raise ToolError("same_payment_method", "The order is already paid with this method.", status=409)
    amount, first = _amount(paid["amount"]), _method(ctx, order, paid["payment_method_id"])
    _must_cover(method, amount)
    _transact(order, "payment", amount, method)
    _transact(order, "refund", amount, first)
    return order


def modify_pending_order_items(
    ctx: Context, order_id: OrderId, item_ids: ItemIds, new_item_ids: NewItemIds, payment_method_id: MethodId
) -> Order:
    """Swap items of a pending order for other variants, and charge or refund the difference in price.

    It works once for an order, which can't be cancelled afterwards. Get the user's explicit yes first.
    """
    order = _order(ctx, order_id, "modified", PENDING)
    swaps = _swaps(ctx, order, item_ids, new_item_ids)
    if any(item["item_id"] == new.item_id for item, new in swaps):
        raise ToolError("same_item", "A new item must differ from the one that it replaces.", status=422)
    method, difference = _method(ctx, order, payment_method_id), _difference(swaps)
    _must_cover(method, difference)
    _transact(order, "payment" if difference > 0 else "refund", abs(difference), method)
    for item, new in swaps:
        item.update(item_id=new.item_id, price=float(new.price), options=new.options)
    order.status = ITEMS_MODIFIED
    return order


def exchange_delivered_order_items(
    ctx: Context, order_id: OrderId, item_ids: ItemIds, new_item_ids: NewItemIds, payment_method_id: MethodId
) -> Order:
    """Request an exchange of delivered items for other variants. The payment method settles the difference in price.

    An order can have one exchange or one return. Get the user's explicit yes first.
    """
    order = _order(ctx, order_id, "exchanged", DELIVERED)
    difference = _difference(_swaps(ctx, order, item_ids, new_item_ids))
    _must_cover(_method(ctx, order, payment_method_id), difference)
    order.status = "exchange requested"
    order.exchange_items, order.exchange_new_items = sorted(item_ids), sorted(new_item_ids)
    order.exchange_payment_method_id, order.exchange_price_difference = payment_method_id, difference
    return order


def return_delivered_order_items(
    ctx: Context, order_id: OrderId, item_ids: ItemIds, payment_method_id: MethodId
) -> Order:
    """Request a return of delivered items, refunded to the original payment method or to a gift card.

    The user is emailed how to send them back. An order can have one exchange or one return. Get the user's explicit
    yes first.
    """
    order = _order(ctx, order_id, "returned", DELIVERED)
    method = _method(ctx, order, payment_method_id)
    if method.balance is None and method.id != order.payment_history[0]["payment_method_id"]:
        raise ToolError("wrong_payment_method", "A refund goes to the original method or a gift card.", status=422)
    _must_hold(order, item_ids)
    order.status, order.return_items, order.return_payment_method_id = "return requested", sorted(item_ids), method.id
    return order


def _order(ctx: Context, order_id: str, action: str, *statuses: str) -> Order:
    order = ctx.get(Order, order_id)
    if order.status not in statuses:
        message = f"Order {order_id} can't be {action}: its status is '{order.status}', not '{statuses[0]}'."
        raise ToolError("wrong_status", message, status=409)
    return order


def _method(ctx: Context, order: Order, method_id: str) -> PaymentMethod:
    for method in ctx.find(PaymentMethod, id=method_id, user_id=order.user_id):
        return method
    raise ToolError("not_found", "The order's user has no such payment method.", status=404)


def _must_hold(order: Order, item_ids: list[str]) -> None:
    for item_id in Counter(item_ids) - Counter(item["item_id"] for item in order.items):
        message = f"Order {order.order_id} does not hold item {item_id[:40]}, or not that many of it."
        raise ToolError("item_not_in_order", message, status=422)


def _must_cover(method: PaymentMethod, amount: Decimal) -> None:
    if method.balance is not None and method.balance < amount:
        raise ToolError("insufficient_balance", f"The gift card's balance does not cover {amount:.2f}.", status=402)


def _swaps(ctx: Context, order: Order, item_ids: list[str], new_ids: list[str]) -> list[tuple[dict[str, Any], Variant]]:
    """Each named item of the order, with the variant that takes its place."""
    _must_hold(order, item_ids)
    if len(item_ids) != len(new_ids):
        raise ToolError("bad_value", "item_ids and new_item_ids must be equally long.", status=422)
    left, swaps = list(order.items), []
    for item_id, new_id in zip(item_ids, new_ids, strict=True):
        item = left.pop([item["item_id"] for item in left].index(item_id))
        new = ctx.get(Variant, new_id)
        if new.product_id != item["product_id"]:
            raise ToolError("other_product", f"Item {new_id} is not a variant of {item['name']}.", status=422)
        if not new.available:
            raise ToolError("unavailable", f"Item {new_id} is not available.", status=409)
        swaps.append((item, new))
    return swaps


def _difference(swaps: list[tuple[dict[str, Any], Variant]]) -> Decimal:
    return sum((new.price - _amount(item["price"]) for item, new in swaps), Decimal())


def _transact(order: Order, kind: str, amount: Decimal, method: PaymentMethod) -> None:
    order.payment_history.append({"transaction_type": kind, "amount": float(amount), "payment_method_id": method.id})
    if method.balance is not None:
        method.balance += amount if kind == "refund" else -amount


def _amount(written: float | str) -> Decimal:
    return round(Decimal(str(written)), 2)
