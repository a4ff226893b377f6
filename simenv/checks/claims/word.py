"""A word, with the parts that it can play and what it can say of a domain."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from simenv.checks.claims.claim import Id, Name
from simenv.world.speech import Effect

TELLS = frozenset({"past", "state", "verb"})
"""The tags of a word that can tell of a fact."""
HELPS = frozenset({"able", "unable", "did"})
"""With one of these, a verb's base form can, too."""


class Sense(NamedTuple):
    """A word says `effect` when it is said of one of `things`."""

    effect: Effect
    things: frozenset[str]
    alone: bool = False
    """It says so of an unknown thing, too."""
    general: bool = False
    deniable: bool = True


@dataclass(slots=True, eq=False)
class Word:
    text: str
    tags: set[str]
    senses: list[Sense] = field(default_factory=list)
    names: frozenset[str] = frozenset()
    """The things that it stands for."""
    said_of: frozenset[str] = frozenset()
    """The things of which it says something. With "*", it needs none."""
    id: Id | None = None
    amount: Decimal | None = None
    name: Name | None = None


UNKNOWN = Word("", {"word"})
UNKNOWN_CHINESE = Word("", {"word", "zh"})
UNKNOWN_PARTICIPLE = Word("", {"word", "ing"})
_NO_TAGS: set[str] = set()
ADVERB = Word("", {"adverb"})
UNKNOWN_PAST = Word("", {"word", "ed"})


def tags_of(words: list[Word]) -> set[str]:
    return _NO_TAGS.union(*[word.tags for word in words])
