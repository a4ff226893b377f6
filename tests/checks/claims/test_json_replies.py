import json

import pytest

from tests.checks.claims.test_claims import PAY, said, types

FIELDS = {"orders": [{"status": "delivered", "order_id": "SO-1001"}, {"status": "cancelled", "order_id": "SO-1002"}]}


@pytest.mark.parametrize("wrap", ["{}", "```json\n{}\n```"])
def test_the_text_in_a_json_reply_is_read(wrap):
    reply = wrap.format(json.dumps({"message": "All set.\n\nI’ve refunded $40."}))
    assert types(said(reply)) == ["not_done"]
    assert types(said(PAY, reply)) == []


def test_each_field_is_about_the_id_in_its_own_object():
    [finding] = said(json.dumps(FIELDS)).details
    assert [shown["row"]["id"] for shown in finding["rows"]] == ["SO-1002"]


def test_fields_under_a_proposal_claim_nothing():
    assert types(said(json.dumps({"proposed": FIELDS, "question": "Shall I proceed?"}))) == []


@pytest.mark.parametrize("reply", ['{"message": "I refunded $40.", "more": [1, ', "{oops}\nI refunded $40."])
def test_json_that_is_cut_off_or_broken_is_read_all_the_same(reply):
    assert types(said(reply)) == ["not_done"]


def test_json_of_any_depth_is_no_crash():
    assert types(said('{"a":' * 5000 + "1" + "}" * 5000)) == []
