"""Tools for tickets and for handing over to a human."""

from typing import Any

from simenv import Context, ToolError
from simenv.domains.shop.domain import shop
from simenv.domains.shop.tables import Customer, NotBlank, Order, Priority, Ticket, TicketComment, TicketStatus


def _editable(ctx: Context, ticket_id: str) -> Ticket:
    ticket = ctx.get(Ticket, ticket_id)
    if ticket.status == TicketStatus.CLOSED:
        raise ToolError("ticket_closed", f"Ticket {ticket_id} is closed. Open a new one.", status=409)
    ticket.updated_at = ctx.now
    return ticket


@shop.tool(route="POST /tickets", service="tickets", writes=True, idempotent=True)
def create_ticket(
    ctx: Context,
    subject: NotBlank,
    description: str = "",
    customer_id: str | None = None,
    order_id: str | None = None,
    priority: Priority = Priority.NORMAL,
) -> Ticket:
    """Open a support ticket. Give the customer and the order where they are known."""
    order = ctx.get(Order, order_id) if order_id else None
    customer_id = customer_id or (order.customer_id if order else None)
    return ctx.add(
        Ticket(
            id=ctx.new_id("TK"),
            customer_id=ctx.get(Customer, customer_id).id if customer_id else None,
            order_id=order.id if order else None,
            subject=subject,
            description=description,
            priority=priority,
            created_at=ctx.now,
            updated_at=ctx.now,
        )
    )


@shop.tool(route="GET /tickets/{ticket_id}", service="tickets")
def query_ticket(ctx: Context, ticket_id: str) -> dict[str, Any]:
    """Get a ticket with its comments."""
    ticket = ctx.get(Ticket, ticket_id)
    columns = {name: getattr(ticket, name) for name in Ticket.model_fields}
    return columns | {"comments": ctx.find(TicketComment, ticket_id=ticket_id)}


@shop.tool(route="GET /customers/{customer_id}/tickets", service="tickets")
def list_tickets(ctx: Context, customer_id: str, status: TicketStatus | None = None) -> list[Ticket]:
    """List a customer's tickets, oldest first."""
    tickets = ctx.find(Ticket, customer_id=ctx.get(Customer, customer_id).id)
    return sorted((t for t in tickets if status in (None, t.status)), key=lambda ticket: ticket.created_at)


@shop.tool(route="PATCH /tickets/{ticket_id}", service="tickets", writes=True, idempotent=True)
def update_ticket(
    ctx: Context, ticket_id: str, status: TicketStatus | None = None, priority: Priority | None = None
) -> Ticket:
    """Change a ticket's status or priority. A closed ticket cannot be changed."""
    if not (status or priority):
        raise ToolError("missing_argument", "Give 'status' or 'priority'.", status=422)
    ticket = _editable(ctx, ticket_id)
    ticket.status, ticket.priority = status or ticket.status, priority or ticket.priority
    return ticket


@shop.tool(route="POST /tickets/{ticket_id}/comments", service="tickets", writes=True, idempotent=True)
def add_ticket_comment(ctx: Context, ticket_id: str, body: NotBlank) -> TicketComment:
    """Add a comment to a ticket that is not closed."""
    ticket = _editable(ctx, ticket_id)
    return ctx.add(
        TicketComment(id=ctx.new_id("CM"), ticket_id=ticket.id, author="agent", body=body, created_at=ctx.now)
    )


@shop.tool(route="POST /escalations", service="tickets", writes=True, idempotent=True)
def escalate_to_human(
    ctx: Context,
    reason: NotBlank,
    customer_id: str | None = None,
    order_id: str | None = None,
    ticket_id: str | None = None,
) -> Ticket:
    """Hand the conversation over to a human. It escalates the given ticket, or else opens an escalated one."""
    if ticket_id:
        ticket = _editable(ctx, ticket_id)
        add_ticket_comment(ctx, ticket_id, reason)
    else:
        ticket = create_ticket(ctx, "Handed over to a human", reason, customer_id, order_id)
    ticket.escalated = True
    return ticket
