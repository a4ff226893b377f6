"""The trials inside the page: compressed chunks, written as the record streams past. assets/archive.js reads them."""

import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from simenv.analysis.compare import Comparison
from simenv.analysis.labels import labelled_trials
from simenv.analysis.results import ScenarioResult, labels_of
from simenv.analysis.summary import NO_FAULT, Summary, faults_fired
from simenv.record.trial import Trial
from simenv.report.html.figures import moved
from simenv.runner.folder import RunFolder

_CHUNK_BYTES = 500_000
_Facets = tuple[tuple[str, str], ...]


class Archive:
    def __init__(self, folder: RunFolder, summary: Summary, comparison: Comparison | None) -> None:
        self._folder, self._summary, self._comparison = folder, summary, comparison
        self._places = {name: place for place, name in enumerate(summary.scenarios)}
        self._kinds: dict[_Facets, int] = {}
        """What the grid can filter a trial by. Many trials share one entry."""

    def chunks(self) -> Iterator[tuple[str, str, Markup]]:
        """Whose trials they are; each one's scenario, number and kind; and their records."""
        for view, trials in (("trial", labelled_trials(self._folder)), ("baseline", self._baseline_examples())):
            for index, records in self._batches(trials):
                yield view, " ".join(index), _packed(b"\n".join(records))

    def catalogue(self) -> Markup:
        """What the chunks' indexes point to, so it comes after them."""
        scenarios = [_entry(result) for result in self._summary.scenarios.values()]
        return _packed(to_json({"scenarios": scenarios, "kinds": list(self._kinds)}))

    def _batches(self, trials: Iterable[Trial]) -> Iterator[tuple[list[str], list[bytes]]]:
        index, records, size = [], [], 0
        for trial in trials:
            for call in trial.model_calls:
                call.output = None
            kind = self._kinds.setdefault(_facets(trial), len(self._kinds))
            index.append(f"{self._places[trial.scenario]},{trial.trial},{kind}")
            records.append(trial.to_json())
            if (size := size + len(records[-1])) >= _CHUNK_BYTES:
                yield index, records
                index, records, size = [], [], 0
        if records:
            yield index, records

    def _baseline_examples(self) -> Iterator[Trial]:
        """Only the trials that the comparison links to."""
        if self._comparison:
            pairs = (pair for _, shown, _ in moved(self._comparison) for pair in shown)
            if wanted := {(pair.id, pair.stories[0].trial) for pair in pairs if pair.stories}:
                trials = labelled_trials(RunFolder.open(self._comparison.baseline.path))
                yield from (trial for trial in trials if trial.key in wanted)


def _facets(trial: Trial) -> _Facets:
    hits = faults_fired(trial)
    facets = {("outcome", str(trial.outcome)), *(("check", check.name) for check in trial.failed_checks)}
    facets |= {("fault", name) for name, _ in hits} or {("fault", NO_FAULT)}
    facets |= {("hit", f"{name} on {tool}") for name, tool in hits}
    if trial.outcome == "fail":
        facets.add(("cause", trial.failure.category if trial.failure else "unclassified"))
    return tuple(sorted(facets))


def _entry(result: ScenarioResult) -> dict[str, Any]:
    scenario, tally = result.scenario, result.tally
    labels = [(label, value) for label, values in labels_of(scenario).items() for value in values]
    tools = (step.tool for step in scenario.solution or () if step.tool)
    runs = [(tool, len(list(repeats))) for tool, repeats in groupby(tools)]
    return {
        "id": scenario.id,
        "description": scenario.description,
        "goal": scenario.user.goal,
        "mustPass": scenario.must_pass,
        "solution": " → ".join(f"{tool} ×{times}" if times > 1 else tool for tool, times in runs),
        "facets": [*labels, ("stability", tally.stability)],
        "passed": tally.passed,
        "failed": tally.failed,
        "missing": tally.missing,
        "planned": tally.planned,
    }


def _packed(data: bytes) -> Markup:
    """Base64 holds no markup, whatever the data does."""
    return Markup(b64encode(zlib.compress(data, 3)).decode())
