"""A world's clock, which moves only when told to."""

import heapq
import itertools
import threading
from collections.abc import Callable
from datetime import datetime, timedelta

from simenv.scenario.times import duration, iso

_LAST_YEAR = 9000


class Clock:
    def __init__(self, start: datetime, lock: "threading.RLock") -> None:
        self.start = start
        self._lock = lock
        self._due: list[tuple[datetime, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._move_to(start)

    def advance(self, by: timedelta | str | float) -> datetime:
        """Move on by a duration such as "2h", or by seconds. What falls due on the way happens at its own time."""
        with self._lock:
            until = self.now + duration(by)
            if until.year > _LAST_YEAR:
                raise ValueError(f"the clock can't move past the year {_LAST_YEAR}")
            while self._due and self._due[0][0] <= until:
                time, _, action = heapq.heappop(self._due)
                self._move_to(max(time, self.now))
                action()
            self._move_to(until)
            return until

    def schedule(self, time: datetime, action: Callable[[], None]) -> None:
        heapq.heappush(self._due, (time, next(self._order), action))

    def cancel_all(self) -> None:
        self._due.clear()

    def _move_to(self, time: datetime) -> None:
        self.now, self.iso = time, iso(time)
