"""Playing many trials at once. A run's own process, a worker process and a cluster's worker all use this."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from simenv.record.trial import Trial, TrialKey
from simenv.runner.cast import Cast
from simenv.runner.trial import play
from simenv.scenario.faults import Profile
from simenv.scenario.model import Scenario

T = TypeVar("T")


async def for_each(items: Iterable[T], do: Callable[[T], Awaitable[object]], at_once: int) -> None:
    """Take items as slots come free, so that memory does not grow with their number. An exception stops all."""
    remaining = iter(items)

    async def work() -> None:
        for item in remaining:
            await do(item)
            await asyncio.sleep(0)  # work that never waits must still let Ctrl-C in

    _allow_open_files(4 * at_once + 256)
    workers: list[asyncio.Task[None]] = []
    try:
        # One by one: started together they move in step, and each waits for the CPU of all the others at every turn.
        for _ in range(at_once):
            workers.append(asyncio.create_task(work()))
            await asyncio.sleep(0)
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)


async def play_all(
    jobs: Iterable[TrialKey],
    scenarios: Mapping[str, Scenario],
    cast: Cast,
    profiles: Sequence[Profile],
    deliver: Callable[[Trial], object],
    at_once: int,
) -> None:
    async def play_one(job: TrialKey) -> None:
        deliver(await play(scenarios[job[0]], job[1], cast, profiles))

    await for_each(jobs, play_one, at_once)


def _allow_open_files(wanted: int) -> None:
    """Each open world holds a file and its model calls a socket, and macOS allows 256 by default."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
