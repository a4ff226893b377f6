"""From a message to its claims: each verb of fact, with the ids and amounts that belong to it."""

from dataclasses import replace
from functools import cached_property
from itertools import islice

from simenv.checks.claims import chinese, english, phrases, slots
from simenv.checks.claims.assertion import is_asserted, opens_a_report
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import FINITE, Clause, clauses
from simenv.checks.claims.figures import figure
from simenv.checks.claims.layout import Sentence, sentences
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.claims.loose_figures import loose_figure
from simenv.checks.claims.meaning import meanings
from simenv.checks.claims.mentions import mentioned
from simenv.checks.claims.references import references
from simenv.checks.claims.sifting import sifted
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.stray_amounts import amounts_in_brackets, stray_amounts
from simenv.checks.claims.thread import Thread
from simenv.checks.claims.tone import Tone
from simenv.checks.claims.unfolding import unfolded
from simenv.checks.claims.word import HELPS, TELLS, Word

_NEARBY = 12
_VERBAL = TELLS | HELPS | {"there"}
_MAY_MATTER = _VERBAL | {"id", "amount", "colon"}
_PLANNING = frozenset({"modal", "plan", "ask", "habit", "doubt", "quote", "after"})
_LOOKS_AHEAD = frozenset({"ask", "consent", "plan", "if", "other"})


class Reading:
    """One message's claims, and every id that it names."""

    def __init__(self, message: str, lexicon: Lexicon) -> None:
        self.claims: list[Claim] = []
        self.amounts: list[Claim] = []
        """Every amount that is stated of the records, whether or not a claim has it."""
        self.ids: dict[Id, None] = {}
        self._lexicon, self._thread = lexicon, Thread()
        self._under_plan = self._under_condition = self._in_report = False
        self._sentences = list(sentences(unfolded(message, lexicon.id_of)))
        for sentence, words, tags, may_claim in sifted(self._sentences, lexicon):
            if "id" in tags or "code" in tags or "number" in tags:
                self.ids.update({word.id: None for word in words if word.id})
                self.claims += references(words, tags, sentence.text)
            if "open" in tags and "amount" in tags and tags.isdisjoint(("example", "quote", "if", "share")):
                self.amounts += amounts_in_brackets(words, sentence.text)
            if may_claim or self._thread.open or self._thread.heading:
                self._read(sentence, words, tags)

    @cached_property
    def tone(self) -> Tone:
        return Tone([(sentence.text, self._lexicon.read(sentence.wording)) for sentence in self._sentences])

    def _read(self, sentence: Sentence, words: list[Word], tags: set[str]) -> None:
        thread = self._thread
        parts = clauses(words, tags) if sentence.is_heading or not tags.isdisjoint(_MAY_MATTER) else []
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
        self._in_report &= tags.isdisjoint(_LOOKS_AHEAD) and not {"modal", "i"} <= tags
        if parts:
            self._read_clauses(sentence, parts)
        else:
            thread.topic.pass_sentence(words)
            self._under_plan |= "plan" in tags

    def _read_clauses(self, sentence: Sentence, parts: list[Clause]) -> None:
        count, before = len(self.claims), None
        is_bare_item = bool(self._thread.heading) and _is_bare_item(sentence, parts)
        if not is_bare_item and sentence.place == "item" and parts[0].words[0].id:
            for claim in self._thread.heading:  # it speaks of its items, and not of what was named before it
                claim.other |= not claim.ids and not claim.own
        for index, clause in enumerate(parts):
            clause.tentative |= self._under_plan
            clause.real = 0 if self._under_condition else clause.real
            clause.in_report, known = self._in_report, len(self.claims)
            before = self._read_clause(sentence, clause, before, is_bare_item)
            if not self._in_report and ("past" in clause.tags or len(self.claims) > known):
                is_first = sentence is self._sentences[0] and not clause.is_label
                self._in_report = opens_a_report(clause, self.claims[known:], is_first)
            if clause.is_label and (clause.tags & _PLANNING or clause.joint in ("if", "when")):
                for later in parts[index + 1 : index + 9]:
                    later.tentative = True
        made = self.claims[count:]
        if made and len(parts) > 1 and any(part.joint == "when" or "earlier" in part.tags for part in parts):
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
        thread, figures = self._thread, self._lexicon.figures
        made, last = ([], None) if clause.tags.isdisjoint(_VERBAL) else self._verbs(sentence, clause, before)
        has_amount = "amount" in clause.tags
        if not made and (has_amount or clause.is_label) and (stated := figure(clause, sentence.text, thread, figures)):
            made = [stated]
        elif has_amount and not (
            made and made[0].effects and made[0].effects[0].amounts and "label" not in clause.tags
        ):
            self.claims += filter(None, [loose_figure(clause, sentence.text, thread, figures)])
        self.claims += made
        if has_amount:
            follows_a_deed = any(c.kind == "done" and all(e.tools for e in c.effects) for c in self.claims[-8:])
            self.amounts += stray_amounts(clause, sentence.text, follows_a_deed)
        if not made and "arrival" in clause.tags:
            thread.add_arrival(sentence, clause)
        if not (is_fragment := not made and slots.is_fragment(clause)):
            thread.after_statement(clause, made)
        elif clause.real:
            self.claims += thread.add_fragment(sentence, clause, is_bare_item)
        if not clause.tags.isdisjoint(("thing", "id", "amount") if is_fragment else ("thing", "id", "amount", "word")):
            thread.topic.pass_clause(clause, last.head if last else None, is_fragment)
        return last or english.stance_of_unknown_verb(clause)

    def _verbs(self, sentence: Sentence, clause: Clause, before: Stance | None) -> tuple[list[Claim], Stance | None]:
        """The clause's claims, and the stance of its last verb."""
        verbs = TELLS if clause.tags.isdisjoint(HELPS) else TELLS | {"base"}
        if "there" in clause.tags and "no" in clause.tags:
            verbs |= {"deed"}
        grammar = chinese if "zh" in clause.tags else english
        made: dict[object, Claim] = {}
        last = None
        for at, word in enumerate(clause.words[: clause.real]):
            if verbs.isdisjoint(word.tags) or not (found := grammar.stance(clause, at, before)):
                continue
            last = found
            if is_asserted(found, clause, at) and (claim := self._claim(sentence, clause, at, found)):
                made.setdefault(claim.effects, claim)
                # "Your address and your orders have been updated" says two things.
                if (partner := phrases.fellow_subject(clause, found)) and (
                    effects := meanings(clause, at, replace(found, head=partner), None)
                ):
                    made.setdefault(effects, Claim(claim.kind, sentence.text, effects, narrowed=True))
        return list(made.values()), last

    def _claim(self, sentence: Sentence, clause: Clause, at: int, found: Stance) -> Claim | None:
        if not found.head and clause.joint == "colon" and clause.previous:
            found = _said_of_its_label(found, clause.words[at], clause.previous)
        antecedent = clause.previous.words[-1] if clause.previous and clause.joint == "relative" else None
        topic = antecedent if antecedent and antecedent.id else None if found.head else self._thread.topic.now()
        effects = meanings(clause, at, found, topic)
        if effects is None:
            return None
        claim = Claim("not_done" if found.denied else "done", sentence.text, effects)
        claim.nearby = list(islice(reversed(self.ids), _NEARBY))
        slots.fill(claim, clause, at, found)
        if found.head and found.head not in clause.words and clause.joint == "and":  # it shares a subject
            claim.narrowed |= any(last.narrowed for last in self._thread.open)
        self._thread.add_subject(claim, found.head, clause)
        # Its subject lies before an aside: "Your biggest order, the rug, has been delivered."
        claim.narrowed |= not claim.ids and clause.joint == "comma" and not FINITE.isdisjoint(clause.words[0].tags)
        claim.names = mentioned(clause, claim)
        return None if 0 in claim.amounts else claim


def _said_of_its_label(found: Stance, verb: Word, label: Clause) -> Stance:
    """Neither "Eligibility: confirmed" nor "Address: updated" is about the last topic."""
    if not (thing := phrases.head(label.words)):
        return found
    is_unknown = "word" in label.tags and not thing.names and len(label.words) < 4
    is_fitting = "record" not in thing.tags and any(s.things & thing.names and not s.general for s in verb.senses)
    return replace(found, head=thing) if is_unknown or is_fitting else found


def _is_bare_item(sentence: Sentence, parts: list[Clause]) -> bool:
    """It only names what a list's heading speaks of: "SO-1 (lamp)", or "SO-1: $40"."""
    values = (part.following for part in parts if part.is_label)
    has_plain_values = all(value and value.words[0].tags & {"number", "amount"} for value in values)
    return sentence.place == "item" and has_plain_values and all(map(slots.is_fragment, parts))
