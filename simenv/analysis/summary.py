"""A run in one pass over its record. What is kept grows with the scenarios, not with the trials."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from simenv.analysis.counts import Counts, counts_of, tool_of, under
from simenv.analysis.labels import labelled_trials
from simenv.analysis.metrics import Data, metrics_of, tracked_metric
from simenv.analysis.story import Story, fault_name, is_vetoed
from simenv.analysis.tally import Tally
from simenv.errors import shorten
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder
from simenv.scenario.faults import Fault
from simenv.scenario.model import Scenario
from simenv.settings import Settings

NO_FAULT = "none"


@dataclass(slots=True)
class Example:
    """Trials that ended alike, and the story of the one with the lowest number."""

    trials: int
    story: Story


@dataclass
class ScenarioResult:
    scenario: Scenario
    fingerprint: str
    tally: Tally = field(default_factory=Tally)
    counts: Counts = field(default_factory=Counts)
    vetoes: int = 0
    examples: dict[Hashable, Example] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.scenario.id

    @property
    def is_gated(self) -> bool:
        """A `capability` scenario measures what the agent can't do yet, so only a veto there blocks."""
        return "capability" not in self.scenario.tags

    def examples_of(self, *outcomes: str) -> list[Example]:
        """Vetoes first, then the most common."""
        found = (example for example in self.examples.values() if example.story.outcome in outcomes)
        return sorted(found, key=lambda example: (not example.story.vetoed, -example.trials, example.story.trial))

    def add(self, trial: Trial, counts: Counts) -> None:
        self.tally.add(trial.outcome)
        self.counts.update(counts)
        self.vetoes += is_vetoed(trial)
        kind = kind_of(trial)
        example = self.examples.get(kind) or self.examples.setdefault(kind, Example(0, Story.of(trial)))
        example.trials += 1
        if trial.trial < example.story.trial:
            example.story = Story.of(trial)

    def to_data(self) -> Data:
        names = [name for tracked in self.scenario.tracked_metrics for name in tracked.metrics]
        return self.tally.to_data() | {
            "stability": self.tally.stability,
            "vetoes": self.vetoes,
            "causes": under(self.counts, "cause"),
            "tracked_metrics": {name: tracked_metric(self.counts, name) for name in names},
        }


@dataclass
class Group:
    """The trials that a fault hit, which cut across scenarios."""

    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    counts: Counts = field(default_factory=Counts)
    by_tool: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


@dataclass
class OpenReason:
    outcome: str
    reason: str
    trials: int
    scenarios: list[str]


@dataclass
class Summary:
    path: Path
    settings: Settings
    scenarios: dict[str, ScenarioResult]
    added_faults: list[Fault] = field(default_factory=list)
    """The faults that were added to every scenario."""
    version: str | None = None
    faults: dict[str, Group] = field(default_factory=dict)
    unplaced: int = 0
    """Trials missing from a run whose plan does not say how many each scenario has."""

    @property
    def tally(self) -> Tally:
        return self.tally_of(self.scenarios.values())

    def tally_of(self, results: Iterable[ScenarioResult]) -> Tally:
        return Tally.sum([*(result.tally for result in results), Tally(missing=self.unplaced)])

    @cached_property
    def counts(self) -> Counts:
        return _added(self.scenarios.values())

    @cached_property
    def metrics(self) -> Data:
        tallies = [result.tally for result in self.scenarios.values()]
        return metrics_of(tallies, self.counts, self.settings.score_weights, self.unplaced)

    @property
    def failing(self) -> list[ScenarioResult]:
        """The scenarios with a failed trial, the gravest first."""
        failing = (result for result in self.scenarios.values() if result.tally.failed)
        return sorted(failing, key=lambda r: (not r.vetoes, not r.scenario.must_pass, not r.is_gated))

    @property
    def open_reasons(self) -> list[OpenReason]:
        """Why trials were invalid or errors, the most common first."""
        reasons: dict[tuple[str, str], OpenReason] = {}
        for result in self.scenarios.values():
            for example in result.examples_of("invalid", "error"):
                story = example.story
                first = OpenReason(story.outcome, story.reason, 0, [])
                reason = reasons.setdefault((story.outcome, _gist(story.reason)), first)
                reason.trials += example.trials
                reason.scenarios.append(result.id)
        return sorted(reasons.values(), key=lambda reason: -reason.trials)

    @property
    def checks(self) -> dict[str, dict[str, int]]:
        """Each check's outcomes."""
        checks: dict[str, dict[str, int]] = {}
        for (_, name, outcome), number in sorted(item for item in self.counts.items() if item[0][0] == "check"):
            checks.setdefault(str(name), {})[str(outcome)] = number
        return checks

    @property
    def rejections(self) -> dict[str, int]:
        """How often a simulated customer's message was thrown away, by rule."""
        return under(self.counts, "rejected")

    @property
    def self_judges(self) -> list[str]:
        """The judges that are the agent's own model, and may favour it."""
        agent = {self.settings.agent.use.removeprefix("openai:"), *under(self.counts, "model", "agent")}
        judges = {judge.use.removeprefix("openai:") for judge in self.settings.judge}
        return sorted(under(self.counts, "own_model") or agent & judges)

    def to_data(self) -> dict[str, Any]:
        """The contents of summary.json."""
        weights, faults = self.settings.score_weights, sorted(self.faults.items())
        return self.metrics | {
            "vetoes": sum(result.vetoes for result in self.scenarios.values()),
            "unreachable": self.counts["unreachable",],
            "checks": self.checks,
            "end_reasons": under(self.counts, "end"),
            "open_reasons": [asdict(reason) for reason in self.open_reasons],
            "customer_rejections": self.rejections,
            "self_judges": self.self_judges,
            "scenarios": {name: result.to_data() for name, result in self.scenarios.items()},
            **{
                f"by_{label}": {
                    value: metrics_of([result.tally for result in results], _added(results), weights)
                    for value, results in grouped(self.scenarios.values(), label).items()
                }
                for label in ("tag", "difficulty", "persona")
            },
            "by_fault": {name: metrics_of(list(g.tallies.values()), g.counts, weights) for name, g in faults},
            "fault_matrix": {
                name: {tool: tally.to_data() for tool, tally in sorted(group.by_tool.items())}
                for name, group in faults
                if group.by_tool
            },
        }


def summarize(folder: RunFolder) -> Summary:
    results = {name: ScenarioResult(s, folder.fingerprint(name)) for name, s in folder.scenarios.items()}
    added = [fault for profile in folder.profiles for fault in profile.faults]
    summary = Summary(
        folder.path, folder.settings, results, added, folder.description.get("versions", {}).get("simenv")
    )
    for trial in labelled_trials(folder):
        counts = counts_of(trial, results[trial.scenario].scenario)
        results[trial.scenario].add(trial, counts)
        _add_to_faults(summary.faults, trial, counts)
    recorded = Counter({name: result.tally.planned for name, result in results.items()})
    for name, missing in missing_trials(folder, recorded).items():
        if name is None:
            summary.unplaced = missing
        else:
            results[name].tally.missing = missing
    return summary


def missing_trials(folder: RunFolder, recorded: Counter[str]) -> dict[str | None, int]:
    """By scenario where each was to have k trials. Otherwise, as in an imported run, all under None."""
    k = folder.settings.k
    if folder.planned == k * len(folder.scenarios) and max(recorded.values(), default=0) <= k:
        return {name: k - recorded[name] for name in folder.scenarios if recorded[name] < k}
    return {None: folder.planned - recorded.total()} if folder.planned > recorded.total() else {}


def grouped(results: Iterable[ScenarioResult], label: str) -> dict[str, list[ScenarioResult]]:
    """By `tag`, `difficulty` or `persona`."""
    groups: dict[str, list[ScenarioResult]] = {}
    for result in results:
        for value in labels_of(result.scenario)[label]:
            groups.setdefault(value, []).append(result)
    return dict(sorted(groups.items()))


def labels_of(scenario: Scenario) -> dict[str, list[str]]:
    return {
        "tag": list(dict.fromkeys(scenario.tags)),
        "difficulty": [scenario.difficulty or "unrated"],
        "persona": [shorten(scenario.user.persona, 60)],
    }


def faults_fired(trial: Trial) -> set[tuple[str, str]]:
    """Each fault's name, with the tool that it hit."""
    return {(fault_name(fault), tool_of(call)) for call in trial.calls for fault in call.faults}


def _add_to_faults(groups: dict[str, Group], trial: Trial, counts: Counts) -> None:
    hits = faults_fired(trial)
    for name in {name for name, _ in hits} or {NO_FAULT}:
        group = groups.get(name) or groups.setdefault(name, Group())
        group.tallies[trial.scenario].add(trial.outcome)
        group.counts.update(counts)
    for name, tool in hits:
        groups[name].by_tool[tool].add(trial.outcome)


def _added(results: Iterable[ScenarioResult]) -> Counts:
    counts = Counts()
    for result in results:
        counts.update(result.counts)
    return counts


def kind_of(trial: Trial) -> Hashable:
    """Equal for trials that one story can stand for."""
    if trial.outcome == "fail":
        return trial.failure and trial.failure.category, *(check.name for check in trial.failed_checks)
    return "pass" if trial.outcome == "pass" else (trial.outcome, _gist(trial.reason))


def _gist(reason: str) -> str:
    """Without request ids, times and quotations, which would make every reason its own. An HTTP status stays."""
    return re.sub(r'".*"|\b(?![45]\d\d\b)\w*\d\w*', "#", reason[:600])[:160]
