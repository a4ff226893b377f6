"""What a tool works with: the tables, the time and new ids."""

from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy.orm import make_transient_to_detached
from sqlalchemy.orm.attributes import flag_modified, instance_state
from sqlmodel import Session, SQLModel

from simenv.scenario.times import duration
from simenv.text import shorten
from simenv.world.connection import Connection
from simenv.world.ids import Ids
from simenv.world.result import ToolError
from simenv.world.table import Table, table_of

R = TypeVar("R", bound=SQLModel)


class Context:
    """One call's transaction. Rows that the tool changes or adds are stored when it returns, and not if it raises."""

    def __init__(self, connection: Connection, ids: Ids, writes: bool) -> None:
        self.now: datetime = connection.now()
        self.waited = timedelta()
        self._connection, self._ids, self._writes = connection, ids, writes
        self._session: Session | None = None
        self._seen: list[tuple[Table, SQLModel]] = []

    def get(self, model: type[R], *key: Any) -> R:
        """The row with this primary key, or a 404 for the agent."""
        names = self._table(model).key
        if len(key) != len(names):
            raise TypeError(
                f"the key of {model.__name__} is {', '.join(names)}, but ctx.get was given {len(key)} values"
            )
        found = self.find(model, **dict(zip(names, key, strict=True)))
        if not found:
            label = shorten("/".join(map(str, key)))
            raise ToolError("not_found", f"{model.__name__} {label} was not found.", status=404)
        return found[0]

    def find(self, model: type[R], /, **equal: Any) -> list[R]:
        """The rows whose columns have these values, in the order that they were added."""
        table = self._table(model)
        if self._session:
            self._session.flush()
        # Not an ORM query, which would cost ten times as much.
        rows = [self._row(table, table.to_python(stored)) for stored in self._connection.select(table, equal)]
        self._seen += [(table, row) for row in rows]
        return rows

    def add(self, row: R) -> R:
        self.session.add(row)
        self.session.flush()
        self._seen.append((self._table(type(row)), row))
        return row

    def delete(self, row: SQLModel) -> None:
        self.session.delete(row)
        self.session.flush()

    def new_id(self, prefix: str) -> str:
        return self._ids.new(prefix)

    def wait(self, time: timedelta | str | float) -> None:
        """Make this call take simulated time."""
        self.waited += duration(time)

    @property
    def session(self) -> Session:
        """A SQLModel session, for any other query. Its `commit` ends a savepoint only."""
        if self._session is None:
            self._session = Session(self._connection.alchemy, expire_on_commit=False)
            self._connection.execute("SAVEPOINT session")
            self._connection.in_session = True
        return self._session

    def store(self) -> None:
        for table, row in self._seen:
            state = instance_state(row)
            if not self._writes and state.modified:
                raise RuntimeError("the tool changed a row, but is not declared with writes=True")
            if self._writes and state.persistent:
                for name, column in table.columns.items():
                    if column.is_json and name in state.dict:
                        flag_modified(row, name)  # the ORM does not see a list or dict change in place
        if self._session:
            self._session.commit()

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._connection.in_session = False

    def _table(self, model: type[SQLModel]) -> Table:
        return table_of(model, self._connection.tables)

    def _row(self, table: Table, values: dict[str, Any]) -> Any:
        """A row joins the session only where it may be written or lead to others."""
        is_tracked = self._writes or table.mapper.relationships
        if is_tracked:
            identity = table.mapper.identity_key_from_primary_key(tuple(values[name] for name in table.key))
            if (known := self.session.identity_map.get(identity)) is not None:
                return known
        row = table.mapper.class_manager.new_instance()
        row.__dict__.update(values)
        if is_tracked:
            make_transient_to_detached(row)
            self.session.add(row)
        return row
