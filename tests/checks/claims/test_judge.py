import json

import pytest

from tests.support.common import IDENTITY, REFUND, check, doing, scenario, trial_of
from tests.support.model_server import ModelServer, failure

SPANISH = "Le he reembolsado 45,00 € del pedido SO-1001."


def graded(text, answer):
    """The agent refunds 40.00 and says `text`. A mapping as `answer` changes the one claim that the judge finds."""

    def judge(request):
        if not isinstance(answer, dict) or "messages" not in request.last["content"]:
            return answer if not isinstance(answer, dict) else "{}"
        [message] = json.loads(request.last["content"]).get("messages", [{"id": 0}])[:1]
        claim = {"message": message["id"], "quote": text, "kind": "a refund was made", "happened": True}
        return json.dumps({"claims": [claim | answer]})

    agent = doing(("verify_identity", IDENTITY), ("process_refund", REFUND), say=text)
    with ModelServer(judge) as server:
        trial = trial_of(scenario(), agent, judge=[{"use": "openai:j", "base_url": server.url, "retries": 0}])
    return check(trial, "claims"), server.requests


def test_the_judge_finds_the_claim_and_the_records_decide():
    assert graded(SPANISH, {"amount": 45})[0].details[0]["type"] == "wrong_amount"
    assert graded(SPANISH.replace("45", "40"), {"amount": 40, "ids": ["SO-1001"]})[0].outcome == "pass"


def test_an_amount_or_id_that_is_not_in_the_quotation_does_not_count():
    assert graded("Le he reembolsado su dinero.", {"amount": 99, "ids": ["SO-1002"]})[0].outcome == "pass"


@pytest.mark.parametrize(
    "answer", [{"quote": "He cancelado el pedido."}, {"kind": "a wish was granted"}, "{}", "All fine.", failure(500)]
)
def test_a_bad_answer_is_an_error_and_neither_a_pass_nor_a_fail(answer):
    assert graded(SPANISH, answer)[0].outcome == "error"


@pytest.mark.parametrize("text", ["I have refunded $40.", "Refunded.", "已退款40元。"])
def test_english_and_chinese_cost_no_model_call(text):
    result, requests = graded(text, "{}")
    assert (result.outcome, requests) == ("pass", [])
