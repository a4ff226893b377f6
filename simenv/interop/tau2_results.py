"""tau2's recorded conversations, replayed on the retail domain and graded afresh."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import AliasPath, Field

from simenv.domains.tau_retail import retail_domain, retail_folder
from simenv.interop.messages import NO_RESULT, Message, spans_of
from simenv.interop.reading import Document, Foreign, documents
from simenv.interop.tau2_tasks import convert, write_domain
from simenv.record.spans import MessageSpan, Span, ToolSpan
from simenv.record.trial import Blame, End, Trial
from simenv.runner.folder import RunFolder
from simenv.runner.trial import conclude
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.text import shorten
from simenv.world.world import World

_FINISHED = {"user_stop": "customer_stopped", "agent_stop": "finished"}
_BLAMES: dict[str, Blame] = {
    "max_steps": "agent",
    "too_many_errors": "agent",
    "agent_error": "agent",
    "context_window_exceeded": "agent",
    "user_error": "test",
}


class Simulation(Foreign):
    task_id: str
    trial: int | None = None
    messages: list[Message] | None
    termination_reason: str = "user_stop"
    duration: float | None = None
    db_match: bool | None = Field(default=None, validation_alias=AliasPath("reward_info", "db_check", "db_match"))


class Results(Foreign):
    domain: str = Field(default="retail", validation_alias=AliasPath("info", "environment_info", "domain_name"))
    agent: str | None = Field(default=None, validation_alias=AliasPath("info", "agent_info", "llm"))
    user: str | None = Field(default=None, validation_alias=AliasPath("info", "user_info", "llm"))
    tasks: list[dict[str, Any]]
    simulations: list[Simulation] = Field(min_length=1)


@dataclass
class Replayed:
    folder: RunFolder
    flaws: list[str]
    agreed: int = 0
    disagreed: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        total = self.agreed + len(self.disagreed)
        rest = f" It differs in {shorten(', '.join(self.disagreed), 500)}." if self.disagreed else ""
        return [*self.flaws, f"state_check gives {self.agreed} of the {total} recorded database verdicts.{rest}"]


def import_results(source: Path, out: Path, data: Path) -> Replayed:
    document, results = _read(source)
    used = {simulation.task_id for simulation in results.simulations}
    tasks = [(document, task) for task in results.tasks if str(task.get("id")) in used]
    imported = convert(tasks, retail_domain(data))
    if missing := used - imported.scenarios.keys():
        raise document.error(
            f"a conversation is of task '{shorten(min(missing))}', which the file's tasks do not hold."
        )
    counts = Counter(simulation.task_id for simulation in results.simulations)
    settings = Settings().replace(
        agent=f"recorded:{results.agent or 'unknown'}",
        user=f"recorded:{results.user or 'unknown'}",
        k=max(counts.values()),
    )
    scenarios = list(imported.scenarios.values())
    origin = {"kind": "tau2-results", "source": source.name}
    folder = RunFolder.create(out, scenarios, settings, planned=counts.total(), imported=origin)
    write_domain(out, retail_folder(data))
    replayed = Replayed(folder, imported.notes())
    asyncio.run(_replay_all(results, imported.scenarios, replayed))
    return replayed


def _read(source: Path) -> tuple[Document, Results]:
    document, *more = documents(source, "tau2-results", "tau2's results, with 'tasks' and 'simulations'")
    if more:
        raise more[0].error("a second set of results starts here. Keep one to a file.")
    results = document.read(Results, document.value, "results")
    if results.domain != "retail":
        raise document.error(f"these results are of tau2's {shorten(results.domain)} domain. simenv has only retail.")
    return document, results


async def _replay_all(results: Results, scenarios: dict[str, Scenario], replayed: Replayed) -> None:
    numbers = Counter[str]()
    for simulation in sorted(results.simulations, key=lambda simulation: simulation.trial or 0):
        spans = spans_of(simulation.messages or (), results.agent, results.user, tau=True)
        trial = await _replay(spans, scenarios[simulation.task_id], numbers[simulation.task_id], simulation)
        numbers[simulation.task_id] += 1
        replayed.folder.append(trial)
        matches = next(check.outcome == "pass" for check in trial.checks if check.name == "state_check")
        if matches == simulation.db_match:
            replayed.agreed += 1
        elif simulation.db_match is not None:
            replayed.disagreed.append(f"{trial.scenario} (trial {trial.trial})")


async def _replay(spans: list[Span], scenario: Scenario, number: int, simulation: Simulation) -> Trial:
    with World(scenario, trial=number) as world:
        parted = [call for span in spans if (call := _repeat(span, world))]
        for span in world.spans:  # the replay's own timings say nothing of the agent
            span.real_start_ms = span.real_duration_ms = 0.0
        trial = await conclude(world, _end(simulation.termination_reason))
    trial.real_duration_ms = round((simulation.duration or 0) * 1000, 3)
    if parted:
        went, goes = ("succeeded", "is refused") if parted[0].ok else ("was refused", "succeeds")
        reason = f"{parted[0].tool} {went} in the recording and {goes} here. Is --data the database that it ran on?"
        trial.end = End(reason="replay_diverged", blame="environment", detail=reason)
        trial.outcome, trial.reason, trial.failure = "error", reason, None
    return trial


def _repeat(recorded: Span, world: World) -> ToolSpan | None:
    """Do again what was recorded. Gives back a write that does not go as it went."""
    if isinstance(recorded, MessageSpan):
        world.say(recorded.role, recorded.text)
    elif not isinstance(recorded, ToolSpan) or recorded.code == NO_RESULT:
        world.record(replace(recorded))
    else:
        world.call(recorded.tool, recorded.arguments)
        span = world.spans[-1]
        assert isinstance(span, ToolSpan)
        agrees = span.ok == recorded.ok
        # The rows are ours, but the span holds what the agent saw: its words are judged by that.
        span.ok, span.data, span.error = recorded.ok, recorded.data, recorded.error
        if not agrees:
            span.status, span.code = recorded.status, recorded.code
            return span if span.writes else None
    return None


def _end(reason: str) -> End:
    if reason in _FINISHED:
        return End(reason=_FINISHED[reason])
    return End(reason=reason, blame=_BLAMES.get(reason, "environment"), detail=f"tau2 stopped it with {reason}")
