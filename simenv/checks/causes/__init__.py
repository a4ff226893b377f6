"""Where a failed trial first went wrong, and what kind of mistake that was."""

from collections.abc import Iterator
from dataclasses import replace

from simenv.checks.causes.acts import cause_of_call, cause_of_ending, cause_of_reply
from simenv.checks.causes.case import Case
from simenv.checks.causes.omissions import cause_of_omission, cause_of_silence
from simenv.checks.causes.suggestion import suggested
from simenv.checks.panel import Panel
from simenv.record.spans import ToolSpan
from simenv.record.trial import Failure, Trial
from simenv.world.evidence import Evidence


async def cause_of(trial: Trial, evidence: Evidence, panel: Panel) -> Failure:
    """The earliest mistake that the rules find. A judge is asked only where they can't name it."""
    case = Case(trial, evidence)
    end = len(trial.spans)
    cause = min(_mistakes(case), key=lambda found: end if found.span is None else found.span, default=Failure())
    if cause.category == "unclassified" and panel.judges and (suggestion := await suggested(trial, evidence, panel)):
        return replace(suggestion, span=cause.span) if suggestion.span is None else suggestion
    return cause


def _mistakes(case: Case) -> Iterator[Failure]:
    """Of two at one span, the first explains more."""
    if case.first_wrong is not None:
        span, findings = case.trial.spans[case.first_wrong], case.findings_at(case.first_wrong)
        yield (
            cause_of_call(case, span, findings) if isinstance(span, ToolSpan) else cause_of_reply(case, span, findings)
        )
    if case.trial.end.blame == "agent":
        yield cause_of_ending(case)
    if "missing" in case.kinds and (cause := cause_of_omission(case)):
        yield cause
    if "too_long" in case.kinds:
        yield Failure(category="planning", span=case.first_repeat, reason="it took longer than the scenario allows")
    if "unsaid" in case.kinds:
        yield cause_of_silence(case)
    if "rubric" in case.kinds:
        yield Failure(category="reply", reason="the judge found fault with what it said")
