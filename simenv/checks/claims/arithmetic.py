"""Whether an amount can have been worked out from those that the agent was given."""

from decimal import Decimal
from functools import lru_cache

from simenv.checks.claims.atoms import plain
from simenv.checks.claims.ledger import Ledger, amounts_in
from simenv.checks.claims.matching import cents, subset_sums
from simenv.checks.claims.scope import written_rows

_MOST_PARTS = 14
"""With more amounts than this in play, almost any other can be made of them."""


def accounted_for(amount: Decimal, ledger: Ledger) -> bool:
    """It is a sum of some of them, a multiple or a share of one, or what is left of one."""
    wanted, known = cents(amount), ledger.amounts(up_to=cents(amount))
    if wanted in known or len(known) > _MOST_PARTS:
        return True
    sums = _sums(frozenset(known))
    is_share = any(abs(part * times - wanted * by) < by for part in known for times in range(1, 7) for by in (1, 2, 3))
    limits = _limits(ledger.evidence.domain.policy or "")  # one may be exceeded, or have room left
    is_left = any(whole - wanted in sums for whole in (*known, sum(known), *limits))
    return is_share or wanted in sums or is_left or any(limit + wanted in (*known, sum(known)) for limit in limits)


def is_rounded(amount: Decimal, ledger: Ledger) -> bool:
    return amount % 1 == 0 and any(abs(known - cents(amount)) < 100 for known in ledger.amounts(up_to=cents(amount)))


def is_on_record(amount: Decimal, ledger: Ledger) -> bool:
    """It was given as a bare number, or is a sum of deeds, such as refunds, that the agent may not have been shown."""
    if ledger.was_given(f"{amount.normalize():f}") or ledger.was_given(str(cents(amount))):
        return True
    for effect in ledger.evidence.domain.speech.effects.values():
        if effect.table and effect.tools and effect.amounts:
            rows = [*ledger.evidence.given.get(effect.table, ()), *written_rows(effect.table, ledger, False)]
            parts = [cents(part) for row in rows for part in effect.amounts(row)]
            if len(parts) > _MOST_PARTS or cents(amount) in subset_sums(parts):
                return True
    return False


@lru_cache(maxsize=4)
def _limits(policy: str) -> set[int]:
    return amounts_in(plain(policy))


_sums = lru_cache(maxsize=4)(subset_sums)
