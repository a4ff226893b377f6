"""A copy-on-write view of a background file.

The connection opens a transaction and never commits it, so the pages that it changes stay private to it, and
rolling back makes it new again. Nothing is copied, which is why a world costs the same at any size.
"""

import itertools
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from simenv import limits
from simenv.record.changes import Change, Row
from simenv.world.column import sqlite_engine
from simenv.world.ids import seeded
from simenv.world.table import Table, quoted

_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_WRITES = {sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE, sqlite3.SQLITE_SAVEPOINT}
_HARMLESS_PRAGMAS = {"read_uncommitted", "table_info", "table_xinfo", "defer_foreign_keys"}
_TIME_ARGUMENT = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1}
_CURRENT = {"current_timestamp": "datetime", "current_date": "date", "current_time": "time"}
_calendar = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
_handover = threading.local()


class Connection(sqlite3.Connection):
    def __init__(self, path: Path, tables: Mapping[str, Table]) -> None:
        uri = f"{path.as_uri()}?mode=rw&nolock=1"
        super().__init__(uri, uri=True, isolation_level=None, check_same_thread=False, cached_statements=512)
        self.tables = tables
        self.now: Callable[[], datetime] = partial(datetime.fromtimestamp, 0, UTC)
        self.in_session = False
        self._allowed = _READS | _WRITES
        self._drained = 0
        self.executescript(_setup_script(tuple(tables.values())))
        for name in _TIME_ARGUMENT:
            self.create_function(name, -1, partial(self._on_the_world_clock, name))
        for keyword, name in _CURRENT.items():
            self.create_function(keyword, 0, partial(self._on_the_world_clock, name))
        self.create_function("random", 0, lambda: seeded("sql", next(self._draws)) - 2**63)
        self.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.SQL_VALUE_BYTES)
        self.set_authorizer(self._authorize)

    def begin(self) -> None:
        self._draws = itertools.count()
        self.execute("SAVEPOINT world")
        self.execute("INSERT INTO simenv_open VALUES (1)")

    def reset(self) -> None:
        self._allowed = {sqlite3.SQLITE_TRANSACTION}
        super().rollback()
        self._allowed = _READS | _WRITES

    # SQLAlchemy ends its transactions through these three. They reach no further than the tool call's session.
    def commit(self) -> None:
        if self.in_session:
            self.execute("RELEASE session")
            self.execute("SAVEPOINT session")

    def rollback(self) -> None:
        if self.in_session:
            self.execute("ROLLBACK TO session")

    def close(self) -> None:
        pass

    def discard(self) -> None:
        super().close()

    @cached_property
    def alchemy(self) -> sa.Connection:
        _handover.connection = self
        return _engine().connect()

    @contextmanager
    def savepoint(self) -> Iterator[Callable[[], object]]:
        """Undone by an exception, or by calling what it yields."""
        undo = partial(self.execute, "ROLLBACK TO step")
        self.execute("SAVEPOINT step")
        try:
            yield undo
        except BaseException:
            undo()
            raise
        finally:
            self.execute("RELEASE step")

    def select(self, table: Table, equal: Mapping[str, Any]) -> list[Sequence[Any]]:
        clause, parameters = table.where(equal)
        return self.execute(f"{table.select_sql}{clause} ORDER BY rowid", parameters).fetchall()

    def put(self, table: Table, key: Row, row: Row | None) -> None:
        """Make the row with this key as recorded, or delete it."""
        self.execute("PRAGMA defer_foreign_keys = on")
        if row is None:
            clause, parameters = table.where(table.from_json(key))
            self.execute(f"DELETE FROM {quoted(table.name)}{clause}", parameters)
        else:
            self.execute(table.upsert_sql, table.restored(row))
        self.execute("PRAGMA defer_foreign_keys = off")

    def drain(self) -> list[Change]:
        """What the triggers have noted since the last time."""
        if self.total_changes == self._drained:
            return []
        changes: list[Change] = []
        before = None
        for name, side, *stored in self.execute("SELECT * FROM simenv_journal ORDER BY rowid").fetchall():
            table = self.tables[name]
            row = table.to_json(stored)
            if side == "before":
                before = row
                continue
            old, new = {"insert": (None, row), "delete": (row, None), "after": (before, row)}[side]
            if old and new and table.key_of(old) != table.key_of(new):
                changes.append(Change(table=name, key=table.key_of(old), before=old, after=None))
                old = None
            if old != new:
                changes.append(Change(table=name, key=table.key_of(row), before=old, after=new))
        self.forget_changes()
        return changes

    def forget_changes(self) -> None:
        self.execute("DELETE FROM simenv_journal")
        self._drained = self.total_changes

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
        """Run a user's SQL, read-only and within the limits."""
        deadline = time.monotonic() + limits.SQL_SECONDS
        self._allowed = _READS
        self.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        try:
            # The comment keeps it from matching a cached write, which would skip the authorizer.
            with closing(self.execute(f"/* read-only */ {sql}", parameters)) as cursor:
                return _within_limits(cursor)
        except sqlite3.Error as error:
            causes = {
                "not authorized": "it may only read",
                "interrupted": f"it ran past the limit of {limits.SQL_SECONDS:g} seconds",
            }
            raise ValueError(f"the SQL failed: {causes.get(str(error), error)}") from None
        finally:
            self.set_progress_handler(None, 0)
            self._allowed = _READS | _WRITES

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_SAVEPOINT and second == "world":
            allowed = first == "BEGIN" and action in self._allowed  # releasing it would commit
        elif action == sqlite3.SQLITE_PRAGMA:
            allowed = first in _HARMLESS_PRAGMAS
        else:  # SQLite asks to update its schema table when it first meets json_each and the like
            allowed = action in self._allowed or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    def _on_the_world_clock(self, function: str, *given: Any) -> Any:
        arguments, place = list(given), _TIME_ARGUMENT[function]
        if len(arguments) == place or str(arguments[place]).lower() == "now":
            arguments[place : place + 1] = [self.now().replace(tzinfo=None).isoformat()]
        arguments = [value for value in arguments if value not in ("localtime", "utc")]  # the host's zone stays out
        return _calendar.execute(f"SELECT {function}({', '.join('?' * len(arguments))})", arguments).fetchone()[0]


def _within_limits(cursor: sqlite3.Cursor) -> list[tuple[Any, ...]]:
    if cursor.description is None:
        raise ValueError("the SQL holds no query")
    rows, size = [], 0
    for row in cursor:
        rows.append(row)
        size += sum(map(sys.getsizeof, row))
        if len(rows) > limits.SQL_ROWS or size > limits.SQL_RESULT_BYTES:
            limit = f"{limits.SQL_ROWS:,} rows or {limits.SQL_RESULT_BYTES:,} bytes"
            raise ValueError(f"the SQL returned more than the limit of {limit}")
    return rows


@cache
def _engine() -> sa.Engine:
    """One for all worlds, so that they share its compiled statements."""
    return sqlite_engine(creator=lambda: _handover.connection, poolclass=sa.NullPool)


@cache
def _setup_script(tables: tuple[Table, ...]) -> str:
    width = max((len(table.columns) for table in tables), default=1)
    script = [
        "PRAGMA temp_store = file;",  # only a large sort opens one, and would otherwise have no bound on its memory
        "PRAGMA journal_mode = memory; PRAGMA temp.journal_mode = memory; PRAGMA cache_spill = off;",
        "PRAGMA foreign_keys = on; PRAGMA recursive_triggers = on;",
        "CREATE TEMP TABLE simenv_open (yes);",
        f"CREATE TEMP TABLE simenv_journal (name, side, {', '.join(f'c{n}' for n in range(width))});",
    ]
    # `INSERT OR ROLLBACK` can end the transaction. A write after that would reach the shared file.
    guard = "SELECT RAISE(ABORT, 'the world is not open') WHERE NOT EXISTS (SELECT 1 FROM simenv_open);"
    sides = {"INSERT": {"insert": "new"}, "DELETE": {"delete": "old"}, "UPDATE": {"before": "old", "after": "new"}}
    for number, table in enumerate(tables):
        name = "'" + table.name.replace("'", "''") + "'"
        for action, rows in sides.items():
            script += [
                f"CREATE TEMP TRIGGER note_{action}_{number} AFTER {action} ON {quoted(table.name)} BEGIN",
                guard,
            ]
            for side, row in rows.items():
                values = [f"{row}.{quoted(column)}" for column in table.columns]
                values += ["NULL"] * (width - len(values))
                script.append(f"INSERT INTO simenv_journal VALUES ({name}, '{side}', {', '.join(values)});")
            script.append("END;")
    return "\n".join(script)
