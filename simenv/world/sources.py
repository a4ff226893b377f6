"""Reading a domain's starting rows from CSV, JSON and SQLite files."""

import csv
import io
import json
import re
import sqlite3
from collections.abc import Container, Iterator, Mapping
from contextlib import closing, suppress
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from simenv import limits
from simenv.errors import InputError, folded, sentence, unknown
from simenv.files import as_it_looks, read_text
from simenv.world.column import Column
from simenv.world.table import Table, quoted

_SQLITE = (".db", ".sqlite", ".sqlite3")


class SourceRow(NamedTuple):
    table: Table
    written: Mapping[str, Any]
    file: Path
    line: int | None
    label: str = ""
    """Which row it is, where the file has no lines to count."""

    def error(self, message: object) -> InputError:
        return InputError(self.label + sentence(str(message)), self.file, self.line)

    def values(self) -> dict[str, Any]:
        values = self.table.defaults(self.written)
        for name, raw in self.written.items():
            try:
                values[name] = self.table.column(name).type.read(raw)
            except ValueError as error:
                raise self.error(f"{name}: {error}" if name in self.table.columns else error) from None
        if missing := [name for name in self.table.columns if name not in values]:
            raise self.error(f"'{missing[0]}' has no value")
        return values


def rows_in(path: Path, tables: Mapping[str, Table], cents: bool | None) -> Iterator[SourceRow]:
    suffix = path.suffix.lower()
    if path.is_dir():
        files = [f for f in sorted(path.iterdir()) if f.suffix.lower() in (".csv", ".json") and f.name[0] != "."]
        if not files:
            raise InputError("this folder holds no .csv or .json file.", path)
        for file in files:
            yield from rows_in(file, tables, cents)
    elif suffix in _SQLITE:
        yield from _sqlite_rows(path, tables, cents)
    elif suffix in (".csv", ".json"):
        yield from (_csv_rows if suffix == ".csv" else _json_rows)(path, tables)
    else:
        raise InputError(f"rows come from a folder, or a file that ends in .csv, .json or {', '.join(_SQLITE)}.", path)


def _table(name: str, tables: Mapping[str, Table], path: Path) -> Table:
    name = _as_declared(name, tables)
    if name not in tables:
        raise InputError(unknown("table", name, tables), path)
    return tables[name]


def _as_declared(name: str, declared: Container[str]) -> str:
    """A spreadsheet's `Plan ID` is `plan_id`."""
    return folded(name) if name not in declared and folded(name) in declared else name


def _csv_rows(path: Path, tables: Mapping[str, Table]) -> Iterator[SourceRow]:
    table, text = _table(path.stem, tables, path), as_it_looks(read_text(path, limits.ROWS_BYTES))
    text = re.sub(r"\Asep=.\n", "\n", text)  # a hint for Excel
    header = text.lstrip().partition("\n")[0]
    # Column names hold none of these, so the header tells which one a spreadsheet chose.
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=header.count), skipinitialspace=True, strict=True)
    try:
        lines = (_trimmed(cells) for cells in reader if any(cell.strip() for cell in cells))
        columns = _header(next(lines, []), table)
        for cells in lines:
            if len(cells) < len(columns) or any(cells[len(columns) :]):
                raise ValueError(f"this row has {len(cells)} values for {len(columns)} columns")
            filled = {column.name: _stored(column, cell) for column, cell in zip(columns, cells, strict=False) if cell}
            yield SourceRow(table, filled, path, reader.line_num)
    except (csv.Error, ValueError, RecursionError) as error:
        raise SourceRow(table, {}, path, reader.line_num or 1).error(error) from None


def _trimmed(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _header(cells: list[str], table: Table) -> list[Column]:
    names = [_as_declared(name, table.columns) for name in cells]
    while names and not names[-1]:  # a spreadsheet's empty columns
        names.pop()
    if len(set(names)) < len(names) or not table.columns.keys() & names:
        raise ValueError(f"the first line must name each column once, with no title above: {', '.join(table.columns)}")
    return [table.column(name) for name in names]


def _json_rows(path: Path, tables: Mapping[str, Table]) -> Iterator[SourceRow]:
    try:
        data = json.loads(as_it_looks(read_text(path, limits.ROWS_BYTES)), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON: {error.msg}. Check for comments and stray commas.", path, error.lineno
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}.", path) from None
    for name, rows in data.items() if isinstance(data, dict) else [(path.stem, data)]:
        table = _table(name, tables, path)
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise InputError(f"{name} must be a list of rows, each an object.", path)
        for number, row in enumerate(rows, 1):
            yield SourceRow(table, row, path, None, f"row {number} of {name}: ")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key '{next(key for key in found if keys.count(key) > 1)}' is given twice")
    return found


def _sqlite_rows(path: Path, tables: Mapping[str, Table], cents: bool | None) -> Iterator[SourceRow]:
    # `immutable` leaves no journal files beside it, but would miss rows that are still in a write-ahead log.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1&mode=ro"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as source:
            query = "SELECT name, type FROM pragma_table_info(?)"
            found = {table: dict(source.execute(query, [name])) for name, table in tables.items()}
            if not any(found.values()):
                raise InputError(f"the file has none of the domain's tables: {', '.join(tables)}.", path)
            for table, types in found.items():
                yield from _copied_rows(source, path, table, types, cents) if types else ()
    except (sqlite3.Error, ValueError) as error:
        raise InputError(f"can't read the database: {error}.", path) from None


def _copied_rows(
    source: sqlite3.Connection, path: Path, table: Table, types: dict[str, str], cents: bool | None
) -> Iterator[SourceRow]:
    columns = [column for name, column in table.columns.items() if name in types]
    if cents is None and (whole := [c.name for c in columns if c.is_money and "INT" in types[c.name].upper()]):
        raise InputError(
            f"{table.name}.{whole[0]} holds whole numbers. Say which: load(..., cents=True) or False.", path
        )
    names = (f"{quoted(c.name)} / 100.0" if cents and c.is_money else quoted(c.name) for c in columns)
    for number, cells in enumerate(source.execute(f"SELECT {', '.join(names)} FROM {quoted(table.name)}"), 1):
        written = {column.name: _stored(column, cell) for column, cell in zip(columns, cells, strict=True)}
        yield SourceRow(table, written, path, None, f"row {number} of {table.name}: ")


def _stored(column: Column, cell: Any) -> Any:
    """A database or its dump holds JSON as text, and SQLAlchemy stores an enum by its member's name."""
    if column.is_json and isinstance(cell, str):
        return json.loads(cell)
    if isinstance(column.type.base, type) and issubclass(column.type.base, Enum) and cell not in column.type.choices:
        with suppress(KeyError):
            return column.type.base[cell]
    return cell
