"""`sql` with `equals`: a read-only query on the end state."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simenv.checks.base import Finding
from simenv.scenario.graders import StateCheck
from simenv.scenario.matchers import Matcher, matcher, show
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.scenario.times import moment
from simenv.world.evidence import Evidence
from simenv.world.stage import stage_of

_Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Query:
    sql: str
    equals: Matcher
    depth: int
    """What `equals` is about: 0 a value, 1 a list of values, 2 a list of rows. The answer is read in that way alone."""

    @classmethod
    def of(cls, grader: StateCheck, scenario: Scenario, seed: int, at: Place) -> "Query | None":
        if grader.sql is None:
            return None
        with scenario.at(*at, "equals"):
            equals = matcher(grader.equals, now=scenario.now)
        with scenario.at(*at, "sql"), stage_of(scenario, seed).opened() as connection:
            connection.query(grader.sql)
        return cls(grader.sql, equals, _depth(grader.equals))

    def findings(self, evidence: Evidence) -> Iterator[Finding]:
        rows = evidence.sql(self.sql)
        if not self._holds(rows):
            reason = (
                f"expected {self.equals.text} from `{self.sql}`, found {show(self._read(rows)) if rows else 'no row'}"
            )
            span = self._broken_by(evidence)
            yield Finding("sql", reason, span, harm=span is not None)

    def _holds(self, rows: _Rows) -> bool:
        answer = self._read(rows)
        return (self.depth > 0 or not isinstance(answer, list)) and self.equals(answer)

    def _read(self, rows: _Rows) -> Any:
        values = [value for row in rows for value in row]
        if self.depth == 0 and len(values) <= 1:
            return values[0] if values else None
        is_flat = len(rows) == 1 or len(rows) == len(values)
        return values if self.depth < 2 and is_flat else [list(row) for row in rows]

    def _broken_by(self, evidence: Evidence) -> int | None:
        """The agent's call that spoilt a right answer. None where it never was right, which is an omission."""
        span = None
        with stage_of(evidence.scenario, evidence.seed).opened() as connection:
            end = moment(evidence.spans[-1].sim_time) if evidence.spans else evidence.scenario.now
            connection.now = lambda: end
            held = self._holds(connection.query(self.sql))
            for change in evidence.changes:
                connection.put(connection.tables[change.table], change.key, change.after)
                holds = self._holds(connection.query(self.sql))
                if held and not holds:
                    span = change.span if change.actor == "agent" else None
                held = holds
        return span


def _depth(raw: Any) -> int:
    if isinstance(raw, list):
        return 1 + max(map(_depth, raw), default=0)
    if isinstance(raw, dict):  # the list of a `one_of` or an `all_of` holds matchers
        return max((_depth(operand) - (word in ("one_of", "all_of")) for word, operand in raw.items()), default=0)
    return 0
