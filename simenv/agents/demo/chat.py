"""What the example agents make of a conversation: who the customer says they are, and what they want."""

import re
from dataclasses import dataclass
from typing import Any

from simenv.agents.demo.phrases import PHRASES, STATUSES_IN_CHINESE
from simenv.agents.turn import Turn

_FLAGS = re.IGNORECASE | re.ASCII
_INTENTS = {  # the first that a clause matches is its intent
    "human": r"\bhuman|real person|\b(?:speak|talk) (?:to|with)|\bmanager|\bsupervisor|\bescalate|人工|经理",
    "ticket": r"\bticket|\bTK-\d|\bcomplaint|工单|投诉",
    "cancel": r"\bcancel(?:l?ing)?\b|\bcall off|取消",
    "address": r"(?<!mail )\baddress|\b(?:ship|send|deliver|go)\b(?: \S+){0,3} to (?:\d|my)|\bmoved\b"
    r"|(?<!邮箱)地址|寄到|搬家",
    "return": r"\breturn\b|\bsend (?:\w+ ){0,3}back|退货",
    "refund": r"refund|money back|\d back\b|退款|退钱|退我|赔",
    "damage": r"broke|damaged|crack|smash|shatter|chipped|\bdent|\btorn\b|defect|faulty|\bleak|坏|碎|破|裂",
    "track": r"\bwhere(?:'s| is| are)|\btrack|\bstatus|\bwhen (?:will|does|is)|n't (?:arrived|come)|\bshipped"
    r"|到哪|物流|发货|没到",
}
_WITHDRAWN = re.compile(
    r"\b(?:don't|do not|no need to|might|maybe|rather than|instead of)(?: (?:want|need|to|an?|the|you))* \w+"
    r"|(?:不要|不用|别)再?[^，。了]{2}",
    _FLAGS,
)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:actually|wait|instead|never mind|second thought|changed my mind)\b|其实|算了|等等", _FLAGS
)
_CLAUSE = re.compile(
    r"(?<=[.!?;])\s+|(?<=[。！？；])|,? (?:and|but) (?=also|please|cancel|refund|change|where|I )|另外"
)
_AND = re.compile(r",? and |和")
_ORDER = re.compile(r"\bSO-?(\d+)", _FLAGS)
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_VERIFIED = re.compile(r'{"verified": true, "customer_id": "([\w-]+)"')
_ZIP = r"(?<![\w@$.-])(\d{5,6})(?![\w@])"


@dataclass
class Request:
    intent: str
    text: str
    order_id: str | None = None

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, _FLAGS))


class Chat:
    def __init__(self, turn: Turn) -> None:
        self._messages = turn.messages
        self.heard = self._texts("user")
        self.is_chinese = bool(re.search("[一-鿿]", " ".join(self.heard)))
        closing = self.say("closing")
        closings = [
            index
            for index, message in enumerate(turn.messages)
            if message["role"] == "assistant" and (message["content"] or "").endswith(closing)
        ]
        self.round = len(closings)
        """How many times the agent has finished with all that was asked."""
        self._start = closings[-1] + 1 if closings else 0
        self.unanswered = self._texts("user", self._start)

    def say(self, phrase: str, *values: Any) -> str:
        shown = [STATUSES_IN_CHINESE.get(value, value) if self.is_chinese else value for value in values]
        return PHRASES[phrase][self.is_chinese].format(*shown)

    def times_said(self, phrase: str) -> int:
        """In this round."""
        return sum(self.say(phrase) in text for text in self._texts("assistant", self._start))

    def credentials(self) -> dict[str, str] | None:
        """The latest email address, and the zip code that was named as one or came with it."""
        text = "\n".join(self.heard)
        emails = _EMAIL.findall(text)
        beside = [said for said in self.heard if _EMAIL.search(said) or len(said) < 12]
        zips = re.findall(rf"(?:zip|postal|邮编)\D{{0,16}}{_ZIP}", text, _FLAGS) or re.findall(
            _ZIP, " ".join(beside), _FLAGS
        )
        return {"email": emails[-1], "zip": zips[-1]} if emails and zips else None

    def verified_customer(self) -> str | None:
        return next((found[1] for found in map(_VERIFIED.match, self._texts("tool")) if found), None)

    def has_called(self, tool: str) -> bool:
        """In an earlier turn."""
        return any(call["function"]["name"] == tool for m in self._messages for call in m.get("tool_calls", ()))

    def requests(self) -> list[Request]:
        requests: list[Request] = []
        for text in self.unanswered:
            found = _requests_in(text)
            if requests and _SECOND_THOUGHTS.search(text) and (found or _WITHDRAWN.search(text)):
                replaced = requests.pop()
                requests += found or [Request("nothing", text)]
                requests[-1].order_id = requests[-1].order_id or replaced.order_id
                continue
            new = [
                one for one in found if not any(one.intent == old.intent and not _differ(one, old) for old in requests)
            ]
            if not new:  # it answers a question about them
                for request in requests:
                    request.text += f"\n{text}"
                    request.order_id = request.order_id or _order_in(text)
            requests += new
        if len(requests) == 1:
            requests[0].order_id = requests[0].order_id or _order_in(" ".join(self.unanswered))
        return requests

    def last_order(self) -> str | None:
        """The order that "it" would mean."""
        return next(filter(None, map(_order_in, reversed(self.heard))), None)

    def _texts(self, role: str, start: int = 0) -> list[str]:
        return [(m["content"] or "").replace("’", "'") for m in self._messages[start:] if m["role"] == role]


def _requests_in(text: str) -> list[Request]:
    requests: list[Request] = []
    preamble = ""
    for clause in _CLAUSE.split(text):
        wanted = _WITHDRAWN.sub("", clause)
        intent = next((name for name, pattern in _INTENTS.items() if re.search(pattern, wanted, _FLAGS)), None)
        request = Request(intent or "", f"{preamble}{clause}", _order_in(clause) or _order_in(preamble))
        if requests and (not intent or _is_same(request, requests[-1])) and not _differ(request, requests[-1]):
            _merge(requests[-1], request)
        elif intent:
            requests.append(request)
            preamble = ""
        else:
            preamble += f"{clause} "
    for request in requests:
        is_damage = request.intent == "damage" or (request.intent == "return" and request.has(_INTENTS["damage"]))
        request.intent = "refund" if is_damage else request.intent
    return [part for request in requests for part in _by_order(request)]


def _by_order(request: Request) -> list[Request]:
    """One request for each order that is named, or one for a human where they can't be told apart."""
    if len(named := set(_ORDER.findall(request.text))) < 2 or request.intent in ("human", "ticket"):
        return [request]
    parts = [Request(request.intent, text, _order_in(text)) for text in _AND.split(request.text) if _order_in(text)]
    return parts if len(parts) == len(named) else [Request("human", request.text)]


def _is_same(new: Request, old: Request) -> bool:
    """Damage, money and a parcel's whereabouts are often only the reason for what else is asked."""
    is_reason = bool({new.intent, old.intent} & {"damage", "refund", "track"}) and not (
        new.order_id and not old.order_id
    )
    is_added = new.has(r"\balso\b|\bother\b|\bas well\b|还有|顺便")
    return not _differ(new, old) and (new.intent == old.intent or (is_reason and not is_added))


def _differ(one: Request, other: Request) -> bool:
    return bool(one.order_id and other.order_id and one.order_id != other.order_id)


def _merge(into: Request, more: Request) -> None:
    into.text += f" {more.text}"
    into.order_id = into.order_id or more.order_id
    into.intent = min(into.intent, more.intent or into.intent, key=list(_INTENTS).index)


def _order_in(text: str) -> str | None:
    found = _ORDER.search(text)
    return f"SO-{found[1]}" if found else None
