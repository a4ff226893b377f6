"""The limit on model requests, which all roles of a process share."""

import asyncio
import threading
import time
from functools import cache


class Pace:
    """Spaces requests evenly, since providers enforce a minute's limit over shorter windows too."""

    def __init__(self, per_minute: float) -> None:
        self._interval, self._next, self._lock = 60 / per_minute, 0.0, threading.Lock()

    async def wait(self) -> None:
        with self._lock:
            now = time.monotonic()
            slot = max(self._next, now)
            self._next = slot + self._interval
        await asyncio.sleep(slot - now)


@cache
def shared_pace(per_minute: float) -> Pace:
    return Pace(per_minute)
