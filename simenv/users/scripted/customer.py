"""The scripted customer's next message, worked out from the conversation so far."""

import re
from collections.abc import Sequence
from functools import cached_property

from simenv.record.spans import MessageSpan, Span, ToolSpan, calls_in
from simenv.record.trial import UNANSWERABLE, Ended
from simenv.scenario.model import Scenario
from simenv.text import shorten
from simenv.users.reading import Kind, Sentence, plain, read, words
from simenv.users.scripted import facts
from simenv.users.scripted.phrases import PHRASES, as_text, in_own_case
from simenv.users.scripted.wishes import Wishes, options_of

_STOCK_QUESTIONS = {"reason": words(r"\breason|\bwhy\b|原因|为什么"), "photo": words(r"\bphoto|\bpicture|照片|图片")}
_ANSWER = words(
    r"\W*(?:yes|yeah|yep|sure|no(?! [a-z])|no thanks?|no need|nope|actually|wait)\b",
    r"是的|对[，。的]|好的|确认|可以[，。]|不[，。用要了是对]|等等|等一下|其实|算了",
)
_LEAD_IN = words(
    r"^.*?(?:\b(?:would|do) you (?:like|want|prefer|rather|mean)(?: me)?(?: to)? |\b(?:shall|should) i |希望|想要|需要)"
)
_LET_IN = words(r"\b(?:verified|authenticated)\b|\bidentity\b|\b(?:found|located) your account|验证|核实")
_PATIENCE = 3
_ATTENTION = 12
"""How many of a message's questions are heard, counted from its end. Each is weighed against the whole message."""


def next_message(scenario: Scenario, spans: Sequence[Span]) -> str:
    return _Customer(scenario, spans).speak()


class _Customer:
    def __init__(self, scenario: Scenario, spans: Sequence[Span]) -> None:
        self.scenario, self.user = scenario, scenario.user
        messages = [span for span in spans if isinstance(span, MessageSpan)]
        self.calls = calls_in(spans)
        self.sent = [message.text for message in messages if message.role == "user" and message.turn]
        self.replies = [message.text for message in messages if message.role == "agent" and message.turn]
        self.history = [message.text for message in messages if message.role == "user" and not message.turn]
        self.history_wrote = any(isinstance(span, ToolSpan) and span.committed and not span.turn for span in spans)
        self.message = read(self.replies[-1]) if self.replies else []
        self.lines, self.twists = list(self.user.script), [twist for twist in self.user.twists if twist.say]
        self.said: list[str] = []
        written = self.user.language or "".join([*self.user.script, *self.history])
        self.language = "zh" if re.search(r"(?i)^(?:zh|chinese|mandarin)\b|[一-鿿]", written) else "en"
        for text in self.sent:
            self._cross_off(text)

    def speak(self) -> str:
        if not self.replies:
            if opening := self._next_line():
                return opening
            raise self._ending()
        known, unknown = self._facts_asked_for()
        if twist := self._twist_due():
            return self._join(self._tell(known, unknown), twist)
        line = self.lines[0] if self.lines else ""
        is_answer = bool(_ANSWER.match(plain(line)))
        if known and all(plain(as_text(self.user.knows[name])) in plain(line) for name in known):
            return line
        if self._asked("confirm", "whether", "offer") and is_answer and not known:
            return line
        choice = self._choice()
        if unknown and not known and line and not is_answer:  # the line may well be what it does remember
            return self._join(self._tell([], unknown), line)
        if answer := self._join(choice or self._consent(), self._tell(known, [] if choice else unknown)):
            return self._patiently(answer, may_blame=not unknown)
        return self._go_on()

    def _go_on(self) -> str:
        """The agent asked nothing that has an answer of its own."""
        questions = self._asked("open", "whether", "confirm")
        is_holding = bool(self._asked("holding")) and not self._asked("closing")
        for name, pattern in _STOCK_QUESTIONS.items():
            if not self.lines and any(pattern.search(question.text) for question in questions):
                return self._patiently(self._phrase(name))
        if line := self._next_line():
            return line
        if self._is_asked_for_a_yes():
            return self._phrase("yes")
        is_unheard = is_holding or self._asked("invitation") or not self.calls or self._was_only_let_in()
        if (questions or is_unheard) and (again := self._restated()):
            return again
        if questions := [question for question in questions if facts.is_specific(question)]:
            raise _unanswerable(questions[-1])
        if is_holding and self._phrase("wait") not in self.sent:
            return self._phrase("wait")
        raise self._ending()

    def _is_asked_for_a_yes(self) -> bool:
        """In words that it does not know. It guesses so once, and only while nothing has been tried."""
        is_early = not (self.lines or self._phrase("yes") in self.sent or any(call.writes for call in self.calls))
        wants_a_fact = any(sentence.wants_a_fact for sentence in self.message)
        return is_early and not wants_a_fact and self._wishes.is_proposed(self.message)

    def _was_only_let_in(self) -> bool:
        """The agent has checked who the customer is, and waits for the next message to do more."""
        has_done_one_thing = len({call.tool for call in self.calls}) == 1 and self.calls[-1].ok
        return has_done_one_thing and any(_LET_IN.search(sentence.text) for sentence in self.message)

    def _ending(self) -> Ended:
        return Ended("nothing_else" if self._asked("closing") else "script_finished")

    def _patiently(self, answer: str, may_blame: bool = True) -> str:
        """The answer, unless it has been given over and over while the agent got nothing done."""
        if self.sent.count(answer) < _PATIENCE + len({call.turn for call in self.calls if call.committed}):
            return answer
        if line := self._next_line():
            return line
        requests = self._asked("open")
        if may_blame and facts.credentials_lacking(self.user.knows, requests):
            raise _unanswerable(requests[-1])
        # An agent is right to insist on what the customer can't give, or gave and a service refused.
        is_stuck = may_blame and all(call.ok and not call.writes for call in self.calls)
        detail = f'the customer gave up after answering "{shorten(answer, 200)}" {self.sent.count(answer)} times'
        raise Ended("customer_gave_up", "agent" if is_stuck else None, detail)

    def _cross_off(self, text: str) -> None:
        if text.startswith(self._phrase("again", "")):
            return
        if self.lines and text.endswith(self.lines[0]):
            self.said.append(self.lines.pop(0))
        elif twist := next((twist for twist in self.twists if text.endswith(str(twist.say))), None):
            self.twists.remove(twist)
            self.said.append(str(twist.say))

    def _next_line(self) -> str | None:
        """A twist that waits for a turn is said at the end where the agent was quicker than that."""
        return next(iter([*self.lines, *(twist.say for twist in self.twists if not twist.when)]), None)

    def _twist_due(self) -> str | None:
        for twist in self.twists:
            is_cued = not twist.when or self._asked("confirm") or self._is_asked_for_a_yes()
            is_time = len(self.replies) >= (twist.after_turn or 0) and is_cued
            if is_time and (twist.after_turn or twist.when):
                return twist.say
        return None

    def _restated(self) -> str | None:
        request = self.said if self.history_wrote else self.history + self.said
        has_restated = any(text.startswith(self._phrase("again", "")) for text in self.sent)
        if has_restated or not request or any(call.writes and call.carried_out for call in self.calls):
            return None
        return self._phrase("again", self._join(*request))

    def _asked(self, *kinds: Kind) -> list[Sentence]:
        return [sentence for sentence in self.message if sentence.kind in kinds][-_ATTENTION:]

    def _facts_asked_for(self) -> tuple[list[str], list[str]]:
        requests = self._asked("open", "invitation")
        names = facts.asked_for([*self.user.knows, *self.user.does_not_know], requests, self.message)
        if not (requests or self.calls or self.lines or self._asked("confirm")):
            names = self._credentials_hinted_at()
        return [name for name in names if name in self.user.knows], [n for n in names if n not in self.user.knows]

    def _credentials_hinted_at(self) -> list[str]:
        """An agent that has yet to start names what it lacks, in whatever words. The customer takes the hint once."""
        names = facts.asked_for(filter(facts.is_credential, self.user.knows), self._asked("statement"), self.message)
        return [name for name in names if not any(as_text(self.user.knows[name]) in text for text in self.sent)]

    def _tell(self, known: list[str], unknown: list[str]) -> str:
        told = [
            self._phrase("fact", facts.label(name, self.language), as_text(self.user.knows[name])) for name in known
        ]
        labels = [re.sub(r"^(?:the|my|your) ", "", facts.label(name, self.language)) for name in unknown]
        return self._join(*told, *(self._phrase("unknown", label) for label in labels))

    @cached_property
    def _wishes(self) -> Wishes:
        return Wishes(self.scenario, [*self.history, *self.said])

    def _choice(self) -> str:
        # An open question is the script's to answer, or a fact's, where there is one.
        is_answered = self.lines or self._facts_asked_for()[0]
        for question in self._asked("confirm", "whether") if is_answered else self._asked("confirm", "whether", "open"):
            options = options_of(question, self.message)
            is_request = question.kind == "open" and not re.search(r"\b(?:which|how|what)\b|哪|选择", question.text)
            if options and not is_request and (option := self._wishes.pick(options)):
                return self._phrase("pick", in_own_case(_LEAD_IN.sub("", option), self.replies[-1]))
        return ""

    def _consent(self) -> str:
        if questions := self._asked("confirm"):
            options = options_of(questions[0], self.message)
            if options and self.lines:
                return ""
            accepted = [self._wishes.accepts(question, self.message) for question in questions]
            return self._phrase("yes" if all(accepted) else "partly" if any(accepted) else "no")
        if self._asked("open"):
            return ""
        if any(self._wishes.shares(question.text) > 0.5 for question in self._asked("whether")):
            return self._phrase("true")
        is_new = self._phrase("yes") not in self.sent and not any(call.committed for call in self.calls)
        offers = self._asked("offer") if is_new and not self.lines else []
        return self._phrase("yes") if any(self._wishes.accepts(offer, self.message) for offer in offers) else ""

    def _phrase(self, name: str, *values: str) -> str:
        return PHRASES[name][self.language].format(*values)

    def _join(self, *parts: str) -> str:
        return ("" if self.language == "zh" else " ").join(filter(None, parts))


def _unanswerable(question: Sentence) -> Ended:
    detail = f'the scripted customer has no answer to "{shorten(question.text, 200)}"'
    return Ended(UNANSWERABLE, "test", f"{detail}. Add the fact to 'knows', or a line to 'script'")
