"""The shop's Domain object."""

from pathlib import Path

from simenv import Context, Domain
from simenv.domains.shop.tables import TABLES

shop = Domain("shop", TABLES, policy=Path(__file__).with_name("policy.md").read_text(encoding="utf-8"))


@shop.tool(route="GET /policy", service="other")
def fetch_policy(ctx: Context) -> dict[str, str]:
    """Read the customer service policy."""
    return {"policy": shop.policy}
