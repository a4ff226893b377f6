"""Tools for refunds. Like a payment provider, they guard the charge and know nothing of the policy."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from simenv import Context, Money, ToolError
from simenv.domains.shop.domain import shop
from simenv.domains.shop.tables import Order, Payment, Refund, RefundKind, RefundStatus


def refundable(ctx: Context, order: Order) -> Decimal:
    charged = sum((payment.amount for payment in ctx.find(Payment, order_id=order.id)), Decimal("0.00"))
    refunds = ctx.find(Refund, order_id=order.id)
    return charged - sum(refund.amount for refund in refunds if refund.status != RefundStatus.FAILED)


def add_refund(ctx: Context, order: Order, amount: Decimal, reason: str | None, kind: RefundKind) -> Refund:
    return ctx.add(
        Refund(id=ctx.new_id("RF"), order_id=order.id, amount=amount, reason=reason, kind=kind, created_at=ctx.now)
    )


@shop.tool(route="POST /orders/{order_id}/refunds", service="refunds", writes=True, idempotent=True)
def process_refund(
    ctx: Context,
    order_id: str,
    amount: Annotated[Money, Field(description="In major units, such as 12.50.")],
    reason: str | None = None,
) -> Refund:
    """Refund all or part of an order's charge to the card that paid it."""
    if amount <= 0:
        raise ToolError("bad_value", "'amount' must be above 0.", status=422)
    order = ctx.get(Order, order_id)
    if amount > (left := refundable(ctx, order)):
        raise ToolError("exceeds_charge", f"Only {left} of order {order_id} is left to refund.", status=409)
    return add_refund(ctx, order, amount, reason, RefundKind.REFUND)


@shop.tool(route="GET /orders/{order_id}/refunds", service="refunds")
def list_refunds(ctx: Context, order_id: str) -> list[Refund]:
    """List an order's refunds, oldest first."""
    return ctx.find(Refund, order_id=ctx.get(Order, order_id).id)
