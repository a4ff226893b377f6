"""`state_check`: the agent made the expected changes, and no others."""

from functools import partial

from simenv.checks.base import Check, Finding, result_of
from simenv.checks.state.comparison import compare
from simenv.checks.state.expectation import Expectation, expectations_of
from simenv.checks.state.query import Query
from simenv.record.trial import CheckResult
from simenv.scenario.graders import StateCheck
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.world.evidence import Evidence


def compile_state(grader: StateCheck, scenario: Scenario, seed: int, at: Place) -> Check:
    return partial(_check, expectations_of(grader, scenario, at), Query.of(grader, scenario, seed, at))


def _check(endings: list[Expectation], query: Query | None, evidence: Evidence) -> CheckResult:
    findings = min((compare(ending, evidence) for ending in endings), key=_distance, default=[])
    result = result_of([*findings, *(query.findings(evidence) if query else ())])
    if findings and len(endings) > 1:
        result.reason = f"none of {len(endings)} right endings; the nearest: {result.reason}"
    return result


def _distance(findings: list[Finding]) -> tuple[int, int]:
    """Harm comes first: a write that is on the way to any right ending is not a wrong one."""
    return sum(finding.harm for finding in findings), len(findings)
