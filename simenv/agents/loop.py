"""The event loop on which async agents run.

All trials share it, because a client made at a module's top level is bound to the first loop that uses it. It has a
thread of its own, and a watchdog sees to it that an agent which blocks it costs the others nothing of their limits.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from typing import Any

from simenv.endpoints.inside.hooks import interrupt, running_step, take_loop_from
from simenv.endpoints.inside.stay import Stay, TrialOver, current

Answer = tuple[Any, BaseException | None]
"""What an agent returned, or what it raised."""

_TICK = 0.05
_SECONDS_TO_UNWIND = 0.5
_NO_LIMIT = 1_000_000


class AgentLoop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_NO_LIMIT, "simenv-agent"))
        self._waiting: dict[Stay, asyncio.AbstractEventLoop] = {}
        """The turns under way, each with the loop of its runner."""
        self._tasks: dict[Stay, asyncio.Task[None]] = {}
        self._in_use, self._answered = threading.Event(), threading.Event()
        self._thread = _daemon(self._serve)
        _daemon(self._watch)

    def start(self, stay: Stay, turn: Callable[[], Awaitable[Any]], deliver: Callable[[Answer], None]) -> None:
        async def play() -> None:
            with stay.busy():
                try:
                    stay.must_be_wanted()
                    deliver((await turn(), None))
                except BaseException as error:
                    deliver((None, error))

        def begin() -> None:
            self._tasks[stay] = task = self._loop.create_task(play())
            task.add_done_callback(forget)

        def forget(task: asyncio.Task[None]) -> None:
            if self._tasks.get(stay) is task:
                del self._tasks[stay]

        context = copy_context()
        context.run(current.set, stay)
        self._waiting[stay] = asyncio.get_running_loop()
        self._in_use.set()
        self._loop.call_soon_threadsafe(begin, context=context)

    def stop_waiting(self, stay: Stay) -> None:
        if self._waiting.pop(stay, None) and stay.abandoned.is_set():
            self._loop.call_soon_threadsafe(self._cancel, stay)

    def _cancel(self, stay: Stay) -> None:
        if task := self._tasks.get(stay):
            task.cancel()

    def _serve(self) -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt, TrialOver):  # from a task, whose parent gets it too
                self._loop.run_forever()

    def _watch(self) -> None:
        while self._in_use.wait():
            self._in_use.clear()
            self._answered.clear()
            self._loop.call_soon_threadsafe(self._answered.set)
            asked = time.monotonic()
            time.sleep(_TICK)
            self._sit_out_block(asked)
            if self._waiting:
                self._in_use.set()

    def _sit_out_block(self, last: float) -> None:
        step, since, condemned = None, last, 0.0
        while not self._answered.is_set():
            now, running = time.monotonic(), running_step(self._thread)
            handle, blocker = (running[0], running[1].get(current)) if running else (None, None)
            if handle is not step:
                step, since, condemned = handle, now, 0.0
            elif blocker and _is_past_hope(blocker, now - since):
                condemned = condemned or now
                self._unblock(blocker, now - condemned)
            if blocker:
                self._compensate(blocker, now - last)
            last = now
            self._answered.wait(_TICK)

    def _unblock(self, blocker: Stay, tried_for: float) -> None:
        if tried_for < _SECONDS_TO_UNWIND:
            with blocker.world.lock:  # never in the middle of a tool call
                if not self._answered.is_set():
                    interrupt(self._thread, TrialOver)
        else:
            take_loop_from(self._thread, self._loop)
            self._thread = _daemon(self._serve)

    def _compensate(self, blocker: Stay, seconds: float) -> None:
        for stay, runner in list(self._waiting.items()):
            if stay is not blocker:
                with suppress(RuntimeError):  # its run is over
                    runner.call_soon_threadsafe(stay.world.extend_limits, seconds)


def _is_past_hope(blocker: Stay, blocked_for: float) -> bool:
    """A task that a finished trial left behind has no runner to give up on it."""
    is_left_behind = blocker.world.sealed and blocked_for > blocker.settings.turn_timeout.total_seconds()
    return blocker.abandoned.is_set() or is_left_behind


def _daemon(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="simenv-agent-loop", daemon=True)
    thread.start()
    return thread


@cache
def agent_loop() -> AgentLoop:
    """It lasts as long as the process, as the clients that are bound to it do."""
    return AgentLoop()
