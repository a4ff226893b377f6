"""`llm_rubric`: a judge's verdict on each assertion."""

from collections.abc import Awaitable, Callable

from simenv.checks.panel import Panel
from simenv.record.trial import CheckResult
from simenv.scenario.graders import Rubric
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.world.evidence import Evidence


def compile_rubric(
    grader: Rubric, scenario: Scenario, at: Place
) -> Callable[[Evidence, Panel], Awaitable[CheckResult]]:
    async def check(evidence: Evidence, panel: Panel) -> CheckResult:
        return CheckResult(outcome="skipped", reason="no judge is configured")

    return check
