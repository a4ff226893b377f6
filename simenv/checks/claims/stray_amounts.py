"""Amounts that are stated of the records in any words at all. One is false if nothing accounts for it."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.clauses import Clause, lone_cells
from simenv.checks.claims.phrases import head
from simenv.checks.claims.word import Word

_NO_FACT = frozenset({"not", "no", "unable", "share", "new", "example", "each", "crowd"})
_SUPPOSED = frozenset({"modal", "plan", "habit", "bound"})
_LINKS = frozenset({"be", "was", "of", "preposition", "definite", "indefinite", "adverb", "it", "you", "earlier"})
_OF_THE_RECORDS = frozenset({"id", "record", "deed", "label", "name", "total", "sum"})
_LONGEST_ASIDE = 16


def stray_amounts(clause: Clause, text: str, follows_a_deed: bool) -> Iterator[Claim]:
    label = clause.previous if clause.joint in ("colon", "relative") else None
    words = [*(label.words if label else ()), *clause.words]
    tags = clause.tags | (label.tags if label else set())
    # "It is cancelled. You will get $40 back."
    is_due = follows_a_deed and tags.isdisjoint(("i", "we", "other")) and _tells_of_money_due(clause)
    if clause.real < len(clause.words) or tags & _NO_FACT or "plural" in words[0].tags:
        return
    if is_due or (tags & _OF_THE_RECORDS and tags.isdisjoint(_SUPPOSED) and not _has_another_subject(words)):
        for at, word in enumerate(clause.words, len(words) - len(clause.words)):
            if word.amount and not _is_of_something_else(words, at):
                yield Claim("amount", text, amounts=[word.amount])


def amounts_in_brackets(words: list[Word], text: str) -> Iterator[Claim]:
    """As in "SO-1 (lamp, $45)", of which the grammar keeps only the id."""
    for at, (owner, mark) in enumerate(pairwise(words)):
        if (owner.id or owner.name) and "open" in mark.tags:
            aside = list(takewhile(lambda word: "close" not in word.tags, words[at + 2 : at + _LONGEST_ASIDE]))
            yield from (Claim("amount", text, amounts=[word.amount]) for word in lone_cells(aside) if word.amount)


def _has_another_subject(words: list[Word]) -> bool:
    """As in "delivery of your order costs $6"."""
    subject = None if "zh" in words[0].tags else head(words)
    is_another = subject and subject.tags.isdisjoint(_OF_THE_RECORDS | {"amount"})
    is_named = any(word.id or word.name for word in words[:2])
    return any("gerund" in word.tags for word in words) or bool(is_another and not is_named)


def _tells_of_money_due(clause: Clause) -> bool:
    return "arrival" in clause.tags or any(word.text == "back" for word in clause.words)


def _is_of_something_else(words: list[Word], at: int) -> bool:
    """As in "a $6 fee" and "shipping is $6", which the agent may know from its own instructions."""
    if at and "bound" in words[at - 1].tags:
        return True
    leading = (word for word in reversed(words[:at]) if word.tags.isdisjoint(_LINKS))
    before = next(leading, None)
    after = next((word for word in words[at + 1 :] if word.tags.isdisjoint(("preposition", "of"))), None)
    return any(word and "word" in word.tags and not word.name and "ed" not in word.tags for word in (before, after))
