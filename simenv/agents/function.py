"""An agent that is a Python function of a Turn, sync or async."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import Any

from pydantic import BaseModel

from simenv.agents.crash import crash_text
from simenv.agents.loop import Answer, agent_loop
from simenv.agents.reply import message_of, text_of
from simenv.agents.turn import Turn
from simenv.endpoints.inside import enter, own_code, patches
from simenv.endpoints.inside.addresses import must_be_readable
from simenv.endpoints.inside.stay import Stay
from simenv.errors import InputError
from simenv.record.spans import ModelSpan
from simenv.record.trial import Ended
from simenv.settings import Settings
from simenv.world.player import Player, Speaker
from simenv.world.world import World

Deliver = Callable[[Answer], None]
Jobs = SimpleQueue[tuple[Callable[[], Any], Deliver] | None]
"""The way to a thread, which None ends."""

_CALLS_OF_A_LOOP = 10
"""After this many answers in one turn, running out of time is the agent's doing, even while it waits for another."""


class FunctionAgent(Player):
    def __init__(self, function: Callable[[Turn], Any], settings: Settings) -> None:
        try:
            inspect.signature(function).bind("turn")
        except (TypeError, ValueError):
            name = getattr(function, "__qualname__", f"a {type(function).__name__}")  # a repr may hold a key
            raise InputError(f"the agent must be a function of one argument, the turn: {name} is not.") from None
        must_be_readable(settings)
        self._function, self._settings = function, settings
        self._is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        self._conversations: list[_Conversation] = []
        self._idle_threads: list[Jobs] = []

    def join(self, world: World) -> Speaker:
        if not self._conversations:
            patches.hold(self, self._settings)
            own_code.adopt(self._function)
        over = [conversation for conversation in self._conversations if conversation.stay.world.sealed]
        for conversation in over:
            conversation.close()
            self._conversations.remove(conversation)
        conversation = _Conversation(self._function, self._is_async, enter(world, self._settings), self._idle_threads)
        self._conversations.append(conversation)
        return conversation.speak

    async def close(self) -> None:
        while self._conversations:
            self._conversations.pop().close()
        while self._idle_threads:
            self._idle_threads.pop().put(None)
        patches.release(self)


class _Conversation:
    def __init__(self, function: Callable[[Turn], Any], is_async: bool, stay: Stay, idle_threads: list[Jobs]) -> None:
        self._function, self._is_async, self.stay = function, is_async, stay
        self._state: dict[str, Any] = {}
        self._context, self._idle_threads = copy_context(), idle_threads
        self._thread: Jobs | None = None
        stay.has_limits = True

    async def speak(self) -> str:
        own_code.catch_up()
        self.stay.provider_failure = None
        job = partial(self._function, Turn(self.stay, self._state))
        try:
            reply, error = await (self._on_loop(job) if self._is_async else self._on_thread(job))
            if inspect.isawaitable(awaitable := reply):
                reply, error = await self._on_loop(lambda: awaitable)
        except asyncio.CancelledError:
            self._give_up()
            raise
        if error is not None and self.stay.provider_failure:
            self.stay.excuse(f"the agent's model provider failed: {self.stay.provider_failure}")
        for call in list(self.stay.model_calls):  # the agent did not wait for these, so they excuse nothing
            call.finish()
        if isinstance(error, InputError):
            raise error
        if error is not None:
            raise Ended("crash", "agent", crash_text(error, self.stay.secrets))
        return _text(reply)

    def close(self) -> None:
        self.stay.leave()
        thread, self._thread = self._thread, None
        if thread and self.stay.abandoned.is_set():
            thread.put(None)
        elif thread:
            self._idle_threads.append(thread)

    async def _on_thread(self, job: Callable[[], Any]) -> Answer:
        """One thread serves the whole conversation, for what `turn.state` keeps may be bound to it."""
        self._thread = self._thread or (self._idle_threads.pop() if self._idle_threads else _new_thread())
        answer, deliver = self._mailbox()
        self._thread.put((partial(self._context.run, self.stay.run, job), deliver))
        return await answer

    async def _on_loop(self, job: Callable[[], Any]) -> Answer:
        answer, deliver = self._mailbox()
        agent_loop().start(self.stay, job, deliver)
        try:
            return await answer
        except asyncio.CancelledError:
            self.stay.abandoned.set()
            raise
        finally:
            agent_loop().stop_waiting(self.stay)

    def _mailbox(self) -> tuple[asyncio.Future[Answer], Deliver]:
        """A future on the runner's loop, and the way to settle it from another thread."""
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Answer] = loop.create_future()

        def settle(result: Answer) -> None:
            if not answer.done():
                answer.set_result(result)

        def deliver(result: Answer) -> None:
            if not self.stay.abandoned.is_set():
                with suppress(RuntimeError):  # the run is over
                    loop.call_soon_threadsafe(settle, result)

        return answer, deliver

    def _give_up(self) -> None:
        world = self.stay.world
        calls = [s for s in world.spans if isinstance(s, ModelSpan) and (s.role, s.turn) == ("agent", world.turn)]
        answered = sum(not call.error for call in calls)
        if answered >= _CALLS_OF_A_LOOP and len(calls) - answered <= len(self.stay.model_calls):
            for call in calls:
                call.error = None
        self.stay.abandon()
        self.close()


def _new_thread() -> Jobs:
    """A daemon, unlike a pool's threads, so that a hung agent does not hold up the exit."""
    jobs: Jobs = SimpleQueue()

    def work() -> None:
        for job, deliver in iter(jobs.get, None):
            try:
                deliver((job(), None))
            except BaseException as error:
                deliver((None, error))

    threading.Thread(target=work, name="simenv-agent", daemon=True).start()
    return jobs


def _text(reply: Any) -> str:
    if isinstance(reply, str | None):
        return reply or ""
    message = message_of(reply.model_dump(warnings=False) if isinstance(reply, BaseModel) else reply)
    if message is None:
        raise Ended("crash", "agent", f"the agent returned a {type(reply).__name__}, not text or a chat message")
    if message.get("tool_calls"):
        raise Ended("crash", "agent", "the agent returned tool calls: run them with turn.call, and then return text")
    return text_of(message) or ""
