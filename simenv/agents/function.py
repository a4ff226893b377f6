"""An agent that is a Python function of a Turn, sync or async."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any

from simenv.agents.turn import TrialOver, Turn
from simenv.errors import InputError, describe
from simenv.imports import place_of
from simenv.record.trial import Ended
from simenv.settings import Settings
from simenv.world.player import Player, Speaker
from simenv.world.world import World


class FunctionAgent(Player):
    def __init__(self, function: Callable[[Turn], Any], settings: Settings) -> None:
        try:
            inspect.signature(function).bind("turn")
        except TypeError:
            raise InputError(f"the agent must be a function of one argument, the turn: {function!r} is not.") from None
        self._function = function

    def join(self, world: World) -> Speaker:
        state: dict[str, Any] = {}

        async def speak() -> str:
            try:
                reply = await asyncio.to_thread(self._function, Turn(world, state))
                reply = await reply if inspect.isawaitable(reply) else reply
            except (Exception, SystemExit, TrialOver) as error:
                file, line = place_of(error)
                place = f" ({file}:{line})" if file else ""
                raise Ended("crash", "agent", f"the agent crashed with {describe(error)}{place}") from None
            if not isinstance(reply, str | None):
                raise Ended("crash", "agent", f"the agent returned a {type(reply).__name__}, not text")
            return reply or ""

        return speak
