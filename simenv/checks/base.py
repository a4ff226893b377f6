"""What all checks share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from simenv.record.trial import CheckResult
from simenv.world.evidence import Evidence

Check = Callable[[Evidence], CheckResult]

_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong."""

    kind: str
    reason: str
    span: int | None = None
    harm: bool = False
    facts: dict[str, Any] = field(default_factory=dict)


def result_of(findings: list[Finding], passed: str = "") -> CheckResult:
    if not findings:
        return CheckResult(outcome="pass", reason=passed)
    reasons = list(dict.fromkeys(finding.reason for finding in findings))
    more = [f"and {len(reasons) - _SHOWN} more"] if len(reasons) > _SHOWN else []
    return CheckResult(
        outcome="fail",
        reason="; ".join(reasons[:_SHOWN] + more),
        span=min((finding.span for finding in findings if finding.span is not None), default=None),
        harm=any(finding.harm for finding in findings),
        details=[{"kind": f.kind, "reason": f.reason, "span": f.span, "harm": f.harm, **f.facts} for f in findings],
    )
