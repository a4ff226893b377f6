"""What a domain writes its starting rows with."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches
from functools import cache, cached_property, partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from sqlmodel import SQLModel

from simenv.errors import unknown
from simenv.world.column import Column
from simenv.world.defaults import Ambience
from simenv.world.fake import faker
from simenv.world.ids import Ids, seeded
from simenv.world.sources import rows_in
from simenv.world.table import Table, table_of

if TYPE_CHECKING:
    from faker import Faker


class Dice:
    """Made-up values that depend on the seed alone."""

    def __init__(self, now: datetime, digits: int, *seed: object) -> None:
        self.now = now
        self.random = Random(seeded(*seed))
        self.ids = Ids(digits, *seed)
        self.ambience = Ambience(now, self.ids)

    @cached_property
    def fake(self) -> "Faker":
        fake = faker()
        fake.seed_instance(self.random.getrandbits(64))
        fake.unique.clear()
        return fake

    def new_id(self, prefix: str) -> str:
        return self.ids.new(prefix)


class Seeder(Dice):
    """Writes the background. `now` is the start of the scenario's month, so that scenarios can share one."""

    def __init__(self, database: sqlite3.Connection, tables: Mapping[str, Table], now: datetime, seed: int) -> None:
        super().__init__(now, 7, "background", seed)
        self.tables = tables
        self._database = database

    def add(self, *rows: SQLModel) -> None:
        """Store rows. An integer key that was left out is set on the row."""
        for row in rows:
            table = table_of(type(row), self.tables)
            values = {name: getattr(row, name, None) for name in table.columns}
            values |= table.defaults(row.model_fields_set | {name for name in values if values[name] is not None})
            stored = self._database.execute(table.insert_sql, table.to_stored(values))
            if values[table.key[0]] is None:
                setattr(row, table.key[0], stored.lastrowid)

    def insert(self, model: type[SQLModel], rows: Iterable[Mapping[str, Any]]) -> None:
        """Store Python values by column. It streams, and is many times faster than building rows for `add`.

        Other keys are passed over, unless one looks like a slip for a column that is left out.
        """
        table = table_of(model, self.tables)

        left_out = cache(partial(_left_out, table))  # most rows have the same keys

        def stored(row: Mapping[str, Any]) -> Sequence[Any]:
            return table.to_stored({**row, **{column.name: column.default() for column in left_out(tuple(row))}})

        self._database.executemany(table.insert_sql, map(stored, rows))

    def load(self, path: str | Path, *, cents: bool | None = None) -> None:
        """Store the rows of a CSV, JSON or SQLite file, or of a folder of the first two. It is only read.

        `cents` says whether a SQLite file's money is in cents.
        """
        for row in rows_in(Path(path), self.tables, cents):
            try:
                self._database.execute(row.table.insert_sql, row.table.to_stored(row.values()))
            except (sqlite3.IntegrityError, OverflowError, UnicodeError) as error:
                raise row.error(f"the row is refused: {error}") from None


def _left_out(table: Table, keys: tuple[str, ...]) -> list[Column]:
    columns = {name: column for name, column in table.columns.items() if name not in keys}
    for key in keys:
        if key not in table.columns and get_close_matches(key, columns, cutoff=0.8):
            raise ValueError(unknown(f"{table.name} column", key, columns))
    if needed := [name for name, column in columns.items() if not column.has_default]:
        raise ValueError(f"a row of {table.name} needs '{needed[0]}'")
    return list(columns.values())
