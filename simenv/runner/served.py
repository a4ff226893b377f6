"""The verdict on a world that was held open for outside calls, with no conversation."""

from simenv.checks.transcript import lacks_usage
from simenv.checks.verdict import decide
from simenv.record.trial import CheckResult, End, Trial
from simenv.runner.trial import conclude
from simenv.world.world import World

_NEED_MESSAGES = ("unsaid", "too_early")


async def conclude_served(world: World) -> Trial:
    """Only the calls were seen, so a check that fails for want of a message is skipped, not failed."""
    trial = await conclude(world, End(reason="finished"))
    for check in filter(_needs_conversation, trial.checks):
        check.outcome, check.reason = "skipped", "it needs the conversation, which a served world does not see"
        check.harm, check.span, check.details = False, None, []
    decide(trial, world.scenario)
    trial.failure = trial.failure if trial.outcome == "fail" else None
    return trial


def _needs_conversation(check: CheckResult) -> bool:
    if check.outcome == "error":
        return lacks_usage(check)
    return check.outcome == "fail" and bool(check.details) and all(d["kind"] in _NEED_MESSAGES for d in check.details)
