"""Every phrase that the check knows: the grammar's, and those that a domain declares."""

import re
from collections.abc import Iterable

from simenv.checks.claims import words
from simenv.checks.claims.atoms import atoms_of
from simenv.checks.claims.forms import form_of, forms, gerunds, is_chinese
from simenv.checks.claims.word import Sense, Word
from simenv.world.speech import Effect, Record, listed


class Vocabulary:
    def __init__(self, records: list[Record], effects: Iterable[Effect]) -> None:
        self.records = records
        self.words: dict[tuple[str, ...], Word] = {}
        """By their atoms."""
        self._add_grammar()
        for record in records:
            self._add_things(record.names, "record")
        for effect in effects:
            self._add_effect(effect)
        for word in self.words.values():
            needs_nothing = word.tags & {"outcome", "status"} or any(sense.alone for sense in word.senses)
            word.said_of = frozenset("*") if needs_nothing else frozenset().union(*(s.things for s in word.senses))

    def _add(self, phrase: str, *tags: str) -> Word:
        key = _key(phrase.lower())
        if not (word := self.words.get(key)):
            word = self.words[key] = Word(phrase, {"zh"} if is_chinese(phrase) else set())
        word.tags.update(tags)
        return word

    def _add_grammar(self) -> None:
        for tag, marks in words.PUNCTUATION.items():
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
        self._general = [word for word in self.words.values() if word.tags & {"done", "failure"}]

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
        for status in effect.statuses:
            self._add(status, "state", "status").senses.append(Sense(effect, frozenset(), deniable=False))
        for things, labels in effect.labels:
            for label in labels:
                self._add(label, "label").senses.append(Sense(effect, things))


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(phrase.split() if phrase.isascii() and phrase.replace(" ", "").isalpha() else atoms_of(phrase))
