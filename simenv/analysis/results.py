"""One scenario's results: its counts, and one story for each way in which its trials went."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from simenv.analysis.counts import Counts, under
from simenv.analysis.metrics import Data, tracked_metric
from simenv.analysis.story import Story
from simenv.analysis.tally import Tally
from simenv.record.trial import Trial
from simenv.scenario.model import Scenario
from simenv.text import shorten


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
        self.vetoes += trial.is_vetoed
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


def kind_of(trial: Trial) -> Hashable:
    """Equal for trials that one story can stand for."""
    if trial.outcome == "fail":
        return trial.failure and trial.failure.category, *(check.name for check in trial.failed_checks)
    return "pass" if trial.outcome == "pass" else (trial.outcome, gist_of(trial.reason))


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


def gist_of(reason: str) -> str:
    """Without request ids, times and quotations, which would make every reason its own. An HTTP status stays."""
    return re.sub(r'".*"|\b(?![45]\d\d\b)\w*\d\w*', "#", reason[:600])[:160]
