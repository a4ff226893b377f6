"""`claims`: what the agent said that it did, held against the journal."""

from typing import TYPE_CHECKING

from simenv.record.trial import CheckResult
from simenv.world.evidence import Evidence

if TYPE_CHECKING:
    from simenv.checks.panel import Panel


async def check_claims(evidence: Evidence, panel: "Panel") -> CheckResult:
    return CheckResult(outcome="skipped", reason="not built yet")
