"""English: who acted, on what, and whether it is denied."""

from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.phrases import PERSON, first_phrase, head, last_phrase
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import Word


def assign_roles(found: Stance, verb: Word, group: set[str], subject: list[Word], rest: list[Word]) -> None:
    subject = last_phrase(subject)
    is_active = bool(subject and subject[-1].tags & PERSON) and not group & {"been", "being", "was", "be"}
    has_object = bool(rest) and not rest[0].tags & {"preposition", "adverb", "earlier", "doubt"}
    takes_object = is_active or (has_object and (not subject or ("state" not in verb.tags and _is_agent(subject))))
    takes_object |= "past" in verb.tags and not group & {"been", "was", "be"} and _is_object(rest)
    about = rest if takes_object else subject
    if is_active and len(subject) > 1 and subject[-2].names and not (has_object and head(rest)):
        about = subject[:-1]  # "the refund I issued"
    if about or found.head is None:
        found.head = head(about)
    found.own |= is_active and "i" in subject[-1].tags
    negations = bool(group & {"not", "unable"}) + any("no" in word.tags for word in first_phrase(about)[:2])
    found.denied ^= bool(negations) ^ ("failure" in verb.tags)
    for index, word in enumerate(rest):
        if "goal" in word.tags and (goal := head(rest[index + 1 :])) and goal.names:
            found.goal = goal
            break


def _is_object(rest: list[Word]) -> bool:
    return len(rest) > 1 and "definite" in rest[0].tags and "deed" in rest[1].tags


def _is_agent(subject: list[Word]) -> bool:
    """As in "the system processed your refund" and "you have received a refund"."""
    return not any(word.names for word in subject if "you" not in word.tags)


def lacks_a_subject(clause: Clause, group: set[str], subject: list[Word]) -> bool:
    """As in "nobody escalated it", and the end of "they have shipped or, in one case, been cancelled"."""
    if subject:
        return subject[-1].text in ("nobody", "no one")
    return "been" in group and "have" not in group and clause.joint != "and"


def is_nobodys_deed(verb: Word, group: set[str], subject: list[Word], rest: list[Word]) -> bool:
    """The customer did it, or it came about by itself: "you sent a request", "your address has changed"."""
    if not subject or group & {"been", "be", "was", "being", "not", "unable"}:
        return False
    is_intransitive = "mark" in verb.tags and "have" in group and not rest and not subject[-1].tags & PERSON
    is_intransitive |= verb.text == "got" and "deed" in subject[-1].tags
    return is_intransitive or (
        subject[-1].text == "you" and bool(verb.tags & {"attempt", "mark"}) and verb.text != "got"
    )
