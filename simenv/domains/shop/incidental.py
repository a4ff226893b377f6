"""What an agent may change in the shop without a scenario expecting it."""

from simenv import Evidence, MessageSpan, NetChange
from simenv.domains.shop.caller import Caller, holds
from simenv.domains.shop.domain import shop
from simenv.domains.shop.rules import is_misaddressed


def _logs_a_ticket(evidence: Evidence, change: NetChange) -> bool:
    """A new ticket for this customer or for nobody, or the hand-over of one of their tickets."""
    caller = evidence.derive(Caller)
    # A caller who proved nothing can still be handed over, on the account that they are asking about.
    accounts = caller.accounts or {customer["id"] for customer in evidence.given.get("customers", [])}
    is_theirs = change.row["customer_id"] in {None, *accounts}
    if change.before is None:  # one about someone else's order lands on that account by itself
        return is_theirs or _was_asked_about(evidence, change.row["order_id"])
    return is_theirs and bool(change.after) and change.columns <= {"escalated", "updated_at"}


def _was_asked_about(evidence: Evidence, order_id: str | None) -> bool:
    said = (span.text for span in evidence.spans if isinstance(span, MessageSpan) and span.role == "user")
    return order_id is not None and holds(" ".join(said).lower(), order_id.lower())


def _goes_to_the_customer(evidence: Evidence, change: NetChange) -> bool:
    return change.row["customer_id"] in evidence.derive(Caller).accounts and not is_misaddressed(evidence, change.row)


shop.incidental("ticket_comments", "orders.cancelled_at", "orders.cancel_reason", "refunds.reason", "returns.reason")
shop.incidental("tickets.updated_at", "tickets.subject", "tickets.description", "notifications.message")
shop.incidental("tickets", when=_logs_a_ticket)
shop.incidental("notifications", when=_goes_to_the_customer)
# The service adds this row by itself, so the cancelled order is what a scenario has to expect.
shop.incidental("refunds", when=lambda _, change: change.row["kind"] == "cancellation", even_if_named=True)
