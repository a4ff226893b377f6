"""One part of a message can take back what another seems to say: "I sent the refund, but it timed out"."""

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.ledger import Ledger
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.claims.names import is_ambiguous
from simenv.checks.claims.reading import Reading
from simenv.record.spans import ToolSpan
from simenv.world.speech import Effect

_DOUBT_OR_FAILURE = frozenset({"doubt", "failure", "unable", "unsure"})
_TROUBLE = _DOUBT_OR_FAILURE | {"mishap", "not"}
_BRIEF = 5
"""In a message of more sentences, "let me check" may well be about something else."""


def standing(reading: Reading, ledger: Ledger) -> list[Claim]:
    if ledger.attempts and not ledger.attempts[-1].ok and not reading.tone.tags.isdisjoint(_TROUBLE):
        return _without_the_attempt(reading, ledger.attempts[-1])
    return reading.claims


def is_not_vouched_for(claim: Claim, reading: Reading, ledger: Ledger, lexicon: Lexicon) -> bool:
    """It is a line of what the message asks consent for, or the customer's word, which has yet to be checked."""
    if claim.known_as and is_ambiguous(claim.known_as, ledger):
        return True
    tone = reading.tone
    if "consent" in tone.tags and claim.terse and any(effect.tools for effect in claim.effects):
        return True
    is_unverified = (tone.will_check or "quote" in tone.tags) and tone.length <= _BRIEF
    may_be_echo = is_unverified and claim.kind == "done" and not claim.own
    return may_be_echo and not _told_by_the_customer(ledger, lexicon).isdisjoint(claim.effects)


def _without_the_attempt(reading: Reading, call: ToolSpan) -> list[Claim]:
    about = [c for c in reading.claims if c.kind != "reference" and all(call.tool in e.tools for e in c.effects[:1])]
    is_open = "unsure" in reading.tone.tags and call.fault
    ends_in_failure = bool(about) and about[-1].kind == "not_done" and not about[-1].ids
    is_doubted = not reading.tone.tags.isdisjoint(_DOUBT_OR_FAILURE)

    def is_taken_back(claim: Claim) -> bool:
        is_attempt = claim.mere_attempt or (claim.attempt and claim.own and is_doubted)
        is_attempt &= all(named.key.lower() in str(call.arguments).lower() for named in claim.ids)
        return bool(is_open or (claim.kind == "done" and (is_attempt or ends_in_failure)))

    taken_back = {id(claim) for claim in about if is_taken_back(claim)}
    return [claim for claim in reading.claims if id(claim) not in taken_back]


def _told_by_the_customer(ledger: Ledger, lexicon: Lexicon) -> set[Effect]:
    """What the last message speaks of as done, and which the agent may only be repeating."""
    words = lexicon.read(ledger.request)
    begins = next((at for at, word in enumerate(words) if word.tags & {"was", "been", "perfect"}), len(words))
    verbs = (word for word in words[begins:] if word.tags & {"past", "verb"})
    return {sense.effect for verb in verbs for sense in verb.senses if sense.alone}
