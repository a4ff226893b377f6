"""The journal's entries, and what they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

Row = dict[str, Any]
"""A row in its JSON form: money in major units, times as ISO text."""

Actor = Literal["agent", "history", "event", "fault"]


@dataclass(kw_only=True, slots=True)
class Change:
    """One write to one row. `before` is None for a new row, and `after` for a deleted one."""

    table: str
    key: Row
    before: Row | None
    after: Row | None
    actor: Actor = "agent"
    span: int = 0
    """The call or event that caused it."""
    landed: int = 0
    """The last span at the time that it was stored: later than `span` for a late commit."""
    sim_time: str = ""

    @property
    def identity(self) -> tuple[Any, ...]:
        return self.table, *self.key.values()


@dataclass(kw_only=True, slots=True)
class NetChange:
    """All that the agent did to one row."""

    table: str
    key: Row
    before: Row | None
    after: Row | None
    """The row as the trial left it, later events included."""
    columns: frozenset[str]
    """The columns of an existing row that the agent left changed."""
    span: int
    """The agent's last call that wrote to the row."""

    @property
    def row(self) -> Row:
        return self.after or self.before or {}

    @property
    def label(self) -> str:
        return "/".join(map(str, self.key.values()))


def net_changes(journal: Iterable[Change]) -> list[NetChange]:
    """The agent's lasting changes. What it undid, and what others did, is left out."""
    by_row: dict[tuple[Any, ...], list[Change]] = {}
    for change in journal:
        by_row.setdefault(change.identity, []).append(change)
    return [net for changes in by_row.values() if (net := _net(changes))]


def _net(changes: list[Change]) -> NetChange | None:
    own = [change for change in changes if change.actor == "agent"]
    if not own or (own[0].before is None and own[-1].after is None):
        return None
    before, last = own[0].before, own[-1]
    columns: frozenset[str] = frozenset()
    if before and last.after and not (columns := _left_changed(own)):
        return None
    after = last.after and (changes[-1].after or last.after)
    return NetChange(table=last.table, key=last.key, before=before, after=after, columns=columns, span=last.span)


def _left_changed(own: list[Change]) -> frozenset[str]:
    found: Row = {}
    left: Row = {}
    for change in own:
        before, after = change.before or {}, change.after or {}
        for column in before | after:
            if before.get(column) != after.get(column):
                found.setdefault(column, before.get(column))
                left[column] = after.get(column)
    return frozenset(column for column in left if left[column] != found[column])
