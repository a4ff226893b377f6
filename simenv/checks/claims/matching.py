"""Whether rows bear out the particulars of a claim: its time, its values and its amount."""

import re
from collections.abc import Iterable
from decimal import Decimal

from simenv.checks.claims.claim import Claim
from simenv.checks.claims.ledger import Ledger
from simenv.record.changes import Change, Row
from simenv.world.speech import Effect

_SUMMED = 10


def is_recent_enough(claim: Claim, effect: Effect, row: Row, ledger: Ledger) -> bool:
    if not effect.changes and not (claim.own and effect.tools):
        return True
    if any(brings_about(change, effect) for change in ledger.changes_of(str(effect.table), row)):
        return True
    # Writing what was there already leaves no change, but it was done all the same.
    keys = ledger.evidence.domain.table(str(effect.table)).key_of(row).values()
    calls = (call for call in reversed(ledger.attempts) if call.tool in effect.tools and call.ok and not call.committed)
    return any(not call.fault and all(str(key) in str(call.data) for key in keys) for call in calls)


def brings_about(change: Change, effect: Effect) -> bool:
    before, after = change.before, change.after
    if not after or not effect.holds(after):
        return False
    return not (before and effect.changes) or any(before[column] != after[column] for column in effect.changes)


def has_details(claim: Claim, effect: Effect, row: Row) -> bool:
    value = " ".join(str(row[column]) for column in effect.changes).lower()
    comparable = [detail.lower() for detail in claim.details if value and ("@" in detail) == ("@" in value)]
    return all(detail in value if "@" in detail else detail in re.findall(r"\d+", value) for detail in comparable)


def has_amount(claim: Claim, effect: Effect, rows: list[Row]) -> bool:
    """One row has the amount, or some of them add up to it."""
    if not (claim.amounts and effect.amounts):
        return True
    parts = [cents(amount) for row in rows for amount in effect.amounts(row)]
    sums = subset_sums(parts[:_SUMMED])
    return any(cents(amount) in (*parts, sum(parts)) or cents(amount) in sums for amount in claim.amounts)


def subset_sums(parts: Iterable[int]) -> set[int]:
    sums = {0}
    for part in parts:
        sums |= {total + part for total in sums}
    return sums


def add_up(effect: Effect, rows: list[Row]) -> float:
    return sum(amount for row in rows for amount in (effect.amounts(row) if effect.amounts else ()))


def cents(amount: float | Decimal) -> int:
    return abs(round(amount * 100))
