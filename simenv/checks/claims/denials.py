"""Claims that something failed or has not happened, held against the ledger."""

from itertools import islice, takewhile

from simenv.checks.claims.claim import Claim, Contradiction, Id
from simenv.checks.claims.ledger import Ledger
from simenv.checks.claims.matching import add_up, brings_about, cents, has_amount
from simenv.checks.claims.scope import fits, named_ids, rows_meant, written_rows
from simenv.record.changes import Row
from simenv.record.spans import ToolSpan
from simenv.world.speech import Effect


def happened_after_all(claim: Claim, effect: Effect, ledger: Ledger, believed: bool) -> Contradiction | None:
    if not (table := effect.table) or claim.other or claim.earlier:
        return None
    ids = named_ids(claim, table, ledger)
    is_of_the_past = effect.tools and not (claim.own or ledger.attempts or claim.sentence.endswith(("?", "？")))
    at_hand = (ids or _only_one_discussed(table, ledger)) if is_of_the_past else []
    names_the_row = any(named.table == table for named in ids) and not effect.changes and not claim.own
    if not effect.tools or names_the_row:
        rows = _standing(claim, effect, ids, ledger, believed)
    elif (at_hand or (claim.ever and ids)) and not (claim.narrowed or ledger.was_misled):
        rows = _on_record(claim, effect, ids or at_hand, ledger, believed)
    else:
        rows = _committed(claim, effect, ids, ledger, believed)
    kind = "denied" if effect.tools else "wrong_status"
    return Contradiction(kind, f"the records show that {effect.name}", table, tuple(rows)) if rows else None


def _only_one_discussed(table: str, ledger: Ledger) -> list[Id]:
    found = list(islice((n for n in ledger.discussed if n.table != table and ledger.links(table, n.table)), 2))
    return found if len(found) == 1 else []


def _on_record(claim: Claim, effect: Effect, ids: list[Id], ledger: Ledger, believed: bool) -> list[Row]:
    """Earlier rows count if it says "never", or if they leave nothing to be meant: the order was refunded in full."""
    rows = [row for named in ids for row in ledger.rows(str(effect.table), named, believed) if effect.holds(row)]
    figures = (e for e in ledger.evidence.domain.speech.effects.values() if e.labels and e.table == ids[0].table)
    wholes = (add_up(figure, list(ledger.rows(ids[0].table, ids[0], believed))) for figure in figures)
    is_used_up = ids[0].table != effect.table and cents(add_up(effect, rows)) in map(cents, filter(None, wholes))
    return rows if (claim.ever or is_used_up) and has_amount(claim, effect, rows) else []


def _standing(claim: Claim, effect: Effect, ids: list[Id], ledger: Ledger, believed: bool) -> list[Row]:
    """The rows that can be meant, if it is so of every one of them."""
    table = str(effect.table)
    meant = (row for named in ids for row in ledger.rows(table, named, believed))
    rows = list(meant if ids else rows_meant(claim, effect, ledger, believed))
    # An order that was cancelled already could indeed not be cancelled.
    was_tried = any(call.tool in effect.tools for call in ledger.attempts)
    was_so_before = was_tried and not all(ledger.changes_of(table, row) for row in rows)
    is_clear = bool(ids) or claim.of_record or not claim.narrowed
    return rows if is_clear and not was_so_before and all(map(effect.holds, rows)) else []


def _committed(claim: Claim, effect: Effect, ids: list[Id], ledger: Ledger, believed: bool) -> list[Row]:
    """The row that the agent's own call wrote."""
    table = str(effect.table)
    for row in written_rows(table, ledger, believed):
        if effect.holds(row) and fits(row, table, ids, ledger) and has_amount(claim, effect, [row]):
            causes = (ledger.evidence.spans[c.span] for c in ledger.changes_of(table, row) if brings_about(c, effect))
            if any(isinstance(call, ToolSpan) and _is_meant(call, claim, effect, ledger) for call in causes):
                return [row]
    return []


def _is_meant(call: ToolSpan, claim: Claim, effect: Effect, ledger: Ledger) -> bool:
    """The denial can only be about this call, and not about one that did fail or a request that was declined."""
    if call.tool not in effect.tools or not call.turn:
        return False
    if _denies_all(claim, effect, ledger):
        return call.turn == ledger.turn
    if _has_rival(call, claim, effect, ledger):
        return False
    is_exact = bool(claim.ids and (claim.amounts or not effect.amounts))
    if is_exact or (not call.ok and effect.table not in ledger.reported):
        return True
    is_only_one = bool(claim.ids) or _names(call, [n for n in ledger.discussed if n.table != effect.table])
    return call.turn == ledger.turn and not claim.narrowed and is_only_one


def _denies_all(claim: Claim, effect: Effect, ledger: Ledger) -> bool:
    """It says "neither", and there were just two requests."""
    recent = takewhile(lambda call: call.turn == ledger.turn, reversed(ledger.attempts))
    return claim.both and not claim.narrowed and sum(call.tool in effect.tools for call in recent) == 2


def _has_rival(call: ToolSpan, claim: Claim, effect: Effect, ledger: Ledger) -> bool:
    """Another request of the same kind did fail."""
    for other in reversed(ledger.attempts):
        if other.turn < call.turn:
            break
        has_failed = other.tool in effect.tools and not other.carried_out and (other.id > call.id or not other.fault)
        if has_failed and other.params_without_key != call.params_without_key and _names(other, claim.ids):
            return True
    return False


def _names(call: ToolSpan, ids: list[Id]) -> bool:
    return all(named.key.lower() in str(call.arguments).lower() for named in ids)
