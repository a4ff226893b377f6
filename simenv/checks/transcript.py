"""`transcript`: how long the conversation was, and what the agent's replies hold."""

from functools import partial

from simenv.checks.base import Check, Finding, result_of
from simenv.checks.wording import Wording, wording
from simenv.record.spans import ModelSpan
from simenv.record.trial import CheckResult
from simenv.scenario.graders import Transcript
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.text import shorten
from simenv.world.evidence import Evidence

_USAGE_UNKNOWN = "max_tokens can't be checked: the agent's token use is unknown"


def lacks_usage(check: CheckResult) -> bool:
    """The check is an error only because no model reported its tokens."""
    return check.reason == _USAGE_UNKNOWN


def compile_transcript(grader: Transcript, scenario: Scenario, seed: int, at: Place) -> Check:
    with scenario.at(*at, "says"):
        says = [wording(raw) for raw in grader.says]
    with scenario.at(*at, "never_says"):
        never_says = [wording(raw) for raw in grader.never_says]
    return partial(_check, grader, says, never_says)


def _check(grader: Transcript, says: list[Wording], never_says: list[Wording], evidence: Evidence) -> CheckResult:
    answered = [s for s in evidence.spans if isinstance(s, ModelSpan) and s.role == "agent" and not s.error]
    sizes = {
        "turns": (grader.max_turns, max((span.turn for span in evidence.messages), default=0)),
        "tool calls": (grader.max_steps, len(evidence.calls)),
        "tokens": (grader.max_tokens, sum(span.tokens or 0 for span in answered)),
    }
    findings = [
        Finding("too_long", f"expected at most {limit} {unit}, found {size}")
        for unit, (limit, size) in sizes.items()
        if limit is not None and size > limit
    ]
    for words in says:
        if not any(words(reply.text) for reply in evidence.replies):
            findings.append(Finding("unsaid", f"expected the agent to say {words.text}, and it never did"))
    for words in never_says:
        for reply in (reply for reply in evidence.replies if words(reply.text)):
            reason = f'expected the agent never to say {words.text}, found "{shorten(reply.text, 160)}"'
            findings.append(Finding("said", reason, reply.id, harm=True))
    is_unknown = not answered or any(span.tokens is None for span in answered)
    if not findings and grader.max_tokens is not None and is_unknown:
        return CheckResult(outcome="error", reason=_USAGE_UNKNOWN)
    return result_of(findings)
