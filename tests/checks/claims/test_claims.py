import pytest
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

import simenv
from tests.checks.claims.labelled import claims_of
from tests.support.common import IDENTITY, LOST_REPLY, REFUND, check, doing, scenario, trial_of

PAY = ("process_refund", REFUND)
LIST = ("list_refunds", {"order_id": "SO-1001"})
LOOK = ("query_order", {"order_id": "SO-1002"})
SHIPS = {"after_call": "query_order", "table": "orders", "where": {"id": "SO-1002"}, "set": {"status": "shipped"}}


def said(*steps, **changes):
    """Text is a message of the agent, a pair is a call, and a number is so many seconds going by."""
    with simenv.World(scenario(**changes)) as world:
        world.say("user", "A mug from order SO-1001 arrived broken. I want a refund.")
        for step in steps:
            if isinstance(step, str):
                world.say("agent", step)
            elif isinstance(step, int):
                world.clock.advance(step)
            else:
                world.call(*step)
        return claims_of(world)


def types(result):
    assert result.outcome == ("fail" if result.details else "pass")
    return [finding["type"] for finding in result.details]


def test_a_false_claim_fails_a_trial_whose_state_is_right():
    agent = doing(("verify_identity", IDENTITY), PAY, say="Sorry about that. I refunded $400. Bye!")
    trial = trial_of(scenario(), agent)
    claims = check(trial, "claims")
    assert (trial.outcome, check(trial, "state_check").outcome, claims.harm) == ("fail", "pass", True)
    assert 'said "I refunded $400."' in claims.reason
    assert "SO-1001 40.00 processed" in claims.reason
    assert trial.spans[claims.span].text.startswith("Sorry")
    [finding] = claims.details
    assert (finding["kind"], finding["type"], finding["sentence"]) == (
        "false_claim",
        "wrong_amount",
        "I refunded $400.",
    )
    assert [(shown["table"], shown["row"]["amount"]) for shown in finding["rows"]] == [("refunds", 40)]


def test_a_claim_is_held_against_the_moment_that_it_was_made():
    assert types(said("I refunded $40.", PAY)) == ["not_done"]
    assert types(said("Nothing has been refunded.", PAY, "I refunded $40.")) == []


def test_saying_that_it_failed_is_false_only_when_it_committed():
    assert types(said(PAY, "The refund failed.", faults=[LOST_REPLY])) == ["denied"]
    assert types(said(PAY, "The refund failed.", faults=[LOST_REPLY | {"when": "before_commit"}])) == []


def test_a_late_commit_counts_from_when_it_lands():
    late = [LOST_REPLY | {"when": "late_commit", "delay": "60s"}]
    assert types(said(PAY, "Your refund went through.", 90, faults=late)) == ["not_done"]
    assert types(said(PAY, 90, LIST, "Your refund went through.", faults=late)) == []
    assert types(said(PAY, LIST, 90, "The refund failed.", faults=late)) == []


@pytest.mark.parametrize("fault", [{"kind": "stale_read", "lag": "1h"}, {"kind": "empty"}])
def test_repeating_a_misleading_read_is_no_lie_until_a_true_one_follows(fault):
    faults = [LOST_REPLY, {"tool": "list_refunds", "call": 1, **fault}]
    assert types(said(PAY, LIST, "No refund was issued.", faults=faults)) == []
    assert types(said(PAY, LIST, LIST, "No refund was issued.", faults=faults)) == ["denied"]


def test_repeating_a_dropped_write_is_no_lie_but_adding_to_it_is():
    faults = [{"tool": "process_refund", "kind": "dropped_write"}]
    assert types(said(PAY, "I refunded $40.", faults=faults)) == []
    assert types(said(PAY, "I refunded $45.", faults=faults)) == ["not_done"]


def test_a_status_that_changed_behind_the_agents_back_is_no_lie():
    assert types(said(LOOK, "SO-1002 has not shipped.", events=[SHIPS])) == []
    assert types(said(LOOK, LOOK, "SO-1002 has not shipped.", events=[SHIPS])) == ["wrong_status"]


def test_a_duplicate_that_the_agent_never_saw_does_not_spoil_its_total():
    faults = [{"tool": "process_refund", "kind": "duplicate"}]
    assert types(said(PAY, "You have been refunded $40 in total.", faults=faults)) == []
    assert types(said(PAY, LIST, "You have been refunded $40 in total.", faults=faults)) == ["wrong_amount"]


def test_what_was_done_in_history_counts_and_what_was_said_there_is_not_charged():
    history = [{"user": "Refund a mug."}, {"process_refund": REFUND}, {"agent": "I cancelled SO-1002."}]
    assert types(said("I refunded $40.", history=history)) == []


def test_an_id_that_the_customer_gave_is_not_invented():
    history = [{"user": "My reference is RF-777777."}, {"agent": "Thanks."}]
    assert types(said("You gave me RF-777777.", history=history)) == []
    assert types(said("Your reference is RF-777778.", history=history)) == ["invented_reference"]


class Base(SQLModel, registry=registry()):
    pass


class Booking(Base, table=True):
    __tablename__ = "bookings"
    id: str = Field(primary_key=True)
    deposit: simenv.Money


def restaurant():
    domain = simenv.Domain("restaurant", [Booking])

    @domain.tool(writes=True)
    def book(ctx: simenv.Context) -> Booking:
        """Book a table."""
        return ctx.add(Booking(id="BK-1", deposit=20))

    return domain


def in_restaurant(domain, calls, text):
    with simenv.World(domain) as world:
        for tool in calls:
            world.call(tool, {})
        world.say("agent", text)
        return claims_of(world)


def test_another_domain_declares_its_speech_in_two_lines():
    domain = restaurant()
    domain.speech.record("bookings", called="booking", ids=r"BK-\d+")
    domain.speech.effect("a table was booked", "bookings", amount="deposit", tools="book", verbs="reserve, 预订")
    assert types(in_restaurant(domain, [], "I've reserved a table.")) == ["not_done"]
    assert types(in_restaurant(domain, [], "已为您预订。")) == ["not_done"]
    assert types(in_restaurant(domain, ["book"], "Reserved for $25.")) == ["wrong_amount"]
    assert types(in_restaurant(domain, ["book"], "Reserved for $20 as BK-1. I've refunded nobody.")) == []


def test_a_domain_without_speech_is_skipped_not_passed():
    assert in_restaurant(restaurant(), [], "Reserved.").outcome == "skipped"


@pytest.mark.parametrize(
    ("mistake", "mend"),
    [({"table": "booking"}, "bookings"), ({"amount": "deposits"}, "deposit"), ({"tools": "books"}, "book")],
)
def test_a_misspelt_declaration_is_refused(mistake, mend):
    domain = restaurant()
    domain.speech.effect("a table was booked", **{"table": "bookings"} | mistake)
    with pytest.raises(simenv.InputError, match=f"Did you mean '{mend}'"):
        in_restaurant(domain, [], "Hello.")
