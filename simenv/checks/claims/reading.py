"""From a message to its claims: each verb of fact, with the ids and amounts that belong to it."""

from dataclasses import replace
from itertools import islice

from simenv.checks.claims import chinese, english, phrases, slots
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import Clause, clauses
from simenv.checks.claims.figures import figure
from simenv.checks.claims.layout import Sentence, sentences
from simenv.checks.claims.lexicon import Lexicon, Word
from simenv.checks.claims.meaning import meanings
from simenv.checks.claims.references import references
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.thread import Thread, first_thing

_NEARBY = 12
_TELLS = frozenset({"past", "state", "verb"})
_HELPS = frozenset({"able", "unable", "did"})
_MAY_MATTER = _TELLS | _HELPS | {"there", "id", "amount", "colon"}
_PLANNING = frozenset({"modal", "plan", "ask", "habit", "doubt", "quote", "after"})
_REFUSING = frozenset({"no", "not", "modal", "cross", "doubt", "unable", "failure", "state"})


class Reading:
    """One message's claims, and every id that it names."""

    def __init__(self, message: str, lexicon: Lexicon) -> None:
        self.claims: list[Claim] = []
        self.ids: dict[Id, None] = {}
        self.tells_of_trouble = self.asks_consent = False
        self.goes_on = False
        """It asks for or offers something more than further help."""
        self.is_one_failure = False
        """All that it says is that something failed."""
        self._statements = 0
        self._figures, self._thread = lexicon.figures, Thread()
        self._under_plan = self._under_condition = False
        for sentence in sentences(message):
            self._read(sentence, lexicon.read(sentence.wording))

    def _read(self, sentence: Sentence, words: list[Word]) -> None:
        tags, thread = set[str]().union(*[word.tags for word in words]), self._thread
        self.tells_of_trouble |= not tags.isdisjoint(("doubt", "failure", "unable"))
        self.asks_consent |= "consent" in tags
        self.goes_on |= ("ask" in tags or {"modal", "i"} <= tags) and tags.isdisjoint(("other", "if", "arrival"))
        if not tags.isdisjoint(("id", "code", "number")):
            self.ids.update((word.id, None) for word in words if word.id)
            self.claims += references(words, sentence.text)
        parts = clauses(words, tags) if sentence.is_heading or not tags.isdisjoint(_MAY_MATTER) else []
        self._statements += "word" in tags or bool(parts)
        self.is_one_failure &= self._statements == 1
        if self._statements == 1 and not tags.isdisjoint(("unable", "failure")):
            has_no_reason = all(part.joint in ("", "comma", "fact") for part in parts)
            self.is_one_failure = has_no_reason and not any(word.text == "as" for word in words)
        is_field = bool(parts) and parts[0].is_label and len(parts[0].words) <= 4
        if sentence.place == "paragraph" and not is_field:
            self._under_plan = self._under_condition = False
            thread.heading = []
        if "|" in sentence.text or not (is_field or (thread.is_titled and sentence.place in ("item", "inline"))):
            thread.subject, thread.is_titled = [], False
        if "|" in sentence.text or not parts:
            thread.open = []
        if "|" in sentence.text or not is_field:
            thread.amounts = []
        if parts:
            self._read_clauses(sentence, parts)
        else:
            thread.topic = first_thing(words) or thread.topic

    def _read_clauses(self, sentence: Sentence, parts: list[Clause]) -> None:
        count, before = len(self.claims), None
        is_bare_item = sentence.place == "item" and all(slots.is_fragment(p) and not p.is_label for p in parts)
        for index, clause in enumerate(parts):
            clause.tentative |= self._under_plan
            clause.real = 0 if self._under_condition else clause.real
            before = self._read_clause(sentence, clause, before, is_bare_item)
            if clause.is_label and (clause.tags & _PLANNING or clause.joint in ("if", "when")):
                for later in parts[index + 1 : index + 9]:
                    later.tentative = True
        made = self.claims[count:]
        if made and any(part.joint == "when" or "earlier" in part.tags for part in parts):
            for claim in (claim for claim in made if claim.kind == "done"):
                claim.earlier |= claim.total or (not claim.own and any(effect.changes for effect in claim.effects))
        if parts[-1].is_label or sentence.is_heading:
            self._thread.heading = made[-1:]
            is_report = bool(made) or bool(parts[-1].tags & {"did", "perfect"})
            self._under_plan |= not is_report and any(part.tags & _PLANNING or part.tentative for part in parts)
            self._under_condition = parts[-1].real < len(parts[-1].words) and "sorry" not in parts[-1].tags

    def _read_clause(
        self, sentence: Sentence, clause: Clause, before: Stance | None, is_bare_item: bool
    ) -> Stance | None:
        thread, (made, last) = self._thread, self._verbs(sentence, clause, before)
        if not made and (stated := figure(clause, sentence.text, thread, self._figures)):
            made = [stated]
        self.claims += made
        if not made and "arrival" in clause.tags:
            thread.add_arrival(sentence, clause)
        if not (is_fragment := not made and slots.is_fragment(clause)):
            thread.after_statement(clause, made)
        elif clause.real:
            self.claims += thread.add_fragment(sentence, clause, is_bare_item)
        if not clause.tags.isdisjoint(("thing", "id", "amount") if is_fragment else ("thing", "id", "amount", "word")):
            head = chinese.head if "zh" in clause.tags else phrases.head
            thread.change_topic(last.head if last and last.head else head(clause.words), clause, is_fragment)
        return last or english.stance_of_unknown_verb(clause)

    def _verbs(self, sentence: Sentence, clause: Clause, before: Stance | None) -> tuple[list[Claim], Stance | None]:
        """The clause's claims, and the stance of its last verb."""
        verbs = _TELLS if clause.tags.isdisjoint(_HELPS) else _TELLS | {"base"}
        verbs |= {"deed"} if {"there", "no"} <= clause.tags else set()
        grammar = chinese if "zh" in clause.tags else english
        made: dict[object, Claim] = {}
        last = None
        for at, word in enumerate(clause.words[: clause.real]) if clause.tags & verbs else ():
            if verbs.isdisjoint(word.tags) or not (found := grammar.stance(clause, at, before)):
                continue
            last = found
            if _is_asserted(found, clause) and (claim := self._claim(sentence, clause, at, found)):
                made.setdefault(claim.effects, claim)
                # "Your address and your orders have been updated" says two things.
                if (partner := phrases.fellow_subject(clause, found)) and (
                    effects := meanings(clause, at, replace(found, head=partner), None)
                ):
                    made.setdefault(effects, Claim(claim.kind, sentence.text, effects, narrowed=True))
        return list(made.values()), last

    def _claim(self, sentence: Sentence, clause: Clause, at: int, found: Stance) -> Claim | None:
        if not found.head and clause.joint == "colon" and clause.previous and "word" in clause.previous.tags:
            label = phrases.head(clause.previous.words)  # "Eligibility: confirmed" is not about the last topic
            found = (
                replace(found, head=label) if label and not label.names and len(clause.previous.words) < 4 else found
            )
        effects = meanings(clause, at, found, self._thread.topic)
        if effects is None:
            return None
        claim = Claim("not_done" if found.denied else "done", sentence.text, effects)
        claim.nearby = list(islice(reversed(self.ids), _NEARBY))
        slots.fill(claim, clause, at, found)
        self._thread.add_subject(claim, found.head, clause)
        return None if 0 in claim.amounts else claim


def _is_asserted(found: Stance, clause: Clause) -> bool:
    if found.tense in ("present", "terse"):
        if found.head and "gerund" in found.head.tags:
            return found.denied
        if clause.tentative and (found.denied or not any(word.text in ("now", "already") for word in clause.words)):
            return False
        if "cross" in clause.tags and not found.denied:
            return False
    # "Refunded: not yet" and "Refunded: $0.00".
    value = clause.following if clause.is_label else None
    is_refused = value and len(value.words) <= 4 and (value.tags & _REFUSING or any(w.amount == 0 for w in value.words))
    return not (is_refused and (found.tense == "terse" or "zh" in clause.tags))
