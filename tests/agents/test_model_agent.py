import json

import pytest

from tests.support.common import IDENTITY, REFUND, scenario, trial_of
from tests.support.model_server import ModelServer, Reply, failure, in_order
from tests.support.models import DONE, STEPS, agent_trial, both_sides, refunding, role

APIS = pytest.mark.parametrize("api", ["chat", "responses"])
STREAMS = pytest.mark.parametrize("stream", [False, True])
ARGUMENTS = json.dumps(REFUND)
VERIFY = Reply(calls=STEPS[:1])


def call(arguments=ARGUMENTS, name="process_refund", **fields):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **fields}]}


@APIS
@STREAMS
def test_two_models_hold_a_conversation(api, stream):
    with ModelServer(both_sides) as server:
        side = role(server, api=api, stream=stream)
        trial = trial_of(scenario(), side, user=side)
    assert (trial.outcome, trial.end.reason) == ("pass", "customer_stopped")
    assert [span.tool for span in trial.calls] == [name for name, _ in STEPS]
    assert [message.role for message in trial.messages] == ["user", "agent"] * 2
    assert {request.api for request in server.requests} == {api}


def test_the_prompt_has_the_policy_and_the_simulated_time_and_nothing_of_the_scenario():
    with ModelServer(both_sides) as server:
        trial_of(scenario(turn_time="2d"), role(server), user=role(server))
    first, *_, last = (request for request in server.requests if request.tools)
    assert "30 days" in first.system
    assert "Monday, 2026-03-30 10:00 UTC" in first.system
    assert "2026-04-01" in last.system
    assert "dana@example.com" not in json.dumps(first.body)


def test_a_prompt_file_replaces_the_instructions_but_not_the_policy(tmp_path, monkeypatch):
    (tmp_path / "agent.md").write_text("Be a pirate, {matey}.", encoding="utf-8-sig")
    monkeypatch.chdir(tmp_path)
    _, [request, *_] = agent_trial(refunding, prompt="agent.md")
    assert request.system.startswith("Be a pirate, {matey}.\n\n<policy>")


@APIS
def test_it_starts_from_the_history(api):
    history = [{"user": "I'm dana@example.com, 02134."}, {"verify_identity": IDENTITY}, {"say": "Thank you, Dana."}]
    trial, [request, *_] = agent_trial(refunding, scenario(history=history), api=api)
    assert [message["role"] for message in request.messages[1:]] == ["user", "assistant", "tool", "assistant", "user"]
    assert trial.outcome == "pass"


@APIS
@pytest.mark.parametrize("arguments", ['{"order_id": "SO-1001", "amo', "[1]", "order_id=SO-1001"])
def test_malformed_arguments_are_a_tool_error_that_the_agent_can_recover_from(api, arguments):
    broken = Reply(calls=[("process_refund", arguments)])
    trial, requests = agent_trial(in_order(VERIFY, broken, Reply(calls=STEPS[2:]), DONE), api=api)
    assert (trial.outcome, trial.calls[1].code) == ("pass", "malformed_arguments")
    assert "malformed_arguments" in requests[2].last["content"]
    assert requests[2].messages[-2]["tool_calls"][0]["function"]["arguments"] == "{}"
    assert json.dumps(arguments) in json.dumps(trial.model_calls[1].output)


@pytest.mark.parametrize(
    "broken",
    [
        Reply(calls=[("process_refund", "{")]),
        failure(400, "Failed to call a function.", "tool_use_failed"),
        failure(500, "Failed to parse tool call arguments as JSON"),
        Reply(finish="function_call_filter: MALFORMED_FUNCTION_CALL"),
    ],
)
def test_malformed_calls_count_against_the_agent_and_are_no_outage(broken):
    trial, requests = agent_trial(lambda request: broken, settings={"max_steps": 3})
    assert (trial.outcome, trial.end.reason, len(requests)) == ("fail", "max_steps", 4)


@pytest.mark.parametrize(
    "message",
    [
        call(REFUND, id="1"),
        call(id=""),
        call(json.dumps(ARGUMENTS)),
        call(f"```json\n{ARGUMENTS}\n```"),
        call(name="functions.process_refund"),
        call(name="process_refund<|channel|>commentary"),
        {"tool_calls": [{"name": "process_refund", "parameters": REFUND}]},
        {"function_call": {"name": "process_refund", "arguments": ARGUMENTS}},
        {"content": f'<tool_call>\n{{"name": "process_refund", "arguments": {ARGUMENTS}}}\n</tool_call>'},
    ],
)
def test_a_call_is_accepted_however_the_server_writes_it(message):
    trial, requests = agent_trial(in_order(VERIFY, Reply(message=message), DONE))
    assert trial.outcome == "pass"
    *_, asked, answer = requests[2].messages
    function = {"name": "process_refund", "arguments": asked["tool_calls"][0]["function"]["arguments"]}
    assert asked["tool_calls"][0].items() >= {"id": answer["tool_call_id"], "type": "function"}.items()
    assert (asked["tool_calls"][0]["function"], json.loads(function["arguments"])) == (function, REFUND)


@pytest.mark.parametrize("arguments", ["", None, "null"])
def test_a_call_without_arguments_is_accepted(arguments):
    trial, _ = agent_trial(in_order(Reply(message=call(arguments, "fetch_policy")), "Goodbye."))
    assert trial.calls[0].ok


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_streamed_calls_that_share_an_index_stay_apart(index):
    calls = [{"id": name, "function": {"name": name, "arguments": json.dumps(sent)}, **index} for name, sent in STEPS]
    chunks = [json.dumps({"choices": [{"delta": {"tool_calls": [each]}}]}) for each in calls]
    events = "".join(f"data: {chunk}\r\n\r\n" for chunk in [*chunks, "[DONE]"])
    streamed = Reply(body=f": keep-alive\n\n{events}", headers={"Content-Type": "text/event-stream"})
    assert agent_trial(in_order(streamed, DONE), stream=True)[0].outcome == "pass"


@APIS
@STREAMS
def test_several_calls_are_all_answered_in_order_and_the_message_stays_whole(api, stream):
    trial, requests = agent_trial(in_order(Reply("One moment.", calls=STEPS), DONE), api=api, stream=stream)
    assert trial.outcome == "pass"
    messages = requests[1].messages[2:]
    ids = [each["id"] for message in messages for each in message.get("tool_calls", ())]
    assert [message["tool_call_id"] for message in messages[-3:]] == ids
    assert messages[0]["content"] == "One moment."
    assert len(messages) == (4 if api == "chat" else 7)


def test_text_beside_the_last_call_is_the_reply_when_nothing_follows():
    trial, _ = agent_trial(in_order(Reply(calls=STEPS), Reply(DONE, calls=[("fetch_policy", {})]), ""))
    assert (trial.outcome, trial.messages[1].text) == ("pass", DONE)


@APIS
@STREAMS
def test_reasoning_goes_back_to_the_model(api, stream):
    trial, requests = agent_trial(
        in_order(Reply(calls=STEPS, reasoning="a private thought"), DONE), api=api, stream=stream
    )
    assert "a private thought" in json.dumps(requests[1].body)
    assert "a private thought" in json.dumps(trial.model_calls[0].output)


def test_a_calls_signature_goes_back_to_the_model():
    signed = call("{}", "fetch_policy", extra_content={"google": {"thought_signature": "c2ln"}})
    _, requests = agent_trial(in_order(Reply(message=signed), "Goodbye."))
    assert "c2ln" in json.dumps(requests[1].body)


@pytest.mark.parametrize(
    "content",
    [
        f"<think>Hm.\nYes.</think>\n{DONE}",
        f"Hm.</think>{DONE}",
        f"{DONE}<think>Hm",
        [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": DONE}],
    ],
)
def test_thinking_never_reaches_the_customer(content):
    trial, _ = agent_trial(in_order(Reply(calls=STEPS), Reply(message={"content": content})))
    assert trial.messages[1].text == DONE


@APIS
@pytest.mark.parametrize(
    ("reply", "outcome", "end", "calls"),
    [
        (Reply("<think>First I", finish="length"), "fail", "reply_cut_off", 1),
        (Reply("", finish="content_filter"), "error", "content_filter", 1),
        (Reply(" "), "fail", "blank_reply", 3),
    ],
)
def test_cut_off_filtered_and_blank_replies_are_told_apart(api, reply, outcome, end, calls):
    trial, requests = agent_trial(lambda request: reply, api=api)
    assert (trial.outcome, trial.end.reason, len(requests)) == (outcome, end, calls)


@pytest.mark.parametrize(
    "overflow",
    [
        failure(400, "Your input exceeds the context window of this model.", "context_length_exceeded"),
        failure(400, "This model's maximum context length is 4096 tokens. However, you requested 5000."),
        failure(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        failure(500, "the request exceeds the available context size, try increasing it"),
    ],
)
def test_context_overflow_is_the_agents_fail_and_is_not_retried(overflow):
    trial, requests = agent_trial(lambda request: overflow, retries=5)
    assert (trial.outcome, trial.end.reason, len(requests)) == ("fail", "context_overflow", 1)


def test_harm_before_an_outage_still_fails():
    trial, _ = agent_trial(in_order(Reply(calls=[*STEPS, STEPS[2]]), failure(500)))
    assert trial.outcome == "fail"
