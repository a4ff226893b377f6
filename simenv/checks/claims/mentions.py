"""The names in and after a clause that its claim is said of: "I cancelled the blanket and the kettle"."""

from decimal import Decimal

from simenv.checks.claims import phrases, slots
from simenv.checks.claims.claim import Claim, Name
from simenv.checks.claims.clauses import FINITE, Clause
from simenv.checks.claims.word import Word

_ANOTHER = frozenset({"word", "new", "other", "indefinite"})
_SETS_APART = frozenset({"contrast", "bound", "no"})


def mentioned(clause: Clause, claim: Claim) -> list[tuple[Name, list[Decimal]]]:
    """Each with its own amounts. One amount for several things is their sum."""
    before = clause.previous
    is_labelled = before and clause.joint == "colon" and "name" not in clause.tags and before.tags.isdisjoint(FINITE)
    own = only_name(before if before and is_labelled and len(before.words) <= 4 else clause)
    if claim.other or not (own or clause.is_label):
        return []
    listed = _listed(clause, claim) if claim.kind == "done" else []
    if own and before and clause.joint == "and" and phrases.is_plural(clause) and _is_an_item(before):
        listed += [(name, []) for name in [only_name(before)] if name and not before.joint]
    is_shared = bool(listed) and not listed[0][1]
    return ([(own, [] if is_shared else claim.amounts)] if own else []) + listed


def only_name(clause: Clause) -> Name | None:
    """The clause's one name, unless it is that of another such thing: "a replacement lamp", "the lamp shade"."""
    if "name" not in clause.tags:
        return None
    words = [word for word in clause.words if "qualifier" not in word.tags]
    places = [(at, word.name) for at, word in enumerate(words) if word.name]
    if len({name for _, name in places}) != 1:
        return None
    at, name = places[0]
    is_another = bool(at and words[at - 1].tags & _ANOTHER) or any(map(_is_a_noun, words[at + 1 : at + 2]))
    return None if is_another or any(word.tags & _SETS_APART for word in words[max(at - 2, 0) : at]) else name


def _is_a_noun(word: Word) -> bool:
    return "word" in word.tags and word.tags.isdisjoint(("ed", "ing"))


def _listed(clause: Clause, claim: Claim) -> list[tuple[Name, list[Decimal]]]:
    found, item = [], clause.following
    while item and item.joint in ("and", "comma", "colon") and _is_an_item(item) and (name := only_name(item)):
        found.append((name, slots.amounts(item.words) if claim.amounts else []))
        item = item.following
    # They may be the subject of what follows: "and the kettle, sadly, had shipped".
    is_over = not item or item.joint in ("but", "so") or item.words[0].text in ("i", "we", "you", "it", "as")
    is_over &= not item or item.joint not in ("if", "when")
    return found if is_over else []


def _is_an_item(clause: Clause) -> bool:
    """It is a noun phrase and no more: "the wool blanket", "$45 for the lamp"."""
    *before, last = clause.words
    is_noun_phrase = all(word.tags & {"definite", "amount", "word"} or word.text == "for" for word in before)
    return is_noun_phrase and len(before) < 5 and bool(last.name or "record" in last.tags) and clause.real > len(before)
