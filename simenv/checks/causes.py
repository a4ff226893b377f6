"""Where a failed trial first went wrong, and what kind of mistake that was."""

from simenv.checks.panel import Panel
from simenv.record.trial import Failure, Trial
from simenv.world.evidence import Evidence


async def cause_of(trial: Trial, evidence: Evidence, panel: Panel) -> Failure:
    return Failure(span=min((check.span for check in trial.failed_checks if check.span is not None), default=None))
