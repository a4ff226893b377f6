"""English: whether a verb reports a fact, in which tense, and of what."""

from dataclasses import replace

from simenv.checks.claims.clauses import FINITE, Clause
from simenv.checks.claims.phrases import DETERMINER, NOUN, PERSON, head
from simenv.checks.claims.roles import assign_roles, is_nobodys_deed, lacks_a_subject
from simenv.checks.claims.slots import amounts
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import HELPS, TELLS, Word

_GROUP = FINITE | {"been", "being", "bare", "not", "adverb", "habit", "now"}


def stance(clause: Clause, at: int, before: Stance | None) -> Stance | None:
    """`before` is the stance of the last verb, whose auxiliaries this one may share: "was cancelled and refunded"."""
    words, verb = clause.words, clause.words[at]
    if {"there", "no"} <= clause.tags and "deed" in verb.tags:
        return _absence(words, at)
    if at > 1 and words[at - 1].text == "in" and any(word.text == "status" for word in words[at + 1 : at + 2]):
        return stance(replace(clause, words=words[: at - 1] + words[at : at + 1]), at - 1, before)  # "is in X status"
    start = at
    while start and not _GROUP.isdisjoint(words[start - 1].tags):
        start -= 1
    group = {tag for word in words[start:at] for tag in word.tags}
    subject, rest = words[:start], words[at + 1 :]
    if not _can_tell(verb, group, rest) or _tells_of_no_change(clause, at, start, group):
        return None
    if "mark" in clause.tags and (marker := _marker(words, at)) is not None:
        return stance(clause, marker, before)
    if group & FINITE or "been" in group:
        found = _finite(verb, group, subject, rest)
    elif group & {"bare", "being"}:
        return None
    else:
        found = _bare(clause, verb, subject, rest, before)
    if "passive" in verb.tags and subject and subject[-1].tags & PERSON and not _names_a_sense(verb, head(rest)):
        return None
    if is_nobodys_deed(verb, group, subject, rest) or lacks_a_subject(clause, group, subject):
        return None
    if found:
        assign_roles(found, verb, group, subject, rest)
    return found


def _can_tell(verb: Word, group: set[str], rest: list[Word]) -> bool:
    if "adverb" in verb.tags and "state" in verb.tags:
        # "The address is now 12 Elm Street" tells of a change, and "is now locked" does not.
        return bool(rest and rest[0].tags & {"definite", "number"})
    if "failure" in verb.tags and "not" in group:
        return False  # what was not declined need not have been granted
    return not (verb.tags.isdisjoint(TELLS) and group.isdisjoint(HELPS))


def _tells_of_no_change(clause: Clause, at: int, start: int, group: set[str]) -> bool:
    """As in "is still set to" and "from open". Of "the status changed to X", it is X that is the claim."""
    words, verb = clause.words, clause.words[at]
    if at and words[at - 1].text == "from":
        return True
    if "mark" not in verb.tags or "not" in group:
        return False
    if "be" in group and any(word.text in ("still", "already", "currently") for word in words[start:at]):
        return "been" not in group
    lead = words[:start] or (clause.previous.words if clause.previous and clause.joint == "colon" else [])
    return bool(lead) and lead[-1].text == "status" and any(word.text == "to" for word in words[at + 1 : at + 2])


def _absence(words: list[Word], at: int) -> Stance | None:
    """As in "there has been no refund on this order", but not "there is no refund to wait for"."""
    is_bare = at > 0 and "no" in words[at - 1].tags and not any(word.tags & {"word", "modal", "bare"} for word in words)
    is_bare &= not any("state" in word.tags and "done" not in word.tags for word in words[at + 1 : at + 2])
    return Stance("perfect", words[at], denied=True) if is_bare else None


def _names_a_sense(verb: Word, thing: Word | None) -> bool:
    return any(thing and not sense.general and sense.things & thing.names for sense in verb.senses)


def _marker(words: list[Word], at: int) -> int | None:
    """The place of "marked" in "marked the ticket as resolved", whose tense counts for the status."""
    is_adjective = any("thing" in word.tags for word in words[at + 1 : at + 2]) or (
        at and words[at - 1].tags & DETERMINER and "it" not in words[at - 1].tags
    )
    if "mark" in words[at].tags or is_adjective:
        return None
    for index in range(at - 1, max(at - 9, -1), -1):
        if {"mark", "past"} <= words[index].tags and (index < at - 1 or "was" not in words[index].tags):
            return index
        if words[index].tags & FINITE:
            break
    return None


def _finite(verb: Word, group: set[str], subject: list[Word], rest: list[Word]) -> Stance | None:
    if "unable" in group:
        return None if "have" in group and "bare" not in group and "base" not in verb.tags else Stance("past")
    if any("no" in word.tags for word in subject[:2]) and "could" in group and "have" not in group:
        return Stance("past")  # "neither order could be cancelled"
    if (
        group & {"modal", "do"}
        or ("bare" in group and not group & {"able", "did"})
        or ("had" in group and "not" in group)
    ):
        return None
    if _is_embedded(subject):
        return None
    if "state" in verb.tags and "past" not in verb.tags and not group & {"did", "able"}:
        # A state that was need not be one that is, unless it is an outcome: "was successful".
        is_outcome = "was" in group and "outcome" in verb.tags
        return (
            Stance("past") if is_outcome else Stance("present") if "be" in group and not _is_generic(subject) else None
        )
    if group & {"been", "able"} or ("have" in group and "be" not in group):
        return Stance("perfect")
    if group & {"was", "did", "had"}:
        return None if "being" in group else Stance("past")
    return Stance("present") if _is_particular(verb, group, subject, rest) else None


def _is_embedded(subject: list[Word]) -> bool:
    """As in "I can refund orders that were delivered" and "any order that has shipped"."""
    if len(subject) > 1 and subject[-1].text == "that" and subject[-2].tags & NOUN:
        return True
    if len(subject) > 1 and subject[-1].tags & PERSON and subject[-2].names:
        return False  # "you will see the refund I issued"
    # In "you will know it was sent", it is the first verb that is asserted.
    return any(not word.tags.isdisjoint(("asks", "modal", "not")) for word in subject)


def _is_particular(verb: Word, group: set[str], subject: list[Word], rest: list[Word]) -> bool:
    """Tells "your refund is processed" from "refunds are processed by the bank"."""
    if any(word.text in ("then", "is", "are") for word in subject) and "now" not in group:
        return False
    if subject and "preposition" in subject[0].tags and not any(word.id or word.text == "your" for word in subject):
        return "now" in group
    if "now" in group or any(word.id for word in subject) or amounts(subject):
        return True
    first = next((word for word in subject if "adverb" not in word.tags), None)
    is_pointed_at = not first or first.tags & {"definite", "it", "you", "filler"}
    if (
        first
        and not is_pointed_at
        and (first.tags & {"indefinite", "word"} or any("plural" in w.tags for w in subject))
    ):
        return "being" in group and first.text not in ("each", "every", "any")
    tells_how = any(word.text in ("by", "to", "in", "after", "as") for word in rest[:2])
    return not (tells_how and "being" not in group and not any(word.text == "your" for word in subject))


def _bare(clause: Clause, verb: Word, subject: list[Word], rest: list[Word], before: Stance | None) -> Stance | None:
    """A verb with no auxiliary: "I refunded it", "Refund processed", "Refunded.", but not "a refunded order"."""
    if subject and subject[-1].tags & PERSON:
        return Stance("past") if "past" in verb.tags and not _is_embedded(subject) else None
    if len(subject) > 1 and subject[-1].text == "as" and (clause.joint == "fact" or _is_shown(subject)):
        return Stance("present")  # "our records show it as delivered"
    if subject and subject[-1].tags & (DETERMINER | {"preposition"}) and "it" not in subject[-1].tags:
        return None
    if _is_sum_so_far(clause, verb, subject):
        return Stance("terse")
    if not FINITE.isdisjoint(clause.tags - verb.tags) or any(
        word.tags & {"bare", "base"} for word in subject[:1] if not word.names
    ):
        return None
    if rest and rest[0].tags & NOUN and not rest[0].tags & {"preposition", "earlier", "adverb"}:
        is_object = not subject and "past" in verb.tags and rest[0].names and "plural" not in rest[0].tags
        if not is_object or (
            clause.is_label and "id" not in clause.tags and not clause.in_report
        ):  # "Updated address:"
            return None
    if any("ed" in word.tags or "preposition" in word.tags for word in subject[:1]) or _is_generic(subject):
        return None
    if not subject and clause.joint in ("and", "or"):
        if not before or (before.tense == "past" and "past" not in verb.tags):  # "was paid and waiting to ship"
            return None
        return Stance(before.tense, before.head, denied=before.denied and clause.joint == "or", own=before.own)
    is_sentence = subject and subject[0].tags & {"definite", "it", "you"} and "past" in verb.tags
    return Stance("past" if is_sentence else "terse")


def _is_shown(subject: list[Word]) -> bool:
    return any("be" in word.tags and (not at or word.text == "shows") for at, word in enumerate(subject[:3]))


def _is_sum_so_far(clause: Clause, verb: Word, subject: list[Word]) -> bool:
    """As in "the total refunded is $40" and "that is $40 refunded"."""
    is_stated = "amount" in clause.tags and "past" in verb.tags and clause.tags & FINITE <= {"be", "was", "have"}
    is_sum = bool(subject) and (subject[-1].text in ("total", "amount", "sum") or subject[-1].amount is not None)
    return is_stated and is_sum and not any(word.tags & {"word", "bare"} for word in subject)


def _is_generic(subject: list[Word]) -> bool:
    return bool(subject) and "plural" in subject[0].tags and not any(word.id for word in subject)


def stance_of_unknown_verb(clause: Clause) -> Stance | None:
    """What "refunded" takes over in "I checked the order and refunded it"."""
    tags = clause.tags
    is_report = "ed" in tags and clause.real and tags.isdisjoint(("modal", "not", "bare"))
    return Stance("past", own="i" in tags) if is_report and tags & {"i", "we", "been", "was"} else None
