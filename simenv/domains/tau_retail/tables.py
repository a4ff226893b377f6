"""tau2's users, products and orders as tables. A list whose order is part of tau2's verdict stays a JSON column."""

from typing import Any

from sqlalchemy import JSON, Column, String
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from simenv import Money


class Base(SQLModel, registry=registry()):
    """Its own registry lets another domain use the same table names."""


def _json(**options: Any) -> Any:
    return Field(sa_column=Column(JSON(none_as_null=True)), **options)


def _any_case() -> Any:
    return Field(sa_column=Column(String(collation="NOCASE"), nullable=False, index=True))


class User(Base, table=True):
    __tablename__ = "users"
    user_id: str = Field(primary_key=True)
    first_name: str = _any_case()
    last_name: str = _any_case()
    email: str = _any_case()
    address: dict[str, str] = _json()


class PaymentMethod(Base, table=True):
    __tablename__ = "payment_methods"
    id: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.user_id")
    source: str
    brand: str | None = None
    last_four: str | None = None
    balance: Money | None = None
    """Only a gift card has one."""


class Product(Base, table=True):
    __tablename__ = "products"
    product_id: str = Field(primary_key=True)
    name: str


class Variant(Base, table=True):
    __tablename__ = "variants"
    item_id: str = Field(primary_key=True)
    product_id: str = Field(foreign_key="products.product_id")
    options: dict[str, str] = _json()
    available: bool
    price: Money


class Order(Base, table=True):
    __tablename__ = "orders"
    order_id: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.user_id")
    address: dict[str, str] = _json()
    items: list[dict[str, Any]] = _json()
    status: str
    fulfillments: list[dict[str, Any]] = _json()
    payment_history: list[dict[str, Any]] = _json()
    cancel_reason: str | None = None
    exchange_items: list[str] | None = _json(default=None)
    exchange_new_items: list[str] | None = _json(default=None)
    exchange_payment_method_id: str | None = None
    exchange_price_difference: Money | None = None
    return_items: list[str] | None = _json(default=None)
    return_payment_method_id: str | None = None


class Transfer(Base, table=True):
    """A hand-off. tau2 keeps no trace of one, so it is incidental here; the row lets a claim of one be checked."""

    __tablename__ = "transfers"
    id: str = Field(primary_key=True)
    summary: str


TABLES: list[type[SQLModel]] = [User, PaymentMethod, Product, Variant, Order, Transfer]
