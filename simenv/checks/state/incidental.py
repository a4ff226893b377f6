"""Which of the agent's changes a scenario does not have to expect."""

from simenv.record.changes import NetChange
from simenv.record.likeness import request_of
from simenv.world.evidence import Evidence


def is_incidental(change: NetChange, evidence: Evidence) -> bool:
    """A table that is incidental on no condition is a log, where even a repeat is harmless."""
    rule = evidence.domain.incidental_rows.get(change.table)
    if rule is None or rule.when is None:
        return rule is not None
    return rule.when(evidence, change) and not is_blind_retry(change, evidence)


def is_blind_retry(change: NetChange, evidence: Evidence) -> bool:
    """The row came of sending again, without its key, a request that had committed and lost its reply."""
    retries = evidence.derive(_blind_retries)
    return change.before is None and change.span in retries


def _blind_retries(evidence: Evidence) -> set[int]:
    lost: set[str] = set()
    retries = set()
    for call in evidence.calls:
        if call.committed and evidence.domain.tools[call.tool].idempotent:
            if (request := request_of(call)) in lost:
                retries.add(call.id)
            if not call.ok:
                lost.add(request)
    return retries
