"""Grading an imported conversation that has no world behind it, from its messages and calls alone."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NoReturn

from simenv.checks.causes import cause_of
from simenv.checks.dossier import dossier_of
from simenv.checks.grading import checks_of, grade
from simenv.checks.panel import Panel
from simenv.checks.verdict import decide
from simenv.errors import unknown
from simenv.record.trial import Trial
from simenv.scenario.graders import StateCheck, ToolCalls
from simenv.scenario.matchers import Pattern, matcher
from simenv.scenario.model import Scenario
from simenv.scenario.source import read_keyed
from simenv.world.context import Context
from simenv.world.domain import Domain, domain_of, on_domain
from simenv.world.evidence import Evidence
from simenv.world.tool import Tool

NO_DOMAIN = "recorded"
"""The `domain` of such a conversation's scenario."""
RECORDED = "recorded_reward"
"""The check that holds another tool's verdict. Grading keeps it."""

_NEED_A_WORLD = ("claims", "invariants")
_UNGRADED = "nothing graded this conversation. Give it a tool_calls, transcript, llm_rubric or python grader"


async def grade_trace(trial: Trial, scenario: Scenario, judges: Sequence[Any] = ()) -> None:
    """Grade in place, in a run whose `staged` gives None. With no verdict from any check, the trial is `invalid`."""
    recorded = [check for check in trial.checks if check.name == RECORDED]
    evidence = _Trace(_on_tools(scenario, {call.tool for call in trial.calls}), trial)
    await grade(trial, evidence, judges)
    trial.checks = recorded + [check for check in trial.checks if check.name not in (*_NEED_A_WORLD, "conversation")]
    decide(trial, evidence.scenario)
    if trial.outcome == "pass" and all(check.outcome == "skipped" for check in trial.checks):
        trial.outcome, trial.reason = "invalid", _UNGRADED
    if trial.outcome == "fail":
        trial.failure = trial.failure or await cause_of(trial, evidence, Panel((), trial.spans))


def read_graders(file: Path) -> Scenario:
    """A file's list of graders, or its `graders` and `scoring`, proved fit for conversations with no world."""
    raw, source = read_keyed(file, "graders")
    if isinstance(raw, dict) and (strays := sorted(raw.keys() - {"graders", "scoring"})):
        raise source.error((strays[0],), unknown("key", strays[0], ["graders", "scoring"]))
    scenario = Scenario.read(raw, source)
    if not scenario.graders:
        raise source.error((), "the file lists no graders.")
    checks_of(_on_tools(scenario, set()), 0)
    return scenario


def unseen_tools(scenario: Scenario, called: set[str]) -> list[str]:
    """Tools that the graders name and no conversation calls. With no domain to ask, a misspelling shows only so."""
    graders = [grader for grader in scenario.graders if isinstance(grader, ToolCalls)]
    globs = (glob for grader in graders for call in (*grader.required, *grader.forbidden) for glob in _globs(call.tool))
    return [glob for glob in dict.fromkeys(globs) if not any(fnmatchcase(name, glob) for name in called)]


def _on_tools(scenario: Scenario, called: set[str]) -> Scenario:
    for index, grader in enumerate(scenario.graders):
        if isinstance(grader, StateCheck):
            message = "an imported log has no database for a state_check. Use tool_calls, transcript or llm_rubric."
            raise scenario.source.error(("graders", index), message)
    data = scenario.model_dump(mode="json", exclude_unset=True, include={"id", "user", "graders", "scoring"})
    return on_domain(Scenario.read(data, scenario.source), _AnyTools(sorted(called)))


def _globs(written: str) -> list[str]:
    return [glob.strip() for glob in written.split("|")]


class _AnyTools(Domain):
    """Every name is a tool, and takes any arguments."""

    def __init__(self, called: Iterable[str]) -> None:
        super().__init__(NO_DOMAIN, (), wait_tool=False)
        self.tools = {name: _stand_in(name) for name in called}

    def tools_named(self, globs: str) -> list[Tool]:
        found = [tool for name, tool in self.tools.items() if any(fnmatchcase(name, glob) for glob in _globs(globs))]
        return found or [_stand_in(globs)]

    def call_patterns(self, tools: list[Tool], params: Mapping[str, Any], now: datetime) -> dict[str, Pattern]:
        pattern = Pattern({name: matcher(raw, now=now) for name, raw in params.items()})
        return {tool.name: pattern for tool in tools}


def _stand_in(name: str) -> Tool:
    def recorded(ctx: Context) -> None:
        pass

    recorded.__name__ = name
    return Tool(recorded, service=NO_DOMAIN, route="POST /", writes=False, idempotent=False, reliable=False)


class _Trace(Evidence):
    def __init__(self, scenario: Scenario, trial: Trial) -> None:
        self.scenario, self.seed, self.domain = scenario, 0, domain_of(scenario)
        self.spans, self.changes, self.faults, self.given = trial.spans, [], [], {}
        self._derived = {}

    def derive(self, work_out: Any) -> Any:
        derived = super().derive(work_out)
        if work_out is dossier_of:  # an empty list would tell the judge that nothing was done
            changes = "not recorded: go by the replies of the tools"
            return derived | {"start_time": "not recorded", "database_changes_by_agent": changes}
        return derived

    def rows(self, *_: Any, **__: Any) -> NoReturn:
        raise LookupError("an imported log has no database")

    row = sql = rows
