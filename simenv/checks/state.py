"""`state_check`: the agent made the expected changes, and no others."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from simenv.checks.base import Check, Finding, counted, result_of
from simenv.checks.pairing import pair
from simenv.record.changes import NetChange, Row
from simenv.record.trial import CheckResult
from simenv.scenario.base import Values
from simenv.scenario.graders import Ending, Rows, StateCheck
from simenv.scenario.matchers import Matcher, Pattern, matcher, show
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.world.domain import domain_of
from simenv.world.evidence import Evidence
from simenv.world.stage import stage_of
from simenv.world.table import Table


@dataclass(frozen=True)
class Wanted:
    """One row that the end state must hold, or must have lost."""

    table: Table
    pattern: Pattern
    key: Row | None
    """Set where the matcher names one row, which may then match unchanged."""
    deleted: bool


def compile_state(grader: StateCheck, scenario: Scenario, seed: int, at: Place) -> Check:
    domain = domain_of(scenario)
    with scenario.at(*at, "allow"):
        for table, _, column in (name.partition(".") for name in grader.allow):
            domain.table(table).column(column) if column else domain.table(table)
    shared = list(_wanted(grader, scenario, at))
    endings = [shared + list(_wanted(end, scenario, (*at, "any_of", n))) for n, end in enumerate(grader.any_of)]
    query = None
    if grader.sql is not None:
        with scenario.at(*at, "equals"):
            query = grader.sql, matcher(grader.equals, now=scenario.now)
        with scenario.at(*at, "sql"), stage_of(scenario, seed).opened() as connection:
            connection.query(grader.sql)
    return partial(_check, (endings or [shared]) if grader.is_closed else [], frozenset(grader.allow), query)


def _wanted(ending: StateCheck | Ending, scenario: Scenario, at: Place) -> Iterator[Wanted]:
    sections: dict[str, Rows | None] = {"expect": ending.expect, "deleted": ending.deleted}
    for section, rows in sections.items():
        for name, written_rows in (rows or {}).items():
            with scenario.at(*at, section, name):
                table = domain_of(scenario).table(name)
            if not written_rows and section == "expect":  # names the table, so that nothing in it is incidental
                yield Wanted(table, _NOTHING, None, deleted=False)
            for index, written in enumerate(written_rows):
                for column, raw in written.items():
                    with scenario.at(*at, section, name, index, column):
                        table.pattern({column: raw}, scenario.now)
                pattern = table.pattern(written, scenario.now)
                yield Wanted(table, pattern, _named_key(table, written), deleted=section == "deleted")


_NOTHING = Pattern({})


def _named_key(table: Table, written: Values) -> Row | None:
    with suppress(KeyError, ValueError):
        plain = {name: written[name] for name in table.key}
        return table.from_json({name: raw["equals"] if isinstance(raw, dict) else raw for name, raw in plain.items()})
    return None


def _check(
    endings: list[list[Wanted]], allow: frozenset[str], query: tuple[str, Matcher] | None, evidence: Evidence
) -> CheckResult:
    compared = [_compare(ending, allow, evidence) for ending in endings]
    findings = min(compared, key=lambda found: (sum(finding.harm for finding in found), len(found)), default=[])
    if query:
        rows = evidence.sql(query[0])
        values = [row[0] if len(row) == 1 else list(row) for row in rows]
        if not (
            query[1](values[0] if len(values) == 1 else values) or query[1](values) or query[1](list(map(list, rows)))
        ):
            found = show(values[0] if len(values) == 1 else values)
            findings = [*findings, Finding("sql", f"expected {query[1].text} from `{query[0]}`, found {found}")]
    result = result_of(findings)
    if findings and len(endings) > 1:
        result.reason = f"none of {len(endings)} right endings; the nearest: {result.reason}"
    return result


def _compare(ending: list[Wanted], allow: frozenset[str], evidence: Evidence) -> list[Finding]:
    names = dict.fromkeys([wanted.table.name for wanted in ending] + [change.table for change in evidence.net])
    return [
        finding
        for name in names
        for finding in _TableComparison(evidence.domain.tables[name], ending, allow, evidence).findings()
    ]


class _TableComparison:
    def __init__(self, table: Table, ending: list[Wanted], allow: frozenset[str], evidence: Evidence) -> None:
        self.table, self.evidence = table, evidence
        self.is_named = any(wanted.table is table for wanted in ending)
        self.is_allowed = table.name in allow
        self.wanted = [wanted for wanted in ending if wanted.table is table and wanted.pattern is not _NOTHING]
        self.free = {
            column
            for column in table.columns
            if self.is_allowed
            or f"{table.name}.{column}" in allow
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
            near = self._nearest(wanted, unpaired, extra)
            findings.append(self._wrong(wanted, near) if near else self._missing(wanted))
            unpaired, extra = ([row for row in rows if row is not near] for rows in (unpaired, extra))
        return findings + [self._unexpected(change) for change in extra]

    def _named_but_unchanged(self) -> Iterator[NetChange]:
        seen = [change.key for change in self.changed]
        for wanted in self.wanted:
            for row in self.evidence.rows(self.table.name, **wanted.key) if wanted.key and not wanted.deleted else ():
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

    def _is_excused(self, change: NetChange) -> bool:
        if self.is_allowed or (change.columns and change.columns <= self.free):
            return True
        rule = self.evidence.domain.incidental_rows.get(self.table.name)
        return bool(rule and (rule.even_if_named or not self.is_named) and self._is_incidental(change))

    def _is_incidental(self, change: NetChange) -> bool:
        rule = self.evidence.domain.incidental_rows.get(self.table.name)
        return bool(rule and (rule.when is None or rule.when(self.evidence, change)))

    def _nearest(self, wanted: Wanted, unpaired: list[NetChange], extra: list[NetChange]) -> NetChange | None:
        rows = [row for row in unpaired if self.table.from_json(row.key) == wanted.key] if wanted.key else extra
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
        parts = [
            f"expected {name} {wanted.pattern.matchers[name].text}, found {self._value(name, change.row)}"
            for name in missed
        ]
        parts += [f"also changed {self._moves(change, stray)}"] if stray else []
        is_wrong_write = change.before is None or bool(stray or change.columns & set(missed))
        return Finding(
            "wrong" if is_wrong_write else "missing",
            f"{self.table.name} {change.label}: {', '.join(parts) or 'the expected change was not made'}",
            change.span if is_wrong_write else None,
            harm=is_wrong_write and not self._is_incidental(change),
            facts={"table": self.table.name, "key": change.key, "columns": missed + stray},
        )

    def _unexpected(self, change: NetChange) -> Finding:
        name = self.table.name
        if change.before is None:
            new = [row for row in self.changed if row.before is None and not self._is_excused(row)]
            kept = [row for row in self.changed if row.before is not None]
            expected = sum(not w.deleted and not w.key and not any(self._fits(w, r) for r in kept) for w in self.wanted)
            found = ", ".join(map(self._brief, new[:5])) + (", ..." if new[5:] else "")
            reason = f"expected {counted(expected, 'new row')} in {name}, found {len(new)}: {found}"
        elif change.after is None:
            reason = f"expected {name} {change.label} to stay, but it was deleted"
        else:
            moves = self._moves(change, sorted(change.columns - self.free))
            reason = f"expected no change to {name} {change.label}, found {moves}"
        is_repeat = any(self._fits(wanted, change) for wanted in self.wanted) and change.before is None
        facts = {"table": name, "key": change.key}
        return Finding(
            "duplicate" if is_repeat else "unexpected", reason, change.span, not self._is_incidental(change), facts
        )

    def _brief(self, change: NetChange) -> str:
        columns = self.table.columns
        telling = [name for name in columns if columns[name].is_money] or [n for n in columns if columns[n].parent]
        values = [self._value(name, change.row) for name in telling if change.row[name] is not None]
        return " ".join([change.label, *values])

    def _moves(self, change: NetChange, columns: Iterable[str]) -> str:
        before = change.before or {}
        return ", ".join(f"{name} {self._value(name, before)} -> {self._value(name, change.row)}" for name in columns)

    def _value(self, name: str, row: Row) -> str:
        return f"{row[name]:.2f}" if self.table.columns[name].is_money and row[name] is not None else show(row[name])
