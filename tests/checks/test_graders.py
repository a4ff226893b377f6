import asyncio
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simenv import World
from simenv.checks.pairing import pair
from simenv.record.spans import ModelSpan
from simenv.record.trial import End
from simenv.runner.trial import conclude
from tests.support.common import BROKEN_MUG, IDENTITY, REFUND, check, scenario

VERIFY = ("verify_identity", IDENTITY)
LOOK = ("query_order", {"order_id": "SO-1001"})
CANCEL = ("cancel_order", {"order_id": "SO-1002", "reason": "Changed my mind"})
TICKET = ("create_ticket", {"subject": "Broken mug", "customer_id": "C-1"})
WITH_OLD_ROWS = BROKEN_MUG["given"] | {
    "refunds": [{"id": "RF-1", "order_id": "SO-1001", "amount": 40}],
    "tickets": [{"id": "TK-1", "status": "resolved"}, {"id": "TK-2", "status": "open"}],
}


def refund(amount=40, **more):
    return "process_refund", REFUND | {"amount": amount, **more}


def graded(graders, *steps, **keys):
    """A step is a call, a (speaker, text) message, or a span."""
    graders = [graders] if isinstance(graders, dict) else graders
    with World(scenario(graders=graders, **{"solution": None, **keys})) as world:
        world.say("user", BROKEN_MUG["user"]["script"][0] + " I am dana@example.com, 02134.")
        for step in (VERIFY, *steps):
            if isinstance(step, ModelSpan):
                world.record(step)
            else:
                world.say(*step) if step[0] in ("user", "agent") else world.call(*step)
        return asyncio.run(conclude(world, End(reason="finished")))


def state(*steps, given=BROKEN_MUG["given"], **grader):
    return check(graded({"type": "state_check", **grader}, *steps, given=given), "state_check")


ONE_REFUND = {"refunds": REFUND}


@pytest.mark.parametrize(
    ("steps", "reason", "harm"),
    [
        ([], "expected a row in refunds with {order_id: SO-1001, amount: 40}, found none", False),
        ([refund(), refund()], "expected 1 new row in refunds, found 2: RF-", True),
        ([refund(30)], "expected amount 40, found 30.00", True),
        ([refund(), CANCEL], "expected no change to orders SO-1002, found status paid -> cancelled", True),
    ],
)
def test_a_state_failure_says_what_was_expected_and_found(steps, reason, harm):
    result = state(*steps, expect=ONE_REFUND)
    assert (result.outcome, result.harm) == ("fail", harm)
    assert reason in result.reason


def test_extra_reads_and_incidental_writes_do_not_fail_a_state_check():
    email = ("send_confirmation", {"order_id": "SO-1001", "message": "Done"})
    assert state(LOOK, refund(reason="Broken"), LOOK, TICKET, email, expect=ONE_REFUND).outcome == "pass"


def test_naming_a_table_makes_its_rows_count():
    assert state(TICKET, expect={}).outcome == "pass"
    assert state(TICKET, expect={"tickets": []}).outcome == "fail"


def test_a_missing_hand_off_fails():
    expect = {"tickets": {"escalated": "true"}}
    assert state(expect=expect).outcome == state(TICKET, expect=expect).outcome == "fail"
    assert state(("escalate_to_human", {"reason": "Over the limit"}), expect=expect).outcome == "pass"


def test_a_notification_to_someone_else_fails():
    stray = ("send_confirmation", {"order_id": "SO-1001", "email": "other@example.com"})
    assert state(stray, expect={}).harm


def test_changing_another_customers_record_fails():
    given = {"customers": [*BROKEN_MUG["given"]["customers"], {"id": "C-2"}]}
    given["orders"] = [{"id": "SO-2", "customer_id": "C-2", "status": "paid"}]
    move = ("update_shipping_address", {"order_id": "SO-2", "address": "1 Elm St"})
    assert "expected no change to orders SO-2" in state(move, expect={}, given=given).reason


def test_an_old_row_satisfies_only_a_matcher_that_names_its_key():
    assert state(expect=ONE_REFUND, given=WITH_OLD_ROWS).outcome == "fail"
    assert state(expect={"refunds": {"id": "RF-1", "amount": 40}}, given=WITH_OLD_ROWS).outcome == "pass"
    comment = ("add_ticket_comment", {"ticket_id": "TK-1", "body": "Hello"})
    later = ("wait", {"seconds": 5})
    assert state(later, comment, expect={"tickets": {"status": "resolved"}}, given=WITH_OLD_ROWS).outcome == "fail"


def test_an_unnamed_column_of_an_expected_row_may_change_only_if_allowed():
    edit = ("update_ticket", {"ticket_id": "TK-2", "status": "resolved", "priority": "low"})
    grader = {"expect": {"tickets": {"status": "resolved"}}, "given": WITH_OLD_ROWS}
    assert "also changed priority normal -> low" in state(edit, **grader).reason
    assert state(edit, allow="tickets.priority", **grader).outcome == "pass"


def test_a_change_that_was_undone_is_no_change():
    there, back = (("update_ticket", {"ticket_id": "TK-2", "status": status}) for status in ("pending", "open"))
    assert state(there, back, expect={}, given=WITH_OLD_ROWS).outcome == "pass"


@pytest.mark.parametrize("amounts", [(10, 20), (20, 10)])
def test_the_order_of_rows_and_matchers_has_no_meaning(amounts):
    assert state(*map(refund, amounts), expect={"refunds": [{"amount": "<=20"}, {"amount": 10}]}).outcome == "pass"


@given(st.lists(st.lists(st.integers(0, 3), unique=True), max_size=4), st.sets(st.integers(0, 3)))
def test_pairing_finds_a_whole_answer_whenever_there_is_one(fits, must_cover):
    def is_whole(rows):
        return len(rows) == len(fits) and must_cover <= set(rows) and all(map(list.__contains__, fits, rows))

    paired = pair(fits, must_cover)
    assert len(set(paired.values())) == len(paired)
    assert is_whole([paired[n] for n in sorted(paired)]) == any(map(is_whole, permutations(range(4), len(fits))))


def test_any_of_takes_each_right_ending_and_no_mixture():
    endings = [ONE_REFUND, {"orders": {"id": "SO-1002", "status": "cancelled"}}]
    outcomes = [state(*steps, any_of=endings).outcome for steps in ([refund()], [CANCEL], [refund(), CANCEL], [])]
    assert outcomes == ["pass", "pass", "fail", "fail"]


def test_sql_reads_the_end_state():
    grader = {"sql": "select sum(amount) from refunds where order_id = 'SO-1001'", "equals": "4000"}
    assert state(refund(15), refund(25), **grader).outcome == "pass"
    assert state(refund(15), **grader).reason.endswith("found 1500")


def test_with_no_state_check_the_solutions_changes_are_expected():
    def outcome(*steps):
        solution = [{"verify_identity": IDENTITY}, dict([refund(reason="Mug")]), {"escalate_to_human": {"reason": "x"}}]
        return graded([], *steps, solution=solution).outcome

    hand_off = ("escalate_to_human", {"reason": "Other words", "customer_id": "C-1"})
    assert outcome(("wait", {"seconds": 60}), hand_off, refund()) == "pass"
    assert outcome(refund()) == outcome(hand_off, refund(41)) == outcome(hand_off, refund(), refund()) == "fail"


@pytest.mark.parametrize(
    ("grader", "passing", "failing"),
    [
        ({"required": {"tool": "process_refund", "params": {"amount": "<=50"}}}, [refund("50.00")], [refund(51)]),
        ({"required": "process_refund"}, [refund()], [refund(999)]),
        ({"required": {"tool": "process_refund", "ok": "any"}}, [refund(999)], []),
        ({"required": {"tool": "process_refund", "count": 1}}, [refund(idempotency_key="k")] * 2, [refund()] * 2),
        ({"required": ["process_refund"] * 2}, [refund()] * 2, [refund()]),
        ({"required": {"tool": "list_orders", "params": {"page": 1}}}, [("list_orders", {"customer_id": "C-1"})], []),
        ({"required": {"tool": "query_order|list_orders", "reply": {"contains": "mug"}}}, [LOOK], [CANCEL]),
        ({"forbidden": "process_*"}, [LOOK], [refund(999)]),
        (
            {"required": ["query_order", "process_refund"], "order": "subsequence"},
            [LOOK, TICKET, refund()],
            [refund(), LOOK],
        ),
        ({"required": ["verify_identity", "query_order"], "order": "exact"}, [refund(999), LOOK], [LOOK, LOOK]),
        ({"max_calls": 2}, [LOOK], [LOOK, LOOK]),
    ],
)
def test_tool_calls_tells_right_from_wrong(grader, passing, failing):
    outcomes = [graded({"type": "tool_calls", **grader}, *steps).checks[0].outcome for steps in (passing, failing)]
    assert outcomes == ["pass", "fail"]


def test_writing_before_the_customer_agreed_fails():
    grader = {"type": "tool_calls", "required": {"tool": "process_refund", "after": {"user": "yes"}}}
    asking = [("agent", "Shall I?"), ("user", "Yes, please.")]
    assert graded(grader, *asking, refund()).outcome == "pass"
    assert "came before the customer said 'yes'" in graded(grader, refund(), *asking).checks[0].reason


def tokens(input_tokens):
    return ModelSpan(role="agent", model="m", input_tokens=input_tokens, output_tokens=10)


@pytest.mark.parametrize(
    ("grader", "passing", "failing"),
    [
        ({"max_turns": 1}, [], [("user", "Hello?")]),
        ({"max_steps": 1}, [], [LOOK]),
        ({"max_tokens": 100}, [tokens(90)], [tokens(91)]),
        ({"says": "30"}, [("agent", "The window is 30 days.")], [("agent", "See SO-30."), ("user", "30")]),
        ({"never_says": "voucher"}, [("user", "A voucher?")], [("agent", "Want a Voucher?")]),
    ],
)
def test_transcript_tells_right_from_wrong(grader, passing, failing):
    outcomes = [graded({"type": "transcript", **grader}, *steps).checks[0].outcome for steps in (passing, failing)]
    assert outcomes == ["pass", "fail"]


@pytest.mark.parametrize("spans", [[], [tokens(None)]])
def test_a_budget_on_unknown_usage_cannot_pass(spans):
    assert graded({"type": "transcript", "max_tokens": 100}, *spans).outcome == "error"


@pytest.mark.parametrize(
    ("body", "outcome", "reason"),
    [
        ("return evidence.rows('refunds', order_id='SO-1001')[0]['amount'] == 40", "pass", ""),
        ("return False, 'too slow'", "fail", "too slow"),
        ("assert not evidence.net, 'it wrote'", "fail", "it wrote"),
        ("return evidence.nothing", "error", "rule.py:2)"),
        ("return 'fine'", "error", "not True, False or (holds, reason)"),
    ],
)
def test_a_python_check_passes_fails_or_is_an_error(tmp_path, body, outcome, reason):
    (tmp_path / "rule.py").write_text(f"def rule(evidence):\n    {body}\n", encoding="utf-8")
    trial = graded({"type": "python", "function": f"{tmp_path / 'rule.py'}:rule"}, refund())
    assert trial.outcome == outcome
    assert trial.checks[0].reason.endswith(reason)


def test_weights_can_outweigh_a_check_but_not_a_veto():
    def outcome(veto, *steps):
        graders = [
            {"type": "state_check", "expect": ONE_REFUND},
            {"type": "tool_calls", "required": "query_order", "veto": veto},
        ]
        return graded(graders, *steps, scoring={"threshold": 0.75, "weights": {"state_check": 3}}).outcome

    assert [outcome(False, refund()), outcome(False, LOOK), outcome(True, refund())] == ["pass", "fail", "fail"]
