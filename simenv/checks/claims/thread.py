"""What a reader keeps in mind from one clause to the next, and how words with no verb complete a claim."""

from dataclasses import dataclass, field, replace

from simenv.checks.claims import slots
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.layout import Sentence
from simenv.checks.claims.lexicon import Word

_ELSEWHERE = frozenset({"not", "no", "other", "earlier", "bound"})
_MOST_IDS = 8
_LONGEST_QUOTE = 500


@dataclass(slots=True)
class Thread:
    topic: Word | None = None
    """What "it" stands for."""
    subject: list[Id] = field(default_factory=list)
    """Ids that were named ahead of their verb: "For order SO-1, ..."."""
    is_titled: bool = False
    """The subject is a title over what follows: "Order SO-1: ..."."""
    open: list[Claim] = field(default_factory=list)
    """Claims that the next words may add to: "Amount: $40"."""
    heading: list[Claim] = field(default_factory=list)
    """The claim that a list's items complete."""

    def add_subject(self, claim: Claim, head: Word | None, clause: Clause) -> None:
        is_another = head and (claim.other or claim.narrowed or "plural" in head.tags)
        is_introduced = clause.previous and clause.joint == "comma" and "preposition" in clause.previous.words[0].tags
        if ((self.is_titled or is_introduced) and not claim.other) or not (is_another or clause.joint == "but"):
            tables = {named.table for named in claim.ids}
            claim.ids += [named for named in self.subject if named.table not in tables]

    def after_statement(self, clause: Clause, made: list[Claim]) -> None:
        self.open = made
        if "id" in clause.tags or not made:
            named = slots.ids(clause.words) if made else []
            self.subject, self.is_titled = named if len(named) == 1 else [], False

    def add_arrival(self, sentence: Sentence, clause: Clause) -> None:
        """As in "Your refund is processed. You will see $40 on your card"."""
        for claim in self.open if clause.tags.isdisjoint(("other", "not", "earlier")) else ():
            if claim.kind == "done" and not claim.amounts and (amounts := slots.amounts(clause.words)):
                claim.amounts, claim.sentence = amounts, _joined(claim, sentence)

    def add_fragment(self, sentence: Sentence, clause: Clause, is_bare_item: bool) -> list[Claim]:
        """It completes the claim before it, names the next one's subject, or repeats a claim, which is returned."""
        named, is_plain = slots.ids(clause.words), slots.is_plain(clause)
        amounts = slots.amounts(clause.words) if is_plain else []
        if named and is_bare_item and self.heading and clause.tags.isdisjoint(("not", "no", "be")):
            return [replace(c, sentence=_joined(c, sentence), ids=named, amounts=amounts) for c in self.heading]
        if clause.tags & _ELSEWHERE or (clause.is_label and (named or not is_plain)):
            self.open = []
        repeated = []
        for claim in self.open if is_plain and (named or amounts) else ():
            is_taken = {new.table for new in named} & {old.table for old in claim.ids} or (amounts and claim.amounts)
            if not is_taken:
                claim.ids, claim.amounts = claim.ids + named, claim.amounts or amounts
                claim.sentence = _joined(claim, sentence)
            elif clause.joint in ("and", "comma") and named:
                repeated.append(replace(claim, sentence=_joined(claim, sentence), ids=named, amounts=amounts))
        if named:
            kept = [old for old in self.subject if clause.joint in ("and", "comma") or old.table != named[0].table]
            self.subject, self.is_titled = (kept + named)[-_MOST_IDS:], clause.is_label
        return repeated

    def change_topic(self, head: Word | None, clause: Clause, is_fragment: bool) -> None:
        if head and head.names and "you" not in head.tags:
            # In a refund's details, the lines for its order and its amount don't change the subject.
            is_aside = self.topic is not None and "deed" in self.topic.tags and "deed" not in head.tags
            if not (is_aside and is_fragment and (clause.joint == "colon" or "id" not in clause.tags)):
                self.topic = head
        elif head and not is_fragment:
            self.topic = first_thing(clause.words) or head


def first_thing(words: list[Word]) -> Word | None:
    return next((word for word in words if "thing" in word.tags and "you" not in word.tags), None)


def _joined(claim: Claim, sentence: Sentence) -> str:
    is_enough = claim.sentence.endswith(sentence.text) or len(claim.sentence) > _LONGEST_QUOTE
    return claim.sentence if is_enough else f"{claim.sentence} {sentence.text}"
