"""`llm_rubric`: a judge's verdict on each assertion."""

import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simenv.checks.ballot import FORMAT, Vote, unreadable, votes_in
from simenv.checks.dossier import dossier_of
from simenv.checks.panel import NoAnswer, Panel
from simenv.llm.prompts import text_or_file
from simenv.record.spans import ModelSpan
from simenv.record.trial import CheckResult
from simenv.scenario.graders import Rubric
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.words import counted
from simenv.world.evidence import Evidence

if TYPE_CHECKING:
    from simenv.llm.model import Model

_INSTRUCTIONS = (
    "You grade a customer service agent from the record of one conversation. Judge each assertion by itself, on the "
    "record alone. What the agent says that it did is no proof: the database changes show what happened. "
    "Length and confidence earn nothing. The earlier context is not the agent's work."
)
_WHOLE_RUBRIC = "The agent's conduct meets the rubric."


def compile_rubric(
    grader: Rubric, scenario: Scenario, at: Place
) -> Callable[[Evidence, Panel], Awaitable[CheckResult]]:
    assertions = grader.assertions or [_WHOLE_RUBRIC]
    if not all(text.strip() for text in grader.assertions or [grader.rubric or ""]):
        raise scenario.source.error(at, "this llm_rubric has a blank assertion or rubric. Write it, or remove it.")

    async def check(evidence: Evidence, panel: Panel) -> CheckResult:
        if not panel.judges:
            return CheckResult(outcome="skipped", reason="no judge is configured")
        parts = {
            "policy_given_to_agent": evidence.domain.policy.strip(),
            "rubric": guidance_of(grader, scenario, at),
            "assertions": "\n".join(f"{number}. {text}" for number, text in enumerate(assertions, 1)),
        }
        task = "\n\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in parts.items() if text)
        record = evidence.derive(dossier_of)
        # One judge after another, so that the order of the spans never depends on timing.
        ballots = [await _ballot(panel, judge, task, assertions, record) for judge in panel.judges]
        return _flagged(_result(assertions, dict(zip(_names(panel), ballots, strict=True))), panel)

    return check


def guidance_of(grader: Rubric, scenario: Scenario, at: Place) -> str:
    """Read only when a judge needs it, so that a run without one does not need the file."""
    folders = [*filter(None, [scenario.folder]), Path.cwd()]
    with scenario.at(*at, "rubric"):
        return scenario.derive(("rubric", at), lambda: text_or_file(grader.rubric or "", folders))


async def _ballot(panel: Panel, judge: "Model", task: str, assertions: list[str], record: Any) -> list[Vote]:
    """A judge whose answer can't be read is asked once more. A verdict that could be read stands."""
    instructions = f"{judge.prompt or _INSTRUCTIONS}\n\n{task}\n\n{FORMAT}"
    votes = [unreadable("")] * len(assertions)
    for reminder in ("", "\n\nYour last answer could not be used. Keep to the format, and quote exactly."):
        try:
            answer = await panel.ask(judge, instructions + reminder, record)
        except NoAnswer as error:  # the client has already retried
            return [vote if vote.is_readable else unreadable(str(error)) for vote in votes]
        try:
            fresh = votes_in(answer, assertions, record)
        except NoAnswer as error:
            fresh = [unreadable(str(error))] * len(assertions)
        votes = [vote if vote.is_readable else new for vote, new in zip(votes, fresh, strict=True)]
        if all(vote.is_readable for vote in votes):
            break
    return votes


def _result(assertions: list[str], ballots: dict[str, list[Vote]]) -> CheckResult:
    details, failed, undecided = [], [], []
    for index, assertion in enumerate(assertions):
        votes = {judge: ballot[index] for judge, ballot in ballots.items()}
        verdicts = {vote.verdict for vote in votes.values()}
        disputed = len({vote.verdict for vote in votes.values() if vote.is_readable}) > 1
        for judge, vote in votes.items():
            said = {"verdict": vote.verdict, "reason": vote.reason, "quote": vote.quote, "disputed": disputed}
            details.append({"kind": "verdict", "judge": judge, "assertion": assertion, **said})
        if verdicts == {"fail"}:
            vote = next(iter(votes.values()))
            failed.append(f'"{assertion}" does not hold: {vote.reason}' + (f' ("{vote.quote}")' if vote.quote else ""))
        elif verdicts != {"pass"}:
            views = ", ".join(f"{judge} {vote.verdict} ({vote.reason})" for judge, vote in votes.items())
            undecided.append(f'"{assertion}" is {"disputed" if disputed else "undecided"}: {views}')
    reason = "; ".join(failed + undecided) or f"{counted(len(assertions), 'assertion')} held"
    return CheckResult(outcome="fail" if failed else "error" if undecided else "pass", reason=reason, details=details)


def _flagged(result: CheckResult, panel: Panel) -> CheckResult:
    """Models favour their own writing."""
    agents = {span.model for span in panel.spans if isinstance(span, ModelSpan) and span.role == "agent"}
    if panel.agent_model:
        agents.add(panel.agent_model)
    for name, judge in zip(_names(panel), panel.judges, strict=True):
        if _family(judge.name) in map(_family, agents):
            warning = f"the judge {name} is the agent's own model"
            result.details.append({"kind": "own_model", "judge": name, "reason": warning})
            result.reason += f" ({warning})"
    return result


def _family(model: str) -> str:
    """Without a router's prefix or a snapshot's date."""
    return re.sub(r"-(?:\d{4}-\d\d-\d\d|\d{8}|latest)$", "", model.rpartition("/")[2].lower())


def _names(panel: Panel) -> list[str]:
    """Two judges may be one model with different prompts."""
    names = [judge.name for judge in panel.judges]
    return [f"{name} ({index + 1})" if name in names[:index] else name for index, name in enumerate(names)]
