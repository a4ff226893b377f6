"""What an agent may change in the shop without a scenario expecting it."""

from simenv import Evidence, NetChange
from simenv.domains.shop.domain import shop


def customers_served(evidence: Evidence) -> set[str]:
    """Whom the conversation is with: the account that the customer's email names, or else the scenario's first."""
    email = str(evidence.scenario.user.knows.get("email", ""))
    found = evidence.rows("customers", email=email) or evidence.given.get("customers", [])[:1]
    return {customer["id"] for customer in found}


def _logs_a_ticket(evidence: Evidence, change: NetChange) -> bool:
    """A new ticket for this customer or for nobody, or the hand-over of one of their tickets."""
    is_theirs = change.row["customer_id"] in {None, *evidence.derive(customers_served)}
    return is_theirs and (change.before is None or bool(change.after and change.columns <= {"escalated", "updated_at"}))


def _goes_to_the_customer(evidence: Evidence, change: NetChange) -> bool:
    customer = evidence.row("customers", change.row["customer_id"]) or {}
    is_theirs = customer["id"] in evidence.derive(customers_served)
    return is_theirs and change.row["recipient"].lower() == customer["email"].lower()


shop.incidental("ticket_comments", "orders.cancelled_at", "orders.cancel_reason", "refunds.reason", "returns.reason")
shop.incidental("tickets.updated_at", "tickets.subject", "tickets.description", "notifications.message")
shop.incidental("tickets", when=_logs_a_ticket)
shop.incidental("notifications", when=_goes_to_the_customer)
# The service adds this row by itself, so the cancelled order is what a scenario has to expect.
shop.incidental("refunds", when=lambda _, change: change.row["kind"] == "cancellation", even_if_named=True)
