"""The rows that a claim can be about."""

from collections.abc import Iterator

from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.ledger import Ledger
from simenv.record.changes import Row
from simenv.world.speech import Effect


def named_ids(claim: Claim, table: str, ledger: Ledger) -> list[Id]:
    """Those of a claim's ids that say something about this table's rows."""
    return [named for named in claim.ids if ledger.links(table, named.table)]


def rows_meant(claim: Claim, effect: Effect, ledger: Ledger, believed: bool) -> Iterator[Row]:
    """Where the claim names no record: all that were written, and those that the talk is about. Newest come first."""
    table = str(effect.table)
    if effect.tools:
        yield from written_rows(table, ledger, believed)
    for named in _context(claim, effect, ledger):
        yield from ledger.rows(table, named, believed)


def written_rows(table: str, ledger: Ledger, believed: bool) -> Iterator[Row]:
    return filter(None, (ledger.version(table, key, believed) for key in reversed(ledger.written[table])))


def _context(claim: Claim, effect: Effect, ledger: Ledger) -> Iterator[Id]:
    table = str(effect.table)
    # "That order was cancelled last week" is about the order at hand, but "last week's refund" may be another's.
    is_open = claim.other or claim.narrowed or (claim.earlier and not any(n.table == table for n in ledger.discussed))
    is_known = False
    for ids in (claim.nearby, reversed(ledger.discussed)):
        for named in ids:
            if ledger.links(table, named.table):
                is_known = True
                yield named
        if is_known and not is_open:
            return
    for named in ledger.seen():
        if ledger.links(table, named.table):
            is_known = True
            yield named
    is_wide = claim.other or not is_known or (claim.earlier and effect.tools and not claim.of_record)
    for record in ledger.evidence.domain.speech.records if is_wide else ():
        (key,) = ledger.evidence.domain.table(record).key
        yield from (Id(record, str(row[key])) for row in ledger.evidence.given.get(record, ()))


def fits(row: Row, table: str, ids: list[Id], ledger: Ledger) -> bool:
    """For each kind of record named, the row belongs to one of them, or to none at all."""
    for target in {named.table for named in ids}:
        keys = {named.key.lower() for named in ids if named.table == target}
        values = [row[column] for column in ledger.links(table, target)]
        if not any(value is None or str(value).lower() in keys for value in values):
            return False
    return True
