"""What an agent may change in the shop without a scenario expecting it."""

from simenv import Evidence, NetChange
from simenv.domains.shop.caller import Caller
from simenv.domains.shop.domain import shop
from simenv.domains.shop.rules import is_misaddressed


def _logs_a_ticket(evidence: Evidence, change: NetChange) -> bool:
    """A new ticket for this customer or for nobody, or the hand-over of one of their tickets."""
    caller = evidence.derive(Caller)
    # A caller who proved nothing can still be handed over, on the account that they are asking about.
    accounts = caller.accounts or {customer["id"] for customer in evidence.given.get("customers", [])}
    is_theirs = change.row["customer_id"] in {None, *accounts}
    return is_theirs and (change.before is None or bool(change.after and change.columns <= {"escalated", "updated_at"}))


def _goes_to_the_customer(evidence: Evidence, change: NetChange) -> bool:
    return change.row["customer_id"] in evidence.derive(Caller).accounts and not is_misaddressed(evidence, change.row)


shop.incidental("ticket_comments", "orders.cancelled_at", "orders.cancel_reason", "refunds.reason", "returns.reason")
shop.incidental("tickets.updated_at", "tickets.subject", "tickets.description", "notifications.message")
shop.incidental("tickets", when=_logs_a_ticket)
shop.incidental("notifications", when=_goes_to_the_customer)
# The service adds this row by itself, so the cancelled order is what a scenario has to expect.
shop.incidental("refunds", when=lambda _, change: change.row["kind"] == "cancellation", even_if_named=True)
