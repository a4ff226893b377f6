"""Words with no tense can report or propose: "Address updated". What stands around them tells which."""

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import TELLS

_REFUSING = frozenset({"no", "not", "modal", "cross", "doubt", "unable", "failure", "state"})
_FORMERLY = ("from", "original")


def is_asserted(found: Stance, clause: Clause, at: int) -> bool:
    is_negated = "no" in clause.tags and any("no" in word.tags for word in clause.words[:at])
    if is_negated and not found.denied:
        return False  # a negation that the grammar could not place
    if found.tense in ("present", "terse"):
        if found.head and "gerund" in found.head.tags:
            return found.denied
        if clause.tentative and (found.denied or not any(word.text in ("now", "already") for word in clause.words)):
            return False
        if ("cross" in clause.tags and not found.denied) or _is_a_former_state(clause):
            return False
    # "Refunded: not yet" and "Refunded: $0.00".
    value = clause.following if clause.is_label else None
    is_refused = value and len(value.words) <= 4 and (value.tags & _REFUSING or any(w.amount == 0 for w in value.words))
    return not (is_refused and (found.tense == "terse" or "zh" in clause.tags))


def opens_a_report(clause: Clause, made: list[Claim], is_first: bool) -> bool:
    """As do "All set", "I have submitted both" and "Your order has been updated"."""
    is_own = clause.real and {"i", "have", "past"} <= clause.tags and clause.tags.isdisjoint(("not", "modal"))
    if is_own and any({"past", "finishing"} <= word.tags or word.text == "submitted" for word in clause.words):
        return True
    firm = (claim for claim in made if claim.kind == "done" and (not claim.terse or not claim.effects or is_first))
    return any(all(effect.table and effect.tools for effect in claim.effects) for claim in firm)


def _is_a_former_state(clause: Clause) -> bool:
    """As in "open → resolved" and "Previous status: open"."""
    label = clause.previous if clause.joint == "colon" else None
    if label and len(label.words) <= 3 and (label.tags & {"earlier", "was"} or label.words[0].text in _FORMERLY):
        return True
    return "arrow" in clause.tags and not clause.words[-1].tags.isdisjoint(TELLS)
