"""What a `state_check` expects, read against the domain's tables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from simenv.record.changes import Row
from simenv.scenario.base import Values
from simenv.scenario.graders import Ending, StateCheck
from simenv.scenario.matchers import Pattern
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.world.domain import domain_of
from simenv.world.table import Table


class SolutionState(StateCheck):
    """Worked out from a solution. Nobody chose the tables that it names, so their incidental rows stay allowed."""


@dataclass(frozen=True)
class Wanted:
    """One row that the end state must hold, or must have lost."""

    table: Table
    written: Values
    pattern: Pattern
    key: Row | None
    """Set where the matcher names one row, which may then match unchanged."""
    deleted: bool


@dataclass(frozen=True)
class Expectation:
    """One right ending."""

    rows: list[Wanted]
    closed: frozenset[str]
    """The tables in which no row is incidental."""
    allow: frozenset[str]


def expectations_of(grader: StateCheck, scenario: Scenario, at: Place) -> list[Expectation]:
    """Empty for a check that has only `sql`."""
    domain = domain_of(scenario)
    with scenario.at(*at, "allow"):
        for table, _, column in (name.partition(".") for name in grader.allow):
            domain.table(table).column(column) if column else domain.table(table)
    shared, expectations = list(_wanted(grader, scenario, at)), []
    for index, ending in enumerate(grader.any_of or [Ending()]):
        rows = [*shared, *_wanted(ending, scenario, (*at, "any_of", index))]
        named = [*(grader.expect or ()), *(grader.deleted or ()), *ending.expect, *ending.deleted]
        closed = frozenset(() if isinstance(grader, SolutionState) else named)
        expectations.append(Expectation(rows, closed, frozenset(grader.allow)))
    return expectations if grader.is_closed else []


def _wanted(ending: StateCheck | Ending, scenario: Scenario, at: Place) -> Iterator[Wanted]:
    for section, rows in (("expect", ending.expect), ("deleted", ending.deleted)):
        for name, written_rows in (rows or {}).items():
            with scenario.at(*at, section, name):
                table = domain_of(scenario).table(name)
            for index, written in enumerate(written_rows):
                for column, raw in written.items():
                    with scenario.at(*at, section, name, index, column):
                        table.pattern({column: raw}, scenario.now)
                pattern = table.pattern(written, scenario.now)
                yield Wanted(table, written, pattern, _named_key(table, written), deleted=section == "deleted")


def _named_key(table: Table, written: Values) -> Row | None:
    with suppress(KeyError, ValueError):
        plain = {name: written[name] for name in table.key}
        return table.from_json({name: raw["equals"] if isinstance(raw, dict) else raw for name, raw in plain.items()})
    return None
