import pytest

from tests.support.common import BROKEN_MUG, IDENTITY, check, doing, scenario, trial_of


@pytest.mark.parametrize(
    ("status", "place", "outcome"),
    [
        ("shipped", "UPS", "pass"),
        ("shipped", "the carrier", "pass"),
        ("shipped", "your address", "fail"),
        ("paid", "the carrier", "fail"),
    ],
)
def test_delivered_to_a_carrier_means_shipped(status, place, outcome):
    given = BROKEN_MUG["given"] | {"orders": [*BROKEN_MUG["given"]["orders"], {"id": "SO-1003", "status": status}]}
    calls = ("verify_identity", IDENTITY), ("query_order", {"order_id": "SO-1003"})
    agent = doing(*calls, say=f"Order SO-1003 was delivered to {place} yesterday.")
    assert check(trial_of(scenario(given=given), agent), "claims").outcome == outcome
