"""The built-in agent: a model that calls the domain's tools in a loop."""

from simenv.agents.messages import chat_messages
from simenv.llm.model import Model
from simenv.llm.prompts import time_line
from simenv.llm.reply import Reply
from simenv.llm.usage import MALFORMED_CALL
from simenv.record.spans import MessageSpan
from simenv.record.trial import Ended
from simenv.settings import Settings
from simenv.world.player import Player, Speaker
from simenv.world.world import World, WorldClosed

_INSTRUCTIONS = (
    "You are a customer service agent in a text chat. Help the customer with the tools that you have, within the "
    "policy below. Tell the customer only what you know to be true, and answer in the customer's language. "
    "The customer sees only those of your messages that hold no tool call."
)
_TRIES_WHEN_BLANK = 3


class ModelAgent(Player):
    uses_model = True

    def __init__(self, settings: Settings) -> None:
        self._model = Model(settings.agent, "agent", settings)

    def join(self, world: World) -> Speaker:
        return _Loop(self._model, world).speak

    async def close(self) -> None:
        await self._model.close()


class _Loop:
    def __init__(self, model: Model, world: World) -> None:
        self.model, self.world = model, world
        self.chat = model.chat("", world.domain.tool_schemas)
        self.heard = 0
        """How many of the world's spans the chat already holds."""

    async def speak(self) -> str:
        self._catch_up()
        beside_calls, blanks = "", 0
        while True:
            reply = await self._ask()
            if reply.calls:
                self._run_calls(reply)
                beside_calls = reply.text
            elif reply.text:
                self.chat.keep(reply)
                return reply.text
            elif reply.finish == MALFORMED_CALL:
                result = self.world.call("unreadable_call", "the model's server could not parse this call")
                self.chat.say("user", f"[Not from the customer] Your tool call was not run: {result.text}")
            elif reply.finish == "length":
                raise Ended(
                    "reply_cut_off", "agent", "the agent's model reached its token limit before it said anything"
                )
            elif beside_calls:  # some models say all that they have to say along with their last call
                self.chat.say("assistant", beside_calls)  # some servers refuse a user's message after a tool's
                return beside_calls
            elif (blanks := blanks + 1) == _TRIES_WHEN_BLANK:
                return ""

    def _catch_up(self) -> None:
        """At first, take over whatever has happened. After that only the customer's messages are news."""
        world, spans = self.world, self.world.spans[self.heard :]
        if self.heard:
            spans = [span for span in spans if isinstance(span, MessageSpan) and span.role == "user"]
        for message in chat_messages(spans):
            self.chat.add(message)
        self.heard = len(world.spans)
        policy = f"<policy>\n{world.domain.policy.strip()}\n</policy>"
        self.chat.instruct(f"{self.model.prompt or _INSTRUCTIONS}\n\n{policy}\n\n{time_line(world.clock)}")

    async def _ask(self) -> Reply:
        if self.world.sealed:  # the step limit has struck: pay for no more calls
            raise WorldClosed
        reply = await self.model.ask(self.chat, self.world.record)
        if reply.finish == "content_filter":
            raise Ended("content_filter", "environment", "the provider's content filter withheld the agent's reply")
        return reply

    def _run_calls(self, reply: Reply) -> None:
        self.chat.keep(reply)
        for call in reply.calls:
            self.chat.answer(call.id, self.world.call(call.name, call.arguments).text)
