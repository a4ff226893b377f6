"""Most sentences claim nothing, and their words alone show it. Those at the end of a message are left unread."""

import re
from collections.abc import Iterator

from simenv.checks.claims.layout import Sentence
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.claims.word import HELPS, TELLS, Word, tags_of

_NEEDS_A_LOOK = re.compile(r"[\d\u2190-\U0010ffff]")
"""A digit, a symbol or a Chinese character."""
_LETTERS = re.compile("[a-z]+")


def sifted(sentences: list[Sentence], lexicon: Lexicon) -> Iterator[tuple[Sentence, list[Word], set[str], bool]]:
    """Each with its words, their tags, and whether it or a later one can begin a claim."""
    end = len(sentences)
    while end and _is_small_talk(sentences[end - 1].wording, lexicon):
        end -= 1
    worded = [lexicon.read(sentence.wording) for sentence in sentences[:end]]
    tags = list(map(tags_of, worded))
    names = {"*"}.union(*[word.names for words in worded for word in words if word.names])
    names.update(*[word.name.things for words in worded for word in words if word.name])
    last = end - 1
    while last >= 0 and not _may_claim(worded[last], tags[last], names):
        last -= 1
    while end > last + 1 and tags[end - 1].isdisjoint(("id", "amount", "code", "number")):
        end -= 1
    return zip(sentences, worded, tags, [at <= last for at in range(end)], strict=False)


def _is_small_talk(text: str, lexicon: Lexicon) -> bool:
    return not _NEEDS_A_LOOK.search(text) and lexicon.cues.isdisjoint(_LETTERS.findall(text.lower()))


def _may_claim(words: list[Word], tags: set[str], names: set[str]) -> bool:
    if "amount" in tags or {"there", "no", "deed"} <= tags:
        return True
    verbs = TELLS if tags.isdisjoint(HELPS) else TELLS | {"base"}
    return not tags.isdisjoint(verbs) and any(
        not word.said_of.isdisjoint(names) and not verbs.isdisjoint(word.tags) for word in words if word.said_of
    )
