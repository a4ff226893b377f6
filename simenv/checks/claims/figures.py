"""Claims about a record's own amount: "the total of order SO-1 is $120"."""

from simenv.checks.claims import slots
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.thread import Thread
from simenv.checks.claims.word import Word
from simenv.world.speech import Effect

_SUPPOSED = frozenset({"modal", "not", "no", "perfect", "now"})
_UNCLEAR = frozenset({"word", "deed", "other", "plural", "past", "new"})


def figure(clause: Clause, text: str, thread: Thread, figures: list[Effect]) -> Claim | None:
    if clause.tags.isdisjoint(("label", "id", "record")) or clause.real < len(clause.words) or clause.tags & _SUPPOSED:
        return None
    if clause.joint == "and" and clause.previous and "id" in clause.previous.words[-1].tags and clause.words[0].id:
        return None  # a sum of several
    if effects := _on_record(clause, figures):
        return Claim("figure", text, effects, ids=slots.ids(clause.words), amounts=slots.amounts(clause.words))
    words = clause.words + (clause.following.words if clause.is_label and clause.following else [])
    if by_product := _by_product(clause, words, text, thread, figures):
        return by_product
    start = next(at for at, word in enumerate(words) if word.tags & {"label", "record", "id"})
    end = next((at for at, word in enumerate(words) if word.amount is not None and at > start), None)
    if end is None or not (stated := slots.amounts(words[end - 1 : end + 2])):
        return None
    if start > 1 and "label" not in words[start].tags and _is_part_of(words[:start]):
        return None
    named = slots.ids(words[:end]) or slots.ids(clause.words) or thread.subject
    lead = words[max(start - ("label" in words[start].tags), 0) : end]
    effects = _labelled(lead, words + _owner(clause, thread), named) or _equated(lead, figures)
    return Claim("figure", text, effects, ids=list(named), amounts=stated[:1]) if effects and len(named) < 2 else None


def _by_product(clause: Clause, words: list[Word], text: str, thread: Thread, figures: list[Effect]) -> Claim | None:
    """The refund of "SO-1 is cancelled, with a refund of $40", where one tool brings about both."""
    reported = next((claim for claim in thread.open if claim.kind == "done" and claim.effects), None)
    if not reported or reported.effects[0].amounts or "deed" not in clause.tags or clause.tentative:
        return None
    if any(word.tags & {"word", "other", "bound", "earlier", "modal", "not", "no", "past"} for word in words):
        return None
    senses = (sense for word in clause.words if "deed" in word.tags for sense in word.senses)
    tables = {s.effect.table for s in senses if s.effect.amounts and s.effect.tools > reported.effects[0].tools > set()}
    effects, amounts = tuple(effect for effect in figures if effect.table in tables), slots.amounts(words)
    ids = slots.ids(words) or list(reported.ids)
    return Claim("figure", text, effects, ids=ids, amounts=amounts) if effects and amounts and len(ids) < 2 else None


def _owner(clause: Clause, thread: Thread) -> list[Word]:
    """The record of "its total", or of "the blanket order, total $90"."""
    last = clause.previous
    is_apposed = clause.joint == "comma" and last and "record" in last.words[-1].tags and "preposition" not in last.tags
    if last and is_apposed:
        return last.words[-1:]
    return [topic] if clause.words[0].text == "its" and (topic := thread.topic.now()) else []


def _on_record(clause: Clause, figures: list[Effect]) -> tuple[Effect, ...]:
    """As in "there is a refund of $40 on this order" and "the refund was $40"."""
    words, tags = clause.words, clause.tags
    if not {"deed", "amount"} <= tags or tags & {"other", "bound"} or clause.tentative:
        return ()
    at = next(index for index, word in enumerate(words) if "deed" in word.tags)
    if any("past" in word.tags for word in words[: max(at - 1, 0)] + words[at:]):
        return ()
    if len(words) > at + 3 and [word.text for word in words[-3:-1]] in (["for", "the"], ["for", "your"]):
        words = words[:-3]  # "for the lamp"
    is_past = [word.text for word in words[at + 1 : at + 2]] == ["was"] and "indefinite" not in tags
    is_shown = "there" in tags or (clause.joint == "fact" and "indefinite" in words[0].tags)
    is_shown |= [word.text for word in words[at + 1 : at + 3]] == ["is", "on"] and "indefinite" in words[0].tags
    if not (is_past or is_shown) or any(word.tags & {"word", "plan"} for word in words[at:]):
        return ()
    return tuple(effect for effect in figures if effect.labels[0][0] & words[at].names)


def _is_part_of(before: list[Word]) -> bool:
    """As in "the lamp in order SO-1 was $45"."""
    return any("preposition" in word.tags for word in before) and any(word.tags & {"word", "thing"} for word in before)


def _labelled(lead: list[Word], words: list[Word], named: list[Id]) -> tuple[Effect, ...]:
    """Any word that is not understood may make it the total of something else."""
    if any(
        word.tags & _UNCLEAR or ("thing" in word.tags and word.tags.isdisjoint(("record", "you")))
        for word in lead
        if "label" not in word.tags
    ):
        return ()
    names = {name for word in words for name in word.names}
    senses = (sense for word in lead for sense in word.senses if sense.effect.labels)
    return tuple({s.effect: None for s in senses if s.things & names or any(n.table == s.effect.table for n in named)})


def _equated(lead: list[Word], figures: list[Effect]) -> tuple[Effect, ...]:
    """As in "Refund RF-1 was for $40"."""
    lead = lead[:-1] if lead[-1].text == "for" else lead
    lead = [word for word in lead if word.text not in ("的", "金额")]
    if len(lead) < 2 or not (named := lead[-2].id) or not lead[-1].tags & {"be", "was"}:
        return ()
    is_subject = all(
        word.tags & {"definite", "of", "earlier", "filler"} or word.names & lead[-2].names for word in lead[:-2]
    )
    return tuple(effect for effect in figures if is_subject and effect.table == named.table)
