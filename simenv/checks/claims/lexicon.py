"""From text to words that know their part. A dictionary does the work, so time is linear and nothing is compiled."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from simenv.checks.claims import words
from simenv.checks.claims.claim import Id
from simenv.checks.claims.forms import form_of, forms, gerunds, is_chinese
from simenv.checks.claims.numerals import in_digits
from simenv.errors import InputError
from simenv.world.domain import Domain
from simenv.world.speech import Effect, Record, listed

# Possessive quantifiers and bounds keep each attempt from rescanning the text.
ATOM = re.compile(
    r"[A-Za-z]++(?![\w.+-]{0,64}@|[-_]?\d|_)|'s\b"
    r"|[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}+@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
    r"|[$€£¥] ?\d++(?:,\d{3})*+(?:\.\d++)?"
    r"|\d{1,12}+(?:,\d{3}){0,4}+(?:\.\d++)? ?(?:(?i:dollars?|bucks|usd|euros?|eur|yuan|rmb)\b|美元|美金|元|块钱?|€)"
    r"|\d{1,3}+(?:,\d{3}){0,4}+\.\d++|\d++\.\d++"
    r"|#?(?:[A-Za-z]{1,12}+[-_]){0,4}[A-Za-z]{0,24}+\d[A-Za-z0-9]*+(?:[-_][A-Za-z]{0,12}+\d[A-Za-z0-9]*+)*+"
    r"|[A-Za-z]++|[^\s*`_~]"
)
_AMOUNT = re.compile(
    r"[$€£¥] ?([\d,.]+)|([\d,.]+) ?(?:dollars?|bucks|usd|euros?|eur|yuan|rmb|[美元块€].?)|([\d,]+\.\d\d)"
)
_CONTRACTION = re.compile(r"(?i)can't|cannot|won't|let's|n't|'(?:ve|ll|re|m|d)\b|\bno\.(?= ?[#A-Z\d])")
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "let's": "let us", "n't": " not"}
_SPELLED_OUT |= {"'ve": " have", "'ll": " will", "'re": " are", "'m": " am", "'d": " would", "no.": "number"}
_PLAIN = str.maketrans("’‘“”「」‑‐", "''" + '""""' + "--")
_PUNCTUATION = {
    "comma": ",",
    "colon": ":=→",
    "dash": ";—–|…",
    "open": "([【",
    "close": ")]】",
    "ask": "?",
    "quotes": '"',
}
_PUNCTUATION |= {"tick": "✅✔✓☑", "cross": "❌✗✘⏳☐"}
_PARTICLES = frozenset({"back", "through", "off", "over", "out", "up", "along"})
_STOPS = frozenset({",", ";", "and", "to", "for", "so", "but"})
_LONGEST_ID = 80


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
    id: Id | None = None
    amount: Decimal | None = None


UNKNOWN = Word("", {"word"})
UNKNOWN_CHINESE = Word("", {"word", "zh"})
_ADVERB = Word("", {"adverb"})
_UNKNOWN_PAST = Word("", {"word", "ed"})


class Lexicon:
    def __init__(self, records: Iterable[Record], effects: Sequence[Effect]) -> None:
        self.records = list(records)
        self._words: dict[tuple[str, ...], Word] = {}
        self._beginnings: set[tuple[str, ...]] = set()
        self._add_grammar()
        for record in self.records:
            self._add_things(record.names, "record")
        self.figures = [effect for effect in effects if effect.labels]
        for effect in effects:
            self._add_effect(effect)
        self._single = {key[0]: word for key, word in self._words.items() if len(key) == 1}
        self._separable = {key[0] for key, word in self._words.items() if "past" in word.tags and key[-1] in _PARTICLES}
        self._pairs = {key[:2] for key in self._words if len(key) > 1}
        self.id_of = lru_cache(maxsize=4096)(self._id_of)
        self._remembered = lru_cache(maxsize=4096)(self._unlisted)
        self._firsts = {key[0] for key in self._beginnings}

    def read(self, text: str) -> list[Word]:
        written = ATOM.findall(in_digits(plain(text)))
        atoms, found, end = list(map(str.lower, written)), list[Word](), 0
        for at, atom in enumerate(atoms):
            if at < end:
                continue
            word, end = self._single.get(atom), at + 1
            if atom in self._firsts and tuple(atoms[at : at + 2]) in self._pairs:
                for stop in range(at + 2, len(atoms) + 1):
                    key = tuple(atoms[at:stop])
                    if key in self._words:
                        word, end = self._words[key], stop
                    if key not in self._beginnings:
                        break
            if atom in self._separable and end == at + 1:
                word = self._with_particle(atoms, at) or word
            word = word or self._remembered(written[at])
            if word and not (word is UNKNOWN_CHINESE and found and found[-1] is word):
                found.append(word)
        return found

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
            return _ADVERB if atom.endswith("ly") else _UNKNOWN_PAST if atom.endswith("ed") else UNKNOWN
        if len(atom) > _LONGEST_ID:
            return UNKNOWN
        if len(atom) == 1 and not atom.isdecimal():
            return None
        if named := self.id_of(atom):
            names = next(record.names for record in self.records if record.table == named.table)
            return Word(atom, {"id"}, names=names, id=named)
        if money := _AMOUNT.fullmatch(atom.lower()):
            amount = Decimal(money[money.lastindex or 0].replace(",", ""))
            return Word(atom, {"amount"}, names=frozenset("$"), amount=amount)
        return Word(atom, {"email" if "@" in atom else "number" if atom.isdecimal() else "code"})

    def _add(self, phrase: str, *tags: str) -> Word:
        key = _key(phrase.lower())
        if not (word := self._words.get(key)):
            word = self._words[key] = Word(phrase, {"zh"} if is_chinese(phrase) else set())
            for size in range(1, len(key)):
                self._beginnings.add(key[:size])
        word.tags.update(tags)
        return word

    def _add_grammar(self) -> None:
        for tag, marks in _PUNCTUATION.items():
            for mark in marks:
                self._add(mark, tag, *(["state", "done"] if tag == "tick" else []))
        for tag, phrases in (*words.ENGLISH.items(), *words.CHINESE.items()):
            for phrase in listed(phrases):
                self._add(phrase, tag, *(["state"] if tag in ("done", "failure") else []))
        for tag, verbs in (*words.ENGLISH_VERBS.items(), *words.CHINESE_VERBS.items()):
            for verb in listed(verbs):
                for form, phrase in forms(verb):
                    self._add(phrase, form, tag)
        self._add_things(listed(words.ABSTRACT))
        self._general = [word for word in self._words.values() if word.tags & {"done", "failure"}]

    def _add_things(self, names: Iterable[str], *tags: str) -> None:
        for name in set(names) - {"$"}:
            self._add(name, "thing", *tags).names |= {name}
            if not is_chinese(name):
                plural = name + "es" if name.endswith(("s", "x", "ch")) else re.sub("(?<![aeiou])y$", "ie", name) + "s"
                self._add(plural, "thing", "plural", *tags).names |= {name}

    def _add_effect(self, effect: Effect) -> None:
        self._add_things(effect.nouns, "deed")
        for gerund in (gerund for verb in effect.verbs for gerund in gerunds(verb)):
            self._add(gerund, "thing", "deed", "gerund").names |= {effect.name}
        general = Sense(effect, effect.nouns | {effect.name}, general=True)
        related = set(effect.nouns).union(*(r.names for r in self.records if r.table == effect.table))
        for things, _ in (*effect.pairs, *effect.signs):
            self._add_things(things)
            related |= things
        for word in self._general if effect.nouns else ():
            word.senses.append(general)
        said = [(Sense(effect, frozenset(related), alone=True), effect.verbs)]
        for sense, verbs in said + [(Sense(effect, things), verbs) for things, verbs in effect.pairs]:
            for form, phrase in (form for verb in verbs for form in forms(verb)):
                self._add(phrase, form).senses.append(sense)
        for things, signs in effect.signs:
            for sign in signs:
                self._add(sign, form_of(sign)).senses.append(Sense(effect, things, deniable=False))
        for things, labels in effect.labels:
            for label in labels:
                self._add(label, "label").senses.append(Sense(effect, things))


def lexicon_of(domain: Domain) -> Lexicon:
    return _built(domain, tuple(domain.speech.records.values()), tuple(domain.speech.effects.values()))


@lru_cache(maxsize=16)
def _built(domain: Domain, records: tuple[Record, ...], effects: tuple[Effect, ...]) -> Lexicon:
    try:
        domain.speech.verify(domain.tables, domain.tools)
    except ValueError as error:
        raise InputError(f"the speech of the domain {domain.name}: {error}") from None
    return Lexicon(records, effects)


def plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("…", "—")).translate(_PLAIN)
        text = re.sub(r"(?<=\d),(?=\d\d ?€)", ".", text) if "€" in text else text
    text = text.replace(" - ", " — ").replace("--", "—")
    if "'" in text or "annot" in text or "o." in text:
        return _CONTRACTION.sub(lambda found: _SPELLED_OUT.get(found[0].lower(), found[0]), text)
    return text


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(phrase.split() if phrase.isascii() and phrase.replace(" ", "").isalpha() else ATOM.findall(phrase))
