"""One conversation: the two sides take turns until one of them, or a limit, ends it."""

import asyncio
from contextlib import suppress

from simenv import limits
from simenv.record.spans import MessageSpan, Span, ToolSpan
from simenv.record.trial import End, Ended
from simenv.settings import Settings
from simenv.world.player import Speaker
from simenv.world.world import World, WorldClosed


async def converse(world: World, agent: Speaker, customer: Speaker, settings: Settings) -> End:
    """Go on from wherever the world's conversation stands."""
    conversation = _Conversation(world, agent, customer, settings)
    world.watchers.append(conversation.count_step)
    world.extend_limits = conversation.extend
    try:
        await conversation.take_turns()
    except Ended as ended:
        return conversation.overrun or ended.end
    finally:
        world.watchers.remove(conversation.count_step)
    return End(reason="max_turns", blame="agent", detail=f"the conversation was still open after {world.turn} turns")


class _Conversation:
    def __init__(self, world: World, agent: Speaker, customer: Speaker, settings: Settings) -> None:
        self.world, self.agent, self.customer, self.settings = world, agent, customer, settings
        self.loop = asyncio.get_running_loop()
        self.deadline = self.loop.time() + settings.trial_timeout.total_seconds()
        self.timer = asyncio.timeout(None)
        self.steps = 0
        self.overrun: End | None = None

    async def take_turns(self) -> None:
        world = self.world
        while True:
            last = next((span for span in reversed(world.spans) if isinstance(span, MessageSpan)), None)
            if not last or last.role == "agent":
                text = await self._customer_message(world.turn if last and last.turn else 0)
                if last and last.turn >= self.settings.max_turns:
                    return
                world.say("user", text)
            world.say("agent", await self._agent_message())

    def count_step(self, span: Span) -> None:
        """Runs on the agent's thread. Sealing the world stops a loop there; the timer stops the wait for it here."""
        self.steps += isinstance(span, ToolSpan)
        if self.steps > self.settings.max_steps and not self.overrun:
            detail = f"the agent made more than {self.settings.max_steps} tool calls in one turn"
            self.overrun = End(reason="max_steps", blame="agent", detail=detail)
            self.world.seal()
            self.loop.call_soon_threadsafe(self._stop_waiting)

    def extend(self, seconds: float) -> None:
        self.deadline += seconds
        if not self.overrun and (when := self.timer.when()):
            with suppress(RuntimeError):  # the turn is already over
                self.timer.reschedule(when + seconds)

    def _stop_waiting(self) -> None:
        with suppress(RuntimeError):  # the turn is already over
            self.timer.reschedule(self.loop.time())

    async def _customer_message(self, sent: int) -> str:
        leaves_after = self.world.scenario.user.leaves_after
        if leaves_after and sent >= leaves_after:
            raise Ended("customer_left")
        started = self.loop.time()
        try:
            async with asyncio.timeout(self.settings.trial_timeout.total_seconds()):
                return await self.customer()
        except TimeoutError:
            raise Ended("trial_timeout", "environment", "time ran out while the customer's model was writing") from None
        finally:
            self.deadline += self.loop.time() - started  # a slow customer is not the agent's doing

    async def _agent_message(self) -> str:
        turn_deadline = self.loop.time() + self.settings.turn_timeout.total_seconds()
        self.steps, self.timer = 0, asyncio.timeout_at(min(turn_deadline, self.deadline))
        try:
            async with self.timer:
                text = await self.agent()
        except (TimeoutError, WorldClosed):
            which = "turn" if turn_deadline <= self.deadline else "trial"
            seconds = getattr(self.settings, f"{which}_timeout").total_seconds()
            detail = f"the agent gave no reply within the {which} limit of {seconds:g} seconds"
            raise Ended(f"{which}_timeout", "agent", detail) from None
        if self.overrun:
            raise Ended("max_steps")
        if not text.strip():
            raise Ended("blank_reply", "agent", "the agent's reply was blank")
        if len(text) > limits.MESSAGE_CHARS:
            detail = f"the agent's reply is longer than the limit of {limits.MESSAGE_CHARS:,} characters"
            raise Ended("reply_too_long", "agent", detail)
        return text
