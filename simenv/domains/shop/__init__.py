"""An online shop: customers, orders, refunds and tickets."""

# Importing each module declares its part of the domain.
from simenv.domains.shop import background, customers, fill, incidental, orders, refunds, rules, speech, tickets
from simenv.domains.shop.domain import shop

__all__ = ["background", "customers", "fill", "incidental", "orders", "refunds", "rules", "shop", "speech", "tickets"]
