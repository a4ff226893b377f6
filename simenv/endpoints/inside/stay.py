"""A stay: what ties running code to one trial's world."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar
from typing import TYPE_CHECKING, TypeVar

from simenv.endpoints.inside.addresses import Base, allowed_hosts
from simenv.endpoints.inside.hooks import interrupt, let_exit_without
from simenv.settings import Settings
from simenv.world.world import World

if TYPE_CHECKING:
    from simenv.endpoints.inside.model_calls import ModelCall

T = TypeVar("T")

current: ContextVar["Stay | None"] = ContextVar("simenv_stay", default=None)
stays: dict[str, "Stay"] = {}
"""Those that have not been left, by a key that tells nothing of the world."""
world_hosts: set[str] = set()
"""Every host at which a stay's world has answered."""


class TrialOver(BaseException):
    """Unwinds an agent whose trial has ended. `except Exception` does not catch it."""


class Stay:
    def __init__(self, world: World, settings: Settings, on_gone: Callable[["Stay"], None]) -> None:
        self.world, self.settings = world, settings
        self.bases = sorted(map(Base.read, (world.domain.base_url, *settings.map_urls)), key=lambda b: -len(b.path))
        self.allowed = allowed_hosts(settings)
        self.model_calls: set[ModelCall] = set()
        """Those that are in flight."""
        self.provider_failure: str | None = None
        """That of the model call which ended last. Of several at once, it need not be the one that began last."""
        self.secrets: set[str] = set()
        """The credentials that its requests carried, to keep out of a crash's text."""
        self.abandoned = threading.Event()
        self.has_limits = False
        """Whether a runner will end the turn at `turn_timeout`."""
        self.served_at: str | None = None
        self._on_gone, self._lock = on_gone, threading.RLock()
        self._threads: list[threading.Thread] = []
        self._busy = 1
        self.key = secrets.token_hex(8)
        stays[self.key] = self
        world_hosts.update(base.host for base in self.bases)

    @property
    def url(self) -> str:
        """The world on the real server, which starts on first use, outside every trial."""
        if self.served_at is None:
            from simenv.endpoints.server import world_url

            self.served_at = Context().run(world_url, self.world, self.settings)
        return self.served_at

    def excuse(self, trouble: str) -> None:
        self.world.excuse = self.world.excuse or trouble

    def must_be_wanted(self) -> None:
        if self.abandoned.is_set():
            raise TrialOver

    def run(self, job: Callable[[], T]) -> T:
        """Do a job for the trial on this thread."""
        thread, token = threading.current_thread(), current.set(self)
        try:
            with self.busy():
                with self._lock:
                    self.must_be_wanted()
                    self._threads.append(thread)
                try:
                    return job()
                finally:
                    with self._lock:
                        self._threads.remove(thread)
        finally:
            current.reset(token)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Code that outlives its trial must still be kept from production, so the patches wait for it."""
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    def abandon(self) -> None:
        """Stop its code: a sleep ends, and a loop that would otherwise slow every other trial is interrupted."""
        self.abandoned.set()
        with self.world.lock, self._lock:  # never in the middle of a tool call
            for thread in self._threads:
                interrupt(thread, TrialOver)
        self.leave()

    def leave(self) -> None:
        if stays.pop(self.key, None):
            for thread in list(self._threads):
                let_exit_without(thread)
            self._count(-1)

    def _count(self, change: int) -> None:
        with self._lock:
            self._busy += change
            is_gone = not self._busy
        if is_gone:
            self._on_gone(self)
