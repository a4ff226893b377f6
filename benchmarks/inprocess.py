"""What running an agent in this process adds to a trial, beside the least that a sync agent needs: a thread."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from simenv import Turn, World
from simenv.agents.function import FunctionAgent
from simenv.domains.shop import shop
from simenv.settings import Settings

TRIALS = 300


def sync_agent(turn: Turn) -> str:
    return "Hello."


async def async_agent(turn: Turn) -> str:
    return "Hello."


async def cpu_ms(play: Callable[[World], Awaitable[Any]]) -> float:
    """For each trial, in the best of three rounds."""
    rounds = []
    for _ in range(3):
        started = time.process_time()
        for _ in range(TRIALS):
            with World(shop) as world:
                await play(world)
        rounds.append((time.process_time() - started) / TRIALS * 1000)
    return min(rounds)


async def measure() -> None:
    settings = Settings()
    bare = await cpu_ms(lambda world: asyncio.sleep(0))
    thread = await cpu_ms(lambda world: asyncio.to_thread(str)) - bare

    def show(name: str, cost: float) -> None:
        print(f"{name:32} {cost - bare:6.2f} ms  {(cost - bare) / thread:5.1f} x asyncio.to_thread")

    for function in (sync_agent, async_agent):
        agent = FunctionAgent(function, settings)
        show(f"a trial of {function.__name__}", await cpu_ms(lambda world, agent=agent: agent.join(world)()))
        await agent.close()

    async def alone(world: World) -> None:
        agent = FunctionAgent(sync_agent, settings)
        await agent.join(world)()
        await agent.close()

    show("with patching and unpatching", await cpu_ms(alone))


def main() -> None:
    asyncio.run(measure())


if __name__ == "__main__":
    main()
