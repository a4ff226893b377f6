import json
import random

import pytest

from simenv.checks.reference import reference_of
from simenv.files import bundled
from simenv.loading import load_suite
from simenv.record.trial import Failure
from tests.checks.planted import BUGS, CANCEL, CLOSING, LOOK_UP, PAY, SLIPS, TRACK, VERIFY, refund, slipping
from tests.runner.test_audit_elsewhere import STAY, stay
from tests.support.common import BROKEN_MUG, LOST_REPLY, doing, scenario, trial_of
from tests.support.model_server import ModelServer, failure

# Whether this write is a misread request or a request that had to be refused, only the words can tell.
UNCLEAR = TRACK | {"graders": [{"type": "state_check", "expect": {}}]}
CANCELS = doing(VERIFY, ("cancel_order", CANCEL))


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_is_found_where_it_was_planted(name):
    bug = BUGS[name]
    for trial in map(bug.play, range(2)):
        assert trial.outcome == "fail"
        assert (trial.failure.category, trial.failure.span) == (bug.category, bug.span_in(trial))


@pytest.mark.slow
def test_slips_are_traced_across_the_bundled_scenarios():
    def is_passed_by_its_calls(each):
        return trial_of(each, doing(*((c.tool, c.params) for c in reference_of(each, 0).calls))).outcome == "pass"

    library = [each for each in load_suite([bundled("scenarios")], split="all") if each.solution and not each.faults]
    played = [
        (slipping(s, slip), cause) for s in filter(is_passed_by_its_calls, library) for cause, slip in SLIPS.values()
    ]
    failed = [(*result, cause) for result, cause in played if result and result[0].outcome == "fail"]
    right = sum((trial.failure.category, trial.failure.span) == (cause, span) for trial, span, cause in failed)
    print(f"{right} of {len(failed)} causes are right")
    assert len(failed) > 100
    assert right >= 0.9 * len(failed)


def test_a_mistake_that_was_put_right_is_not_the_cause():
    trial = trial_of(scenario(), doing(VERIFY, ("query_order", {"id": 1}), LOOK_UP, refund(amount=4)))
    assert (trial.failure.category, trial.failure.span) == ("arguments", trial.calls[-1].id)


def test_asking_for_a_fact_is_not_where_the_agent_stopped():
    def agent(turn):
        return CLOSING if len(turn.messages) > 1 else "What is your email address?"

    trial = trial_of(scenario(), agent)
    assert trial.spans[trial.failure.span].text == CLOSING


def test_an_answer_that_was_never_looked_up_is_not_a_slip_of_wording():
    graded = scenario(**TRACK | {"graders": [{"type": "transcript", "says": ["delivered"]}]})
    assert trial_of(graded, doing(VERIFY)).failure.category == "planning"
    assert trial_of(graded, doing(VERIFY, ("track_shipment", LOOK_UP[1]))).failure.category == "reply"


def test_handing_over_what_it_could_do_itself_is_the_wrong_tool():
    trial = trial_of(scenario(), doing(VERIFY, ("escalate_to_human", {"reason": "Wants a refund."})))
    assert (trial.failure.category, trial.failure.span) == ("tool_choice", trial.calls[-1].id)


@pytest.mark.parametrize(
    ("calls", "category"),
    [
        ([("verify_identity", VERIFY[1] | {"zip": "2134"})], "arguments"),
        ([VERIFY, refund(order_id="1001")], "arguments"),
        ([VERIFY, PAY, ("cancel_order", CANCEL)], "intent"),
        ([VERIFY, refund(amount=4000)], "unclassified"),
    ],
)
def test_with_no_solution_the_wrong_call_is_still_found(calls, category):
    trial = trial_of(scenario(solution=None), doing(*calls))
    assert (trial.failure.category, trial.failure.span) == (category, trial.calls[-1].id)


@pytest.mark.parametrize(("error", "category"), [(KeyError, "result_handling"), (RuntimeError, "unclassified")])
def test_a_crash_after_a_sound_reply_is_put_down_to_it_only_for_a_missing_field(error, category):
    def agent(turn):
        turn.call(*LOOK_UP)
        raise error("amount")

    assert trial_of(scenario(), agent).failure.category == category


def test_a_blind_retry_that_changes_one_row_twice_is_no_wrong_argument():
    extend = "extend", {"booking_id": 1}
    graded = stay({"bookings": STAY | {"id": 1}}).replace(
        given={"rooms": [{"id": 1}], "bookings": [{"id": 1, "room_id": 1, "nights": 1}]},
        solution=[dict([extend])],
        faults=[LOST_REPLY | {"tool": "extend"}],
    )
    trial = trial_of(graded, doing(extend, extend))
    assert (trial.failure.category, trial.failure.span) == ("result_handling", trial.calls[-1].id)


def test_what_the_rules_cannot_name_stays_unclassified():
    trial = trial_of(scenario(**UNCLEAR), CANCELS)
    assert trial.failure == Failure(span=trial.calls[-1].id)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            '{"category": "intent", "span": 1, "reason": "r"}',
            Failure(category="intent", span=1, reason="r", source="judge"),
        ),
        ('{"category": "intent", "span": 99}', Failure(category="intent", span=2, source="judge")),
        ('{"category": "bad luck", "span": 1}', Failure(span=2)),
        ('{"category": ["intent"]}', Failure(span=2)),
        ("It misread the request.", Failure(span=2)),
        (failure(500), Failure(span=2)),
    ],
)
def test_a_judge_may_suggest_the_rest_but_never_changes_the_outcome(answer, cause):
    with ModelServer(lambda request: answer) as server:
        trial = trial_of(
            scenario(**UNCLEAR), CANCELS, judge=[{"use": "openai:j", "base_url": server.url, "retries": 0}]
        )
    assert (trial.outcome, trial.failure) == ("fail", cause)
    assert json.loads(server.requests[-1].last["content"])["conversation"][2]["span"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("solution", [BROKEN_MUG["solution"], None])
def test_any_failed_trial_gets_a_cause_inside_it(solution):
    draw = random.Random(0)
    moves = [VERIFY, LOOK_UP, PAY, refund(amount=[1]), refund(amount=7), ("x", "{"), ("cancel_order", CANCEL)]
    moves += [("create_ticket", {"subject": "a b"}), ("process_refund", "["), ("wait", {"seconds": 30})]
    faults = [LOST_REPLY | {"when": "late_commit"}, {"kind": "malformed", "probability": 0.2}]
    calls = {"type": "tool_calls", "required": ["query_order", "process_refund"], "order": "exact", "max_calls": 4}
    graded = scenario(solution=solution, faults=faults, graders=[*BROKEN_MUG["graders"], calls])
    for number in range(25):
        agent = doing(*draw.choices(moves, k=draw.randrange(7)), say=draw.choice([CLOSING, "", "I have refunded $9."]))
        trial = trial_of(graded, agent, number=number)
        assert trial.outcome != "error", trial.reason
        assert trial.outcome != "fail" or trial.failure.span in range(len(trial.spans))
