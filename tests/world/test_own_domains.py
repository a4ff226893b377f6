"""Models and tools as a team that has never seen simenv writes them."""

import dataclasses
import importlib
import random
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum
from typing import Literal
from uuid import UUID, uuid4

import pytest
import sqlalchemy as sa
from pydantic import AwareDatetime, BaseModel
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel, select

import simenv
from simenv import Context, Domain, Evidence, InputError, Money, Scenario, ToolError, World
from simenv.imports import load_object
from simenv.record.trial import Trial
from simenv.scenario.source import read_yaml

NOW = "2026-03-30T10:00:00Z"


class Base(SQLModel, registry=registry()):
    pass


class Size(IntEnum):
    SMALL = 1
    LARGE = 2


class Line(BaseModel):
    price: Money
    due: datetime


class Visit(Base, table=True):
    id: UUID = Field(default_factory=uuid4, primary_key=True)
    code: str = Field(default_factory=lambda: uuid4().hex)
    made: datetime = Field(default_factory=datetime.now)
    day: date = Field(default_factory=date.today)
    seen: datetime = Field(default=None, sa_column=sa.Column(sa.DateTime, server_default=sa.func.now(), nullable=False))
    state: str = Field(default=None, sa_column_kwargs={"server_default": "new"})
    edited: datetime | None = Field(default=None, sa_column_kwargs={"onupdate": lambda: datetime.now(UTC)})
    starts: AwareDatetime | None = None
    seats: int = Field(default=1, le=8)
    extra: dict = Field(default_factory=dict, sa_column=sa.Column(sa.JSON))
    lines: list[Line] = Field(default_factory=list, sa_column=sa.Column(sa.JSON))


class Slot(Base, table=True):
    room: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    label: str = Field(unique=True)
    opens: time
    lasts: timedelta
    size: Size
    owner: UUID


class Voucher(Base, table=True):
    id: int = Field(default_factory=lambda: random.getrandbits(40), primary_key=True)


def world_of(*tools, background=None, written="{}", tmp_path=None):
    domain = Domain("clinic", [Visit, Slot, Voucher])
    for tool in tools:
        domain.tool(writes=True)(tool)
    if background:
        domain.background(background)
    if not tmp_path:
        return World(domain)
    (tmp_path / "case.yaml").write_text(written, encoding="utf-8")
    scenario = Scenario.read(*read_yaml(tmp_path / "case.yaml")).reread()
    scenario.derive("domain", lambda: domain)
    return World(scenario)


def book(
    ctx: Context, starts: datetime | None = None, seats: int = 1, lines: list[Line] = (), floor: Literal[1, 2] = 1
):
    visit = ctx.add(Visit(starts=starts, lines=list(lines)))
    visit.seats = seats
    return {"ahead": starts and starts > ctx.now, "floor": floor}


def test_defaults_follow_the_worlds_clock_and_seed():
    def rows():
        with world_of(book, background=lambda seeder: (seeder.add(Visit()), seeder.insert(Visit, [{}, {}]))) as world:
            assert world.call("book", {"seats": 2}).ok
            return Evidence.of(world).rows("visit")

    *background, booked = found = rows()
    assert found == rows()
    assert len({row["id"] for row in found} | {row["code"] for row in found}) == 8
    assert [booked[name] for name in ("made", "seen", "edited", "day")] == [NOW, NOW, NOW, "2026-03-30"]
    assert {(row["made"], row["seen"], row["state"]) for row in background} == {(*["2026-03-01T00:00:00Z"] * 2, "new")}
    assert Visit().day == date.today()  # outside a world, the model is as its author wrote it


def test_any_other_changing_default_is_a_bug_that_says_so():
    def issue(ctx: Context):
        return ctx.add(Voucher())

    with world_of(issue) as world:
        assert world.call("issue").status == 500
        assert "the default of voucher.id differs between runs" in world.spans[-1].bug


def test_fakers_dates_count_from_the_seeders_now():
    made = []

    def background(seeder):
        made.extend([seeder.fake.date_time_between("-1h"), seeder.fake.date_between("-1d", "-1d")])

    world_of(background=background).close()
    assert datetime(2026, 2, 28, 23) <= made[0] <= datetime(2026, 3, 1)
    assert (made[1], type(made[0])) == (date(2026, 2, 28), datetime)


def test_a_time_that_an_agent_sends_without_a_zone_is_utc():
    with world_of(book) as world:
        assert world.call("book", {"starts": "2026-04-01T19:00"}).data["ahead"]
        assert world.changes()[0].after["starts"] == "2026-04-01T19:00:00Z"


def test_values_inside_json_are_read_by_their_type_or_else_by_their_quotes(tmp_path):
    written = """
given:
  visit: {starts: -1d, day: 2026-01-02T00:30+08:00, extra: {n: 1, ok: true, pin: "1", zip: 02134}}
history: [book: {lines: [{price: $3, due: +1h}], floor: 2}]
"""
    with world_of(book, written=written, tmp_path=tmp_path) as world:
        given, booked = Evidence.of(world).rows("visit")
        assert world.spans[0].data["floor"] == 2
    assert given["extra"] == {"n": 1, "ok": True, "pin": "1", "zip": "02134"}
    assert (given["starts"], given["day"]) == ("2026-03-29T10:00:00Z", "2026-01-02")
    assert booked["lines"] == [{"price": 3, "due": "2026-03-30T11:00:00Z"}]


def test_unnamed_columns_of_any_common_type_are_filled_in(tmp_path):
    with world_of(written="given: {slot: [{}, {lasts: 2h, opens: 09:00, size: 2}]}", tmp_path=tmp_path) as world:
        first, second = world.stage.given["slot"]
        assert world.domain.table("slot").pattern({"opens": "09:00", "lasts": "120m"}, world.clock.now)(second)
    assert (first["size"], second["size"]) == (1, 2)
    assert first["label"] != second["label"]


def test_a_row_that_breaks_a_fields_constraint_can_still_be_rebuilt():
    with world_of(book) as world:
        world.call("book", {"seats": 20})
    trial = Trial(scenario="clinic", trial=0, spans=world.spans, changes=world.journal)
    with Evidence.rebuilt(world.scenario, 0, trial) as evidence:
        assert evidence.rows("visit")[0]["seats"] == 20


@dataclasses.dataclass
class Quote:
    total: Decimal


def refusing(ctx):
    raise ToolError("no", "No.", body=object())


@pytest.mark.parametrize(
    ("answer", "data"),
    [
        (lambda ctx: {"c", "a", "b", "d"}, ["a", "b", "c", "d"]),
        (lambda ctx: (price for price in [Decimal("1.50")]), [1.5]),
        (lambda ctx: Quote(Decimal("1.50")), {"total": 1.5}),
        (lambda ctx: ctx.session.exec(select(Voucher.id, Voucher.id + 1)).all(), [[1, 2]]),
        (lambda ctx: float("nan"), None),
        (lambda ctx: "\ud83d", None),
        (lambda ctx: object(), None),
        (lambda ctx: sys.exit(1), None),
        (refusing, None),
    ],
)
def test_an_odd_answer_becomes_json_or_a_bug_that_stores_nothing(answer, data):
    def odd(ctx: Context):
        ctx.add(Voucher(id=1))
        return answer(ctx)

    with world_of(odd) as world:
        assert world.call("odd").data == data
        assert bool(world.spans[-1].bug) == (data is None) == (not world.sql("select * from voucher"))
        assert Trial(scenario="clinic", trial=0, spans=world.spans).to_json()


def test_sqls_random_depends_on_nothing_outside():
    with world_of() as first, world_of() as second:
        [(one, two)] = first.sql("select random(), random()")
        assert one != two
        assert second.sql("select random(), random()") == [(one, two)]


def test_a_world_whose_watcher_fails_still_gives_back_its_connection(tmp_path):
    written = "events: [{after_turn: 1, table: voucher, insert: {id: 1}}]"
    world = world_of(written=written, tmp_path=tmp_path)
    world.watchers.append(lambda span: 1 / (span.kind != "event"))
    with pytest.raises(ZeroDivisionError), world:
        world.say("agent", "Hello")
    with World(world.scenario) as later:
        assert (later.connection, later.sql("select * from voucher")) == (world.connection, [])


DOMAIN = """\
from __future__ import annotations
import sqlalchemy as sa, uuid
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel
from simenv import Context, Domain
class Base(SQLModel, registry=registry()): pass
class Note(Base, table=True):
    id: str = Field(primary_key=True)
notes = Domain("notes", [Note])
@notes.tool(writes=True)
def jot(ctx: Context):
    ctx.add(Note(id=ctx.new_id("N")))
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ctx: Context", "text: str", r"py:10: the tool 'jot' must take 'ctx: Context' first"),
        ("ctx: Context", "ctx, **more", r"py:10: .* must name each of its arguments"),
        ("ctx: Context", "ctx, text: Txet = 1", r"py:10: .* no JSON type: name 'Txet' is not defined"),
        ("(writes=True)", "", r"py:10: write the decorator with brackets"),
        ("@notes", "@notes.tool()\n@notes", r"py:10: there is already a tool named 'jot'"),
        ("@notes", "@notes.background\ndef rows(seeder): yield\n@notes", r"py:10: .* must be a plain function"),
        ("@notes", "notes.background(lambda s: s.insert(Note, [{'ids': 'a'}]))\n@notes", "note column 'ids'"),
        ("True)\nnotes", "True, foreign_key='pad.id')\nnotes", r"py:9: note.id refers to an unknown table 'pad'"),
        ("\nnotes", "\n    n: int = Field(sa_column=sa.Column(sa.Integer, sa.Computed('1')))\nnotes", "is computed"),
        ("@notes", "notes.speech.effect('noted', 'note', tools='jott', verbs='note')\n@notes", "'jott'"),
        ("notes", "pad", r"yaml:1: in notes.py: unknown name 'notes'. Choose from: pad\."),
        ('ctx.new_id("N")', "uuid.uuid4().hex", r"yaml:2: jot gives another result each time"),
    ],
)
def test_a_mistake_in_a_domain_is_refused_at_load_with_its_line(tmp_path, old, new, message):
    (tmp_path / "notes.py").write_text(DOMAIN.replace(old, new), encoding="utf-8")
    (tmp_path / "case.yaml").write_text("domain: notes.py:notes\nsolution: [jot]\n", encoding="utf-8")
    with pytest.raises(InputError, match=message):
        simenv.load(tmp_path / "case.yaml")


def test_a_file_in_a_package_is_the_module_that_its_own_project_imports(tmp_path):
    (package := tmp_path / "jotter_app").mkdir()
    (package / "__init__.py").write_text("NAME = 'notes'\n", encoding="utf-8")
    (package / "fakes.py").write_text(DOMAIN + "from . import NAME\n", encoding="utf-8")
    assert load_object("jotter_app/fakes.py:notes", tmp_path) is importlib.import_module("jotter_app.fakes").notes
