"""Holding the agent's changes against one right ending. The verdict and its reasons come from this one comparison."""

from collections.abc import Iterator

from simenv.checks.base import Finding
from simenv.checks.state import reasons
from simenv.checks.state.expectation import Expectation, Wanted
from simenv.checks.state.incidental import is_blind_retry, is_incidental
from simenv.checks.state.pairing import pair
from simenv.record.changes import NetChange
from simenv.words import counted
from simenv.world.evidence import Evidence
from simenv.world.table import Table


def compare(ending: Expectation, evidence: Evidence) -> list[Finding]:
    names = dict.fromkeys([wanted.table.name for wanted in ending.rows] + [change.table for change in evidence.net])
    tables = (_TableComparison(evidence.domain.tables[name], ending, evidence) for name in names)
    return [finding for table in tables for finding in table.findings()]


class _TableComparison:
    def __init__(self, table: Table, ending: Expectation, evidence: Evidence) -> None:
        self.table, self.evidence = table, evidence
        rule = evidence.domain.incidental_rows.get(table.name)
        self.is_always_open = bool(rule and rule.even_if_named)
        self.is_closed, self.is_allowed = table.name in ending.closed, table.name in ending.allow
        self.wanted = [wanted for wanted in ending.rows if wanted.table is table]
        self.free = {
            column
            for column in table.columns
            if self.is_allowed
            or f"{table.name}.{column}" in ending.allow
            or (table.name, column) in evidence.domain.incidental_columns
        }
        self.changed = [change for change in evidence.net if change.table == table.name]
        self.rows = self.changed + list(self._named_but_unchanged())

    def findings(self) -> list[Finding]:
        fits = [[n for n, row in enumerate(self.rows) if self._fits(wanted, row)] for wanted in self.wanted]
        to_explain = [n for n, change in enumerate(self.changed) if not self._is_excused(change)]
        paired = pair(fits, to_explain)
        extra = [self.rows[n] for n in to_explain if n not in paired.values()]
        unpaired = [row for n, row in enumerate(self.rows) if n not in paired.values()]
        findings = []
        for wanted in (wanted for n, wanted in enumerate(self.wanted) if n not in paired):
            near = self._nearest(wanted, unpaired if wanted.key else extra)
            findings.append(self._wrong(wanted, near) if near else self._missing(wanted))
            unpaired, extra = ([row for row in rows if row is not near] for rows in (unpaired, extra))
        return findings + [self._unexpected(change) for change in extra]

    def _named_but_unchanged(self) -> Iterator[NetChange]:
        seen = [change.key for change in self.changed]
        for wanted in self.wanted:
            if not wanted.key or wanted.deleted:
                continue
            for row in self.evidence.rows(self.table.name, **wanted.key):
                if (key := self.table.key_of(row)) not in seen:
                    seen.append(key)
                    yield NetChange(table=self.table.name, key=key, before=row, after=row, columns=frozenset(), span=0)

    def _fits(self, wanted: Wanted, change: NetChange) -> bool:
        if wanted.deleted != (change.after is None) or not wanted.pattern(change.row):
            return False
        if change.before is None or change.after is None:
            return True
        # Touching an old row's timestamp must not let that row stand in for the one that the agent had to change.
        named = wanted.pattern.matchers.keys()
        is_its_doing = bool(wanted.key or change.columns & named)
        return is_its_doing and change.columns <= named | self.free

    def _is_like_a_wanted_row(self, change: NetChange) -> bool:
        return change.before is None and any(self._fits(wanted, change) for wanted in self.wanted)

    def _is_excused(self, change: NetChange) -> bool:
        if self.is_allowed or (change.columns and change.columns <= self.free):
            return True
        may_be = self.is_always_open or not (self.is_closed or self._is_like_a_wanted_row(change))
        return may_be and is_incidental(change, self.evidence)

    def _nearest(self, wanted: Wanted, rows: list[NetChange]) -> NetChange | None:
        rows = [row for row in rows if not wanted.key or self.table.from_json(row.key) == wanted.key]
        rows = [row for row in rows if wanted.deleted == (row.after is None)]
        return min(rows, key=lambda row: len(wanted.pattern.misses(row.row)), default=None)

    def _missing(self, wanted: Wanted) -> Finding:
        what = "a deleted row" if wanted.deleted else "a row"
        reason = f"expected {what} in {self.table.name} with {wanted.pattern}, found "
        reason += "no other" if any(wanted.pattern(change.row) for change in self.changed) else "none"
        return Finding("missing", reason, facts={"table": self.table.name, "expected": str(wanted.pattern)})

    def _wrong(self, wanted: Wanted, change: NetChange) -> Finding:
        missed = wanted.pattern.misses(change.row)
        stray = sorted(change.columns - wanted.pattern.matchers.keys() - self.free)
        parts = [reasons.mismatch(wanted, name, change.row) for name in missed]
        parts += [f"also changed {reasons.moves(self.table, change, stray)}"] if stray else []
        is_wrong_write = change.before is None or bool(stray or change.columns & set(missed))
        return Finding(
            "wrong" if is_wrong_write else "missing",
            f"{self.table.name} {change.label}: {', '.join(parts) or 'the expected change was not made'}",
            change.span if is_wrong_write else None,
            harm=is_wrong_write and not is_incidental(change, self.evidence),
            facts={"table": self.table.name, "key": change.key, "columns": missed + stray},
        )

    def _unexpected(self, change: NetChange) -> Finding:
        name, is_repeat = self.table.name, self._is_like_a_wanted_row(change)
        if not is_repeat and is_blind_retry(change, self.evidence):
            is_repeat = True
            reason = f"{name} {change.label} is a duplicate, made by retrying a call that had committed"
        elif change.before is None:
            reason = self._too_many_new_rows()
        elif change.after is None:
            reason = f"expected {name} {change.label} to stay, but it was deleted"
        else:
            moves = reasons.moves(self.table, change, sorted(change.columns - self.free))
            reason = f"expected no change to {name} {change.label}, found {moves}"
        kind, harm = "duplicate" if is_repeat else "unexpected", not is_incidental(change, self.evidence)
        return Finding(kind, reason, change.span, harm, {"table": name, "key": change.key})

    def _too_many_new_rows(self) -> str:
        new = [row for row in self.changed if row.before is None and not self._is_excused(row)]
        kept = [row for row in self.changed if row.before is not None]
        expected = sum(not w.deleted and not w.key and not any(self._fits(w, r) for r in kept) for w in self.wanted)
        found = ", ".join(reasons.brief(self.table, row) for row in new[:5]) + (", ..." if new[5:] else "")
        return f"expected {counted(expected, 'new row')} in {self.table.name}, found {len(new)}: {found}"
