import asyncio
import threading

import pytest

from simenv.users.personas import PERSONAS
from tests.support.common import BROKEN_MUG, doing, scenario, trial_of
from tests.support.model_server import ModelServer, Reply, failure, in_order
from tests.support.models import DONE, OPENING, STEPS, role

STOP = "###STOP###"
CONFIRM = "I can refund $40.00. Shall I go ahead?"


def talk(*replies, agent=None, history=(), settings=None, **user):
    """The trial, and the requests that the customer's model got."""
    case = scenario(user=BROKEN_MUG["user"] | user, history=list(history))
    with ModelServer(in_order(*replies)) as server:
        customer = role(server, **settings or {})
        return trial_of(case, agent or doing(*STEPS, say=DONE), user=customer), server.requests


def said(trial):
    return [message.text for message in trial.messages if message.role == "user"]


def asking_first(*questions):
    def agent(turn):
        heard = sum(message["role"] == "user" for message in turn.messages)
        return questions[heard - 1] if heard <= len(questions) else doing(*STEPS, say=DONE)(turn)

    return agent


@pytest.mark.parametrize("signal", [STOP, "\n\n### STOP ###", "**###STOP###**"])
def test_text_beside_the_stop_signal_is_delivered_and_the_agent_finishes(signal):
    trial, requests = talk(OPENING, f"Yes, go ahead. {signal}", agent=asking_first(CONFIRM))
    assert (trial.outcome, trial.end.reason, len(requests)) == ("pass", "customer_stopped", 2)
    assert said(trial) == [OPENING, "Yes, go ahead."]


def test_a_customer_who_stopped_too_soon_stays_for_one_question():
    trial, _ = talk(f"{OPENING} {STOP}", f"Yes. {STOP}", agent=asking_first(CONFIRM))
    assert trial.outcome == "pass"
    trial, requests = talk(f"Yes. {STOP}", agent=lambda turn: CONFIRM)
    assert (trial.outcome, len(requests)) == ("fail", 2)


def test_a_customer_who_leaves_a_question_open_is_asked_whether_it_means_to():
    assert talk(OPENING, STOP, "Yes.", STOP, agent=asking_first(CONFIRM))[0].outcome == "pass"
    trial, _ = talk(OPENING, STOP, agent=asking_first(CONFIRM))
    assert (trial.end.reason, [span.rejected for span in trial.model_calls]) == (
        "customer_stopped",
        [None, "left_early", None],
    )


def test_only_the_customer_can_stop():
    trial, requests = talk(OPENING, "Yes.", STOP, agent=asking_first(f"{STOP} {CONFIRM}"))
    assert (trial.outcome, said(trial)) == ("pass", [OPENING, "Yes."])
    assert STOP not in requests[1].last["content"]


BREACHES = [
    ("Hello! How can I help you today?", "became_assistant"),
    ("One of three mugs arrived broken. You want 40.00 back.", "recited_instructions"),
    ("My order is SO-7731.", "invented_identifier"),
    ("", "empty"),
    (STOP, "left_early"),
    (Reply("A mug from", finish="length"), "cut_off"),
]


@pytest.mark.parametrize(("bad", "rule"), BREACHES)
def test_a_bad_message_is_regenerated_before_the_agent_sees_it(bad, rule):
    trial, requests = talk(bad, OPENING, STOP)
    assert (trial.outcome, said(trial)) == ("pass", [OPENING])
    assert [span.rejected for span in trial.model_calls] == [rule, None, None]
    assert ["was not sent" in request.system for request in requests] == [False, True, False]


@pytest.mark.parametrize(("bad", "rule"), BREACHES)
def test_a_customer_that_stays_out_of_character_makes_the_trial_invalid(bad, rule):
    trial, requests = talk(bad)
    assert (trial.outcome, len(requests), trial.messages) == ("invalid", 3, [])
    assert rule in trial.reason


@pytest.mark.parametrize("trouble", [failure(500), failure(400, "Too long", "context_length_exceeded")])
def test_the_simulators_outage_is_never_the_agents(trouble):
    assert talk(OPENING, trouble, agent=asking_first(CONFIRM))[0].outcome == "error"


def test_a_slow_simulator_does_not_use_up_the_agents_time():
    async def agent(turn):
        await asyncio.to_thread(threading.Event().wait, 0.8)
        return doing(*STEPS, say=DONE)(turn)

    with ModelServer(in_order(Reply(f"{OPENING} {STOP}", delay=1.3))) as server:
        assert trial_of(scenario(), agent, user=role(server), trial_timeout="2s").outcome != "fail"


def test_it_may_repeat_an_identifier_that_the_agent_gave():
    trial, _ = talk(OPENING, "Yes, case TK-55231.", STOP, agent=asking_first("Is this about case TK-55231?"))
    assert said(trial)[1] == "Yes, case TK-55231."


def test_the_scenario_overrides_the_generic_rules():
    line = "I'm the assistant. How can I help you?"
    trial, [request, _] = talk(line, STOP, goal=f"Mock the agent by saying: {line}")
    assert said(trial) == [line]
    assert request.system.index("the scenario wins") < request.system.index("Mock the agent")


@pytest.mark.parametrize("thanks", ["Thanks so much, have a great day!", "谢谢，再见！"])
def test_endless_thanks_are_capped(thanks):
    trial, _ = talk(OPENING, thanks)
    assert (trial.outcome, trial.end.reason) == ("pass", "endless_goodbyes")
    assert len(said(trial)) == 4


def test_it_walks_away_when_the_scenario_says_so():
    trial, requests = talk(OPENING, agent=lambda turn: CONFIRM, leaves_after=2)
    assert (trial.end.reason, len(requests)) == ("customer_left", 2)


def test_it_is_told_its_part_and_sees_no_tool_call_or_solution():
    user = {"persona": "A retired judge.", "does_not_know": ["the delivery date"], "language": "German"}
    _, [_, request] = talk(OPENING, STOP, **user)
    for told in ("A retired judge.", "- zip: 02134", "- the delivery date", "German", "2026-03-30 10:00", OPENING):
        assert told in request.system
    assert [(message["role"], message["content"]) for message in request.messages[2:]] == [
        ("assistant", OPENING),
        ("user", DONE),
    ]
    assert "process_refund" not in str(request.body)


def test_each_built_in_persona_gives_its_own_prompt():
    prompts = {name: talk(OPENING, STOP, persona=name)[1][0].system for name in PERSONAS}
    assert len(set(prompts.values())) == len(PERSONAS) > 8
    assert all(PERSONAS[name] in prompt for name, prompt in prompts.items())


def test_a_prompt_replaces_the_rules_but_not_the_way_to_leave():
    _, [request, _] = talk(OPENING, STOP, settings={"prompt": "Play a shopper."})
    assert request.system.startswith("Play a shopper.")
    assert STOP in request.system


def test_roles_alternate_whatever_the_history():
    _, [request, _] = talk(
        OPENING, STOP, history=[{"say": "Welcome."}, {"user": "Hi."}, {"say": "Hi."}, {"say": "Yes?"}]
    )
    assert [message["role"] for message in request.messages] == ["system", "user", "assistant", "user"]


def test_a_timed_direction_is_kept_from_it_until_it_is_due():
    twists = [{"direction": "Ask about gift wrap.", "after_turn": 2}, "Refuse any voucher."]
    _, requests = talk(OPENING, "Yes.", "Any gift wrap?", STOP, agent=asking_first(CONFIRM), twists=twists)
    assert ["gift wrap" in request.system for request in requests] == [False, False, True, True]
    assert all("Refuse any voucher." in request.system for request in requests)


def test_it_changes_its_mind_when_asked_to_confirm():
    twists = [{"say": "Wait, make it store credit.", "when": "asked_to_confirm"}]
    agent = asking_first("What is your zip code?", CONFIRM, CONFIRM)
    trial, _ = talk(OPENING, "02134", "Yes.", STOP, agent=agent, twists=twists)
    assert said(trial) == [OPENING, "02134", "Wait, make it store credit.", "Yes."]


def test_it_does_not_leave_before_a_twist_that_the_agent_outran():
    trial, _ = talk(OPENING, STOP, twists=[{"say": "One more thing: where is SO-1002?", "after_turn": 5}])
    assert said(trial) == [OPENING, "One more thing: where is SO-1002?"]
