"""Products and their variants."""

from typing import Annotated, Any

from pydantic import Field

from simenv import Context
from simenv.domains.tau_retail.tables import Product, Variant
from simenv.domains.tau_retail.users import Text


def list_all_product_types(ctx: Context) -> dict[str, str]:
    """List every product's name with its product id."""
    return dict(sorted((product.name, product.product_id) for product in ctx.find(Product)))


def get_product_details(
    ctx: Context, product_id: Annotated[Text, Field(description="A product's id, which is not an item's id.")]
) -> dict[str, Any]:
    """Read a product with all of its variants: their item ids, options, prices and availability."""
    product = ctx.get(Product, product_id)
    variants = {variant.item_id: _shown(variant) for variant in ctx.find(Variant, product_id=product_id)}
    return {"name": product.name, "product_id": product_id, "variants": variants}


def get_item_details(
    ctx: Context, item_id: Annotated[Text, Field(description="An item's id, which is not a product's id.")]
) -> dict[str, Any]:
    """Read one variant's options, price and availability."""
    return _shown(ctx.get(Variant, item_id))


def _shown(variant: Variant) -> dict[str, Any]:
    return {name: getattr(variant, name) for name in ("item_id", "options", "available", "price")}
