"""What was so, and what the agent had been told, at one moment of a conversation. It only moves forward."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import filterfalse
from typing import Any

from simenv.checks.claims.atoms import plain
from simenv.checks.claims.claim import Id
from simenv.checks.claims.lexicon import Lexicon
from simenv.record.changes import Change, Row
from simenv.record.spans import MessageSpan, Span, ToolSpan
from simenv.world.evidence import Evidence
from simenv.world.table import Table

Key = tuple[Any, ...]
_CODE = re.compile(r"#?[A-Za-z0-9]++(?:[-_][A-Za-z0-9]++)*+")
_MONEY = re.compile(
    r"(?<![\d:.])\d{1,12}+\.\d++|(?<=[$€£¥])[\d,]{0,15}\d(?:\.\d++)?|(?<![\d.])\d{1,12}+(?= ?(?:dollars|美元|元|块))"
)
_MOST_REMEMBERED = 1000
_MISLEADING = ("stale_read", "empty")


class Ledger:
    def __init__(self, evidence: Evidence, lexicon: Lexicon) -> None:
        self.evidence, self._lexicon = evidence, lexicon
        self.calls: list[ToolSpan] = []
        self.attempts: list[ToolSpan] = []
        """The calls of tools that write."""
        self.request = ""
        """The customer's last message."""
        self.turn = 0
        self.reported: set[str | None] = set()
        """The tables of the effects that the agent's earlier messages reported."""
        self.was_misled = False
        """Some reply was out of date or wrongly empty."""
        self.discussed: dict[Id, None] = {}
        """The ids that either side has named, or that a write was tried on."""
        self.written: dict[str, dict[Key, list[Change]]] = defaultdict(dict)
        self._linked: dict[tuple[str, str, str], dict[Key, None]] = defaultdict(dict)
        # All trials of a scenario start from the same rows.
        self._at_start: dict[tuple[str, str, str], dict[Key, Row]]
        self._at_start = evidence.scenario.derive(("rows for claims", evidence.seed), dict)
        if len(self._at_start) > _MOST_REMEMBERED:
            self._at_start = {}
        self._pending = sorted(evidence.changes, key=lambda change: change.landed)[::-1]
        self._next = 0
        self._unread: list[object] = [evidence.domain.policy]
        self._unsummed: list[object] = []
        self._codes: set[str] = set()
        self._amounts: set[int] = set()
        self._existing: set[Id] = set()
        self._seen: dict[Id, None] = {}

    def move_to(self, message: MessageSpan) -> None:
        for span in self.evidence.spans[self._next : message.id]:
            if isinstance(span, ToolSpan):
                self.calls.append(span)
                self.was_misled |= any(fault.kind in _MISLEADING for fault in span.faults)
                self._unread += (span.data, span.error, span.params.get("idempotency_key"))
                self._unsummed += (span.data, span.error)
                if span.writes:
                    self.attempts.append(span)
                    self.discuss(self._ids_in(str(span.arguments)))
            elif isinstance(span, MessageSpan) and (span.role == "user" or not span.turn):
                self.request = span.text if span.role == "user" else self.request
                self._unread.append(span.text)
                self._unsummed.append(span.text)
                self.discuss(self._ids_in(plain(span.text)))
        self._next, self.turn = message.id, message.turn
        while self._pending and self._pending[-1].landed < message.id:
            change = self._pending.pop()
            key = tuple(change.key.values())
            self.written[change.table].setdefault(key, []).append(change)
            for column, value in (change.after or {}).items():
                if isinstance(value, str | int):
                    self._linked[change.table, column, str(value).lower()][key] = None

    def discuss(self, ids: Iterable[Id]) -> None:
        self.discussed.update(dict.fromkeys(ids))

    def links(self, table: str, target: str) -> list[str]:
        """The columns of a table that hold ids of the target table."""
        return _links(self.evidence.domain.table(table), target)

    def rows(self, table: str, named: Id, believed: bool = False) -> Iterator[Row]:
        """The rows that are, or belong to, the named record: as they stand, or as the agent has reason to believe."""
        for column in self.links(table, named.table):
            at_start = self._rows_at_start(table, column, named.key)
            for key in at_start | self._linked.get((table, column, named.key.lower()), {}):
                row = self.version(table, key, believed) if key in self.written[table] else at_start[key]
                if row and str(row[column]).lower() == named.key.lower():
                    yield row

    def exists(self, named: Id) -> bool:
        if named not in self._existing and any(self.rows(named.table, named)):
            self._existing.add(named)
        return named in self._existing

    def version(self, table: str, key: Key, believed: bool) -> Row | None:
        """A row that was written in this conversation."""
        changes = self.written[table][key]
        row = changes[-1].after
        for change in reversed(changes) if believed else ():
            if not self._was_hidden(change):
                break
            row = change.before
        return row

    def changes_of(self, table: str, row: Row) -> list[Change]:
        return self.written[table].get(tuple(self.evidence.domain.table(table).key_of(row).values()), [])

    def seen(self) -> dict[Id, None]:
        """The ids in what the customer and the tools have said."""
        while self._unread:
            text = _as_text(self._unread.pop())
            codes = [code for code in dict.fromkeys(_CODE.findall(text)) if not code.isalpha()]
            self._codes.update(part for code in codes for part in (_bare(code), *re.findall(r"\d+", code)))
            self._seen.update((named, None) for named in map(self._lexicon.id_of, codes) if named)
        return self._seen

    def amounts(self, up_to: int) -> set[int]:
        """The sums of money that the customer and the tools gave, in cents. Reading stops once `up_to` is found."""
        while self._unsummed and up_to not in self._amounts:
            self._amounts |= amounts_in(_as_text(self._unsummed.pop()))
        return self._amounts

    def was_given(self, code: str) -> bool:
        self.seen()
        return _bare(code) in self._codes

    def _was_hidden(self, change: Change) -> bool:
        """The agent could not know of it: it was not its own doing, or a later reply was out of date."""
        before, after = change.before or {}, change.after or {}
        news = [
            *change.key.values(),
            *(v for c, v in after.items() if before and before[c] != v and isinstance(v, str)),
        ]
        for call in reversed(self.calls):
            if call.id <= change.span:
                break
            if any(fault.kind in _MISLEADING for fault in call.faults):
                return True
            if call.id <= change.landed and call.ok and not call.writes:
                return True
            if _shows(call, news):
                return False
        cause = self.evidence.spans[change.span]
        is_echo = isinstance(cause, ToolSpan) and any(fault.kind == "duplicate" for fault in cause.faults)
        return change.actor in ("event", "fault") or (is_echo and not _shows(cause, news))

    def _rows_at_start(self, table: str, column: str, value: str) -> dict[Key, Row]:
        if (table, column, value) not in self._at_start:
            described, found = self.evidence.domain.table(table), list[Row]()
            for spelling in dict.fromkeys((value, value.upper(), value.lower())):
                try:
                    found = found or self.evidence.rows(table, before=0, **{column: spelling})
                except (ValueError, OverflowError):  # the column can't hold it, so no row does
                    break
            self._at_start[table, column, value] = {tuple(described.key_of(row).values()): row for row in found}
        return self._at_start[table, column, value]

    def _ids_in(self, text: str) -> Iterator[Id]:
        return filter(None, map(self._lexicon.id_of, filterfalse(str.isalpha, _CODE.findall(text))))


def amounts_in(text: str) -> set[int]:
    return {round(Decimal(re.sub(r"[^\d.]", "", sum_)) * 100) for sum_ in _MONEY.findall(text)}


def _as_text(said: object) -> str:
    return plain(str(said or "").replace("\\n", " "))


@lru_cache(maxsize=1024)
def _links(table: Table, target: str) -> list[str]:
    if table.name == target:
        return table.key
    return [name for name, column in table.columns.items() if (column.parent or "").startswith(f"{target}.")]


def _shows(span: Span, values: list[Any]) -> bool:
    return isinstance(span, ToolSpan) and span.ok and all(str(value) in str(span.data) for value in values)


def _bare(code: str) -> str:
    return re.sub("[#_-]", "", code).lower()
