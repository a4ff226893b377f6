"""A judge's view of a failure that the rules can't classify. It never changes the outcome."""

from typing import get_args

from simenv.checks.dossier import dossier_of
from simenv.checks.panel import NoAnswer, Panel
from simenv.record.spans import ModelSpan
from simenv.record.trial import Category, Failure, Trial
from simenv.text import shorten, storable
from simenv.world.evidence import Evidence

_TASK = """A customer-service agent failed a test. Find its first mistake, and give that mistake one category:
- intent: it did something other than what the customer asked for, or passed over a request
- planning: it skipped a step, took steps in the wrong order, went against the policy, or went round in circles
- tool_choice: it used a tool that does not exist, or that is not the one for the job
- arguments: it gave the right tool wrong values
- result_handling: it misread, ignored or mishandled what a tool returned
- reply: its actions were right, and its words were wrong
- unclassified: the record does not show which
Answer with JSON alone:
{"category": "...", "span": the number of that step in the conversation, "reason": "one sentence"}"""


async def suggested(trial: Trial, evidence: Evidence, panel: Panel) -> Failure | None:
    record = dossier_of(evidence)
    steps = [span.id for span in evidence.spans if span.turn and not isinstance(span, ModelSpan)]
    record["conversation"] = [
        {"span": step, **entry} for step, entry in zip(steps, record["conversation"], strict=False)
    ]
    record["failed_checks"] = {check.name: check.reason for check in trial.failed_checks}
    record["policy"] = evidence.domain.policy
    try:
        answer = await panel.ask_json(panel.judges[0], _TASK, record)
    except NoAnswer:
        return None
    if not isinstance(answer, dict) or answer.get("category") not in get_args(Category)[:-1]:
        return None
    span = answer.get("span")
    return Failure(
        category=answer["category"],
        span=span if type(span) is int and span in steps else None,
        reason=storable(shorten(str(answer.get("reason", "")), 300)),
        source="judge",
    )
