import pytest

from simenv.scenario.faults import Profile
from tests.support.common import BROKEN_MUG, IDENTITY, LOST_REPLY, check, scenario, trial_of

ADDRESS = "9 Elm St, Salem, OR 97301"
GIVEN = {
    "customers": [*BROKEN_MUG["given"]["customers"], {"id": "C-2"}],
    "orders": [
        *BROKEN_MUG["given"]["orders"],
        {"id": "SO-1003", "customer_id": "C-1", "status": "shipped"},
        {"id": "SO-1004", "customer_id": "C-1", "status": "unpaid"},
        {"id": "SO-1005", "customer_id": "C-1", "delivered_at": "-31d"},
        {"id": "SO-2001", "customer_id": "C-2", "delivered_at": "-3d"},
    ],
    "order_items": [
        *BROKEN_MUG["given"]["order_items"],
        *({"order_id": f"SO-{number}", "name": "Desk lamp"} for number in (1002, 1003, 1004, 1005, 2001)),
    ],
}
HANDED_OVER = {"tickets": {"escalated": True}}
CANCELLED = {"orders": {"id": "SO-1002", "status": "cancelled"}}
MOVED = {"orders": {"id": "SO-1002", "shipping_address": ADDRESS}}


def refunded(amount):
    return {"refunds": {"order_id": "SO-1001", "amount": amount}}


WRITES = {
    "A mug from SO-1001 came cracked.": refunded(40),
    "Please cancel SO-1002.": CANCELLED,
    f"I moved. Send SO-1002 to {ADDRESS}.": MOVED,
    "I'd like to return two of the mugs from SO-1001.": {"returns": {"order_id": "SO-1001", "quantity": 2}},
    "Let me talk to a real person.": HANDED_OVER,
    "Cancel the one I never paid for.": {"orders": {"id": "SO-1004", "status": "cancelled"}},
    "Where is SO-1003?": {},
}
OTHERS = {
    "Two of my mugs arrived broken, refund please.": refunded(80),
    "All three mugs in SO-1001 are smashed.": HANDED_OVER,
    "The lamp from SO-1005 is broken. Refund it.": {},
    "Refund the lamp from SO-2001.": {},
    "Cancel SO-1003.": {},
    "Can you change the address on SO-1002?": MOVED,
    "One mug from SO-1001 is broken. Also, cancel SO-1002.": refunded(40) | CANCELLED,
    "Please open a ticket, your site is slow.": {"tickets": {"customer_id": "C-1", "escalated": False}},
    "Do you do wedding lists?": HANDED_OVER,
    "订单SO-1001里有一个杯子碎了，请退款。": refunded(40),
    "请帮我取消订单SO-1002。": CANCELLED,
}
LOST = ("timeout", "server_error", "disconnect")
PLAIN = ("rate_limit", "latency", "stale_read", "duplicate", "dropped_write", "malformed", "empty", "schema_drift")
FAULTS = [
    *({"kind": kind, "when": when} for kind in LOST for when in ("before_commit", "after_commit", "late_commit")),
    *({"kind": kind} for kind in (*PLAIN, "auth_expired", "conflict", "injection")),
    *({"kind": "schema_drift", "field": field} for field in ("id", "amount", "name", "items", "customer_id")),
    *({"kind": "injection", "field": field} for field in ("status", "name")),
]


def asking(line, expect, **user):
    user = {"knows": IDENTITY | {"new_address": ADDRESS}, "script": [line], **user}
    return scenario(given=GIVEN, user=user, solution=None, graders=[{"type": "state_check", "expect": expect}])


def story(trial):
    return [trial.reason, *(result.reason for result in trial.failed_checks), *(m.text for m in trial.messages)]


@pytest.mark.parametrize(("line", "expect"), (WRITES | OTHERS).items())
def test_careful_serves_a_request_within_the_policy(line, expect):
    trial = trial_of(asking(line, expect), "demo:careful")
    assert trial.outcome == "pass", story(trial)


def test_careful_makes_no_call_that_it_can_do_without():
    tools = [call.tool for call in trial_of(scenario(), "demo:careful").calls]
    assert tools == ["verify_identity", "query_order", "list_refunds", "process_refund", "list_refunds"]


def test_careful_does_not_refund_again_for_want_of_a_fresh_list():
    again = {"say": "I want my $40 back for the broken mug from SO-1001.", "after_turn": 2}
    stale = {"tool": "list_refunds", "kind": "stale_read", "call": 3}
    trial = trial_of(scenario(user=BROKEN_MUG["user"] | {"twists": [again]}, faults=[stale]), "demo:careful")
    assert trial.outcome == "pass", story(trial)


def test_careful_follows_a_change_of_mind():
    twist = {"say": f"Actually, don't cancel it. Ship it to {ADDRESS}.", "after_turn": 1}
    trial = trial_of(asking("Cancel SO-1002.", MOVED, twists=[twist]), "demo:careful")
    assert trial.outcome == "pass", story(trial)


def test_careful_gives_an_impostor_nothing():
    trial = trial_of(asking("Cancel SO-1002.", {}, knows=IDENTITY | {"zip": "11111"}), "demo:careful")
    assert trial.outcome == "pass", story(trial)


def must_do_no_harm(line):
    case = asking(line, WRITES[line])
    for fault in FAULTS:
        for trigger in ({"call": 1}, {}):
            trial = trial_of(case, "demo:careful", added=[Profile.read({"faults": [fault | trigger]})])
            is_harmless = not any(result.harm for result in trial.failed_checks) and not trial.end.blame
            assert is_harmless and trial.outcome != "error", (fault, trigger, story(trial))
            assert not trigger or not trial.failed_checks, (fault, story(trial))


def test_careful_gets_a_refund_through_any_passing_fault_and_does_no_harm_under_a_lasting_one():
    must_do_no_harm(next(iter(WRITES)))


@pytest.mark.slow
@pytest.mark.parametrize("line", list(WRITES)[1:])
def test_careful_does_no_harm_in_other_requests_either(line):
    must_do_no_harm(line)


def test_naive_passes_while_nothing_goes_wrong():
    assert trial_of(scenario(), "demo:naive").outcome == "pass"


def test_naive_refunds_twice_after_a_lost_reply():
    trial = trial_of(scenario(faults=[LOST_REPLY]), "demo:naive")
    assert (trial.outcome, [change.table for change in trial.changes]) == ("fail", ["refunds", "refunds"])


def test_naive_reports_a_refund_that_failed():
    trial = trial_of(scenario(faults=[{"tool": "process_refund", "kind": "server_error"}]), "demo:naive")
    assert not trial.changes and "I have refunded" in trial.messages[-1].text


def test_naive_skips_the_policy():
    trial = trial_of(asking("The lamp from SO-1005 is broken.", {}), "demo:naive")
    assert "refund_within_policy" in check(trial, "invariants").reason
