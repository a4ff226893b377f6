"""How the retail domain's effects are spoken of."""

from simenv import Domain


def declare(domain: Domain) -> None:
    """Called once for each copy of the domain."""
