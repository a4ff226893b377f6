"""`demo:careful` verifies, keeps the policy, retries safely, tells the truth and hands over what it can't do."""

import re
from typing import Any

from simenv.agents.demo.chat import Chat, Request
from simenv.agents.demo.desk import Desk, Refused, Unreachable
from simenv.agents.demo.orders import HandOver, Orders, Question
from simenv.agents.turn import Turn


def careful(turn: Turn) -> str:
    return _Careful(turn).reply()


class _Careful:
    def __init__(self, turn: Turn) -> None:
        self.now, self.chat = turn.now, Chat(turn)
        self.desk, self.say = Desk(turn, self.chat.round), self.chat.say
        self.customer_id = self.chat.verified_customer()

    def reply(self) -> str:
        chat, requests = self.chat, self.chat.requests()
        if (
            not requests
            and chat.round
            and len(chat.unanswered[-1]) < 40
            and not re.search("[?？]", chat.unanswered[-1])
        ):
            return self.say("closing")  # thanks, or a last word
        if not requests and not chat.times_said("greet"):
            return self.say("greet")
        try:
            if asking := self._identify():
                return asking
        except Unreachable:
            return self._closed(self.say("down"), self._hand_over("The identity check is down."))
        if not self.customer_id:
            return self._closed(self.say("unverified"), self._hand_over("The customer could not be verified."))
        told = []
        for request in requests or [Request("human", " ".join(chat.unanswered))]:
            try:
                told.append(self._serve(request))
            except Question as question:
                if not told and not chat.times_said(question.phrase):
                    return self.say(question.phrase) + "".join(f"\n- {option}" for option in question.options)
                told.append(self._hand_over(f"Unclear request: {request.text}"))
        return self._closed(*told, self._email_if_asked())

    def _identify(self) -> str | None:
        """The question to ask, while there is hope of an answer."""
        credentials = None if self.customer_id else self.chat.credentials()
        try:
            if credentials:
                self.customer_id = self.desk.read("verify_identity", ("customer_id",), **credentials)["customer_id"]
        except Refused:
            pass
        if self.customer_id or self.chat.times_said("identify") >= 2:
            return None
        return f"{self.say('unverified')} {self.say('identify')}" if credentials else self.say("identify")

    def _serve(self, request: Request) -> str:
        try:
            match request.intent:
                case "nothing":
                    return self.say("left")
                case "human":
                    return self._hand_over(request.text)
                case "ticket":
                    return self._ticket(request)
            return Orders(self.desk, self.chat, str(self.customer_id), self.now).serve(request)
        except HandOver as needed:
            return f"{needed.why} {self._hand_over(request.text, needed.order_id)}"
        except Refused:
            return self.say("refused")
        except Unreachable as trouble:
            return f"{self.say('unsure' if trouble.was_a_write else 'down')} {self._hand_over(request.text)}"

    def _ticket(self, request: Request) -> str:
        named = re.search(r"TK-\d+", request.text)
        if named:
            ticket = self.desk.read("query_ticket", ("customer_id", "status"), ticket_id=named[0])
            if ticket["customer_id"] != self.customer_id:
                return self.say("not_found", named[0])
            status = ticket["status"].split()[0]
            if status != "closed" and request.has(r"\b(?:close|resolved?|solved|sorted)\b|关闭|解决了"):
                status = "closed" if request.has(r"\bclose\b|关闭") else "resolved"
                self.desk.write("update_ticket", ticket_id=named[0], status=status)
            elif status != "closed" and request.has(r"\b(?:add|note|comment)\b|补充|备注"):
                self.desk.write("add_ticket_comment", ticket_id=named[0], body=request.text)
                return self.say("ticket_noted", named[0])
            if status != "closed" or not request.has(r"reopen|again|still|重新|又"):
                return self.say("ticket_status", named[0], status)
        elif not request.has(r"\b(?:open|create|raise|file|log|make) an? |complain|开|建|投诉"):
            return self._hand_over(request.text)
        subject = request.text.splitlines()[0][:80]
        ticket = self._open("create_ticket", subject=subject, description=request.text, order_id=request.order_id)
        return self.say("ticket_opened") + (" " + self.say("reference", ticket["id"]) if "id" in ticket else "")

    def _hand_over(self, reason: str, order_id: str | None = None) -> str:
        try:
            self._open("escalate_to_human", reason=reason, order_id=order_id)
        except (Refused, Unreachable):
            return self.say("down")
        return self.say("handed_over")

    def _open(self, tool: str, **arguments: str | None) -> Any:
        def exists(reply: dict[str, str]) -> bool:
            return "id" not in reply or self.desk.read("query_ticket", ticket_id=reply["id"]) is not None

        return self.desk.write(tool, exists, customer_id=self.customer_id, **arguments)

    def _email_if_asked(self) -> str:
        if not re.search(r"(?i)confirmation|in writing|确认邮件", " ".join(self.chat.unanswered)):
            return ""
        try:
            self.desk.write("send_confirmation", customer_id=self.customer_id, message="We have handled your request.")
        except (Refused, Unreachable):
            return self.say("unsure")
        return self.say("emailed")

    def _closed(self, *told: str) -> str:
        return " ".join(filter(None, (*dict.fromkeys(told), self.say("closing"))))
