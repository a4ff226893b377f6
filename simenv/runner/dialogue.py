"""A conversation in which the caller plays the customer: a test, or a person at the terminal."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextvars import Context
from typing import Any, Self, TypeVar

from simenv.record.spans import MessageSpan
from simenv.record.trial import End, Ended, Trial
from simenv.runner.cast import Cast
from simenv.runner.conversation import converse
from simenv.runner.trial import conclude
from simenv.settings import Settings
from simenv.world.player import Speaker
from simenv.world.world import World

T = TypeVar("T")
_PAUSED = "customer_left"


class Dialogue:
    def __init__(self, world: World, settings: Settings, agent: Callable[..., Any] | None = None) -> None:
        self.world, self._cast = world, Cast(settings, agent)
        self.end = End(reason=_PAUSED)
        # A loop of its own lets async tests use it too, and an empty context keeps it outside the caller's world.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        Context().run(self._thread.start)
        self._agent = self._run(self._join())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._cast.__aexit__())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def say(self, text: str) -> str:
        """The agent's reply. Raises Ended if there is none."""
        unsaid = [text]

        async def customer() -> str:
            if not unsaid:
                raise Ended(_PAUSED)
            return unsaid.pop()

        self._converse(customer)
        if self.end.blame or unsaid:
            raise Ended(self.end.reason, self.end.blame, self.end.detail)
        return next(span.text for span in reversed(self.world.spans) if isinstance(span, MessageSpan))

    def play(self) -> Trial:
        """Let the scenario's own customer take the conversation to its end, and grade it."""
        self._cast.must_suit([self.world.scenario])
        self._converse(self._cast.customer.join(self.world))
        return self.finish()

    def finish(self) -> Trial:
        return self._run(conclude(self.world, self.end, self._cast))

    async def _join(self) -> Speaker:
        return self._cast.agent.join(self.world)

    def _converse(self, customer: Speaker) -> None:
        if not self.end.blame:
            self.end = self._run(converse(self.world, self._agent, customer, self._cast.settings))

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        future = Context().run(asyncio.run_coroutine_threadsafe, work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()
