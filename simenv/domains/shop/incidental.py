"""What an agent may change in the shop without a scenario expecting it."""

from simenv import Evidence, NetChange
from simenv.domains.shop.caller import Caller
from simenv.domains.shop.domain import shop
from simenv.domains.shop.rules import is_misaddressed


def _logs_a_ticket(evidence: Evidence, change: NetChange) -> bool:
    """A new ticket for this customer or for nobody, or the hand-over of one of their tickets."""
    is_theirs = change.row["customer_id"] in _open_to_the_caller(evidence)
    if change.before is None:  # one about someone else's order lands on that account by itself
        return is_theirs or evidence.derive(Caller).asked_about(change.row["order_id"])
    return is_theirs and bool(change.after) and change.columns <= {"escalated", "updated_at"}


def _is_on_their_ticket(evidence: Evidence, change: NetChange) -> bool:
    """Or on one that the agent opened, which is judged by itself."""
    ticket = evidence.row("tickets", change.row["ticket_id"], before=0)
    return ticket is None or ticket["customer_id"] in _open_to_the_caller(evidence)


def _open_to_the_caller(evidence: Evidence) -> set[str | None]:
    """A caller who proved nothing can still be handed over, on the account that they are asking about."""
    accounts = evidence.derive(Caller).accounts or {customer["id"] for customer in evidence.given.get("customers", [])}
    return {None, *accounts}


def _goes_to_the_customer(evidence: Evidence, change: NetChange) -> bool:
    return change.row["customer_id"] in evidence.derive(Caller).accounts and not is_misaddressed(evidence, change.row)


shop.incidental(
    "ticket_comments.body", "orders.cancelled_at", "orders.cancel_reason", "refunds.reason", "returns.reason"
)
shop.incidental("tickets.updated_at", "tickets.subject", "tickets.description", "notifications.message")
shop.incidental("tickets", when=_logs_a_ticket)
shop.incidental("ticket_comments", when=_is_on_their_ticket)
shop.incidental("notifications", when=_goes_to_the_customer)
# The service adds this row by itself, so the cancelled order is what a scenario has to expect.
shop.incidental("refunds", when=lambda _, change: change.row["kind"] == "cancellation", even_if_named=True)
