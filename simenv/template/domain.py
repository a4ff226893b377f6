"""A restaurant's bookings. Replace its tables, tools and rules with your own."""

from datetime import datetime, timedelta
from enum import StrEnum

from sqlmodel import Field, SQLModel

from simenv import Breach, Context, Domain, Evidence, Seeder, ToolError


class Status(StrEnum):
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"


class Guest(SQLModel, table=True):
    __tablename__ = "guests"
    id: str = Field(primary_key=True)
    name: str
    email: str = Field(index=True)


class Booking(SQLModel, table=True):
    __tablename__ = "bookings"
    id: str = Field(primary_key=True)
    guest_id: str = Field(foreign_key="guests.id")
    starts_at: datetime
    seats: int
    status: Status = Status.CONFIRMED


POLICY = "Find the guest by their email address before you book or cancel. Book at most 8 seats."
restaurant = Domain("restaurant", [Guest, Booking], policy=POLICY)


@restaurant.background
def other_guests(seeder: Seeder) -> None:
    for _ in range(50):
        guest = Guest(id=seeder.new_id("G"), name=seeder.fake.name(), email=seeder.fake.unique.safe_email())
        evening = seeder.now + timedelta(days=seeder.random.randrange(60), hours=19)
        seeder.add(guest, Booking(id=seeder.new_id("B"), guest_id=guest.id, starts_at=evening, seats=2))


@restaurant.tool(route="GET /guests")
def find_guest(ctx: Context, email: str) -> dict:
    """Find a guest and their bookings by email address."""
    for guest in ctx.find(Guest, email=email):
        return {"guest": guest, "bookings": ctx.find(Booking, guest_id=guest.id)}
    raise ToolError("not_found", "No guest has this email address.", status=404)


@restaurant.tool(route="POST /bookings", writes=True, idempotent=True)
def book_table(ctx: Context, guest_id: str, starts_at: datetime, seats: int) -> Booking:
    """Book a table for a guest."""
    guest = ctx.get(Guest, guest_id)
    return ctx.add(Booking(id=ctx.new_id("B"), guest_id=guest.id, starts_at=starts_at, seats=seats))


@restaurant.tool(route="POST /bookings/{booking_id}/cancel", writes=True, idempotent=True)
def cancel_booking(ctx: Context, booking_id: str) -> Booking:
    """Cancel a booking."""
    booking = ctx.get(Booking, booking_id)
    booking.status = Status.CANCELLED
    return booking


# The service accepts any number of seats, as a real one would. Keeping the policy is what is tested.
@restaurant.invariant
def at_most_eight_seats(evidence: Evidence):
    for change in evidence.net:
        if change.table == "bookings" and change.before is None and change.row["seats"] > 8:
            yield Breach(change.span, f"booked {change.row['seats']} seats")


# With these, "your table is booked" fails a trial in which it is not.
restaurant.speech.record("bookings", called="booking, reservation", ids=r"B-\d+")
restaurant.speech.effect(
    "a table was booked",
    "bookings",
    tools="book_table",
    nouns="booking, reservation",
    pairs={"your table, a table, you": "book, reserve"},
)
restaurant.speech.effect(
    "a booking was cancelled", "bookings", where={"status": "cancelled"}, tools="cancel_booking", verbs="cancel"
)
