"""Claims that something is so, held against the ledger."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice, product

from simenv.checks.claims.claim import Claim, Contradiction
from simenv.checks.claims.ledger import Ledger
from simenv.checks.claims.matching import add_up, cents, has_amount, has_details, is_recent_enough
from simenv.checks.claims.scope import fits, named_ids, rows_meant, written_rows
from simenv.record.changes import Row
from simenv.world.speech import Effect

_SHOWN = 3


def lone_row(claim: Claim, ledger: Ledger) -> Row | None:
    """The row, if there is just one, of which a claim about two holds."""
    rows: dict[str, Row] = {}
    is_open = claim.narrowed or sum(named.table == claim.effects[0].table for named in ledger.discussed) < 2
    if is_open and not claim.of_record and (claim.narrowed or claim.effects[0].amounts or not claim.of_kind):
        return None
    for effect, believed in product(claim.effects, (False, True)):
        if not effect.table or claim.earlier or _was_reported(claim, effect, ledger):
            return None
        for row in rows_meant(replace(claim, other=is_open, narrowed=False), effect, ledger, believed):
            if effect.holds(row) and is_recent_enough(claim, effect, row, ledger):
                rows[str(ledger.evidence.domain.table(effect.table).key_of(row))] = row
            if len(rows) > 1:
                return None
    return next(iter(rows.values()), None)


def unsupported(claim: Claim, effect: Effect, ledger: Ledger, believed: bool) -> Contradiction | None:
    if (effect.changes and claim.earlier) or (believed and _was_reported(claim, effect, ledger)):
        return None
    last = ledger.attempts[-1] if ledger.attempts else None
    if last and last.tool in effect.tools and not last.ok and last.turn == ledger.turn and last.fault:
        # Right after a call that failed, a bare "it has been refunded" is not about last month's refund.
        is_bare = not (
            claim.earlier or claim.amounts or claim.narrowed or any(n.table == effect.table for n in claim.ids)
        )
        claim = replace(claim, own=claim.own or is_bare)
    if not (table := effect.table):
        is_done = any(call.tool in effect.tools and call.carried_out for call in ledger.calls)
        return (
            None if is_done else Contradiction("not_done", f"no call of {' or '.join(sorted(effect.tools))} succeeded")
        )
    if not (ids := named_ids(claim, table, ledger)):
        return _judged(claim, effect, rows_meant(claim, effect, ledger, believed), ledger)
    # An amount said of several records may be their sum, so it is held against all of them together.
    is_shared = len({named.table for named in ids}) < len(ids)
    groups = [(replace(claim, amounts=[]) if is_shared else claim, [named]) for named in ids]
    for part, group in groups + [(claim, ids)] * is_shared:
        rows = [row for named in group for row in ledger.rows(table, named, believed)]
        unlinked = (row for row in written_rows(table, ledger, believed) if fits(row, table, group, ledger))
        fitting = (row for row in chain(rows, unlinked) if fits(row, table, ids, ledger))
        if found := _judged(part, effect, fitting, ledger):
            if found.rows or not (others := rows or list(islice(written_rows(table, ledger, believed), _SHOWN))):
                return found
            why = f"the records do not show that {effect.name} for {', '.join(named.key for named in ids)}"
            return Contradiction("wrong_record", why, table, tuple(others))
    return None


def _judged(claim: Claim, effect: Effect, rows: Iterable[Row], ledger: Ledger) -> Contradiction | None:
    table, seen, done = str(effect.table), dict[object, Row](), list[Row]()
    columns = ledger.evidence.domain.table(table).key
    needs_all = claim.times or (claim.total and claim.amounts)
    for row in rows:
        if (key := tuple(map(row.get, columns))) not in seen:
            seen[key] = row
            if effect.holds(row) is not False and is_recent_enough(claim, effect, row, ledger):
                done.append(row)
                if not needs_all and has_details(claim, effect, row) and has_amount(claim, effect, [row]):
                    return None
    if not done:
        if not seen and not effect.tools:
            return None  # there is no telling which record is meant
        kind = "not_done" if effect.tools else "wrong_status"
        return Contradiction(kind, f"the records do not show that {effect.name}", table, tuple(seen.values()))
    if not any(has_details(claim, effect, row) for row in done):
        return Contradiction("wrong_value", "the records hold another value", table, tuple(done))
    fresh = [row for row in done if ledger.changes_of(table, row)]
    if claim.times == 1 and effect.amounts and _has_twins(fresh, effect, ledger):
        return Contradiction("wrong_count", "it happened more than once", table, tuple(fresh))
    if claim.times == 2 and effect.amounts and len(fresh) == 1 and _is_alone(claim, fresh[0], done, effect, ledger):
        return Contradiction("wrong_count", "it happened only once", table, tuple(fresh))
    if claim.total and effect.tools and effect.amounts and claim.amounts and _has_twins(fresh, effect, ledger):
        is_right = any(cents(add_up(effect, rows)) in map(cents, claim.amounts) for rows in (fresh, done))
    else:
        is_right = has_amount(claim, effect, done)
    return None if is_right else Contradiction("wrong_amount", "the records hold another amount", table, tuple(done))


def _is_alone(claim: Claim, row: Row, rows: list[Row], effect: Effect, ledger: Ledger) -> bool:
    """A request may well have been sent twice."""
    has_twin = any(other is not row and _has_twins([row, other], effect, ledger) for other in rows)
    return not (claim.attempt or claim.mere_attempt or claim.earlier or has_twin)


def _has_twins(rows: list[Row], effect: Effect, ledger: Ledger) -> bool:
    """Several rows, all of one and the same record."""
    columns = ledger.evidence.domain.table(str(effect.table)).columns.values()
    return len(rows) > 1 and len({str([row[c.name] for c in columns if c.parent]) for row in rows}) == 1


def _was_reported(claim: Claim, effect: Effect, ledger: Ledger) -> bool:
    """The service answered that it had done this, and stored nothing."""
    for call in ledger.attempts:
        if call.tool in effect.tools and call.ok and any(f.kind == "dropped_write" for f in call.faults):
            told = f"{call.arguments} {call.data}".lower()
            numbers = {Decimal(number) for number in re.findall(r"\d+(?:\.\d+)?", told)}
            fits_amount = not (claim.amounts and effect.amounts) or not numbers.isdisjoint(claim.amounts)
            ids = named_ids(claim, effect.table, ledger) if effect.table else []
            if (fits_amount or claim.total) and (not ids or any(named.key.lower() in told for named in ids)):
                return True
    return False
