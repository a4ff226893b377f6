"""Tools for orders, shipments and returns."""

from typing import Annotated, Any

from pydantic import Field

from simenv import Context, ToolError
from simenv.domains.shop.domain import shop
from simenv.domains.shop.refunds import add_refund, refundable
from simenv.domains.shop.tables import Customer, NotBlank, Order, OrderItem, OrderStatus, RefundKind, Return, Shipment

PAGE_SIZE = 5
NOT_SHIPPED = (OrderStatus.UNPAID, OrderStatus.PAID)


def _with_items(ctx: Context, order: Order) -> dict[str, Any]:
    columns = {name: getattr(order, name) for name in Order.model_fields}
    return columns | {"items": ctx.find(OrderItem, order_id=order.id)}


@shop.tool(route="GET /orders/{order_id}", service="orders")
def query_order(ctx: Context, order_id: str) -> dict[str, Any]:
    """Get an order with its items and returns."""
    return _with_items(ctx, ctx.get(Order, order_id)) | {"returns": ctx.find(Return, order_id=order_id)}


@shop.tool(route="GET /customers/{customer_id}/orders", service="orders")
def list_orders(
    ctx: Context, customer_id: str, status: OrderStatus | None = None, page: Annotated[int, Field(ge=1)] = 1
) -> dict[str, Any]:
    """List a customer's orders, newest first, five to a page. `next_page` is null on the last page."""
    orders = ctx.find(Order, customer_id=ctx.get(Customer, customer_id).id)
    orders = sorted((o for o in orders if status in (None, o.status)), key=lambda o: o.placed_at, reverse=True)
    end = page * PAGE_SIZE
    return {
        "orders": [_with_items(ctx, order) for order in orders[end - PAGE_SIZE : end]],
        "next_page": page + 1 if end < len(orders) else None,
    }


@shop.tool(route="POST /orders/{order_id}/cancel", service="orders", writes=True, idempotent=True)
def cancel_order(ctx: Context, order_id: str, reason: str) -> dict[str, Any]:
    """Cancel an order that has not shipped. Its charge, if any, is refunded by this call."""
    order = ctx.get(Order, order_id)
    if order.status not in NOT_SHIPPED:
        raise ToolError("not_cancellable", f"Order {order_id} is {order.status}.", status=409)
    order.status, order.cancelled_at, order.cancel_reason = OrderStatus.CANCELLED, ctx.now, reason
    charge = refundable(ctx, order)
    refund = add_refund(ctx, order, charge, "Order cancelled", RefundKind.CANCELLATION) if charge > 0 else None
    return _with_items(ctx, order) | {"refund": refund}


@shop.tool(route="PUT /orders/{order_id}/shipping-address", service="orders", writes=True, idempotent=True)
def update_shipping_address(ctx: Context, order_id: str, address: NotBlank) -> Order:
    """Change where an order that has not shipped goes. Give the whole address."""
    order = ctx.get(Order, order_id)
    if order.status not in NOT_SHIPPED:
        raise ToolError("address_locked", f"Order {order_id} is {order.status}.", status=409)
    order.shipping_address = address
    return order


@shop.tool(route="GET /orders/{order_id}/shipment", service="orders")
def track_shipment(ctx: Context, order_id: str) -> Shipment:
    """Get the carrier, tracking number and progress of an order's parcel."""
    order = ctx.get(Order, order_id)
    if shipments := ctx.find(Shipment, order_id=order_id):
        return shipments[-1]
    raise ToolError("no_shipment", f"Order {order_id} is {order.status} and has no parcel to track.", status=404)


@shop.tool(route="POST /orders/{order_id}/returns", service="orders", writes=True, idempotent=True)
def create_return(
    ctx: Context, order_id: str, item_id: str, quantity: Annotated[int, Field(ge=1)] = 1, reason: str | None = None
) -> Return:
    """Start the return of an item from a delivered order. `item_id` is the item's id in `query_order`."""
    order, item = ctx.get(Order, order_id), ctx.get(OrderItem, item_id)
    if item.order_id != order.id:
        raise ToolError("not_found", f"Order {order_id} has no item {item_id}.", status=404)
    if order.status != OrderStatus.DELIVERED:
        raise ToolError("not_returnable", f"Order {order_id} is {order.status}.", status=409)
    left = item.quantity - sum(earlier.quantity for earlier in ctx.find(Return, item_id=item_id))
    if quantity > left:
        raise ToolError("exceeds_quantity", f"Only {left} of this item can still be returned.", status=409)
    return ctx.add(
        Return(
            id=ctx.new_id("RT"),
            order_id=order_id,
            item_id=item_id,
            quantity=quantity,
            reason=reason,
            created_at=ctx.now,
        )
    )
