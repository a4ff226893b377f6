"""Rows and their differences, in words."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from simenv.checks.state.expectation import Wanted
from simenv.record.changes import NetChange, Row
from simenv.scenario.matchers import show
from simenv.world.table import Table


def brief(table: Table, change: NetChange) -> str:
    """A row's key, with its money or else the rows that it belongs to."""
    columns = table.columns
    telling = [name for name in columns if columns[name].is_money] or [n for n in columns if columns[n].parent]
    values = [_shown(table, name, change.row[name]) for name in telling if change.row[name] is not None]
    return " ".join([f"#{change.label}" if change.label.isdecimal() else change.label, *values])


def moves(table: Table, change: NetChange, columns: Iterable[str]) -> str:
    partings = (_parting(name, (change.before or {})[name], change.row[name]) for name in columns)
    return ", ".join(f"{at} {_shown(table, at, old)} -> {_shown(table, at, new)}" for at, old, new in partings)


def mismatch(wanted: Wanted, column: str, row: Row) -> str:
    written = wanted.written[column]
    if isinstance(written, dict) and written.keys() == {"equals"} and wanted.table.columns[column].is_json:
        at, expected, found = _parting(column, written["equals"], row[column])
        return f"expected {at} {show(expected)}, found {show(found)}"
    return (
        f"expected {column} {wanted.pattern.matchers[column].text}, found {_shown(wanted.table, column, row[column])}"
    )


def _parting(at: str, one: Any, other: Any) -> tuple[str, Any, Any]:
    """The first place where two JSON values differ. Shown whole, both might be cut off before it."""
    inner: list[tuple[str, Any, Any]] = []
    if isinstance(one, dict) and isinstance(other, dict):
        inner = [(f"{at}.{key}", one.get(key), other.get(key)) for key in one | other]
    elif isinstance(one, list) and isinstance(other, list) and any(isinstance(x, dict | list) for x in one + other):
        inner = [(f"{at}[{index}]", *items) for index, items in enumerate(zip_longest(one, other))]
    return next((_parting(*part) for part in inner if part[1] != part[2]), (at, one, other))


def _shown(table: Table, name: str, value: Any) -> str:
    is_money = name in table.columns and table.columns[name].is_money
    return f"{value:.2f}" if is_money and value is not None else show(value)
