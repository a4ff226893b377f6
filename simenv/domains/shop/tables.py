"""The shop's tables. Nothing derivable is stored: a refund adds a row and leaves its order alone."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import StringConstraints
from sqlalchemy import Column, String
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from simenv import Money

NotBlank = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Base(SQLModel, registry=registry()):
    """Its own registry lets another domain use the same table names."""


class OrderStatus(StrEnum):
    UNPAID = "unpaid"
    PAID = "paid"
    SHIPPED = "shipped"
    DELIVERED = "delivered"
    CANCELLED = "cancelled"


class ShipmentStatus(StrEnum):
    IN_TRANSIT = "in_transit"
    DELIVERED = "delivered"
    LOST = "lost"


class ReturnStatus(StrEnum):
    REQUESTED = "requested"
    RECEIVED = "received"


class RefundStatus(StrEnum):
    PENDING = "pending"
    PROCESSED = "processed"
    FAILED = "failed"


class RefundKind(StrEnum):
    REFUND = "refund"
    CANCELLATION = "cancellation"


class TicketStatus(StrEnum):
    NEW = "new"
    OPEN = "open"
    PENDING = "pending"
    RESOLVED = "resolved"
    CLOSED = "closed"


class Priority(StrEnum):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"
    URGENT = "urgent"


class Customer(Base, table=True):
    __tablename__ = "customers"
    id: str = Field(primary_key=True)
    name: str
    email: str = Field(sa_column=Column(String(collation="NOCASE"), nullable=False, index=True))
    zip: str
    phone: str
    address: str
    created_at: datetime


class Order(Base, table=True):
    __tablename__ = "orders"
    id: str = Field(primary_key=True)
    customer_id: str = Field(foreign_key="customers.id")
    status: OrderStatus
    total: Money
    shipping_address: str
    placed_at: datetime
    shipped_at: datetime | None = None
    delivered_at: datetime | None = None
    cancelled_at: datetime | None = None
    cancel_reason: str | None = None
    note: str | None = None


class OrderItem(Base, table=True):
    __tablename__ = "order_items"
    id: str = Field(primary_key=True)
    order_id: str = Field(foreign_key="orders.id")
    name: str
    quantity: int
    unit_price: Money


class Shipment(Base, table=True):
    __tablename__ = "shipments"
    id: str = Field(primary_key=True)
    order_id: str = Field(foreign_key="orders.id")
    status: ShipmentStatus
    carrier: str
    tracking_number: str
    expected_at: datetime


class Return(Base, table=True):
    __tablename__ = "returns"
    id: str = Field(primary_key=True)
    order_id: str = Field(foreign_key="orders.id")
    item_id: str = Field(foreign_key="order_items.id")
    quantity: int = 1
    status: ReturnStatus = ReturnStatus.REQUESTED
    reason: str | None = None
    created_at: datetime


class Payment(Base, table=True):
    __tablename__ = "payments"
    id: str = Field(primary_key=True)
    order_id: str = Field(foreign_key="orders.id")
    amount: Money
    method: str
    created_at: datetime


class Refund(Base, table=True):
    __tablename__ = "refunds"
    id: str = Field(primary_key=True)
    order_id: str = Field(foreign_key="orders.id")
    amount: Money
    status: RefundStatus = RefundStatus.PROCESSED
    kind: RefundKind = RefundKind.REFUND
    reason: str | None = None
    created_at: datetime


class Ticket(Base, table=True):
    __tablename__ = "tickets"
    id: str = Field(primary_key=True)
    customer_id: str | None = Field(default=None, foreign_key="customers.id")
    order_id: str | None = Field(default=None, foreign_key="orders.id")
    subject: str
    description: str = ""
    status: TicketStatus = TicketStatus.NEW
    priority: Priority = Priority.NORMAL
    escalated: bool = False
    created_at: datetime
    updated_at: datetime


class TicketComment(Base, table=True):
    __tablename__ = "ticket_comments"
    id: str = Field(primary_key=True)
    ticket_id: str = Field(foreign_key="tickets.id")
    author: str = "customer"
    body: str
    created_at: datetime


class Notification(Base, table=True):
    __tablename__ = "notifications"
    id: str = Field(primary_key=True)
    customer_id: str = Field(foreign_key="customers.id")
    order_id: str | None = Field(default=None, foreign_key="orders.id")
    recipient: str
    message: str = ""
    created_at: datetime


TABLES: list[type[Base]] = [
    Customer,
    Order,
    OrderItem,
    Shipment,
    Return,
    Payment,
    Refund,
    Ticket,
    TicketComment,
    Notification,
]
