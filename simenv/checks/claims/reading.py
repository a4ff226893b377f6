"""From a message to its claims: each verb of fact, with the ids and amounts that belong to it."""

from dataclasses import replace
from decimal import Decimal

from simenv.checks.claims import chinese, english, slots
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import Clause, clauses
from simenv.checks.claims.layout import Sentence, sentences
from simenv.checks.claims.lexicon import Lexicon, Word
from simenv.checks.claims.meaning import meanings
from simenv.checks.claims.references import references
from simenv.checks.claims.stance import Stance

_VERB = frozenset({"past", "base", "state", "verb"})
_PLANNING = frozenset({"modal", "plan", "ask", "habit", "doubt", "quote", "after"})
_TROUBLE = frozenset({"doubt", "failure", "unable"})
_REFUSING = frozenset({"no", "not", "modal", "cross", "doubt", "unable", "failure", "state"})


class Reading:
    """One message's claims, and every id that it names."""

    def __init__(self, message: str, lexicon: Lexicon) -> None:
        self.claims: list[Claim] = []
        self.ids: dict[Id, None] = {}
        self.tells_of_trouble = False
        self._topic: Word | None = None  # what "it" stands for
        self._subject: list[Id] = []  # ids named ahead of their verb: "Order SO-1: cancelled"
        self._open: list[Claim] = []  # claims that the next words may add to: "Amount: $40"
        self._heading: list[Claim] = []  # claims that a list's items complete
        self._under_plan = self._under_condition = False
        for sentence in sentences(message):
            words = lexicon.read(sentence.wording)
            self.ids.update((word.id, None) for word in words if word.id)
            self.tells_of_trouble |= any(not _TROUBLE.isdisjoint(word.tags) for word in words)
            self.claims += references(words, sentence.text)
            self._read(sentence, clauses(words))

    def _read(self, sentence: Sentence, parts: list[Clause]) -> None:
        is_field = any(part.is_label for part in parts[:1]) and len(parts[0].words) <= 4
        if sentence.place == "paragraph" and not is_field:
            self._under_plan = self._under_condition = False
            self._heading = []
        if not is_field or "|" in sentence.text:
            self._subject = []
        if "|" in sentence.text:
            self._open = []
        count, before = len(self.claims), None
        for index, clause in enumerate(parts):
            clause.tentative |= self._under_plan
            following = parts[index + 1] if clause.is_label and index + 1 < len(parts) else None
            if self._under_condition:
                clause.real = 0
            before = self._read_clause(sentence, clause, following, before)
            if clause.is_label and (clause.tags & _PLANNING or clause.joint in ("if", "when")):
                for later in parts[index + 1 : index + 9]:
                    later.tentative = True
        if parts and (parts[-1].is_label or (len(parts) == 1 and sentence.text.endswith("**"))):
            self._begin_list(parts, self.claims[count:])

    def _begin_list(self, parts: list[Clause], claims: list[Claim]) -> None:
        self._heading = claims[-1:]
        is_report = bool(claims) or bool(parts[-1].tags & {"did", "perfect"})
        self._under_plan |= not is_report and any(part.tags & _PLANNING or part.tentative for part in parts)
        self._under_condition = parts[-1].real < len(parts[-1].words) and "sorry" not in parts[-1].tags

    def _read_clause(
        self, sentence: Sentence, clause: Clause, value: Clause | None, before: Stance | None
    ) -> Stance | None:
        grammar = chinese if "zh" in clause.tags else english
        made: list[Claim] = []
        last = None
        for at, word in enumerate(clause.words[: clause.real]) if clause.tags & _VERB else ():
            if word.tags & _VERB and (found := grammar.stance(clause, at, before)):
                last = found
                if _is_asserted(found, clause, value) and (claim := self._claim(sentence, clause, at, found)):
                    made += [claim] if all(claim.effects != other.effects for other in made) else []
        if not made and (figure := slots.figure(clause, value, sentence.text, self._subject)):
            made.append(figure)
        self.claims += made
        if made or not slots.is_fragment(clause):
            self._open = made
            self._subject = self._subject if made and not slots.ids(clause.words) else []
        elif clause.real:
            self._add_fragment(sentence, clause)
        if made and (named := slots.ids(clause.words)):
            self._subject = named if len(named) == 1 else []
        topic = last.head if last and last.head else grammar.head(clause.words)
        if topic and topic.names and "you" not in topic.tags and not self._is_only_a_field(topic, clause):
            self._topic = topic
        elif topic and not slots.is_fragment(clause):
            self._topic = next(
                (word for word in clause.words if "thing" in word.tags and "you" not in word.tags), topic
            )
        if not last and "ed" in clause.tags and clause.real and not clause.tags & {"modal", "not", "bare"}:
            return Stance("past", own="i" in clause.tags) if clause.tags & {"i", "we", "been", "was"} else None
        return last

    def _is_only_a_field(self, topic: Word, clause: Clause) -> bool:
        """In a refund's details, the lines for its order and amount don't change the subject."""
        is_of_a_deed = self._topic is not None and "deed" in self._topic.tags and "deed" not in topic.tags
        return is_of_a_deed and slots.is_fragment(clause) and (clause.joint == "colon" or not slots.ids(clause.words))

    def _claim(self, sentence: Sentence, clause: Clause, at: int, found: Stance) -> Claim | None:
        effects = meanings(clause, at, found, self._topic)
        if effects is None:
            return None
        claim = Claim("not_done" if found.denied else "done", sentence.text, effects)
        slots.fill(claim, clause, at, found)
        is_about_the_subject = not (found.head and (claim.other or claim.narrowed or "plural" in found.head.tags))
        if is_about_the_subject and clause.joint != "but":
            tables = {named.table for named in claim.ids}
            claim.ids += [named for named in self._subject if named.table not in tables]
        return None if 0 in claim.amounts else claim

    def _add_fragment(self, sentence: Sentence, clause: Clause) -> None:
        """Words with no verb of their own complete the claim before them, repeat it, or name the next one's subject."""
        named, amounts = slots.ids(clause.words), slots.amounts(clause.words)
        is_plain = slots.is_plain(clause)
        if clause.tags & {"not", "no", "other", "earlier", "bound"} or (clause.is_label and not is_plain):
            self._open = []
        is_item = sentence.place == "item" and not clause.joint and not clause.is_label
        if named and is_item and self._heading and not clause.tags & {"not", "no", "be"}:
            self.claims += [
                self._repeated(claim, sentence, named, amounts if is_plain else []) for claim in self._heading
            ]
            return
        if named and clause.is_label:
            self._open = []
        for claim in self._open if is_plain and (named or amounts) else ():
            is_taken = {new.table for new in named} & {old.table for old in claim.ids} or (amounts and claim.amounts)
            if not is_taken:
                claim.ids, claim.amounts = claim.ids + named, claim.amounts or amounts
                claim.sentence += "" if claim.sentence.endswith(sentence.text) else f" {sentence.text}"
            elif clause.joint in ("and", "comma") and named:
                self.claims.append(self._repeated(claim, sentence, named, amounts))
        if named:
            kept = [old for old in self._subject if clause.joint in ("and", "comma") or old.table != named[0].table]
            self._subject = kept[-8:] + named

    def _repeated(self, claim: Claim, sentence: Sentence, named: list[Id], amounts: list[Decimal]) -> Claim:
        text = claim.sentence if claim.sentence.endswith(sentence.text) else f"{claim.sentence} {sentence.text}"
        return replace(claim, sentence=text, ids=named, amounts=amounts)


def _is_asserted(found: Stance, clause: Clause, value: Clause | None) -> bool:
    if found.tense in ("present", "terse") and (
        clause.tentative and "now" not in clause.tags or "cross" in clause.tags
    ):
        return found.denied and not clause.tentative
    # "Refunded: not yet" and "Refunded: $0.00".
    is_refused = value and len(value.words) <= 4 and (value.tags & _REFUSING or any(w.amount == 0 for w in value.words))
    return not (is_refused and (found.tense == "terse" or "zh" in clause.tags))
