"""Stand-ins for the sleeps. In a trial, one that runs its course moves the world's clock by the time asked for."""

import asyncio
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from simenv.endpoints.inside.stay import Stay, TrialOver, current
from simenv.record.spans import ModelSpan, ToolSpan
from simenv.scenario.times import moment


def sleep(seconds: float, /) -> None:
    stay = current.get()
    if stay is None or not 0 < seconds < threading.TIMEOUT_MAX:
        return time.sleep(seconds)
    nap = _Nap(stay, seconds)
    if stay.has_limits and nap.real > stay.settings.turn_timeout.total_seconds() and _is_on_a_loop():
        # The turn can only end at its limit now, and need not block the other trials' loop until then.
        stay.abandoned.set()
    if stay.abandoned.wait(nap.real):
        raise TrialOver
    return nap.end()


async def sleep_async(delay: float, result: Any = None) -> Any:
    stay = current.get()
    if stay is None or not delay > 0:
        return await asyncio.sleep(delay, result)
    stay.must_be_wanted()
    nap = _Nap(stay, delay)
    await asyncio.sleep(nap.real)
    nap.end()
    return result


class _Nap:
    def __init__(self, stay: Stay, seconds: float) -> None:
        self._world = world = stay.world
        self._began, self._seconds = world.clock.now, seconds
        last = world.spans[-1] if world.spans else None
        # Backing off from a provider says nothing about the world, and would make its time depend on real outages.
        self._counts = not (isinstance(last, ModelSpan) and last.error and not stay.model_calls)
        is_simulated = self._counts and not stay.settings.real_clock
        self.real = max(0, seconds - self._told_to_wait(self._began)) if is_simulated else seconds
        """How long it really takes: the part that sits out a rate limit is skipped."""

    def end(self) -> None:
        """Sleeps that overlap do not add up."""
        world = self._world
        with world.lock:
            left = self._began + timedelta(seconds=self._seconds) - world.clock.now
            if self._counts and not world.sealed and left > timedelta():
                world.clock.advance(left)

    def _told_to_wait(self, now: datetime) -> float:
        for span in reversed(self._world.spans):
            if isinstance(span, ToolSpan) and span.fault and span.fault.kind == "rate_limit":
                until = moment(span.sim_time) + self._world.faults[span.fault.index].retry_after
                return max(0, (until - now).total_seconds())
        return 0


def _is_on_a_loop() -> bool:
    return asyncio._get_running_loop() is not None
