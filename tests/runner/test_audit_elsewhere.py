"""Mutants and profiles on a domain that is not the shop: numbers as keys, and no idempotency keys."""

import pytest
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from simenv import Context, Domain, Scenario
from simenv.files import bundled
from simenv.runner.audit import audit_all
from simenv.scenario.faults import load_profile
from tests.support.common import trial_of


class Base(SQLModel, registry=registry()):
    pass


class Room(Base, table=True):
    __tablename__ = "rooms"
    id: int = Field(primary_key=True)


class Booking(Base, table=True):
    __tablename__ = "bookings"
    id: int | None = Field(default=None, primary_key=True)
    room_id: int = Field(foreign_key="rooms.id")
    nights: int


hotel = Domain("hotel", [Room, Booking])


@hotel.tool()
def find_room(ctx: Context, room_id: int) -> Room:
    return ctx.get(Room, room_id)


@hotel.tool(writes=True)
def book(ctx: Context, room_id: int, nights: int) -> Booking:
    return ctx.add(Booking(room_id=room_id, nights=nights))


@hotel.tool(writes=True)
def extend(ctx: Context, booking_id: int) -> Booking:
    booking = ctx.get(Booking, booking_id)
    booking.nights += 1
    return booking


STAY = {"room_id": 1, "nights": 2}
FIND, BOOK = {"find_room": {"room_id": 1}}, {"book": STAY}


def stay(expect, solution=(FIND, BOOK), **more):
    written = {
        "domain": f"{__file__}:hotel",
        "given": {"rooms": [{"id": 1}, {"id": 2}]},
        "user": {"script": "Room 1 for two nights, please."},
        "graders": [{"type": "state_check", "expect": expect, **more}],
        "solution": list(solution),
    }
    return Scenario.read(written)


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (stay({"bookings": STAY}), set()),
        (stay({"bookings": {"room_id": 1}}), {"changes the amount"}),
        (stay({"bookings": {"nights": 2}}), {"acts on another record"}),
        (stay({}, [FIND], allow="bookings"), {"does nothing", "makes an unwanted write"}),
    ],
)
def test_mutants_tell_a_key_from_a_quantity(scenario, expected):
    [audit] = audit_all([scenario])
    assert {problem.kind for problem in audit.problems} == expected


def test_all_profiles_but_two_suit_any_domain():
    names = {file.stem for file in bundled("fault_profiles").glob("*.yaml")} - {"payments-outage", "hostile-content"}
    scenario = stay({"bookings": STAY})
    trials = {name: trial_of(scenario, "solution", added=[load_profile(name)]) for name in names}
    assert {name: trial.failed_checks for name, trial in trials.items() if trial.outcome != "pass"} == {}
