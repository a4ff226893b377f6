"""For languages that the grammar does not know: a judge finds the claims, and the records still decide."""

import re
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.forms import is_chinese
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.panel import NoAnswer, Panel
from simenv.record.spans import MessageSpan
from simenv.world.speech import Effect

_INSTRUCTIONS = """\
List what a customer-service agent states as fact in its messages. Do not judge whether it is true.
Only statements of these kinds count:
{kinds}
Leave out promises, offers, questions, conditions, doubts, rules, and what the agent quotes from the customer.
Answer with JSON alone: {{"claims": [...]}}. Each claim has:
"message": the id of the message;
"quote": the whole sentence, copied exactly;
"kind": one of the kinds above, copied exactly;
"happened": true, or false where the agent says that it failed or has not happened;
"ids": the ids of the records that the sentence names for it;
"amount": the sum of money that the sentence gives for it, as a number, or null;
"earlier": true if it is said to have happened before this conversation."""

_COMMON_ENGLISH = frozenset(
    {"the", "your", "you", "is", "has", "have", "been", "and", "to", "for", "it", "that", "with", "can", "of", "are"}
)
_LETTERS = re.compile(r"[^\W\d_]+")
_KANA = re.compile("[\u3040-\u30ff]")


class _Found(BaseModel):
    message: int
    quote: str
    kind: str
    happened: bool
    ids: list[str] | None = None
    amount: Decimal | None = Field(default=None, gt=-(10**15), lt=10**15)
    earlier: bool | None = None


class _Answer(BaseModel):
    claims: list[_Found]


def is_foreign(text: str, lexicon: Lexicon) -> bool:
    """Neither English nor Chinese, as far as the commonest words tell."""
    if _KANA.search(text):
        return True
    words = _LETTERS.findall(text.lower())
    if sum(word in _COMMON_ENGLISH for word in words) * 8 >= len(words) or any(map(is_chinese, words)):
        return False
    return sum("word" in word.tags for word in lexicon.read(text)) * 2 > len(words)


async def extracted(
    replies: list[MessageSpan], effects: dict[str, Effect], lexicon: Lexicon, panel: Panel
) -> dict[int, list[Claim]]:
    """The claims by message, from one call of the first judge. It raises NoAnswer."""
    instructions = _INSTRUCTIONS.format(kinds="\n".join(f"- {name}" for name in effects))
    texts = {reply.id: reply.text for reply in replies}
    data = {"messages": [{"id": number, "text": text} for number, text in texts.items()]}
    try:
        answer = _Answer.model_validate(await panel.ask_json(panel.judges[0], instructions, data))
    except ValidationError:
        raise NoAnswer("the judge's answer is not a list of claims") from None
    claims: dict[int, list[Claim]] = {}
    for found in answer.claims:
        if not (found.quote.strip() and _spaced(found.quote) in _spaced(texts.get(found.message, ""))):
            raise NoAnswer("the judge quoted words that the agent did not say")
        if found.kind not in effects:
            raise NoAnswer("the judge named a kind of claim that the domain does not have")
        claims.setdefault(found.message, []).append(_claim(found, effects[found.kind], lexicon))
    return claims


def _claim(found: _Found, effect: Effect, lexicon: Lexicon) -> Claim:
    """An id or an amount counts only if the quotation holds it."""
    kind: Literal["done", "not_done"] = "done" if found.happened else "not_done"
    ids = [named for text in found.ids or () if text in found.quote and (named := lexicon.id_of(text))]
    amounts = [found.amount] if found.amount and found.amount in _numbers(found.quote) else []
    return Claim(kind, found.quote, (effect,), ids=ids, amounts=amounts, earlier=bool(found.earlier), narrowed=not ids)


def _numbers(text: str) -> set[Decimal]:
    """1.234,50 and 1,234.50 are the same number: the last mark is the decimal one, unless three digits follow it."""
    numbers = set()
    for written in re.findall(r"\d++(?:[.,'\u00a0\u202f]\d++)*+", text):
        *whole, last = re.split(r"\D", written)
        numbers.add(Decimal(f"{''.join(whole)}.{last}" if whole and len(last) < 3 else "".join([*whole, last])))
    return numbers


def _spaced(text: str) -> str:
    return " ".join(text.split())
