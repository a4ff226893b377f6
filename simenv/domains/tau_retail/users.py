"""Finding a user, and changing their address."""

from typing import Annotated, Any

from pydantic import Field, StrictStr

from simenv import Context, ToolError
from simenv.domains.tau_retail.tables import Order, PaymentMethod, User

# tau2 takes no number in place of text, and a call that it refuses must not succeed here.
Text = StrictStr
UserId = Annotated[Text, Field(description="Such as jane_doe_1234.")]
SecondLine = Annotated[Text, Field(description="The flat or suite, or an empty string.")]
State = Annotated[Text, Field(description="Abbreviated, such as TX.")]
Country = Annotated[Text, Field(description="Such as USA.")]


def find_user_id_by_email(ctx: Context, email: Text) -> str:
    """Find a user's id from their email address."""
    return _first_id(ctx.find(User, email=email))


def find_user_id_by_name_zip(ctx: Context, first_name: Text, last_name: Text, zip: Text) -> str:
    """Find a user's id from their name and zip code, for a user who has no email address at hand."""
    named = ctx.find(User, first_name=first_name, last_name=last_name)
    return _first_id([user for user in named if user.address["zip"] == zip])


def get_user_details(ctx: Context, user_id: UserId) -> dict[str, Any]:
    """Read a user's name, address, email, payment methods and order ids."""
    return _profile(ctx, ctx.get(User, user_id))


def modify_user_address(
    ctx: Context,
    user_id: UserId,
    address1: Text,
    address2: SecondLine,
    city: Text,
    state: State,
    country: Country,
    zip: Text,
) -> dict[str, Any]:
    """Change a user's default address. Existing orders keep theirs. Get the user's explicit yes first."""
    user = ctx.get(User, user_id)
    user.address = dict(address1=address1, address2=address2, city=city, country=country, state=state, zip=zip)  # noqa: C408
    return _profile(ctx, user)


def _first_id(users: list[User]) -> str:
    if not users:
        raise ToolError("not_found", "No user has these details.", status=404)
    return users[0].user_id


def _profile(ctx: Context, user: User) -> dict[str, Any]:
    return {
        "user_id": user.user_id,
        "name": {"first_name": user.first_name, "last_name": user.last_name},
        "address": user.address,
        "email": user.email,
        "payment_methods": {method.id: _shown(method) for method in ctx.find(PaymentMethod, user_id=user.user_id)},
        "orders": [order.order_id for order in ctx.find(Order, user_id=user.user_id)],
    }


def _shown(method: PaymentMethod) -> dict[str, Any]:
    values = {name: getattr(method, name) for name in ("source", "id", "brand", "last_four", "balance")}
    return {name: value for name, value in values.items() if value is not None}
