"""A background: the file of rows that many worlds share, and its pool of connections."""

import atexit
import shutil
import sqlite3
import tempfile
import uuid
from contextlib import closing
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.schema import CreateIndex, CreateTable

from simenv.errors import InputError, describe
from simenv.imports import place_of
from simenv.world.column import DIALECT
from simenv.world.connection import Connection
from simenv.world.seeder import Seeder
from simenv.world.table import quoted

if TYPE_CHECKING:
    from simenv.world.domain import Domain

_IDLE_CONNECTIONS = 128


class Background:
    def __init__(self, domain: "Domain") -> None:
        self.domain = domain
        self.path = scratch_folder() / f"{uuid.uuid4().hex}.sqlite"
        self._idle: list[Connection] = []

    def open(self) -> Connection:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = Connection(self.path, self.domain.tables)
        connection.begin()
        return connection

    def release(self, connection: Connection) -> None:
        connection.reset()
        if len(self._idle) < _IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.discard()


@cache
def generated(domain: "Domain", seed: int, month: datetime) -> Background:
    background = Background(domain)
    with closing(sqlite3.connect(background.path)) as database:
        database.executescript("PRAGMA journal_mode = off; PRAGMA synchronous = off;")
        for table in domain.tables.values():
            database.execute(str(CreateTable(table.schema).compile(dialect=DIALECT)))
        try:
            if domain.populate:
                seeder = Seeder(database, domain.tables, month, seed)
                with seeder.ambience:
                    domain.populate(seeder)
            _index(database, domain)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"the {domain.name} background failed with {describe(error)}", *place_of(error)) from None
        if orphan := database.execute("PRAGMA foreign_key_check").fetchone():
            raise InputError(f"row {orphan[1]} of {orphan[0]} in the background refers to a missing {orphan[2]} row.")
        database.commit()
    return background


@cache
def saved(domain: "Domain", file: Path) -> Background:
    """From a run folder. Worlds open a copy, so the folder may be read-only."""
    background = Background(domain)
    try:
        shutil.copyfile(file, background.path)
    except OSError as error:
        raise InputError(f"can't read the run's background: {error.strerror}.", file) from None
    with closing(sqlite3.connect(background.path)) as database:
        for table in domain.tables.values():
            stored = {name for [name] in database.execute("SELECT name FROM pragma_table_info(?)", [table.name])}
            if stored != table.columns.keys():
                raise InputError(f"the table {table.name} has changed since this run was made. Make a new run.", file)
    return background


def _index(database: sqlite3.Connection, domain: "Domain") -> None:
    """Foreign keys get an index too: without one, finding a row's children would cost more as the table grows."""
    for table in domain.tables.values():
        for index in sorted(table.schema.indexes, key=lambda index: str(index.name)):
            database.execute(str(CreateIndex(index).compile(dialect=DIALECT)))
        for name in (name for name, column in table.columns.items() if column.parent):
            title = quoted(f"ix_{table.name}_{name}")
            database.execute(f"CREATE INDEX IF NOT EXISTS {title} ON {quoted(table.name)} ({quoted(name)})")


@cache
def scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="simenv-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
