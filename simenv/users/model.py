"""The model customer: a persona with a goal, whose every message is screened."""

import re

from simenv.llm.chat import Chat
from simenv.llm.model import Model
from simenv.llm.prompts import time_line
from simenv.record.spans import MessageSpan, ToolSpan
from simenv.record.trial import Ended
from simenv.settings import Settings
from simenv.text import shorten
from simenv.users.briefing import briefing
from simenv.users.guard import Guard, Rejection
from simenv.users.reading import Kind, plain, read, words
from simenv.users.twists import Twists
from simenv.world.player import Player, Speaker
from simenv.world.world import World

STOP_SIGNAL = re.compile(r"[*`]{0,2}#{2,3} ?(?:STOP|TRANSFER)\b(?: ?#{1,3})?[*`]{0,2}")
"""Models misspace it, and tasks that were written for other tools may ask for TRANSFER."""

_OWN_LABEL = re.compile(r"^\W{0,3}(?:customer|user|me|顾客|客户|用户)\W{0,2}[:：]\**", re.IGNORECASE)
_THANKS = words(
    r"\b(?:thanks?|bye|goodbye|cheers|take care|you too|have a (?:\w+ )?day|gracias|merci|danke)\b|谢|再见|拜拜"
)
_BUSINESS = words(r"[?？\d@]|\b(?:yes|but|please|also|still|want|go ahead|confirm)\b|但|请|还要|是的|确认")
_QUESTIONS = {"confirm", "open", "whether"}
_TRIES = 3
_MOST_GOODBYES = 2
_OPENING = "(The support chat is open. Write your first message.)"
_UNSAID = Rejection("left_early", "You left before you had your say.")
_UNANSWERED = Rejection(
    "left_early", "The agent asked you something. Answer it, unless your scenario has you leave here."
)
_UNFINISHED = {
    "length": Rejection("cut_off", "It was too long. Write a short chat message."),
    "content_filter": Rejection("filtered", "It was withheld by a content filter. Use milder words."),
}


class ModelCustomer(Player):
    uses_model = True

    def __init__(self, settings: Settings) -> None:
        self._model = Model(settings.user, "user", settings)

    def join(self, world: World) -> Speaker:
        return _Customer(self._model, world).speak

    async def close(self) -> None:
        await self._model.close()


class _Customer:
    def __init__(self, model: Model, world: World) -> None:
        self.model, self.world, scenario = model, world, world.scenario
        self.briefing = briefing(scenario.user, model.prompt)
        self.guard = Guard.of(scenario, model.prompt)
        self.twists = Twists(scenario.user)
        self.messages: list[MessageSpan] = []
        self.replies = self.goodbyes = 0
        self.last_words: str | None = None
        """What it wrote beside the stop signal."""
        self.has_stayed = False
        self.asked: set[Kind] = set()
        """The kinds of sentence in the agent's last message."""

    async def speak(self) -> str:
        self._listen()
        is_awaited = bool(self.asked & _QUESTIONS)
        if self.last_words and is_awaited and not _is_goodbye(self.last_words) and not self.has_stayed:
            self.last_words, self.has_stayed = None, True  # leaving now would fail an agent for asking
        if self.last_words is None and (text := await self._message(is_leaving=False)):
            is_idle = not is_awaited and not self._agent_acted()
            self.goodbyes = self.goodbyes + 1 if is_idle and _is_goodbye(text) else 0
            if self.goodbyes <= _MOST_GOODBYES:
                return text
        if text := await self._message(is_leaving=True):
            return text
        raise Ended("endless_goodbyes" if self.goodbyes > _MOST_GOODBYES else "customer_stopped")

    def _listen(self) -> None:
        messages = [span for span in self.world.spans if isinstance(span, MessageSpan)]
        for message in messages[len(self.messages) :]:
            self.guard.known.learn(message.text)
            self.replies += bool(message.role == "agent" and message.turn)
        self.messages = messages
        self.asked = {sentence.kind for sentence in read(messages[-1].text)} if self.replies else set()

    def _agent_acted(self) -> bool:
        return any(isinstance(span, ToolSpan) and span.turn == self.world.turn for span in self.world.spans)

    async def _message(self, is_leaving: bool) -> str:
        """Empty when it has nothing more to say. Only a twist holds back a customer who is leaving."""
        twist = self.twists.take(self.replies, "confirm" in self.asked, is_leaving)
        if not twist and is_leaving:
            return ""
        self.last_words = None
        if twist and twist.say:
            return twist.say
        directions = self.twists.directions(self.replies, twist)
        text = await self._screened(directions, may_leave=bool(self.replies) and not twist)
        self.twists.cross_off(text)
        return text

    async def _screened(self, directions: list[str], may_leave: bool) -> str:
        for attempt in range(_TRIES):
            reply = await self.model.ask(self._chat(directions), self.world.record)
            unsigned, stops = STOP_SIGNAL.subn("", reply.text)
            text = _unwrapped(unsigned)
            if stops and not re.search(r"\w", text):
                # It may mean to walk out, so it is asked once only.
                is_awaited = not attempt and self.asked & _QUESTIONS
                text, rejection = "", _UNSAID if not may_leave else _UNANSWERED if is_awaited else None
            else:
                rejection = _UNFINISHED.get(reply.finish or "") or self.guard.rejection(text)
            if not rejection:
                self.last_words = text if stops else None
                return text
            span = next(span for span in reversed(self.world.spans) if span.kind == "model" and span.role == "user")
            span.rejected = rejection.rule
            directions = [*directions, f"A message that you just tried was not sent. {rejection.mend}"]
        last = f': "{shorten(text, 200)}"' if text else ""
        detail = f"the simulated customer broke character {_TRIES} times in a row ({span.rejected}){last}"
        raise Ended("customer_broke_character", "test", detail)

    def _chat(self, directions: list[str]) -> Chat:
        """The roles are swapped: to this model, the agent is the user. Some servers need them to alternate."""
        chat = self.model.chat("\n\n".join([self.briefing, time_line(self.world.clock), *directions]))
        turns = [["user", _OPENING]]
        for message in self.messages:
            role, text = "user" if message.role == "agent" else "assistant", STOP_SIGNAL.sub("", message.text)
            if turns[-1][0] == role:
                turns[-1][1] += f"\n\n{text}"
            else:
                turns.append([role, text.strip() or "..."])
        for role, text in turns:
            chat.say(role, text)
        return chat


def _unwrapped(text: str) -> str:
    text = _OWN_LABEL.sub("", text.strip()).strip()
    return quoted[1] if (quoted := re.fullmatch(r'["“]([^"“”]*)["”]', text)) else text


def _is_goodbye(text: str) -> bool:
    return bool(_THANKS.search(plain(text))) and not _BUSINESS.search(plain(text))
