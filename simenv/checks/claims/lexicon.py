"""From text to words that know their part. Dictionaries do the work, so time is linear and nothing is compiled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from itertools import compress, count, pairwise, takewhile

from simenv.checks.claims.atoms import amount_of, atoms_of
from simenv.checks.claims.claim import Id
from simenv.checks.claims.forms import is_chinese
from simenv.checks.claims.vocabulary import Vocabulary
from simenv.checks.claims.word import (
    ADVERB,
    HELPS,
    TELLS,
    UNKNOWN,
    UNKNOWN_CHINESE,
    UNKNOWN_PARTICIPLE,
    UNKNOWN_PAST,
    Word,
)
from simenv.world.domain import Domain
from simenv.world.speech import Effect, Record

_PARTICLES = frozenset({"back", "through", "off", "over", "out", "up", "along", "down"})
_STOPS = frozenset({",", ";", "and", "to", "for", "so", "but"})
_BY_ENDING = {"ly": ADVERB, "ed": UNKNOWN_PAST, "ng": UNKNOWN_PARTICIPLE}
_MORE_CUES = {"there", "dollars", "t"}  # the last is that of "didn't"
_LONGEST_ID = 80


class Lexicon:
    def __init__(self, records: Iterable[Record], effects: Sequence[Effect]) -> None:
        self.records = list(records)
        self.figures = [effect for effect in effects if effect.labels]
        self._words = Vocabulary(self.records, effects).words
        self._single = {key[0]: word for key, word in self._words.items() if len(key) == 1}
        self._beginnings = {key[:size] for key in self._words for size in range(2, len(key) + 1)}
        self._separable = {key[0] for key, word in self._words.items() if "past" in word.tags and key[-1] in _PARTICLES}
        self.cues = _cues(self._words)
        """An English sentence with none of these and no digit holds no claim."""
        self.id_of = lru_cache(maxsize=4096)(self._id_of)

    def knows(self, atom: str) -> bool:
        return atom in self._single

    def with_words(self, more: dict[str, Word]) -> "Lexicon":
        wider = copy(self)
        wider._single = more | self._single
        return wider

    def read(self, text: str) -> list[Word]:
        """Each atom is looked up alone, and only the few places where a phrase begins are looked at again."""
        written = atoms_of(text)
        atoms = list(map(str.lower, written))
        single = self._single.get
        found = [single(atom) or self._unlisted(as_written) for atom, as_written in zip(atoms, written, strict=True)]
        for at in () if self._separable.isdisjoint(atoms) or _PARTICLES.isdisjoint(atoms) else range(len(atoms)):
            found[at] = (atoms[at] in self._separable and self._with_particle(atoms, at)) or found[at]
        end = 0
        for at in compress(count(), map(self._beginnings.__contains__, pairwise(atoms))):
            if at >= end and (stop := self._end_of_phrase(atoms, at)):
                found[at:stop], end = [self._words[tuple(atoms[at:stop])], *[None] * (stop - at - 1)], stop
        words = list(filter(None, found))
        return words if text.isascii() and "'s" not in atoms else _tidied(words)

    def _end_of_phrase(self, atoms: list[str], at: int) -> int:
        """Of the longest one that begins here, or 0."""
        end = 0
        for stop in range(at + 2, len(atoms) + 1):
            if (key := tuple(atoms[at:stop])) not in self._beginnings:
                break
            end = stop if key in self._words else end
        return end

    def _with_particle(self, atoms: list[str], at: int) -> Word | None:
        """The verb of "pushed the refund through"."""
        for atom in takewhile(lambda atom: atom not in _STOPS, atoms[at + 2 : at + 7]):
            if atom in _PARTICLES:
                return self._words.get((atoms[at], atom))
        return None

    def _id_of(self, text: str) -> Id | None:
        for record in self.records if len(text) <= _LONGEST_ID else ():
            for key in (text, text.removeprefix("#"), f"#{text}"):
                if record.ids.fullmatch(key):
                    return Id(record.table, key)
        return None

    def _unlisted(self, atom: str) -> Word | None:
        if atom.isalpha():
            if not atom.isascii():
                return UNKNOWN_CHINESE if is_chinese(atom) else UNKNOWN
            return _BY_ENDING.get(atom[-2:], UNKNOWN)
        if len(atom) > _LONGEST_ID:
            return UNKNOWN
        if len(atom) == 1 and not atom.isdecimal():
            return None
        if named := self.id_of(atom):
            names = next(record.names for record in self.records if record.table == named.table)
            return Word(atom, {"id"}, names=names, id=named)
        if (amount := amount_of(atom)) is not None:
            return Word(atom, {"amount"}, names=frozenset("$"), amount=amount)
        return Word(atom, {"email" if "@" in atom else "number" if atom.isdecimal() else "code"})


def _cues(words: dict[tuple[str, ...], Word]) -> set[str]:
    """The rarest atom of each phrase that can tell of a fact."""
    uses = Counter(atom for key in words for atom in key)
    telling = (key for key, word in words.items() if word.tags & HELPS or (word.tags & TELLS and word.said_of))
    return {min(key, key=uses.__getitem__) for key in telling} | _MORE_CUES


def _tidied(words: list[Word]) -> list[Word]:
    """Unknown Chinese characters in a row are one word, and the 's of "your order's address" is none."""
    kept: list[Word] = []
    for word in words:
        if len(kept) > 1 and kept[-1].text == "'s" and _is_possessive(kept[-2], word):
            kept.pop()
        if not (word is UNKNOWN_CHINESE and kept and kept[-1] is word):
            kept.append(word)
    return kept


def _is_possessive(owner: Word, owned: Word) -> bool:
    is_noun = bool(owned.tags & {"thing", "filler"} or owned in (UNKNOWN, UNKNOWN_PARTICIPLE)) and not owned.tags & {
        "state",
        "past",
    }
    return is_noun and bool(owner.tags & {"thing", "id"})


def lexicon_of(domain: Domain) -> Lexicon:
    return _built(domain, tuple(domain.speech.records.values()), tuple(domain.speech.effects.values()))


@lru_cache(maxsize=16)
def _built(domain: Domain, records: tuple[Record, ...], effects: tuple[Effect, ...]) -> Lexicon:
    domain.speech.verify(domain.tables, domain.tools)
    return Lexicon(records, effects)
