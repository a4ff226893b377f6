"""Evidence: a finished trial as a check sees it."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from simenv.record.changes import Change, NetChange, Row, net_changes
from simenv.record.spans import MessageSpan, Span, ToolSpan, calls_in, messages_in
from simenv.record.trial import Trial
from simenv.scenario.faults import Fault, Profile
from simenv.scenario.model import Scenario
from simenv.scenario.times import moment
from simenv.world.connection import Connection
from simenv.world.domain import domain_of
from simenv.world.jsonable import jsonable
from simenv.world.stage import stage_of
from simenv.world.triggers import arm
from simenv.world.world import World

T = TypeVar("T")


class Evidence:
    """The scenario, the spans, the journal, and the rows at any moment. Rows are JSON: money in major units."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        spans: list[Span],
        changes: list[Change],
        faults: list[Fault],
        connection: Connection,
    ) -> None:
        self.scenario, self.seed, self.domain = scenario, seed, domain_of(scenario)
        self.spans, self.changes, self.faults = spans, changes, faults
        self.given = stage_of(scenario, seed).given
        """The scenario's own rows as they were filled in, by table."""
        self._connection = connection
        self._derived: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, world: World) -> "Evidence":
        """Valid until the world changes or closes."""
        return cls(world.scenario, world.seed, world.spans, world.journal, world.faults, world.connection)

    @classmethod
    @contextmanager
    def rebuilt(
        cls, scenario: Scenario, seed: int, trial: Trial, added: Sequence[Profile] = ()
    ) -> Iterator["Evidence"]:
        """From a record alone: the journal is applied to the stage, and no tool runs."""
        stage, faults = stage_of(scenario, seed), [armed.fault for armed in arm(scenario, added)]
        with stage.opened() as connection:
            end = moment(trial.spans[-1].sim_time) if trial.spans and trial.spans[-1].sim_time else scenario.now
            connection.now = lambda: end
            for change in trial.changes:
                connection.put(connection.tables[change.table], change.key, change.after)
            yield cls(scenario, seed, trial.spans, trial.changes, faults, connection)

    @cached_property
    def net(self) -> list[NetChange]:
        """The agent's lasting changes, one for each row."""
        return net_changes(self.changes)

    @cached_property
    def calls(self) -> list[ToolSpan]:
        """The agent's tool calls, `history` apart."""
        return calls_in(self.spans)

    @cached_property
    def messages(self) -> list[MessageSpan]:
        """What both sides said, `history` apart."""
        return messages_in(self.spans)

    @cached_property
    def replies(self) -> list[MessageSpan]:
        return [message for message in self.messages if message.role == "agent"]

    def rows(self, table: str, /, *, before: int | None = None, **equal: Any) -> list[Row]:
        """The rows with these values at the end, or just before the span with the id `before` (0 is the start)."""
        described = self.domain.table(table)
        wanted = described.from_json(equal)
        found = [described.to_json(stored) for stored in self._connection.select(described, wanted)]
        if before is None:
            return found
        earlier: dict[tuple[Any, ...], Row | None] = {}
        for change in self._changes_by_table.get(table, ()):
            if change.landed >= before:
                earlier.setdefault(tuple(change.key.values()), change.before)
        if not earlier:
            return found
        rows = {tuple(described.key_of(row).values()): row for row in found} | earlier
        return [row for row in rows.values() if row and jsonable(wanted).items() <= row.items()]

    def row(self, table: str, /, *key: Any, before: int | None = None) -> Row | None:
        """The row with this primary key."""
        rows = self.rows(table, before=before, **dict(zip(self.domain.table(table).key, key, strict=True)))
        return rows[0] if rows else None

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
        """Read the end state as it is stored: money in cents, times as UTC text."""
        return self._connection.query(query, parameters)

    def derive(self, work_out: Callable[["Evidence"], T]) -> T:
        """Work something out once for all of this trial's checks."""
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        result: T = self._derived[work_out]
        return result

    @cached_property
    def _changes_by_table(self) -> dict[str, list[Change]]:
        by_table: dict[str, list[Change]] = {}
        for change in self.changes:
            by_table.setdefault(change.table, []).append(change)
        return by_table
