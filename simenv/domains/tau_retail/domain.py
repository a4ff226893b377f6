"""The Domain object for one copy of tau2's data."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from simenv import Context, Domain
from simenv.domains.tau_retail import catalogue, orders, speech, users
from simenv.domains.tau_retail.calculator import evaluate
from simenv.domains.tau_retail.data import populate, read, retail_folder
from simenv.domains.tau_retail.tables import TABLES, Transfer
from simenv.domains.tau_retail.users import Text


def calculate(
    ctx: Context, expression: Annotated[Text, Field(description="Numbers, + - * / and brackets: (19.99 + 5) * 2")]
) -> str:
    """Work out an arithmetic expression, to two decimals."""
    return str(round(evaluate(expression), 2))


def transfer_to_human_agents(
    ctx: Context, summary: Annotated[Text, Field(description="What the user needs, for the person who takes over.")]
) -> str:
    """Hand the user to a human agent. Only where they ask for one, or the policy and tools can't serve them."""
    ctx.add(Transfer(id=ctx.new_id("TR"), summary=summary))
    return "Transfer successful"


_READS: dict[str, list[Callable[..., Any]]] = {
    "users": [users.find_user_id_by_email, users.find_user_id_by_name_zip, users.get_user_details],
    "products": [catalogue.list_all_product_types, catalogue.get_product_details, catalogue.get_item_details],
    "orders": [orders.get_order_details],
    "other": [calculate],
}
_WRITES: dict[str, list[Callable[..., Any]]] = {
    "users": [users.modify_user_address],
    "orders": [
        orders.cancel_pending_order,
        orders.modify_pending_order_address,
        orders.modify_pending_order_payment,
        orders.modify_pending_order_items,
        orders.exchange_delivered_order_items,
        orders.return_delivered_order_items,
    ],
    "other": [transfer_to_human_agents],
}


def retail_domain(data: str | Path) -> Domain:
    """`data` is a checkout of tau2-bench, or the retail folder in it."""
    return _domain(retail_folder(Path(data)))


@cache
def _domain(folder: Path) -> Domain:
    domain = Domain("tau_retail", TABLES, policy=read(folder / "policy.md"))
    for writes, services in ((False, _READS), (True, _WRITES)):
        for service, functions in services.items():
            for function in functions:
                domain.tool(service=service, writes=writes)(function)
    domain.background(partial(populate, folder / "db.json"))
    domain.incidental("transfers")
    speech.declare(domain)
    return domain
