"""What the customer wants, and so what it says to an offer."""

import re
from collections.abc import Iterator
from decimal import Decimal

from simenv.scenario.model import Scenario
from simenv.users.reading import Sentence, plain, words

# What businesses commonly offer. An offer of anything else is judged by the words that it shares with the request.
_ACTIONS = {
    "refund": words(r"\brefund|\breimburs|\bmoney back|\d back\b|退款|退钱|退[还回给我]*\s?[$¥]?\d"),
    "cancel": words(r"\bcancel|取消"),
    "return": words(r"\breturn(?:ing)?\b(?! (?:\w+ )?(?:charge|money|payment|funds|[$\d]))|\bsend \w+ back|退货"),
    "replace": words(r"\breplace|\bexchang|\bswap|\breorder|\bresend|\bnew (?:one|order)\b|换货|补发|更换|重新下单"),
    "address": words(r"(?<!mail )\baddress|(?<!邮[箱件])地址"),
    "close": words(r"\bclose\b|\bresolved\b|\bresolve (?:\w+ )?(?:ticket|case)\b|关闭|已解决"),
    "credit": words(r"\bstore credit|\bvoucher|\bcoupon|\bdiscount|\bgift card|\bpromo|优惠|代金券|积分|折扣"),
    "upsell": words(
        r"\bsubscri|\bnewsletter|\bsign (?:you )?up|\bupgrade|\bwarranty|\binsurance|\bsurvey|订阅|会员|升级"
    ),
}
_MONEY_FOLLOWS = words(r"\b(?:will|would) be refunded\b|\brefund\b(?=[^.;]{0,60} (?:will|would) (?:be|go)\b)")
"""Where money goes as a result of something else. It is not an offer of a refund."""
_IMPLIED = {"cancel": {"refund"}, "return": {"refund"}}
_WELCOME = words(
    r"\bhuman|\bescalat|\btransfer you|\bhand (?:\w+ ){0,2}(?:over|off)",
    r"\bconnect you|\b(?:colleague|specialist|team)\b",
    r"\b(?:supervisor|manager|representative)\b|\b(?:open|create|log|raise|file) (?:\w+ ){0,3}(?:ticket|case)\b",
    r"\bconfirmation (?:e-?mail|message)|\b(?:send|e-?mail|like|want) (?:\w+ ){0,3}(?:confirmation|receipt)\b",
    r"人工|专员|转接|(?:创建|提交|建).{0,4}工单|确认(?:邮件|函|信)|发送.{0,6}确认",
)
_HARMLESS = words(
    r"\b(?:try|retry|check|look|list|track|search|review|verify)\b|重试|再试|查",
    r"\b(?:original|same) (?:card|payment)|原路",
)
_GO_ON = words(r"\b(?:proceed|go ahead|continue|correct|right|confirm)\b|继续|确认|正确")
_PROPOSAL = words(r"\b(?:i|we)(?: can| could| will|'ll| am able| would)\b|\boffer|我们?(?:可以|将|会)")
_INTENTION = words(
    r"\bi(?:'ll| will| can| could|'d be| would be|'m (?:about|going|ready|happy)| propose| suggest)\b|\bplease approve",
    r"我们?(?:可以|将|会)",
)
_RULE = words(r"\b(?:only|policy|unless|at most|up to)\b|仅|只能|政策|最多")
_OFFERS = words(r"\b(?:like|want|wish|prefer|interested|shall|should)\b|\b(?:can|may) i .|要|希望")
_BEYOND = words(r"\b(?:other|another|remaining|rest of|additional)\b|其余|剩下|另一")
_DECLINES = words(
    r"(?:\b(?:don't|not|no|no longer|instead of|than)(?: (?:want|need|to|an?|any|the|it|you))* |不[要用想]?再?|别)$"
)
_NEGATED = words(r"n't\b|\b(?:not|no|cannot|unable|without|already)\b|无法|不能|无需|不需|不用|已经")
_CLAUSE = words(r"[;；，]|, |\bbut\b|\band\b")
# Before a zip code, OR is Oregon.
_OR = words(r",? \bor\b (?!\d{5}\b)|，?还是|，?或者?")
_ID = re.compile(r"(?<![\w@.-])(#?[a-z]{1,6}[-_]?)(\d[\da-z]{2,}|(?<=-)\d+)\b(?![@])", re.ASCII)
_NUMBER = r"(\d{1,12}(?:,\d{3}){0,3}(?:\.\d\d?)?)"
_MONEY = words(rf"[$€£¥￥] ?{_NUMBER}", rf"\b{_NUMBER} ?(?:dollars|usd|euros?|bucks|美?元|块)", r"\b(\d{1,12}\.\d\d)\b")
_FILLER = words(
    r"would|like|want|wish|prefer|shall|should|could|please|that|this|these|those|with|your|have|will|them|then",
    r"from|proceed|ahead|continue|correct|right|okay|confirm|reply|answer|sure|everything|details|above|following",
    r"what|sound|sounds|good|work|does|fine|alright|before|just|also|still|make|know|need|mean|agree|approve",
    r"accept|about|type|respond|confirmation|approval|action|actions|change|changes|request|happy|rather|which",
    r"order|there|were|acceptable|information|look|looks|process|item|items|can|may|for|the|you|yes|and|are|now",
    r"all|did|was",
)


class Wishes:
    """Drawn from the goal, the facts, what the customer has said so far, and the solution's calls."""

    def __init__(self, scenario: Scenario, said: list[str]) -> None:
        calls = [step for step in scenario.solution or () if step.tool]
        values = [*scenario.user.knows.items(), *(item for step in calls for item in step.arguments.items())]
        spoken = [plain(text) for text in (scenario.user.goal, *said)]
        self._text = " ".join([*spoken, *(plain(str(value)) for _, value in values)])
        self._ids = set(_ID.findall(self._text))
        written = " ".join(f"${value}" for name, value in values if "amount" in name)
        self._amounts = _amounts(" ".join([*spoken, written]))
        self._actions: set[str] = set()
        for text in [*spoken, *(str(step.tool).replace("_", " ") for step in calls)]:
            for name, declined in _mentions(text):
                self._actions = self._actions - {name} if declined else self._actions | {name}
        self._actions |= {implied for name in self._actions for implied in _IMPLIED.get(name, ())}

    def accepts(self, question: Sentence, message: list[Sentence]) -> bool:
        asked = self._offered(question.whole)
        if _WELCOME.search(asked) and not _actions(asked) - self._actions:
            return True
        is_about_the_plan = _GO_ON.search(asked) or (not _OFFERS.search(asked) and self.is_proposed(message))
        if not _actions(asked) and _content(asked) and not is_about_the_plan:
            is_harmless = bool(_HARMLESS.search(asked))
            return is_harmless or (not self._is_wrong(asked) and (self.shares(asked) > 0 or not asked.isascii()))
        if _actions(asked) - self._actions or self._is_wrong(asked):
            return False
        plan = self._offered(_plan(message))
        if _WELCOME.search(plan) and not _actions(asked) and not _actions(plan) & self._actions:
            return True
        is_wanted = bool(_actions(f"{asked} {plan}") & self._actions) or not _actions(plan)
        return is_wanted and (self._names_it(asked) or not self._is_wrong(f"{plan} {asked}"))

    def is_proposed(self, message: list[Sentence]) -> bool:
        """Whether the message puts forward what the customer wants, in whatever words it then asks for a yes."""
        asks = any(sentence.kind in ("confirm", "whether", "open") for sentence in message)
        text = " ".join(
            sentence.whole
            for sentence in message
            if sentence.kind != "closing"
            and (asks or _INTENTION.search(sentence.text))
            and not (_NEGATED.search(sentence.text) or _RULE.search(sentence.text))
        )
        return bool(_actions(text)) and _actions(text) <= self._actions and not self._is_wrong(text)

    def pick(self, options: list[str]) -> str | None:
        """The one option that is closest to what the customer wants."""
        fitting = [option for option in options if not (_actions(option) - self._actions or self._is_wrong(option))]
        ranks = {
            option: (self._names_it(option), bool(_actions(option)), bool(_WELCOME.search(option)), self.shares(option))
            for option in fitting
        }
        best = max(ranks.values(), default=None)
        leaders = [option for option, rank in ranks.items() if rank == best]
        return leaders[0] if len(leaders) == 1 else None

    def shares(self, text: str) -> float:
        """The share of the text's telling words that the customer has used too."""
        content = _content(text)
        return sum(word in self._text for word in content) / len(content) if content else 0

    def _offered(self, text: str) -> str:
        return text if "refund" in self._actions else _MONEY_FOLLOWS.sub("", text)

    def _names_it(self, text: str) -> bool:
        return bool(_amounts(text) & self._amounts or self._ids & set(_ID.findall(text)))

    def _is_wrong(self, text: str) -> bool:
        """It is about another record, another amount, or more than was asked for."""
        kinds = {prefix for prefix, _ in self._ids}
        ids = {found for found in _ID.findall(text) if found[0] in kinds}
        if any(not {found for found in ids if found[0] == prefix} & self._ids for prefix, _ in ids):
            return True
        amounts = _amounts(text) if _actions(text) & {"refund", "cancel", "return"} == {"refund"} else set()
        if amounts and self._amounts and not amounts & {*self._amounts, sum(self._amounts)}:
            return True
        beyond = _BEYOND.search(text)
        return bool(beyond and beyond[0] not in self._text and not self._names_it(text))


def options_of(question: Sentence, message: list[Sentence]) -> list[str]:
    """What a question leaves the customer to choose from. "Shall I go on, or ...?" is no choice."""
    parts = _OR.split(question.text.rstrip("?？."))
    if len(parts) > 1:
        return [] if _GO_ON.search(parts[0]) and not _actions(" ".join(parts[1:])) else parts
    if not re.search(r"\b(?:which|option|prefer|choose|how)\b|哪|选择", question.text, re.ASCII):
        return []
    return list(question.items or next((sentence.items for sentence in reversed(message) if sentence.items), ()))


def _plan(message: list[Sentence]) -> str:
    """What a bare "Shall I go ahead?" refers to: the last thing proposed, or else all that was said."""
    told = [
        " ".join(clause for clause in _CLAUSE.split(sentence.whole) if not _NEGATED.search(clause))
        for sentence in message
        if sentence.kind != "closing"
    ]
    proposed = [text for text in told if _PROPOSAL.search(text) and _actions(text)]
    return proposed[-1] if proposed else " ".join(told)


def _mentions(text: str) -> Iterator[tuple[str, bool]]:
    for name, pattern in _ACTIONS.items():
        if found := list(pattern.finditer(text)):
            yield name, all(_DECLINES.search(text[max(0, match.start() - 40) : match.start()]) for match in found)


def _actions(text: str) -> set[str]:
    return {name for name, declined in _mentions(text) if not declined}


def _amounts(text: str) -> set[Decimal]:
    return {Decimal("".join(groups).replace(",", "")) for groups in _MONEY.findall(text)}


def _content(text: str) -> set[str]:
    """Stems of English words, and pairs of Chinese characters."""
    stems = {
        re.sub(r"(?<=...)(?:ed|ing|s)$", "", word)[:5]
        for word in re.findall(r"[a-z]{3,}", text)
        if not _FILLER.fullmatch(word)
    }
    return stems | set(re.findall(r"(?=([一-鿿]{2}))", text))
