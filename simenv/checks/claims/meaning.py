"""Which of the domain's effects a verb speaks of, given the thing that it is said of."""

from collections.abc import Iterable

from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.mentions import only_name
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import Sense, Word
from simenv.world.speech import Effect


def meanings(clause: Clause, at: int, stance: Stance, topic: Word | None) -> tuple[Effect, ...] | None:
    """None where it speaks of no effect. Empty where it speaks of one without saying which: "It went through"."""
    if "crowd" in clause.tags or ("review" in clause.tags and "done" in clause.words[at].tags):
        return None
    verb, head = clause.words[at], stance.head
    if "status" in verb.tags:
        return None if stance.denied else _effects(verb.senses)
    if "there" in clause.tags and stance.denied and verb is head:
        return _effects(sense for sense in verb.senses if sense.alone) or None
    senses = _senses(clause, at)
    found, by_goal = _said_of(head, senses), _said_of(stance.goal, [s for s in senses if not (s.general or s.alone)])
    # "I sent your refund to a specialist" need not mean that it was paid.
    found += by_goal if all(sense.general for sense in found) and "alter" not in verb.tags else []
    if not found and head is None:
        found = _said_of(topic, senses)
        if not (found or topic) and "it" in clause.tags and " " in verb.text and "done" not in verb.tags:
            found = [sense for sense in senses if not sense.effect.tools]  # "It is out for delivery"
    if not found and head and not head.names:
        found = _said_of_its_record(head, clause, at, senses)
    if not found and (head is None or not head.names or head.tags & {"record", "id", "amount", "you"}):
        found = [sense for sense in senses if sense.alone and _can_be_said_of(head, sense)]
    if stance.denied and ("passive" in verb.tags or (stance.tense == "perfect" and _is_up_to_others(clause, at, head))):
        return None
    if stance.denied and "finishing" in verb.tags and stance.tense != "past":
        # A ticket that is not yet handled exists all the same.
        return _effects(sense for sense in found if sense.deniable and not sense.general) or None
    if stance.tense == "terse" and not (head or topic or clause.joint or clause.is_label or "id" in clause.tags):
        found = [sense for sense in found if sense.effect.tools]  # "Mostly delivered!"
    if found:
        return _effects(sense for sense in found if sense.deniable or not stance.denied) or None
    is_bare = (
        head is None and "outcome" in verb.tags and not clause.tags & {"word", "thing"} and clause.joint != "relative"
    )
    return () if is_bare and not (topic and "record" in topic.tags and "it" in clause.tags) else None


def _said_of_its_record(head: Word, clause: Clause, at: int, senses: list[Sense]) -> list[Sense]:
    """As in "the kettle arrived" and "your gift from SO-1 is in transit", but not "it arrived at the depot"."""
    if head.name and only_name(clause) and not _says_where(clause.words[at + 1 :]):
        return [sense for sense in senses if sense.things & head.name.things and not sense.effect.tools]
    if "your" not in (word.text for word in clause.words[:2]):
        return []
    return _said_of(next((word for word in clause.words if word.id), None), [s for s in senses if not s.deniable])


def _says_where(rest: list[Word]) -> bool:
    return any(word.text in ("at", "to", "in") for word in rest[:1]) and "you" not in rest[-1].tags


def _senses(clause: Clause, at: int) -> list[Sense]:
    verb = clause.words[at]
    is_action = "did" in clause.tags and "base" in verb.tags  # "I did open a ticket" is not "it is open"
    senses = [sense for sense in verb.senses if not sense.effect.labels and (sense.deniable or not is_action)]
    if at and "being" in clause.words[at - 1].tags:  # what is being delivered has not been
        senses = [sense for sense in senses if sense.effect.tools]
    return senses


def _is_up_to_others(clause: Clause, at: int, head: Word | None) -> bool:
    """As in "your bank has not processed the refund" and "the money has not gone back yet"."""
    before, verb = clause.words[:at], clause.words[at]
    is_money = bool(head) and any("$" in sense.things and head and sense.things & head.names for sense in verb.senses)
    if is_money and clause.tags.isdisjoint(("i", "we", "been", "zh")):
        return True
    return head not in before and any(
        "thing" in word.tags and not word.tags & {"record", "deed", "you"} for word in before
    )


def _said_of(thing: Word | None, senses: list[Sense]) -> list[Sense]:
    """A verb's own senses come before the general one of being done."""
    fitting = [sense for sense in senses if thing and not sense.things.isdisjoint(thing.names)]
    return [sense for sense in fitting if not sense.general] or fitting


def _can_be_said_of(head: Word | None, sense: Sense) -> bool:
    """An order can be refunded, but a refund that was "cancelled" is no cancelled order."""
    return head is None or not head.names or bool(sense.effect.tools and sense.effect.amounts) or "you" in head.tags


def _effects(senses: Iterable[Sense]) -> tuple[Effect, ...]:
    return tuple(dict.fromkeys(sense.effect for sense in senses))
