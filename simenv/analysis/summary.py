"""A run in one pass over its record. What is kept grows with the scenarios, not with the trials."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from simenv.analysis.counts import Counts, counts_of, tool_of, under
from simenv.analysis.labels import labelled_trials
from simenv.analysis.metrics import Data, metrics_of
from simenv.analysis.results import ScenarioResult, gist_of, grouped
from simenv.analysis.story import fault_name
from simenv.analysis.tally import Tally
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder
from simenv.scenario.faults import Fault
from simenv.settings import Settings

NO_FAULT = "none"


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
                reason = reasons.setdefault((story.outcome, gist_of(story.reason)), first)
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
