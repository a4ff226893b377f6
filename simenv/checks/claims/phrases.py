"""English noun phrases: where one ends, and what it is about."""

from collections.abc import Sequence

from simenv.checks.claims.clauses import FINITE, Clause
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import Word

DETERMINER = frozenset({"definite", "indefinite"})
NOUN = frozenset({"thing", "word", "plan", "doubt", "each"})
PERSON = frozenset({"i", "we"})
_ENDS_PHRASE = FINITE | {"preposition", "i", "we", "ask", "contrast"}


def last_phrase(subject: list[Word]) -> list[Word]:
    """Leaves out what introduces the clause: "I am glad your refund went through"."""
    subject = subject[1:] if len(subject) > 1 and subject[0].tags == {"adverb"} else subject
    for index in range(len(subject) - 1, -1, -1):
        if subject[index].tags & FINITE and subject[index].text != "'s":
            rest = subject[index + 1 :]
            begins = (at for at, word in enumerate(rest) if word.tags & (DETERMINER | PERSON | {"it"}) or word.names)
            return rest[next(begins, 0) :]
    if subject and "preposition" in subject[0].tags:  # "Because of a timeout your refund ..."
        for index in range(len(subject) - 2, 1, -1):
            if subject[index].text in ("your", "the") and "word" in subject[index - 1].tags:
                return subject[index:]
    return subject


def first_phrase(words: Sequence[Word]) -> list[Word]:
    phrase: list[Word] = []
    for word in words:
        has_noun = any(seen.names or seen.tags & {"it", "you"} - DETERMINER for seen in phrase[-1:])
        is_over = word.tags & _ENDS_PHRASE and word.text != "'s"
        if (is_over and word.text != "of") or (phrase and (is_over and not phrase[-1].tags & {"it", "no"})):
            break
        if has_noun and phrase[-1].names and word.tags & {"definite", "it", "past", "ed", "you", "state", "adverb"}:
            break
        if len(phrase) > 1 and "ing" in phrase[-1].tags and phrase[-2].names and word.tags & {*DETERMINER, "it", "you"}:
            return phrase[:-1]  # "a note asking the team"
        phrase.append(word)
    return phrase


def head(words: Sequence[Word]) -> Word | None:
    """The noun that a phrase is about: "policy" in "our refund policy", "refund" in "the $40 refund for SO-1"."""
    phrase = first_phrase(words)
    if phrase and "gerund" in phrase[0].tags:
        return phrase[0]
    for index, word in enumerate(phrase[1:], 1):
        if word.id and phrase[index - 1].names and not ("thing" in phrase[-1].tags and "record" not in phrase[-1].tags):
            phrase = phrase[: index + 1]
            break
    nouns = [word for word in phrase if word.tags & NOUN]
    return nouns[-1] if nouns else next((word for word in phrase if word.names), None)


def is_plural(clause: Clause) -> bool:
    if "zh" in clause.tags:
        return bool(clause.words[0].id)  # no verb shows the number
    return any(word.text in ("have", "are", "were") for word in clause.words) and not clause.tags & PERSON


def fellow_subject(clause: Clause, found: Stance) -> Word | None:
    """The "refund" of "your refund and your return have been processed"."""
    first = clause.previous
    if (
        clause.joint != "and"
        or not first
        or "zh" in clause.tags
        or first.joint not in ("", "fact", "comma", "colon")
        or found.denied
    ):
        return None
    is_noun_phrase = "definite" in first.words[0].tags and not first.tags & (
        FINITE | {"past", "ed", "preposition", "id"}
    )
    partner = head(first.words) if is_plural(clause) and is_noun_phrase else None
    return partner if partner and partner.names else None
