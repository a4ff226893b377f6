"""The retail domain against tau2's own tools, on tau2's own data."""

import json

import pytest

from simenv import World
from simenv.domains.tau_retail import retail_domain
from simenv.record.changes import net_changes

pytestmark = pytest.mark.slow

READERS = {"users": ("get_user_details", "user_id"), "orders": ("get_order_details", "order_id")}


def to_the_cent(value):
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 2))


def changed_records(world):
    """In tau2's shape, where a gift card is part of its user."""
    keys = {
        ("orders", change.after["order_id"]) if change.table == "orders" else ("users", change.after["user_id"])
        for change in net_changes(world.changes())
        if change.table != "transfers"
    }
    records = {}
    for table, key in keys:
        tool, parameter = READERS[table]
        records.setdefault(table, {})[key] = world.call(tool, {parameter: key}).data
    return records


def test_all_oracle_sequences_match(tau2):
    sequences = [json.loads(line) for line in (tau2 / "oracle.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(sequences) == 714
    for sequence in sequences:
        with World(retail_domain(tau2)) as world:
            for step in sequence["steps"]:
                result = world.call(step["tool"], step["arguments"])
                assert result.ok == step["ok"], (sequence["id"], step, result)
                assert result.status != 500, world.spans[-1].bug
                assert not result.ok or result.data == to_the_cent(step["result"]), (sequence["id"], step)
            expected = {table: rows for table, rows in sequence["changed"].items() if rows}
            assert changed_records(world) == to_the_cent(expected), sequence["id"]


def test_the_tools_take_the_parameters_that_tau2s_take(tau2):
    def shape(schema):
        kinds = {name: (p["type"], p.get("items")) for name, p in schema["properties"].items()}
        return kinds, schema.get("required", [])

    theirs = json.loads((tau2 / "tools.json").read_text(encoding="utf-8"))
    ours = {name: shape(tool.schema) for name, tool in retail_domain(tau2).tools.items() if name != "wait"}
    assert ours == {tool["name"]: shape(tool["parameters"]) for tool in theirs}
