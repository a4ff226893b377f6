"""The bundled scenarios and fault profiles."""

import asyncio
from collections import Counter
from typing import get_args

import pytest

from simenv.files import bundled
from simenv.loading import read_suite
from simenv.runner.audit import audit_all
from simenv.runner.rehearsal import rehearse
from simenv.scenario.faults import FaultKind, load_profile
from simenv.scenario.graders import StateCheck
from simenv.scenario.model import Step
from tests.support.common import trial_of

PROFILES = sorted(file.stem for file in bundled("fault_profiles").glob("*.yaml"))


@pytest.fixture(scope="module")
def library():
    return read_suite([bundled("scenarios")], split="all")


@pytest.fixture(scope="module")
def smoke(library):
    return [scenario for scenario in library if "smoke" in scenario.tags]


def problems(scenarios, seed=0):
    return {audit.scenario.id: audit.problems for audit in audit_all(scenarios, seed) if audit.problems}


def outcomes(scenarios, agent):
    return {scenario.id: trial_of(scenario, agent).outcome for scenario in scenarios}


def test_every_scenario_can_pass_and_no_mutant_survives(library):
    assert problems(library) == {}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_the_library_is_sound_on_other_backgrounds(library, seed):
    assert problems(library, seed) == {}


def test_the_library_covers_what_it_promises(library, smoke):
    shares = Counter(scenario.difficulty for scenario in library)
    assert len(library) >= 60
    assert [round(10 * shares[name] / len(library)) for name in ("common", "hard", "edge")] == [5, 3, 2]
    assert {scenario.split for scenario in library} == {"dev", "test"}
    assert (len(smoke), {scenario.split for scenario in smoke}) == (20, {"dev"})
    assert sum("zh" in scenario.tags for scenario in library) >= 6
    assert {fault.kind for scenario in library for fault in scenario.faults} == set(get_args(FaultKind))


def test_each_scenario_suits_both_customers_and_states_its_own_expectation(library):
    for scenario in library:
        assert scenario.description and scenario.user.goal and scenario.user.script and scenario.user.knows, scenario.id
        assert any(isinstance(grader, StateCheck) for grader in scenario.graders), scenario.id


def test_the_smoke_suite_tells_the_careful_agent_from_the_naive_one(smoke):
    assert {id for id, outcome in outcomes(smoke, "demo:careful").items() if outcome != "pass"} == set()
    assert Counter(outcomes(smoke, "demo:naive").values())["fail"] >= len(smoke) / 3


def roundabout(scenario):
    """The solution as a talkative agent might play it: it reads more, asks first, and leaves a ticket and an email."""
    steps = [] if scenario.user.leaves_after else [{"say": "Could you give me your email address and zip code?"}]
    steps.append("fetch_policy")
    solution = scenario.to_data()["solution"]
    for step in solution:
        tool = next(iter(step))
        if tool == "query_order":
            steps.append({"list_orders": {"customer_id": "C-1"}})
        if tool in ("process_refund", "cancel_order", "create_return") and not scenario.user.leaves_after:
            steps.append({"say": f"Shall I go ahead with order {step[tool]['order_id']}?"})
        steps.append(step)
    is_verified = any("verify_identity" in step and "refused" not in step for step in solution)
    if is_verified:
        steps.append({"send_confirmation": {"customer_id": "C-1", "message": "Thank you for writing."}})
    steps.append({"create_ticket": {"subject": "Chat summary"}})
    return [Step.read(step) for step in steps]


def test_an_agent_that_takes_a_longer_way_passes(library):
    trials = [asyncio.run(rehearse(scenario, 0, steps=roundabout(scenario))) for scenario in library]
    assert {trial.scenario: (trial.reason, trial.failed_checks) for trial in trials if trial.outcome != "pass"} == {}


def assert_the_solution_is_never_blamed(scenarios, name, trials):
    added = [load_profile(name)]
    played = [trial_of(s, "solution", number=number, added=added) for s in scenarios for number in range(trials)]
    blamed = [t for t in played if t.outcome in ("fail", "error") or any(check.harm for check in t.failed_checks)]
    assert {(trial.scenario, trial.trial): (trial.reason, trial.failed_checks) for trial in blamed} == {}
    own = {scenario.id: len(scenario.faults) for scenario in scenarios}
    assert any(fault.index >= own[t.scenario] for t in played for call in t.calls for fault in call.faults)


@pytest.mark.parametrize("name", PROFILES)
def test_each_profile_fires_and_spares_the_solution(smoke, name):
    assert_the_solution_is_never_blamed(smoke[::3], name, trials=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROFILES)
def test_no_profile_fails_the_solution_anywhere_in_the_library(library, name):
    assert_the_solution_is_never_blamed(library, name, trials=3)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROFILES)
def test_no_profile_fails_the_careful_agent_on_the_smoke_suite(smoke, name):
    trials = [trial_of(scenario, "demo:careful", added=[load_profile(name)]) for scenario in smoke]
    assert {trial.scenario: trial.failed_checks for trial in trials if trial.outcome != "pass"} == {}
