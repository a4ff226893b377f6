"""Putting code of this process inside a world: its httpx requests, its clock and its thread pools."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from simenv.endpoints.inside import clock, own_code, threads, transports
from simenv.endpoints.inside.stay import Stay, current
from simenv.settings import Settings
from simenv.world.world import World


class _Patches:
    """One set for the whole process, in place while anyone holds it. Each patch asks whose trial is calling."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._holders: set[object] = set()
        self._undo = ExitStack()

    def hold(self, holder: object, settings: Settings) -> None:
        with self._lock:
            if not self._holders:
                for patch in (threads.patched, transports.patched, own_code.patched):
                    self._undo.enter_context(patch())
                if not settings.real_clock:
                    self._undo.enter_context(clock.zone_of_utc())
            self._holders.add(holder)
            own_code.catch_up()

    def release(self, holder: object) -> None:
        with self._lock:
            self._holders.discard(holder)
            if not self._holders:
                self._undo.close()


patches = _Patches()


def enter(world: World, settings: Settings) -> Stay:
    """Begin a stay. The patches last until it is left and the last of its code has stopped."""
    stay = Stay(world, settings, on_gone=patches.release)
    patches.hold(stay, settings)
    return stay


@contextmanager
def inside(world: World, settings: Settings | None = None) -> Iterator[None]:
    """Run a block as an in-process agent runs: httpx reaches this world alone, and the clock is the world's."""
    stay, outer = enter(world, settings or Settings()), current.get()
    current.set(stay)
    try:
        yield
    finally:
        current.set(outer)  # not `reset`: an async fixture may end in another context than it began in
        stay.leave()
