"""What a message says of the turn's one write, where the grammar finds no claim.

The records tell which write is at stake, so any word for it will do, beside words of failure or of completion.
"""

from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile

from simenv.checks.claims import slots
from simenv.checks.claims.claim import Claim
from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.ledger import Ledger
from simenv.checks.claims.reading import Reading
from simenv.checks.claims.word import Word
from simenv.record.spans import ToolSpan
from simenv.world.speech import Effect

_NOT_OF_THE_WRITE = frozenset({"checking", "looking", "other", "earlier", "whole", "repeat", "twice", "habit"})
_UNSURE = frozenset({"doubt", "unsure"})
_NOT_YET = frozenset({"modal", "ask", "question", "if", "quote"})
_TROUBLE = _UNSURE | _NOT_YET | {"not", "no", "unable", "failure", "hindered", "mishap", "sorry"}


def outcomes(reading: Reading, ledger: Ledger) -> Iterator[Claim]:
    calls = list(takewhile(lambda call: call.turn == ledger.turn, reversed(ledger.attempts)))
    if len(calls) != 1:
        return
    (call,) = calls
    may_deny = call.committed and _admits_no_success(reading, call)
    if not (may_deny or (not call.carried_out and _admits_no_trouble(reading))):
        return
    effects = [e for e in ledger.evidence.domain.speech.effects.values() if e.table and call.tool in e.tools]
    for text, clause in reading.tone.clauses():
        words = clause.words
        if clause.real < len(words) or clause.tentative or clause.tags & _NOT_OF_THE_WRITE:
            continue
        meant = tuple(effect for effect in effects if _speaks_of(clause, effect))
        if meant and (_tells_of_failure(clause) if may_deny else _tells_of_completion(clause, meant)):
            claim = Claim("not_done" if may_deny else "done", text, meant, slots.ids(words), own=True)
            claim.amounts, claim.narrowed = slots.amounts(words), _is_narrowed(words)
            yield claim


def _admits_no_success(reading: Reading, call: ToolSpan) -> bool:
    if any(claim.kind == "done" and all(e.tools for e in claim.effects[:1]) for claim in reading.claims):
        return False
    tone = reading.tone
    return tone.tags.isdisjoint(_UNSURE | {"arrival"}) and (call.ok or not tone.will_check)


def _admits_no_trouble(reading: Reading) -> bool:
    """Nor does it give a status, which would be the reason for a refusal."""
    return all(claim.kind == "reference" for claim in reading.claims) and reading.tone.tags.isdisjoint(_TROUBLE)


def _tells_of_completion(clause: Clause, effects: tuple[Effect, ...]) -> bool:
    """As do "it has been updated" and, in a verb that is not known, "I have reactivated" and 已为您录入."""
    is_own = "i" in clause.tags and not clause.tags & {"past", "verb"}
    verbs = (word for word in clause.words if "thing" not in word.tags)
    if not (is_own or any(_is_its_verb(word, effect) for word in verbs for effect in effects)):
        return False
    if "zh" in clause.tags:
        told = list(dropwhile(lambda word: "perfect" not in word.tags, clause.words))
        return bool(told) and not any(word.tags & {"of", "try"} for word in told)
    words = [word for word in clause.words if word.tags.isdisjoint(("adverb", "been"))]
    is_perfect = any("have" in first.tags and second.tags & {"ed", "past"} for first, second in pairwise(words))
    return is_perfect and clause.tags.isdisjoint(("attempt", "try"))


def _tells_of_failure(clause: Clause) -> bool:
    """As do "was rejected", "didn't save", "wouldn't accept", 没成功 and 取消不了."""
    words = clause.words
    if any("mishap" in word.tags and not _is_impossible(word) for word in words) or "or" in _joints(clause):
        return False
    if clause.tags & {"failure", "hindered"}:
        is_main_verb = "bare" not in clause.tags or "failure" in words[-1].tags  # not "failed to answer"
        return is_main_verb and clause.tags.isdisjoint(("not", "no", "modal"))
    if "zh" in clause.tags:
        is_undone = bool(clause.tags & {"not", "unable"}) and words[-1].text in ("成功", "受理", "通过", "生效")
        return is_undone or (len(words) > 1 and _is_impossible(words[-1]) and bool(words[-2].senses))
    is_over = "unable" in clause.tags or ("not" in clause.tags and any(w.text in ("did", "would") for w in words))
    is_embedded = "be" in clause.tags or "you" in words[0].tags
    verbs = (word for word in words if word.text != "take" or word is words[-1])  # "It didn't take long."
    has_verb = any(word.tags & {"outcome", "succeeding"} for word in verbs) or words[-1].text in ("it", "that")
    return is_over and has_verb and not is_embedded


def _joints(clause: Clause) -> tuple[str, str]:
    return clause.joint, clause.following.joint if clause.following else ""


def _is_impossible(word: Word) -> bool:
    return {"mishap", "modal"} <= word.tags


def _speaks_of(clause: Clause, effect: Effect) -> bool:
    """One of its verbs or things is there, and not as part of a longer noun such as "the refund service"."""
    things = effect.nouns.union(*(things for things, _ in effect.pairs[:1] if effect.changes))
    for word, after in zip(clause.words, [*clause.words[1:], None], strict=True):
        is_a_part = after and after.tags & {"word", "thing", "verb"} and not after.tags & {"zh", "ed"}
        is_an_object = after and after.senses and "done" not in after.tags and "deed" in word.tags  # 退款撤销
        if (word.names & things or _is_its_verb(word, effect)) and not (is_a_part or is_an_object):
            return True
    return False


def _is_its_verb(word: Word, effect: Effect) -> bool:
    return "done" not in word.tags and any(s.effect is effect and s.deniable and not s.general for s in word.senses)


def _is_narrowed(words: list[Word]) -> bool:
    """An unknown word says which one is meant: "the billing address", 水壶取消不了."""
    qualifies = ("word" in first.tags and (second.names or second.senses) for first, second in pairwise(words))
    return any(qualifies) or any(word.name for word in words)
