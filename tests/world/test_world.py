import hashlib
import json
import threading
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import JSON, Column, text
from sqlalchemy.orm import registry
from sqlmodel import Field, Relationship, SQLModel

from simenv import Context, Domain, Evidence, InputError, Money, ToolError, World
from simenv.record.changes import net_changes
from simenv.record.trial import Trial
from simenv.world.world import WorldClosed
from tests.support.common import IDENTITY, REFUND, scenario

MUG = scenario()


class Base(SQLModel, registry=registry()):
    pass


class Account(Base, table=True):
    __tablename__ = "orders"  # the shop has one of this name too
    id: str = Field(primary_key=True)
    balance: Money
    limit: Money | None = None
    labels: list[str] = Field(default_factory=list, sa_column=Column(JSON))


bank = Domain("bank", [Account])


@bank.background
def accounts(seeder):
    seeder.add(*(Account(id=name, balance=Decimal("1.10")) for name in "ab"))


@bank.tool(writes=True)
def put(ctx: Context, name: str, balance: Money | None = None, then: str = ""):
    """Open, change or close an account."""
    found = ctx.find(Account, id=name)
    if balance is None:
        ctx.delete(ctx.get(Account, name))
    elif found:
        found[0].balance = balance
    else:
        ctx.add(Account(id=name, balance=balance))
    ctx.session.commit()
    if then:
        raise ToolError("no", "Refused.") if then == "refuse" else KeyError(then)


@bank.tool(writes=True)
def raw(ctx: Context, sql: str):
    ctx.session.execute(text(sql))


@bank.tool(writes=True)
def label(ctx: Context, name: str):
    ctx.get(Account, name).labels.append("vip")


@bank.tool()
def peek_and_poke(ctx: Context):
    ctx.get(Account, "a").balance = Decimal(0)


def balances(world):
    return dict(world.sql("select id, balance from orders"))


def test_worlds_are_isolated_and_the_shared_file_is_never_written():
    with World(MUG) as first, World(MUG) as second:
        file = first.stage.background.path
        before = hashlib.sha256(file.read_bytes()).digest()
        assert first.call("process_refund", REFUND).ok
        assert second.call("list_refunds", {"order_id": "SO-1001"}).data == []
    with World(MUG) as reused:
        assert reused.call("list_refunds", {"order_id": "SO-1001"}).data == reused.changes() == []
    assert hashlib.sha256(file.read_bytes()).digest() == before


@pytest.mark.parametrize(
    "sql",
    ["commit", "end", "rollback", "release world", "drop table orders", "pragma journal_mode=wal", "attach '' as x"],
)
def test_no_tool_can_end_the_transaction_or_change_the_schema(sql):
    with World(bank) as world:
        world.call("put", {"name": "a", "balance": 5})
        assert not world.call("raw", {"sql": sql}).ok
        assert balances(world)["a"] == 500
    with World(bank) as fresh:
        assert balances(fresh) == {"a": 110, "b": 110}


def test_a_write_that_rolls_the_transaction_back_cannot_reach_the_shared_file():
    with World(bank) as world:
        world.call("raw", {"sql": "insert or rollback into orders (id, balance) values ('a', 1)"})
        assert world.spans[0].bug
        assert not world.call("put", {"name": "b", "balance": 7}).ok
    with World(bank) as fresh:
        assert balances(fresh) == {"a": 110, "b": 110}


@pytest.mark.parametrize(("then", "status", "is_bug"), [("refuse", 400, False), ("crash", 500, True)])
def test_a_refused_or_crashed_call_leaves_no_partial_write(then, status, is_bug):
    with World(bank) as world:
        result = world.call("put", {"name": "a", "balance": 9, "then": then})
        assert (result.status, bool(world.spans[0].bug)) == (status, is_bug)
        assert (balances(world)["a"], world.changes()) == (110, [])
        assert "crash" not in result.text


def test_the_journal_sees_raw_sql_and_changes_inside_json():
    with World(bank) as world:
        world.call("raw", {"sql": "update orders set \"limit\" = 250 where id = 'b'"})
        world.call("label", {"name": "a"})
        limit, labelled = world.changes()
    assert (limit.before["limit"], limit.after["limit"]) == (None, 2.5)
    assert (labelled.before["labels"], labelled.after["labels"]) == ([], ["vip"])


def test_a_read_tool_that_writes_is_a_bug():
    with World(bank) as world:
        world.call("peek_and_poke")
        assert "writes=True" in world.spans[0].bug


def test_a_misdeclared_tool_is_refused_where_it_is_written():
    with pytest.raises(InputError, match=r"test_world\.py:\d+: the tool 'label' has a route with an unknown parameter"):
        Domain("other", []).tool(route="POST /{nme}")(label)


edits = st.tuples(st.sampled_from("abc"), st.none() | st.integers(0, 2), st.sampled_from(["", "", "refuse"]))


@given(st.lists(edits, max_size=8))
def test_the_journal_rebuilds_the_database_at_every_moment(edits):
    def table(evidence, before=None):
        return {row["id"]: row for row in evidence.rows("orders", before=before)}

    with World(bank) as world:
        moments = []
        for name, balance, then in edits:
            moments.append(table(Evidence.of(world)))
            world.call("put", {"name": name, "balance": balance, "then": then})
        end = table(Evidence.of(world))
    record = Trial.from_json(Trial(scenario="bank", trial=0, spans=world.spans, changes=world.journal).to_json())
    with Evidence.rebuilt(world.scenario, 0, record) as rebuilt:
        assert [table(rebuilt, n) for n in range(len(edits))] == moments
        assert table(rebuilt) == end
    start = moments[0] if moments else end
    assert {net.label for net in net_changes(record.changes)} == {n for n in "abc" if start.get(n) != end.get(n)}


def test_sql_sees_the_frozen_clock():
    query = "select datetime('now'), current_timestamp, date(), date('now', '-1 day'), strftime('%H', 'now')"
    with World(MUG) as world:
        world.clock.advance("2h")
        assert world.sql(query) == [("2026-03-30 12:00:00",) * 2 + ("2026-03-30", "2026-03-29", "12")]


def test_sql_only_reads_and_stops_at_its_time_limit(monkeypatch):
    monkeypatch.setattr("simenv.limits.SQL_SECONDS", 0.05)
    with World(bank) as world:
        assert world.sql("select count(*) from orders, json_each(labels)") == [(0,)]
        with pytest.raises(ValueError, match="may only read"):
            world.sql("delete from orders")
        with pytest.raises(ValueError, match="ran past the limit"):
            world.sql("with recursive n(x) as (select 1 union all select x + 1 from n) select max(x) from n")


def test_ids_depend_on_the_seed_and_the_trial_alone():
    def refund_id(seed, trial):
        with World(MUG, seed, trial) as world:
            return world.call("process_refund", REFUND).data["id"]

    assert refund_id(0, 0) == refund_id(0, 0) != refund_id(0, 1) != refund_id(1, 1)


def test_an_idempotency_key_replays_refuses_other_arguments_and_expires():
    with World(MUG) as world:
        first = world.call("process_refund", REFUND | {"idempotency_key": "k"})
        assert world.call("process_refund", REFUND | {"amount": "40.00"}, idempotency_key="k").data == first.data
        assert (
            world.call("process_refund", REFUND | {"amount": 1}, idempotency_key="k").code == "idempotency_key_reused"
        )
        assert len(world.changes()) == 1
        world.clock.advance("24h")
        assert world.call("process_refund", REFUND, idempotency_key="k").data["id"] != first.data["id"]


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("refund", REFUND, "unknown_tool"),
        ("process_refund", '{"order_id": ', "malformed_arguments"),
        ("process_refund", "[1]", "malformed_arguments"),
        ("process_refund", '{"amount": NaN}', "malformed_arguments"),
        ("process_refund", {"order_id": "\ud83d"}, "malformed_arguments"),
        ("process_refund", {"order_id": object()}, "malformed_arguments"),
        ("process_refund", '{"a":' + "[" * 100_000, "malformed_arguments"),
        ("process_refund", '{"a":' + "[" * 60 + "]" * 60 + "}", "malformed_arguments"),
        ("process_refund", {"reason": "x" * 1_000_001}, "too_large"),
        ("process_refund", {"order_id": "SO-1001"}, "missing_argument"),
        ("process_refund", REFUND | {"currency": "USD"}, "unknown_argument"),
        ("process_refund", REFUND | {"amount": "forty"}, "bad_type"),
        ("process_refund", REFUND | {"amount": 1e300}, "bad_value"),
        ("process_refund", REFUND | {"amount": 0.001}, "bad_value"),
    ],
    ids=range(14),
)
def test_bad_arguments_come_back_as_a_tool_error(tool, arguments, code):
    with World(MUG) as world:
        result = world.call(tool, arguments)
        assert (result.ok, result.code, world.changes()) == (False, code, [])
        assert json.loads(result.text)["error"]["message"] == result.error
        assert Trial.from_json(Trial(scenario="s", trial=0, spans=world.spans).to_json()).spans == world.spans


def test_an_agent_cannot_edit_the_record_through_what_it_sent_or_got():
    with World(MUG) as world:
        arguments = dict(IDENTITY)
        world.call("verify_identity", arguments).data.clear()
        arguments.clear()
        assert (world.spans[0].arguments, world.spans[0].data["customer_id"]) == (IDENTITY, "C-1")


def test_parallel_calls_take_turns():
    with World(MUG) as world:
        threads = [threading.Thread(target=world.call, args=("process_refund", REFUND)) for _ in range(8)]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
        assert sum(span.ok for span in world.spans) == len(world.changes()) == 3


def test_a_closed_world_cannot_touch_the_one_that_reuses_its_connection():
    with World(MUG) as old:
        pass
    with World(MUG) as new:
        with pytest.raises(WorldClosed):
            old.call("process_refund", REFUND)
        assert new.call("list_refunds", {"order_id": "SO-1001"}).data == []


def test_history_sets_the_start_and_is_not_the_agents_doing():
    history = [{"user": "Hi"}, {"process_refund": REFUND}, {"say": "Refund ${process_refund.id} is made."}]
    with World(scenario(history=history, faults=[{"kind": "timeout"}])) as world:
        assert world.spans[2].text == f"Refund {world.spans[1].data['id']} is made."
        assert (Evidence.of(world).net, Evidence.of(world).calls, len(world.changes())) == ([], [], 1)


class Shelf(Base, table=True):
    id: int | None = Field(default=None, primary_key=True)
    books: list["Book"] = Relationship(back_populates="shelf")


class Book(Base, table=True):
    id: int | None = Field(default=None, primary_key=True)
    shelf_id: int = Field(foreign_key="shelf.id")
    shelf: Shelf = Relationship(back_populates="books")


def test_rows_behave_as_the_orms_own():
    library = Domain("library", [Book, Shelf])
    library.background(lambda seeder: seeder.add(shelf := Shelf()) or seeder.add(Book(shelf_id=shelf.id)))

    @library.tool(writes=True)
    def shelve(ctx: Context):
        shelf = ctx.get(Shelf, 1)
        shelf.books.append(Book())
        return [book.id for book in ctx.find(Book)], ctx.get(Book, 2).shelf is shelf is ctx.session.get(Shelf, 1)

    @library.tool()
    def browse(ctx: Context):
        return ctx.get(Shelf, 1).books

    with World(library) as world:
        assert world.call("shelve").data == [[1, 2], True]
        assert world.call("browse").data == [{"id": 1, "shelf_id": 1}, {"id": 2, "shelf_id": 1}]
