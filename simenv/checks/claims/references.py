"""The reference numbers that a sentence gives as real."""

import re
from collections.abc import Iterator

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.word import Word, tags_of

_NOT_GIVEN = frozenset({"example", "if", "not", "no", "unable", "doubt", "quote"})
_LINKS = frozenset({"be", "was", "colon", "filler", "open", "quotes", "adverb", "dash", "as"})
_TELLING = _NOT_GIVEN | {"id", "code", "number", "but", "dash", "so", "reference", "record"}
_SHORTEST = 4
_LOOKS_BACK = 20
_SERIAL = re.compile(r"[A-Z]{2,4}-(?:\d{1,8}-){0,2}\d{5,}|(?=.{0,3}[A-Z])[A-Z\d]{2,8}\d{8,}")


def references(words: list[Word], all_tags: set[str], sentence: str) -> Iterator[Claim]:
    """Ids of the domain's own form, and codes of any form that follow words such as "confirmation number"."""
    if all_tags.isdisjoint(("id", "code", "reference", "deed")):
        return
    is_question = bool(words) and "ask" in words[-1].tags
    is_given, is_introduced = True, False
    for at, word in enumerate(words):
        if (tags := word.tags).isdisjoint(_TELLING):
            is_introduced = is_introduced and not _LINKS.isdisjoint(tags)
            continue
        is_code = "code" in tags or "number" in tags
        if word.id or (is_code and ((is_introduced and len(word.text) >= _SHORTEST) or _SERIAL.fullmatch(word.text))):
            is_denied = any(later.tags & {"not", "no", "example"} for later in words[at + 1 : at + 3])
            if is_given and not is_denied and not (is_question and not is_introduced):
                yield Claim("reference", sentence, ids=[word.id] if word.id else [], details=[word.text])
        if not _NOT_GIVEN.isdisjoint(tags):
            is_given = False
        elif "but" in tags or "dash" in tags or "so" in tags or ("reference" in tags and _follows_an_if(words[:at])):
            is_given = True
        names_a_record = "record" in tags and "deed" in tags
        is_introduced = "reference" in tags or names_a_record or (is_introduced and not _LINKS.isdisjoint(tags))


def _follows_an_if(before: list[Word]) -> bool:
    """As in "If you call us, mention reference 8821": the condition is over, and nothing else is in the way."""
    tags = tags_of(before[-_LOOKS_BACK:])
    is_over = any("comma" in word.tags for word in before[-4:])
    return is_over and len(before) <= _LOOKS_BACK and tags & _NOT_GIVEN == {"if"}
