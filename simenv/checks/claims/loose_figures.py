"""Amounts that stand beside a record with no verb to tie them to it: "SO-1, paid, $89.90"."""

from simenv.checks.claims import slots
from simenv.checks.claims.claim import Claim
from simenv.checks.claims.clauses import FINITE, Clause
from simenv.checks.claims.thread import Thread
from simenv.checks.claims.word import Word
from simenv.world.speech import Effect

_NO_FACT = frozenset({"modal", "not", "no", "other", "each", "share", "plan", "new", "example", "unable"})


def loose_figure(clause: Clause, text: str, thread: Thread, figures: list[Effect]) -> Claim | None:
    if clause.real < len(clause.words) or clause.tentative:
        return None
    label = clause.previous if clause.joint in ("colon", "comma") else None
    if any(not near.tags.isdisjoint(_NO_FACT) for near in (clause, label) if near):
        return None
    words = clause.words
    at, amount = next((at, word.amount) for at, word in reversed(list(enumerate(words))) if word.amount is not None)
    if not amount or amount not in slots.amounts(words):
        return None
    effects = tuple(effect for effect in figures if _is_beside(effect, clause, at, thread))
    ids = slots.ids(words) or thread.subject
    # "A refund of $10" is taken to be about one that was made only if it was made just now.
    is_new = "deed" in clause.tags and ("indefinite" in clause.tags or clause.tags.isdisjoint(("id", "was", "past")))
    claim = Claim("figure", text, effects, ids=list(ids), amounts=[amount], loose=True, own=is_new)
    return claim if effects else None


def _is_beside(effect: Effect, clause: Clause, at: int, thread: Thread) -> bool:
    words = clause.words
    if len(words) == 1 and clause.joint:  # a cell in a line that is about one record
        return [named.table for named in thread.subject] == [effect.table] and _is_a_cell(clause)
    near = [word for word in words[max(at - 3, 0) : at + 3] if word.amount is None and word.text not in ("of", "的")]
    if any(_is_its_label(word, effect) for word in near):
        return "word" not in words[at - 1].tags
    return any("deed" in word.tags and word.names & effect.labels[0][0] for word in near)


def _is_a_cell(clause: Clause) -> bool:
    """Nothing before it on the line says that it is the amount of something else."""
    before = clause.previous
    while before and not before.tags & {"word", "deed", *FINITE} and "id" not in before.tags:
        before = before.previous
    return bool(before and before.words[-1].id and len(before.words) <= 2)


def _is_its_label(word: Word, effect: Effect) -> bool:
    return "label" in word.tags and any(sense.effect is effect for sense in word.senses)
