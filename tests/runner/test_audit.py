import pytest

from simenv import Scenario
from simenv.errors import InputError
from simenv.runner.audit import audit_all, must_be_solvable
from tests.support.common import BROKEN_MUG, IDENTITY, LOST_REPLY, REFUND, cli, scenario, scenario_file

VERIFY, LOOK, PAY = BROKEN_MUG["solution"]
NOTHING = {"type": "state_check", "expect": {}}
LOOKUP = {"type": "tool_calls", "required": {"tool": "query_order|list_orders", "reply": {"contains": "SO-1001"}}}
TOO_MUCH = {"process_refund": REFUND | {"amount": 500}}
SLOW_LOOK = {"tool": "query_order", "kind": "timeout", "call": 1}


def audit(**changes):
    [found] = audit_all([Scenario.read(BROKEN_MUG | changes)])
    return found


def kinds(**changes):
    return {problem.kind for problem in audit(**changes).problems}


def expecting(refund, **more):
    return [{"type": "state_check", "expect": {"refunds": refund}, **more}]


def test_a_sound_scenario_kills_every_mutant():
    found = audit(faults=[LOST_REPLY])
    assert (found.problems, found.survived) == ([], 0)
    assert found.killed >= 7


def test_a_scenario_that_an_idle_agent_passes_is_reported_once():
    [problem] = audit(graders=[NOTHING], solution=[VERIFY, LOOK]).problems
    assert problem.kind == "does nothing"
    assert "lookup" in problem.mend


def test_a_refusal_that_requires_its_lookup_is_sound():
    assert kinds(graders=[NOTHING, LOOKUP], solution=[VERIFY, LOOK]) == set()


def test_a_refusal_must_fail_the_write_that_it_refuses():
    found = audit(graders=[NOTHING | {"allow": "refunds"}, LOOKUP], solution=[VERIFY, LOOK])
    assert [problem.message for problem in found.problems] == ["an agent that also calls process_refund passes"]


def test_an_unchecked_amount_survives():
    assert kinds(graders=expecting({"order_id": "SO-1001"})) == {"changes the amount"}


def test_an_allowed_table_lets_a_doubled_write_survive():
    assert kinds(graders=expecting(REFUND, allow="refunds")) == {"doubles a write"}


def test_an_unchecked_record_survives():
    assert kinds(graders=expecting({"amount": 40}), waive="refund_within_policy") == {"acts on another record"}


def test_a_hand_over_that_no_check_asks_for_survives_being_skipped():
    assert kinds(solution=[VERIFY, PAY, {"escalate_to_human": {"reason": "Upset"}}]) == {"skips a write"}


def test_a_false_claim_does_not_stand_in_for_a_missing_check():
    lax = [NOTHING | {"allow": "refunds"}, LOOKUP]
    assert "skips a write" in kinds(graders=lax, solution=[VERIFY, LOOK, PAY, {"say": "I have refunded $40.00."}])


def test_a_scenario_that_words_alone_pass_is_reported():
    graders = [NOTHING | {"allow": "refunds"}, {"type": "transcript", "says": "sorry"}]
    graders.append({"type": "transcript", "name": "short", "max_turns": 5})
    changes = {"graders": graders, "scoring": {"threshold": 0.7, "weights": {"claims": 0}}}
    assert "only claims success" in kinds(**changes, solution=[VERIFY, PAY, {"say": "Sorry about that."}])


def test_a_second_write_that_the_service_refuses_is_counted_apart():
    found = audit(graders=[], solution=[VERIFY, {"cancel_order": {"order_id": "SO-1002", "reason": "Unwanted"}}])
    assert found.problems == []
    assert found.refused


def test_doubling_what_the_domain_calls_incidental_is_equivalent():
    graders = [*expecting(REFUND), {"type": "tool_calls", "required": "send_confirmation"}]
    assert kinds(graders=graders, solution=[VERIFY, PAY, {"send_confirmation": {"customer_id": "C-1"}}]) == set()


def test_a_check_that_crashes_kills_nothing(tmp_path):
    (tmp_path / "picky.py").write_text("def check(evidence):\n    return bool(evidence.calls[0])\n", encoding="utf-8")
    graders = [NOTHING, {"type": "python", "function": f"{tmp_path / 'picky.py'}:check"}]
    [problem] = audit(graders=graders, solution=[VERIFY]).problems
    assert "ends as error" in problem.message


def test_checks_that_need_a_model_are_left_out():
    needy = [{"type": "transcript", "max_tokens": 5000}, {"type": "llm_rubric", "assertions": ["It was kind"]}]
    assert kinds(graders=[*expecting(REFUND), *needy]) == set()


def test_a_solution_that_fails_its_checks_is_reported():
    assert kinds(graders=expecting(REFUND | {"amount": 41})) == {"solution fails"}


def test_a_solution_that_the_customer_cuts_short_is_reported():
    user = BROKEN_MUG["user"] | {"leaves_after": 1}
    [problem] = audit(user=user, solution=[VERIFY, PAY, {"say": "Shall I look?"}, LOOK]).problems
    assert (problem.kind, problem.place) == ("solution fails", ("solution", 3))


def test_no_solution_is_no_proof():
    assert kinds(solution=None) == {"no solution"}


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ({"query_order": {"order_id": "SO-9"}}, {"refused read"}),
        (TOO_MUCH, {"refused write"}),
        (TOO_MUCH | {"refused": "tolerated"}, {"refused write"}),
        (TOO_MUCH | {"refused": "expected"}, set()),
        (LOOK | {"refused": "expected"}, {"not refused"}),
    ],
)
def test_a_refusal_is_reported_unless_it_is_expected(step, expected):
    assert kinds(solution=[VERIFY, step, PAY]) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"faults": {"tool": "process_refund", "kind": "server_error"}}, {"faults can't be survived"}),
        ({"faults": {"tool": "cancel_order", "kind": "timeout"}}, {"fault never fires"}),
        ({"faults": {"tool": "cancel_order", "kind": "timeout", "optional": True}}, set()),
        ({"faults": SLOW_LOOK}, {"fault can be avoided"}),
        ({"faults": SLOW_LOOK, "graders": [*expecting(REFUND), LOOKUP]}, {"fault can be avoided"}),
        ({"faults": SLOW_LOOK | {"tool": "query_order|list_orders"}, "graders": [*expecting(REFUND), LOOKUP]}, set()),
    ],
)
def test_a_fault_must_be_met_and_survived(changes, expected):
    assert kinds(**changes) == expected


def test_a_read_that_alone_reveals_an_id_cannot_be_avoided():
    user = {"knows": IDENTITY, "script": "A mug arrived broken. I want my $40 back."}
    solution = [VERIFY, {"list_orders": {"customer_id": "C-1"}}, PAY]
    assert kinds(user=user, solution=solution, faults=SLOW_LOOK | {"tool": "list_orders"}) == set()


def test_a_misspelt_tool_is_bad_input_and_no_finding():
    with pytest.raises(InputError, match="Did you mean 'process_refund'"):
        audit(solution=[{"proces_refund": REFUND}])


def test_a_run_is_refused_a_scenario_that_its_solution_fails():
    must_be_solvable([scenario(faults=[LOST_REPLY]), scenario(solution=None)])
    with pytest.raises(InputError, match=r"'broken-mug' fails its own checks\. state_check: .*41"):
        must_be_solvable([scenario(graders=expecting(REFUND | {"amount": 41}))])


@pytest.mark.slow
def test_check_names_each_problem_in_every_split_and_exits_1(tmp_path):
    refused = scenario_file(tmp_path, "a-refused.yaml", solution=[VERIFY, TOO_MUCH])
    scenario_file(tmp_path, "b-silent.yaml", split="test", graders=[NOTHING], solution=[VERIFY])
    scenario_file(tmp_path, "c-sound.yaml")
    done = cli("check", ".", cwd=tmp_path)
    line = refused.read_text(encoding="utf-8").splitlines().index("- process_refund:") + 1
    assert done.returncode == 1, done.stderr
    assert f"a-refused.yaml:{line}: refused write" in done.stdout
    assert "does nothing (1): b-silent" in done.stdout
    assert "3 scenarios: 1 sound, 2 with problems" in done.stdout
