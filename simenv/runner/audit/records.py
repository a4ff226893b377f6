"""Arguments for mutants, found through the tables' keys alone, so that they suit any domain."""

from collections.abc import Iterator
from typing import Any

from simenv.record.spans import KEY
from simenv.scenario.base import Values
from simenv.world.evidence import Evidence
from simenv.world.table import Table, quoted
from simenv.world.tool import Tool

_NEAR, _FAR = 2, 1
"""How many other records are tried: of the scenario's own, and of the background."""


def other_records(parameter: str, value: Any, evidence: Evidence) -> list[Any]:
    """Where the value is a row's key: the scenario's other rows of that table, and a stranger's in the same state."""
    # A number could be a quantity that happens to be a key, so only its parameter's name can tell.
    tables = list(_keyed(evidence)) if isinstance(value, str) else _tables_named_by(parameter, evidence)
    for table in tables:
        [key] = table.key
        if isinstance(value, str) and table.columns[key].type.base is not str:
            continue
        if row := evidence.row(table.name, value, before=0):
            own = [given[key] for given in evidence.given.get(table.name, ()) if given[key] != value]
            states = {
                name: row[name] for name, column in table.columns.items() if column.type.choices or name == "status"
            }
            clause, parameters = table.where(table.from_json(states)) if states else ("", [])
            query = f"SELECT {quoted(key)} FROM {quoted(table.name)}{clause} LIMIT {len(own) + 1 + _FAR}"
            strangers = [found for (found,) in evidence.sql(query, parameters) if found not in (value, *own)]
            return own[:_NEAR] + strangers[:_FAR]
    return []


def plausible_arguments(tool: Tool, evidence: Evidence) -> Values | None:
    """A call of the tool on the records that the scenario is about. None where an argument can't be made up."""
    arguments: Values = {}
    for name, kind in tool.types.items():
        if name == KEY or not (name in tool.required or kind.choices):
            continue
        filler = kind.choices[-1] if kind.choices else 1 if kind.is_number else "as asked" if kind.is_text else None
        arguments[name] = filler if kind.choices else next(_known_values(name, evidence), filler)
        if arguments[name] is None:
            return None
    return arguments


def _known_values(parameter: str, evidence: Evidence) -> Iterator[Any]:
    for values in (*(call.params for call in reversed(evidence.calls)), evidence.scenario.user.knows):
        if parameter in values:
            yield values[parameter]
    for table in _tables_named_by(parameter, evidence):
        yield from (row[table.key[0]] for row in evidence.given.get(table.name, ()))


def _keyed(evidence: Evidence) -> Iterator[Table]:
    return (table for table in evidence.domain.tables.values() if len(table.key) == 1)


def _tables_named_by(parameter: str, evidence: Evidence) -> list[Table]:
    """`order_id` names the table that a column of this name points at, or else the table `order` or `orders`."""
    columns = [table.columns[parameter] for table in evidence.domain.tables.values() if parameter in table.columns]
    names = {column.parent.partition(".")[0] for column in columns if column.parent}
    if parameter.endswith("_id"):
        names |= {parameter[:-3], parameter[:-3] + "s"}
    return [table for table in _keyed(evidence) if table.name in names or table.key == [parameter]]
