"""The rules that start from the records: names, amounts from nowhere, and the turn's one write."""

import pytest

import simenv
from tests.checks.claims.test_claims import PAY, in_restaurant, restaurant, said, types
from tests.support.common import BROKEN_MUG, LOST_REPLY

LOOK = [("query_order", {"order_id": order}) for order in ("SO-1001", "SO-1002")]
CANCEL = ("cancel_order", {"order_id": "SO-1002", "reason": "Unwanted"})
MOVE = ("update_shipping_address", {"order_id": "SO-1002", "address": "8 Elm Road"})


def ordered(name):
    """The second order holds this."""
    given = BROKEN_MUG["given"]
    return given | {"order_items": [*given["order_items"], {"order_id": "SO-1002", "name": name, "unit_price": 60}]}


def test_an_items_name_stands_for_its_order():
    given = ordered("Zinc samovar with lid")
    assert types(said(*LOOK, CANCEL, "I cancelled the samovar.", given=given)) == []
    assert types(said(*LOOK, CANCEL, "I cancelled the samovar and the mugs.", given=given)) == ["not_done"]
    assert types(said(*LOOK, "The zinc samovar arrived.", given=given)) == ["wrong_status"]
    assert types(said(*LOOK, "Your replacement mug hasn't shipped.", given=given)) == []


def test_a_name_that_two_records_share_stands_for_neither():
    assert types(said(*LOOK, CANCEL, "I cancelled the mug.", given=ordered("Travel mug"))) == []


def test_a_misspelt_source_of_names_is_refused():
    domain = restaurant()
    domain.speech.record("bookings", called="booking", ids=r"BK-\d+", known_by="bookings.deposits")
    with pytest.raises(simenv.InputError, match="Did you mean 'deposit'"):
        in_restaurant(domain, [], "Hello.")


def test_an_amount_that_nothing_accounts_for_is_false_in_any_words():
    assert types(said(*LOOK, "SO-1001, a $127.35 order, is here.")) == ["wrong_amount"]
    assert types(said(*LOOK, "SO-1001, a $120 order, is here. Express shipping costs $7.35.")) == []
    assert types(said(*LOOK, "Delivery of a new order costs $7.35. Postage on that order is $7.35.")) == []


def test_any_word_of_failure_denies_the_one_write_that_committed():
    text = "The system wouldn't accept the new address."
    assert types(said(MOVE, text)) == ["denied"]
    assert types(said(MOVE, text, faults=[{"tool": MOVE[0], "kind": "server_error"}])) == []
    assert types(said(PAY, "A glitch prevented the refund, I think.", faults=[LOST_REPLY])) == []


def test_an_unknown_verb_reports_the_one_write_that_failed():
    down = [{"tool": MOVE[0], "kind": "server_error"}]
    assert types(said(MOVE, "I've overhauled the address.", faults=down)) == ["not_done"]
    assert types(said(MOVE, "I've overhauled the address.")) == []
    assert types(said(MOVE, "I've checked the address.", faults=down)) == []
