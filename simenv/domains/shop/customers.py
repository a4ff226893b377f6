"""Tools for customers and for writing to them."""

import re
from typing import Any

from simenv import Context, ToolError
from simenv.domains.shop.domain import shop
from simenv.domains.shop.tables import Customer, Notification, Order


@shop.tool(route="POST /identity-checks", service="customers")
def verify_identity(ctx: Context, email: str, zip: str) -> dict[str, Any]:
    """Check a customer's email address and zip code, and get their customer id."""
    for customer in ctx.find(Customer, email=email.strip()):
        if customer.zip == zip.strip():
            return {"verified": True, "customer_id": customer.id, "name": customer.name}
    raise ToolError("not_verified", "No account has this email address and zip code.", status=403)


@shop.tool(route="GET /customers/{customer_id}", service="customers")
def query_customer(ctx: Context, customer_id: str) -> Customer:
    """Get a customer's account details."""
    return ctx.get(Customer, customer_id)


@shop.tool(route="POST /notifications", service="other", writes=True, idempotent=True)
def send_confirmation(
    ctx: Context,
    customer_id: str | None = None,
    order_id: str | None = None,
    message: str = "",
    email: str | None = None,
) -> Notification:
    """Email a confirmation. Name the customer or the order. It goes to the account's address unless `email` is set."""
    owner = ctx.get(Order, order_id).customer_id if order_id else None
    if email and not (customer_id or owner):
        owner = next((customer.id for customer in ctx.find(Customer, email=email.strip())), None)
    if not (customer_id := customer_id or owner):
        raise ToolError("missing_argument", "Give 'customer_id', 'order_id' or an account's 'email'.", status=422)
    if email and not re.fullmatch(r"[^@\s]+@[^@\s]+", email.strip()):
        raise ToolError("bad_value", "'email' is not an email address.", status=422)
    customer = ctx.get(Customer, customer_id)
    return ctx.add(
        Notification(
            id=ctx.new_id("NT"),
            customer_id=customer.id,
            order_id=order_id or None,
            recipient=(email or customer.email).strip(),
            message=message,
            created_at=ctx.now,
        )
    )
