"""A stage: the state in which all of a scenario's trials begin."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simenv.record.changes import Row
from simenv.scenario.model import Scenario
from simenv.world.background import Background, generated, saved
from simenv.world.connection import Connection
from simenv.world.domain import domain_of
from simenv.world.given import whole_rows

_MADE_FROM = ("domain", "now", "given")
building = threading.RLock()  # there is one Faker, and each stage reseeds it


class Stage:
    def __init__(self, background: Background, given: dict[str, list[Row]]) -> None:
        self.background, self.given = background, given
        self._statements = []
        for name, rows in given.items():
            table = background.domain.table(name)
            self._statements.append((table.upsert_sql, [table.restored(row) for row in rows]))

    def open(self) -> Connection:
        connection = self.background.open()
        try:
            for sql, rows in self._statements:
                connection.executemany(sql, rows)
            connection.forget_changes()
        except BaseException:
            self.background.release(connection)
            raise
        return connection

    @contextmanager
    def opened(self) -> Iterator[Connection]:
        connection = self.open()
        try:
            yield connection
        finally:
            self.background.release(connection)


def stage_of(scenario: Scenario, seed: int) -> Stage:
    def build() -> Stage:
        domain = domain_of(scenario)
        with building:
            month = scenario.now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
            background = generated(domain, seed, month)
            with Stage(background, {}).opened() as connection:
                return Stage(background, whole_rows(scenario, domain, connection, seed))

    return scenario.derive(("stage", seed), build, _MADE_FROM)


def restore_stage(scenario: Scenario, seed: int, background: Path, given: dict[str, list[Row]]) -> Stage:
    """Make this scenario's worlds begin as a recorded run's did, whatever Faker would make today."""
    return scenario.derive(("stage", seed), lambda: Stage(saved(domain_of(scenario), background), given), _MADE_FROM)
