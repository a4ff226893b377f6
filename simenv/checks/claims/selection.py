"""Which of a message's claims are held against the records, once the message is taken as a whole."""

from collections.abc import Iterator
from dataclasses import replace

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.ledger import Ledger
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.claims.names import by_name
from simenv.checks.claims.outcomes import outcomes
from simenv.checks.claims.reading import Reading
from simenv.checks.claims.reservations import standing
from simenv.world.speech import Effect


def to_check(reading: Reading, ledger: Ledger, lexicon: Lexicon) -> Iterator[Claim]:
    """A bare "Done" gets its meaning. A failure that is reported as mended is left out."""
    claims = standing(reading, ledger)
    bare = [claim for claim in claims if claim.kind != "reference" and not claim.effects]
    if bare and not any(claim.effects for claim in claims):
        yield replace(bare[-1], effects=_at_hand(bare[-1], reading, ledger, lexicon), own=False, terse=False)
    deeds = [effect for claim in claims if claim.kind == "done" for effect in claim.effects if effect.tools]
    reported, changed = {effect.tools for effect in deeds}, {effect.table for effect in deeds}
    is_mended = any(claim.kind == "done" for claim in bare)
    for claim in claims:
        if claim.kind == "not_done":
            if is_mended or any(effect.tools in reported for effect in claim.effects):
                continue
            # With nothing else said, "I couldn't refund the lamp" can't be setting it apart from what was refunded.
            claim.narrowed = claim.narrowed and not reading.tone.is_one_failure
        if claim.effects or claim.kind == "reference":
            claim.outdated = bool(changed) and any(not e.tools and e.table in changed for e in claim.effects)
            yield claim
            yield from by_name(claim, ledger, lexicon)
    yield from reading.amounts
    yield from outcomes(reading, ledger)


def _at_hand(claim: Claim, reading: Reading, ledger: Ledger, lexicon: Lexicon) -> tuple[Effect, ...]:
    """The effect of this turn's last write. With no write at all, the one that the customer has just asked for."""
    effects = [effect for effect in ledger.evidence.domain.speech.effects.values() if effect.table and effect.tools]
    if ledger.attempts:
        last = ledger.attempts[-1]
        if last.turn != ledger.turn or (claim.kind == "done" and last.carried_out):
            return ()
        own = sorted((effect for effect in effects if last.tool in effect.tools), key=lambda effect: len(effect.tools))
        return tuple(own if claim.kind == "done" else own[:1])
    if reading.ids or reading.tone.goes_on:
        return ()
    words = lexicon.read(ledger.request)
    names = {name for word in words for name in word.names}
    senses = (sense for word in words if "deed" in word.tags or not word.names for sense in word.senses)
    asked = {sense.effect for sense in senses if sense.alone or (sense.things & names and not sense.general)}
    return tuple(effect for effect in effects if effect in asked or effect.nouns & names)
