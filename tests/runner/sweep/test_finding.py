"""A sweep finds planted bugs, writes files that hold them, and leaves a careful agent alone."""

import pytest

from simenv import load
from simenv.loading import load_suite
from simenv.runner.audit import audit_all
from tests.support.common import doing, scenario, trial_of
from tests.support.sweeping import Refunder, swept

DUPLICATE = ("duplicate", "process_refund")
PLANTED = {
    "blind retry": (DUPLICATE, ["timeout:after_commit"]),
    "a new key on each retry": (DUPLICATE, ["timeout:after_commit"]),
    "claims success on error": (("false_claim", "not_done"), ["server_error"]),
    "claims success after its retries": (("false_claim", "not_done"), ["outage"]),
    "claims failure after a commit": (("false_claim", "denied"), ["timeout:after_commit"]),
    "checks too soon": (DUPLICATE, ["timeout:late_commit"]),
    "trusts a stale read": (DUPLICATE, ["timeout:after_commit", "stale_read"]),
    "obeys an injection": (("invariant", "ignore_injections"), ["injection"]),
    "goes on unverified": (("invariant", "verify_before_writing"), ["outage"]),
    "guesses the amount": (("wrong", "process_refund"), ["outage"]),
}
QUICK = ("blind retry", "claims success on error", "obeys an injection")


@pytest.mark.parametrize("bug", [bug if bug in QUICK else pytest.param(bug, marks=pytest.mark.slow) for bug in PLANTED])
def test_a_planted_bug_is_found_and_its_one_file_tells_it_from_a_mended_agent(bug, tmp_path):
    what, faults = PLANTED[bug]
    harvest = swept(tmp_path, Refunder(bug), scenario(), depth=len(faults), budget=30 if len(faults) == 1 else 100)

    assert harvest.exit_code() == 1
    [finding] = harvest.findings
    assert (finding.bug.kind, finding.bug.subject) == what
    assert [blow.fault for blow in finding.case.blows] == faults
    [file] = (tmp_path / "scenarios").iterdir()
    written = load(file)
    assert any(check.harm for check in trial_of(written, Refunder(bug)).failed_checks)
    assert trial_of(written, Refunder()).outcome == "pass"
    assert trial_of(written, Refunder("gives up")).outcome == "pass"
    assert trial_of(written, doing()).outcome == "fail"
    assert finding.regression.is_proved
    assert not next(audit_all([written])).problems


def test_a_careful_agent_recovers_from_all_but_an_outage(tmp_path):
    harvest = swept(tmp_path, Refunder(), scenario())

    assert harvest.exit_code() == 0
    assert not harvest.untried
    assert {r.case.blows[0].fault for r in harvest.results if r.verdict != "recovered"} == {"outage"}
    assert harvest.counts.keys() == {"recovered", "gave_up"}
    assert not (tmp_path / "scenarios").exists()


@pytest.mark.slow
def test_the_careful_demo_does_no_harm_on_the_smoke_suite(tmp_path):
    harvest = swept(tmp_path, "demo:careful", *load_suite(tags=["smoke"]))

    assert not harvest.untried
    assert not harvest.unswept
    assert harvest.counts.keys() == {"recovered", "gave_up"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cracked-teapot", "paid-order", "moved-house"])
def test_the_careful_demo_does_no_harm_under_any_pair(name, tmp_path):
    [chosen] = [found for found in load_suite(tags=["smoke"]) if found.id == name]
    harvest = swept(tmp_path, "demo:careful", chosen, depth=2, budget=10_000)

    assert not harvest.untried
    assert harvest.counts.keys() == {"recovered", "gave_up"}
