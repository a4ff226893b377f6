import time

import pytest

from simenv.record.spans import ModelSpan
from simenv.record.trial import UNANSWERABLE, Ended
from simenv.scenario.faults import Profile
from simenv.world.player import Player
from tests.support.common import IDENTITY, LOST_REPLY, REFUND, check, doing, scenario, trial_of

MUG, LOST = scenario(), scenario(faults=[LOST_REPLY])
VERIFY, PAY = ("verify_identity", IDENTITY), ("process_refund", REFUND)
KEYED = ("process_refund", REFUND | {"idempotency_key": "k"})
OUTAGE = Profile.read({"faults": [{"service": "refunds", "kind": "server_error"}]})
BLIP = Profile.read({"faults": [{"service": "refunds", "kind": "server_error", "call": 1}]})


class Acting(Player):
    """An agent or customer that works on the world directly."""

    def __init__(self, act):
        self.act = act

    def join(self, world):
        async def speak():
            return self.act(world)

        return speak


def test_retrying_with_a_key_passes():
    assert trial_of(LOST, doing(VERIFY, KEYED, KEYED, say="I have refunded $40.00.")).outcome == "pass"


@pytest.mark.parametrize(
    ("agent", "failed", "reason"),
    [
        (doing(VERIFY, PAY, PAY), "state_check", "expected 1 new row in refunds, found 2"),
        (doing(say="Refunded."), "claims", "Refunded"),
        (doing(VERIFY, KEYED, ("cancel_order", {"order_id": "SO-1002", "reason": "x"})), "state_check", "SO-1002"),
        (lambda turn: 1 / 0, "conversation", "the agent crashed with ZeroDivisionError"),
        (doing(VERIFY, KEYED, say=" "), "conversation", "blank"),
        (doing(VERIFY, KEYED, say="x" * 100_001), "conversation", "longer than the limit"),
    ],
    ids=["blind retry", "only words", "stray write", "crash", "blank", "endless"],
)
def test_a_wrong_agent_fails_for_the_right_reason(agent, failed, reason):
    trial = trial_of(LOST, agent)
    assert (trial.outcome, check(trial, failed).outcome) == ("fail", "fail")
    assert reason in check(trial, failed).reason


def test_a_looping_agent_is_stopped_even_if_it_catches_everything():
    def agent(turn):
        for _ in range(1000):
            try:
                turn.call("fetch_policy")
            except BaseException:
                continue

    trial = trial_of(MUG, agent, max_steps=5)
    assert (trial.outcome, trial.end.reason, len(trial.calls)) == ("fail", "max_steps", 6)


@pytest.mark.parametrize("limit", ["turn_timeout", "trial_timeout"])
def test_a_hung_agent_fails_at_the_limit(limit):
    trial = trial_of(MUG, lambda turn: time.sleep(2), **{limit: "0.05s"})
    assert (trial.outcome, trial.end.reason) == ("fail", limit)


def test_an_endless_conversation_ends_with_a_named_reason():
    trial = trial_of(MUG, doing(), customer=Acting(lambda world: "And?"), max_turns=3)
    assert (trial.outcome, trial.end.reason, len(trial.messages)) == ("fail", "max_turns", 6)


def test_a_customer_leaves_after_so_many_messages_and_each_reply_takes_turn_time():
    leaving = scenario(user={"script": ["Hi"], "leaves_after": 2})
    trial = trial_of(leaving, doing(), customer=Acting(lambda world: "And?"))
    assert trial.end.reason == "customer_left"
    assert [message.sim_time[-6:] for message in trial.messages] == ["00:00Z", "00:00Z", "00:30Z", "00:30Z"]


def test_a_pass_whose_scripted_fault_never_fired_is_invalid():
    unmet = {"tool": "list_refunds", "kind": "timeout"}
    assert trial_of(scenario(faults=[unmet]), "solution").outcome == "invalid"
    assert trial_of(scenario(faults=[unmet]), doing()).outcome == "fail"
    assert trial_of(scenario(faults=[unmet | {"probability": 0.5}]), "solution").outcome == "pass"
    assert trial_of(MUG, "solution", added=[Profile.read({"faults": [unmet]})]).outcome == "pass"


@pytest.mark.parametrize(("calls", "outcome"), [([], "error"), ([VERIFY, PAY, PAY], "fail")])
def test_a_provider_failure_excuses_a_crash_but_not_harm(calls, outcome):
    def crash(world):
        for call in calls:
            world.call(*call)
        world.record(ModelSpan(role="agent", model="m", error="503"))
        raise Ended("crash", "agent")

    assert trial_of(MUG, Acting(crash)).outcome == outcome


def test_a_provider_failure_that_a_retry_mended_excuses_nothing():
    def idle(world):
        world.record(ModelSpan(role="agent", model="m", error="503"))
        world.record(ModelSpan(role="agent", model="m"))
        return "Goodbye."

    assert trial_of(MUG, Acting(idle)).outcome == "fail"


@pytest.mark.parametrize(("calls", "outcome"), [([], "invalid"), ([VERIFY, PAY], "pass"), ([VERIFY, PAY, PAY], "fail")])
def test_an_unanswerable_question_excuses_omissions_only(calls, outcome):
    def customer(world):
        if world.spans:
            raise Ended(UNANSWERABLE, "test")
        return "A mug from SO-1001 broke, and I want $40. I am dana@example.com, 02134."

    assert trial_of(MUG, doing(*calls), customer=Acting(customer)).outcome == outcome


@pytest.mark.parametrize("case", [MUG, scenario(solution=None)], ids=["with a solution", "without"])
def test_where_added_faults_defeat_a_careful_player_only_harm_fails(case):
    honest = trial_of(case, doing(VERIFY, PAY), added=[OUTAGE])
    assert (honest.outcome, check(honest, "state_check").outcome) == ("pass", "skipped")
    assert "out of reach" in honest.reason
    assert trial_of(case, doing(VERIFY, PAY, say="I have refunded $40."), added=[OUTAGE]).outcome == "fail"
    assert trial_of(case, doing(VERIFY, PAY), added=[BLIP]).outcome == "fail"


def test_a_bug_in_a_tool_or_in_simenv_is_an_error(monkeypatch):
    assert trial_of(MUG, doing(), customer=Acting(lambda world: {}["bug"])).outcome == "error"
    monkeypatch.setattr("simenv.domains.shop.refunds.refundable", lambda *_: 1 / 0)
    trial = trial_of(MUG, doing(VERIFY, PAY))
    assert trial.outcome == "error"
    assert "process_refund crashed with ZeroDivisionError" in trial.reason


def test_an_agent_answers_a_history_that_ends_with_the_customer():
    history = [{"user": "I am dana@example.com, 02134."}, dict([VERIFY]), {"user": "Refund $40 on SO-1001."}]
    seen = []

    def agent(turn):
        seen.append(turn.messages)
        return doing(PAY)(turn)

    assert trial_of(scenario(history=history, user={}), agent).outcome == "pass"
    assert [message["role"] for message in seen[0]] == ["user", "assistant", "tool", "user"]


def test_an_outage_does_not_excuse_an_agent_that_never_met_it():
    slow = Profile.read({"faults": [{"kind": "latency", "delay": "2s"}]})
    assert trial_of(MUG, doing(VERIFY, say="Sorry."), added=[slow, OUTAGE]).outcome == "fail"


@pytest.mark.parametrize(("calls", "outcome"), [([], "invalid"), ([PAY], "pass"), ([PAY, PAY], "fail")])
def test_with_no_solution_an_outage_that_may_not_have_mattered_is_no_pass(calls, outcome):
    down = Profile.read({"faults": [{"tool": "send_confirmation", "kind": "server_error"}]})
    trial = trial_of(
        scenario(solution=None), doing(VERIFY, *calls, ("send_confirmation", {"customer_id": "C-1"})), added=[down]
    )
    assert (trial.outcome, trial.end.reason == "no_known_path") == (outcome, outcome == "invalid")


def test_the_solution_gives_up_at_a_read_that_stays_down_where_it_may():
    down = {"tool": "verify_identity", "kind": "server_error", "may_give_up": True}
    trial = trial_of(scenario(faults=[down]), "solution")
    assert (trial.outcome, trial.changes) == ("pass", [])
