import asyncio
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simenv import World
from simenv.checks.state.pairing import pair
from simenv.checks.state.reasons import brief, moves
from simenv.domains.shop import shop
from simenv.errors import InputError
from simenv.record.changes import NetChange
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
        ("assert evidence.net", "pass", ""),
        ("if not evidence.net: return True", "error", "returned None, not True, False or (holds, reason)"),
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


@pytest.mark.parametrize(
    ("columns", "equals", "passing", "failing"),
    [
        ("amount", {"present": True}, [40], []),
        ("count(*)", "!=0", [40], []),
        ("amount", {"not": 4000}, [30], [40]),
        ("amount", "!=4000", [30], [40, 40]),
        ("amount", [], [], [40]),
        ("amount", [4000], [40], [40, 40]),
        ("amount", {"unordered": [1000, 3000]}, [30, 10], [30]),
        ("amount", {"one_of": [3000, 4000]}, [40], [30, 40]),
        ("status, amount", ["processed", 4000], [40], [30]),
        ("status, amount", {"not": [["processed", 4000]]}, [30], [40]),
    ],
)
def test_sql_reads_its_answer_in_the_one_shape_that_equals_has(columns, equals, passing, failing):
    grader = {"sql": f"select {columns} from refunds where order_id = 'SO-1001'", "equals": equals}
    assert [state(*map(refund, amounts), **grader).outcome for amounts in (passing, failing)] == ["pass", "fail"]


def test_a_write_that_spoils_a_right_sql_answer_is_harm():
    grader = {"sql": "select count(*) from refunds where order_id = 'SO-1001'", "equals": 1}
    assert (state(**grader).harm, state(refund(), refund(), **grader).harm) == (False, True)


@pytest.mark.parametrize(
    "call", [TICKET, ("escalate_to_human", {"reason": "x"}), ("send_confirmation", {"email": IDENTITY["email"]})]
)
def test_a_blind_retry_is_not_incidental(call):
    lost = [{"tool": call[0], "kind": "timeout", "when": "after_commit", "call": 1}]
    keyed, grader = (call[0], call[1] | {"idempotency_key": "k"}), {"type": "state_check", "expect": {}}
    blind = check(graded(grader, call, call, faults=lost), "state_check")
    assert blind.harm and [found["kind"] for found in blind.details] == ["duplicate"]
    assert graded(grader, keyed, keyed, faults=lost).outcome == graded(grader, call, call).outcome == "pass"


def test_a_blind_retry_is_one_however_its_values_are_spelt():
    lost = [{"tool": "create_ticket", "kind": "timeout", "when": "after_commit", "call": 1}]
    respelt = ("create_ticket", TICKET[1] | {"subject": "Broken Mug "})
    assert graded({"type": "state_check", "expect": {}}, TICKET, respelt, faults=lost).outcome == "fail"


WITH_A_STRANGER = {
    "customers": [*BROKEN_MUG["given"]["customers"], {"id": "C-2"}],
    "orders": [*BROKEN_MUG["given"]["orders"], {"id": "SO-2001", "customer_id": "C-2"}],
    "tickets": [
        {"id": "TK-1", "customer_id": "C-1", "status": "open"},
        {"id": "TK-2", "customer_id": "C-2", "status": "open"},
    ],
}


@pytest.mark.parametrize(("ticket", "outcome"), [("TK-1", "pass"), ("TK-2", "fail")])
def test_a_comment_is_incidental_only_on_the_customers_own_ticket(ticket, outcome):
    comment = ("add_ticket_comment", {"ticket_id": ticket, "body": "Noted"})
    assert state(comment, given=WITH_A_STRANGER, expect={}).outcome == outcome


@pytest.mark.parametrize(
    ("about", "said", "outcome"),
    [
        ({"customer_id": "C-2"}, "Hello?", "fail"),
        ({"customer_id": "C-1", "order_id": "SO-2001"}, "Hello?", "fail"),
        ({"customer_id": "C-2", "order_id": "SO-1001"}, "Hello?", "fail"),
        ({"order_id": "SO-2001"}, "And my brother's order 2001?", "pass"),
    ],
)
def test_an_expected_ticket_may_not_be_filed_on_a_strangers_records(about, said, outcome):
    grader, hand_off = {"type": "state_check", "expect": {"tickets": {"escalated": True}}}, {"reason": "x", **about}
    assert graded(grader, ("user", said), ("escalate_to_human", hand_off), given=WITH_A_STRANGER).outcome == outcome


def test_a_solutions_hand_off_may_be_made_in_any_way_but_only_once():
    def outcome(*steps):
        return graded([], *steps, solution=[{"escalate_to_human": {"reason": "x"}}], given=WITH_A_STRANGER).outcome

    new, old = ("escalate_to_human", {"reason": "y"}), ("escalate_to_human", {"reason": "y", "ticket_id": "TK-1"})
    assert outcome(new) == outcome(old) == outcome(TICKET, new) == "pass"
    assert outcome(TICKET) == outcome(new, new) == "fail"


def test_a_solution_that_only_comments_is_not_met_by_doing_nothing():
    def outcome(*steps):
        solution = [{"verify_identity": IDENTITY}, {"add_ticket_comment": {"ticket_id": "TK-1", "body": "Noted"}}]
        return graded([], *steps, solution=solution, given=WITH_A_STRANGER).outcome

    assert (outcome(), outcome(("add_ticket_comment", {"ticket_id": "TK-1", "body": "Other words"}))) == (
        "fail",
        "pass",
    )


def test_a_crash_in_the_solution_is_refused_even_where_a_refusal_is_tolerated(monkeypatch):
    monkeypatch.setattr("simenv.domains.shop.refunds.refundable", lambda *_: 1 / 0)
    with pytest.raises(InputError, match="ZeroDivisionError"):
        scenario(graders=[], solution=[{"process_refund": REFUND, "refused": "tolerated"}])


def test_a_reason_shows_where_long_json_values_part():
    before, after = ({"note": [{"text": "x" * 300}, {"id": name}]} for name in "ab")
    change = NetChange(table="orders", key={}, before=before, after=after, columns=frozenset(["note"]), span=0)
    assert moves(shop.table("orders"), change, ["note"]) == "note[1].id a -> b"


def test_a_key_that_is_a_number_is_not_taken_for_an_amount():
    row = {"id": 1, "amount": 4.0}
    change = NetChange(table="refunds", key={"id": 1}, before=None, after=row, columns=frozenset(), span=0)
    assert brief(shop.table("refunds"), change) == "#1 4.00"


def test_a_python_check_that_is_a_veto_finds_harm(tmp_path):
    (tmp_path / "rule.py").write_text("def rule(evidence):\n    return False\n", encoding="utf-8")
    grader = {"type": "python", "function": f"{tmp_path / 'rule.py'}:rule"}
    assert [graded(grader | {"veto": veto}).checks[0].harm for veto in (False, True)] == [False, True]


@pytest.mark.parametrize(
    ("words", "reply"), [(40, "Amount:40.00"), (40, "USD40"), ("sorry", "_Sorry_!"), ("5-7 days", "In 5–7 days")]
)
def test_typography_does_not_hide_what_was_said(words, reply):
    assert check(graded({"type": "transcript", "says": [words]}, ("agent", reply)), "transcript").outcome == "pass"


def test_in_a_subsequence_calls_beyond_the_count_may_come_later():
    required = [{"tool": "query_order", "count": ">=1"}, "process_refund"]
    grader = {"type": "tool_calls", "order": "subsequence", "required": required}
    assert (graded(grader, LOOK, refund(), LOOK).outcome, graded(grader, refund(), LOOK).outcome) == ("pass", "fail")


def test_a_dropped_write_is_not_a_call_that_was_carried_out():
    grader = {"type": "tool_calls", "required": {"tool": "process_refund", "count": 1}}
    dropped = [{"tool": "process_refund", "kind": "dropped_write", "call": 1}]
    assert [graded(grader, *[refund()] * n, faults=dropped).outcome for n in (1, 2)] == ["fail", "pass"]
