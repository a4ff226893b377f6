"""What a domain writes its starting rows with."""

import sqlite3
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from sqlmodel import SQLModel

from simenv.world.ids import Ids, seeded
from simenv.world.sources import rows_in
from simenv.world.table import Table

if TYPE_CHECKING:
    from faker import Faker


class Dice:
    """Made-up values that depend on the seed alone. Take dates from `now`: Faker's follow the real clock."""

    def __init__(self, now: datetime, digits: int, *seed: object) -> None:
        self.now = now
        self.random = Random(seeded(*seed))
        self._ids = Ids(digits, *seed)

    @cached_property
    def fake(self) -> "Faker":
        fake = _faker()
        fake.seed_instance(self.random.getrandbits(64))
        fake.unique.clear()
        return fake

    def new_id(self, prefix: str) -> str:
        return self._ids.new(prefix)


class Seeder(Dice):
    """Writes the background. `now` is the start of the scenario's month, so that scenarios can share one."""

    def __init__(self, database: sqlite3.Connection, tables: Mapping[str, Table], now: datetime, seed: int) -> None:
        super().__init__(now, 7, "background", seed)
        self.tables = tables
        self._database = database

    def add(self, *rows: SQLModel) -> None:
        """Store rows. An integer key that was left out is set on the row."""
        for row in rows:
            table = self.tables[str(row.__tablename__)]
            values = {name: getattr(row, name, None) for name in table.columns}
            stored = self._database.execute(table.insert_sql, table.to_stored(values))
            if values[table.key[0]] is None:
                setattr(row, table.key[0], stored.lastrowid)

    def insert(self, model: type[SQLModel], rows: Iterable[Mapping[str, Any]]) -> None:
        """Store Python values by column. It streams, and is many times faster than building rows for `add`."""
        table = self.tables[str(model.__tablename__)]
        defaults = table.defaults()
        self._database.executemany(table.insert_sql, (table.to_stored({**defaults, **row}) for row in rows))

    def load(self, path: str | Path, *, cents: bool | None = None) -> None:
        """Store the rows of a CSV, JSON or SQLite file, or of a folder of the first two. It is only read.

        `cents` says whether a SQLite file's money is in cents.
        """
        for row in rows_in(Path(path), self.tables, cents):
            try:
                self._database.execute(row.table.insert_sql, row.table.to_stored(row.values()))
            except (sqlite3.IntegrityError, OverflowError, UnicodeError) as error:
                raise row.error(f"the row is refused: {error}") from None


@cache
def _faker() -> "Faker":
    from faker import Faker

    return Faker("en_US", use_weighting=False)
