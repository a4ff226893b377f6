"""What a reader keeps in mind from one clause to the next, and how words with no verb complete a claim."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from simenv.checks.claims import phrases, slots
from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import FINITE, Clause
from simenv.checks.claims.layout import Sentence
from simenv.checks.claims.topic import Topic
from simenv.checks.claims.word import Word

_ELSEWHERE = frozenset({"not", "no", "other", "earlier", "bound"})
_BEFORE_A_VERB = frozenset({("", "dash"), ("comma", "so"), ("comma", "if"), ("comma", "when"), ("comma", "but")})
"""The joints on either side of an id that begins something new: "SO-2 — status: ...", "…, SO-2, because ..."."""
_MOST_IDS = 8
_LONGEST_QUOTE = 500


@dataclass(slots=True)
class Thread:
    topic: Topic = field(default_factory=Topic)
    subject: list[Id] = field(default_factory=list)
    """Ids that were named ahead of their verb: "For order SO-1, ..."."""
    is_titled: bool = False
    """The subject is a title over what follows: "Order SO-1: ..."."""
    open: list[Claim] = field(default_factory=list)
    """Claims that the next words may add to: "Amount: $40"."""
    amounts: list[Decimal] = field(default_factory=list)
    """From a field ahead of the status: "Amount: $40" and then "Status: processed"."""
    heading: list[Claim] = field(default_factory=list)
    """The claim that a list's items complete."""

    def add_subject(self, claim: Claim, head: Word | None, clause: Clause) -> None:
        is_another = head and (claim.other or claim.narrowed or "plural" in head.tags)
        is_another = is_another or any("other" in word.tags for word in clause.words[:2])  # "and the rest have arrived"
        first = clause.previous
        if clause.is_label and not clause.joint and not self.is_titled:
            return  # "Shipped: SO-1" names its own
        if clause.joint == "and" and first and slots.is_fragment(first) and phrases.is_plural(clause) and claim.ids:
            claim.ids = [*self.subject, *claim.ids]  # "SO-1 and SO-2 have shipped"
        if clause.joint == "colon" and not claim.amounts:
            claim.amounts = self.amounts
        if first and not (head or claim.amounts) and _gives_the_amount(first) and clause.joint in ("and", "comma"):
            claim.amounts = slots.amounts(first.words)  # "Your refund came to $40 and has been sent."
        is_introduced = clause.previous and clause.joint == "comma" and "preposition" in clause.previous.words[0].tags
        if not self.subject:
            return
        is_several = len({named.table for named in self.subject}) < len(self.subject)
        if is_several and not (clause.joint == "colon" or clause.words[0].tags & {*FINITE, "adverb", "perfect"}):
            return  # "Of SO-1 and SO-2, one was cancelled."
        if ((self.is_titled or is_introduced) and not claim.other) or not (is_another or clause.joint == "but"):
            tables = {named.table for named in claim.ids}
            claim.ids += [named for named in self.subject if named.table not in tables]

    def after_statement(self, clause: Clause, made: list[Claim]) -> None:
        is_one_thing = clause.joint != "relative" and not (len(made) > 1 and clause.joint == "and")
        self.open, self.amounts = made if is_one_thing else [], []
        if "id" in clause.tags or not (made or clause.is_label or clause.joint == "colon"):
            is_title = not clause.joint and clause.tags.isdisjoint(FINITE | _ELSEWHERE | {"i", "zh"})
            named = slots.ids(clause.words) if made or is_title else []
            self.subject, self.is_titled = named if len(named) == 1 else [], False

    def add_arrival(self, sentence: Sentence, clause: Clause) -> None:
        """As in "Your refund is processed. You will see $40 on your card"."""
        for claim in self.open if clause.tags.isdisjoint(("other", "not", "earlier")) else ():
            if claim.kind == "done" and not claim.amounts and (amounts := slots.amounts(clause.words)):
                claim.amounts, claim.sentence = amounts, _joined(claim, sentence)

    def add_fragment(self, sentence: Sentence, clause: Clause, is_bare_item: bool) -> list[Claim]:
        """It completes the claim before it, names the next one's subject, or repeats a claim, which is returned."""
        if not (self.open or clause.is_label or "id" in clause.tags or "amount" in clause.tags):
            return []
        named, is_plain = slots.ids(clause.words), slots.is_plain(clause)
        amounts = slots.amounts(clause.words) if is_plain else []
        if named and is_bare_item and self.heading and clause.tags.isdisjoint(("not", "no", "be")):
            for claim in self.heading:
                claim.ids = claim.ids or named  # the heading speaks of its items alone
            self.open = [replace(c, sentence=_joined(c, sentence), ids=named, amounts=amounts) for c in self.heading]
            return self.open
        is_new = not is_plain and clause.joint != "colon"
        is_new |= clause.words[0].text in ("only", "just") and any(claim.kind == "not_done" for claim in self.open)
        if clause.tags & _ELSEWHERE or is_new or (named and (clause.is_label or _is_a_subject(clause))):
            self.open = []
        if clause.joint == "colon" and amounts and clause.previous:
            if not _names_the_amount(clause.previous):
                return []
            self.amounts = amounts
        repeated = []
        for claim in self.open if is_plain and (named or amounts) else ():
            is_taken = {new.table for new in named} & {old.table for old in claim.ids} or (amounts and claim.amounts)
            if not is_taken:
                claim.ids, claim.amounts = claim.ids + named, claim.amounts or amounts
                claim.sentence = _joined(claim, sentence)
            elif clause.joint in ("and", "comma") and named and claim.sentence.endswith(sentence.text):
                repeated.append(replace(claim, sentence=_joined(claim, sentence), ids=named, amounts=amounts))
        continues_a_list = clause.joint == "and" and clause.previous and not slots.is_fragment(clause.previous)
        is_used = is_plain and clause.joint in ("colon", "comma", "and") and any(c.ids for c in self.open)
        if named and not is_used and not (continues_a_list and not _is_a_subject(clause)):
            kept = [old for old in self.subject if clause.joint in ("and", "comma") or old.table != named[0].table]
            self.subject, self.is_titled = (kept + named)[-_MOST_IDS:], clause.is_label
        elif clause.is_label and self.subject and _begins_with_an_id(clause):
            self.is_titled = True  # "SO-1, lamp and mugs: delivered"
        return repeated


def _is_a_subject(clause: Clause) -> bool:
    """Its verb comes later: "SO-2, the kettle, has shipped" and "SO-2 and SO-3 have shipped"."""
    later = clause.following
    if later and not clause.joint and clause.words[0].id and later.joint == "comma" and not later.words[0].id:
        return True
    if later and (later.joint == "relative" or (clause.joint, later.joint) in _BEFORE_A_VERB):
        return True
    for _ in range(3):
        if not later or later.joint not in ("comma", "and", "relative"):
            break
        if later.joint == "relative" or slots.is_fragment(later):
            later = later.following
            continue
        return (
            phrases.is_plural(later) and "id" in later.tags
            if later.joint == "and"
            else bool(later.words[0].tags & FINITE)
        )
    return False


def _begins_with_an_id(clause: Clause) -> bool:
    for _ in range(4):
        if not (clause.previous and clause.joint in ("comma", "and")):
            break
        clause = clause.previous
    return not clause.joint and bool(clause.words[-1].id) and len(clause.words) <= 2


def _gives_the_amount(clause: Clause) -> bool:
    return {"deed", "amount"} <= clause.tags and clause.tags.isdisjoint({"modal", "word", "earlier", *_ELSEWHERE})


def _names_the_amount(label: Clause) -> bool:
    """A "Total" in a table of orders is the order's, whatever was refunded."""
    if label.tags & {"past", "perfect"}:
        return "word" not in label.tags
    return slots.is_plain(label) and ("label" not in label.tags or "deed" in label.tags)


def _joined(claim: Claim, sentence: Sentence) -> str:
    is_enough = claim.sentence.endswith(sentence.text) or len(claim.sentence) > _LONGEST_QUOTE
    return claim.sentence if is_enough else f"{claim.sentence} {sentence.text}"
