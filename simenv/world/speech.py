"""How a domain's records and effects are spoken of, which is all that the claims check knows of it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from simenv.errors import InputError, unknown
from simenv.record.changes import Row
from simenv.world.table import Table

Pairs = tuple[tuple[frozenset[str], tuple[str, ...]], ...]
"""Things, each with the words that are said of them."""


@dataclass(frozen=True, eq=False)
class Record:
    table: str
    names: frozenset[str]
    ids: re.Pattern[str]
    known_by: tuple[str, str] | None = None


@dataclass(frozen=True, eq=False)
class Effect:
    name: str
    table: str | None
    holds: Callable[[Row], bool | None]
    changes: tuple[str, ...]
    amounts: Callable[[Row], Iterable[float]] | None
    tools: frozenset[str]
    verbs: tuple[str, ...] = ()
    nouns: frozenset[str] = frozenset()
    pairs: Pairs = ()
    signs: Pairs = ()
    labels: Pairs = ()
    statuses: tuple[str, ...] = ()


class Speech:
    """Words come as one text, with commas between them. English verbs are given in their base form."""

    def __init__(self) -> None:
        self._columns: list[tuple[str, str]] = []
        self.records: dict[str, Record] = {}
        self.effects: dict[str, Effect] = {}

    def record(self, table: str, *, called: str, ids: str, known_by: str = "") -> None:
        """Declare what a table's rows are called, and the regular expression that their primary keys fit.

        `known_by` is a `table.column` of names that stand for a row, as an item's name does for its order.
        """
        holder, _, column = known_by.rpartition(".")
        source = (holder or table, column) if known_by else None
        self._columns += [source] if source else []
        self.records[table] = Record(table, frozenset(listed(called)), re.compile(ids, re.IGNORECASE), source)

    def effect(
        self,
        name: str,
        table: str | None = None,
        *,
        where: Mapping[str, Any] | Callable[[Row], bool | None] | None = None,
        changes: str = "",
        amount: str | Callable[[Row], Iterable[float]] | None = None,
        tools: str = "",
        verbs: str = "",
        nouns: str = "",
        pairs: Mapping[str, str] | None = None,
        signs: Mapping[str, str] | None = None,
        statuses: str = "",
    ) -> None:
        """Declare something that an agent may say has happened. `name` follows "the records show that".

        It is so when `table` has a row that fits `where`, and whose `changes` columns were written in the conversation.
        A function as `where` may return None for a row that does not tell.
        With no table, it is so when a call of one of `tools` succeeded. With no tools, it is a status.

        `verbs` say it alone ("refunded"), and `nouns` with any word of completion ("the refund went through").
        `pairs` maps things to the verbs that say it of them: {"address": "change"}. `signs` does so for words that
        imply it, but whose negation proves nothing: {"money": "arrived, on its way"}. The thing "$" is any amount.
        `statuses` are names of a status that can mean nothing else: "return requested".
        """
        if not (table or tools):
            raise ValueError(f"the effect '{name}' needs a table or tools")
        self._columns += [(str(table), c) for c in (*listed(changes), *(where if isinstance(where, Mapping) else ()))]
        self.effects[name] = Effect(
            name,
            table,
            where if callable(where) else _fitting(where or {}),
            listed(changes),
            self._amounts(table, amount),
            frozenset(listed(tools)),
            listed(verbs),
            frozenset(listed(nouns)),
            _pairs(pairs),
            _pairs(signs),
            statuses=listed(statuses),
        )

    def figure(
        self, name: str, table: str, *, amount: str | Callable[[Row], Iterable[float]], labels: str = ""
    ) -> None:
        """Declare an amount that a record has, such as an order's total, and the words that introduce it."""
        if table not in self.records:
            raise ValueError(unknown("record", table, self.records))
        said = ((self.records[table].names, listed(labels)),)
        amounts = self._amounts(table, amount)
        self.effects[name] = Effect(name, table, _fitting({}), (), amounts, frozenset(), labels=said)

    def verify(self, tables: Mapping[str, Table], tools: Collection[str]) -> None:
        """A misspelt name would make true claims look false, so it is refused."""
        try:
            self._look_up_names(tables, tools)
        except ValueError as error:
            raise InputError(f"in the domain's speech: {error}") from None

    def _look_up_names(self, tables: Mapping[str, Table], tools: Collection[str]) -> None:
        named = [*self.records, *(effect.table for effect in self.effects.values() if effect.table)]
        for table in {*named, *(table for table, _ in self._columns)} - tables.keys():
            raise ValueError(unknown("table", table, tables))
        for table, column in self._columns:
            tables[table].column(column)
        for table in (table for table in self.records if len(tables[table].key) != 1):
            raise ValueError(f"the rows of {table} have no single id to be named by")
        for tool in (tool for effect in self.effects.values() for tool in effect.tools if tool not in tools):
            raise ValueError(unknown("tool", tool, tools))

    def _amounts(
        self, table: str | None, amount: str | Callable[[Row], Iterable[float]] | None
    ) -> Callable[[Row], Iterable[float]] | None:
        if not isinstance(amount, str):
            return amount
        self._columns.append((str(table), amount))
        return lambda row: () if row[amount] is None else (row[amount],)


def listed(words: str) -> tuple[str, ...]:
    return tuple(phrase for part in re.split("[,，]", words) if (phrase := " ".join(part.split())))


def _pairs(written: Mapping[str, str] | None) -> Pairs:
    return tuple((frozenset(listed(things)), listed(words)) for things, words in (written or {}).items())


def _fitting(where: Mapping[str, Any]) -> Callable[[Row], bool]:
    allowed = {column: value if isinstance(value, list | tuple | set) else [value] for column, value in where.items()}
    return lambda row: all(row[column] in values for column, values in allowed.items())
