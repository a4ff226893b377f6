"""From a message to its claims: each verb of fact, with the ids and amounts that belong to it."""

from dataclasses import replace
from itertools import islice, pairwise

from simenv.checks.claims import chinese, english, phrases, slots
from simenv.checks.claims.assertion import is_asserted, opens_a_report
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import Clause, clauses
from simenv.checks.claims.figures import figure
from simenv.checks.claims.layout import Sentence, sentences
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.claims.loose_figures import loose_figure
from simenv.checks.claims.meaning import meanings
from simenv.checks.claims.references import references
from simenv.checks.claims.sifting import last_that_may_claim
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.thread import Thread, first_thing
from simenv.checks.claims.unfolding import unfolded
from simenv.checks.claims.word import HELPS, TELLS, Word

_NEARBY = 12
_MAY_MATTER = TELLS | HELPS | {"there", "id", "amount", "colon"}
_PLANNING = frozenset({"modal", "plan", "ask", "habit", "doubt", "quote", "after"})
_LOOKS_AHEAD = frozenset({"ask", "consent", "plan", "if", "other"})


class Reading:
    """One message's claims, and every id that it names."""

    def __init__(self, message: str, lexicon: Lexicon) -> None:
        self.claims: list[Claim] = []
        self.ids: dict[Id, None] = {}
        self.tags: set[str] = set()
        """Those of all its words."""
        self.will_check = False
        """It says that something has yet to be looked at."""
        self.goes_on = False
        """It asks for or offers something more than further help."""
        self.is_one_failure = False
        """All that it says is that something failed."""
        self.statements = 0
        self._figures, self._thread = lexicon.figures, Thread()
        self._under_plan = self._under_condition = self._in_report = False
        found = list(sentences(unfolded(message, lexicon.id_of)))
        worded = [lexicon.read(sentence.wording) for sentence in found]
        tagged = [(words, set[str]().union(*[word.tags for word in words])) for words in worded]
        last = last_that_may_claim(tagged)
        last_value = max((at for at, (_, tags) in enumerate(tagged) if "id" in tags or "amount" in tags), default=-1)
        for at, (sentence, (words, tags)) in enumerate(zip(found, tagged, strict=True)):
            self._skim(sentence, words, tags)
            if at <= last or (at <= last_value and (self._thread.open or self._thread.heading)):
                self._read(sentence, words, tags)

    def _skim(self, sentence: Sentence, words: list[Word], tags: set[str]) -> None:
        """What the words tell with no grammar."""
        self.tags |= tags
        self.will_check |= (
            "unsure" in tags
            or (
                not tags.isdisjoint(("checking", "doubt"))
                and tags.isdisjoint(("fact", "if"))
                and not _has_checked(words)
            )
            or {"i", "not"} <= tags
        )
        self.goes_on |= ("ask" in tags or {"modal", "i"} <= tags) and tags.isdisjoint(("other", "if", "arrival"))
        if not tags.isdisjoint(("id", "code", "number")):
            self.ids.update((word.id, None) for word in words if word.id)
            self.claims += references(words, sentence.text)
        self.statements += "word" in tags or sentence.is_heading or not tags.isdisjoint(_MAY_MATTER)
        self.is_one_failure &= self.statements == 1
        if self.statements == 1 and not tags.isdisjoint(("unable", "failure")):
            has_no_reason = all(part.joint in ("", "comma", "fact") for part in clauses(words, tags))
            self.is_one_failure = has_no_reason and not any(word.text == "as" for word in words)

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
            thread.topic = first_thing(words) or thread.topic

    def _read_clauses(self, sentence: Sentence, parts: list[Clause]) -> None:
        count, before = len(self.claims), None
        is_bare_item = bool(self._thread.heading) and _is_bare_item(sentence, parts)
        for index, clause in enumerate(parts):
            clause.tentative |= self._under_plan
            clause.real = 0 if self._under_condition else clause.real
            clause.in_report, known = self._in_report, len(self.claims)
            before = self._read_clause(sentence, clause, before, is_bare_item)
            self._in_report = self._in_report or opens_a_report(
                clause, self.claims[known:], self.statements == 1 and not clause.is_label
            )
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
        if "amount" in clause.tags and not any(claim.kind == "figure" for claim in made):
            self.claims += filter(None, [loose_figure(clause, sentence.text, thread, self._figures)])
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
        verbs = TELLS if clause.tags.isdisjoint(HELPS) else TELLS | {"base"}
        verbs |= {"deed"} if {"there", "no"} <= clause.tags else set()
        grammar = chinese if "zh" in clause.tags else english
        made: dict[object, Claim] = {}
        last = None
        for at, word in enumerate(clause.words[: clause.real]) if clause.tags & verbs else ():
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
        effects = meanings(clause, at, found, antecedent if antecedent and antecedent.id else self._thread.topic)
        if effects is None:
            return None
        claim = Claim("not_done" if found.denied else "done", sentence.text, effects)
        claim.nearby = list(islice(reversed(self.ids), _NEARBY))
        slots.fill(claim, clause, at, found)
        if found.head and found.head not in clause.words and clause.joint == "and":  # it shares a subject
            claim.narrowed |= any(last.narrowed for last in self._thread.open)
        self._thread.add_subject(claim, found.head, clause)
        return None if 0 in claim.amounts else claim


def _has_checked(words: list[Word]) -> bool:
    """As in 已核实 and 查过了."""
    pairs = ((first.tags, second.tags) for first, second in pairwise(words))
    return any(
        ("checking" in one and "complete" in two) or ("perfect" in one and "checking" in two) for one, two in pairs
    )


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
