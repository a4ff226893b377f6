import pytest

from simenv.llm.chat import Responses
from simenv.llm.reply import read_message
from simenv.llm.stream import body_of


def calls_in(*pieces, **fields):
    deltas = ({"tool_calls": [{"function": {"name": name, "arguments": sent}, **fields}]} for name, sent in pieces)
    message = body_of({"choices": [{"delta": delta}]} for delta in deltas)["choices"][0]["message"]
    return [(call.name, call.arguments) for call in read_message(message, None, 0).calls]


@pytest.mark.parametrize("fields", [{}, {"id": ""}, {"id": "", "index": 0}])
def test_whole_calls_that_no_id_or_index_tells_apart_stay_apart(fields):
    calls = [("query_order", '{"order_id": "A"}'), ("query_order", '{"order_id": "B"}'), ("fetch_policy", "{}")]
    assert calls_in(*calls, **fields) == calls


def test_pieces_that_repeat_the_name_are_one_call():
    assert calls_in(("f", '{"a": '), ("f", "{}"), ("f", "}"), ("f", "")) == [("f", '{"a": {}}')]


def test_the_completed_event_ends_a_response_that_states_no_status():
    output = [{"type": "message", "content": "Hello."}]
    assert Responses.output_in(body_of([{"type": "response.completed", "response": {"output": output}}])) == output
