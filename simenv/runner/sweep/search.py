"""Trying cases, the most telling first, for as long as the budget lasts."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from simenv.llm.reuse import reusing
from simenv.record.trial import Trial
from simenv.runner.budget import Budget
from simenv.runner.cast import Cast
from simenv.runner.crew import for_each
from simenv.runner.pinning import pinned_faults
from simenv.runner.replay import replay
from simenv.runner.sweep.cases import Case, Start, cases_after
from simenv.runner.sweep.guard import guarded
from simenv.runner.sweep.results import Harvest, Result, result_of
from simenv.runner.trial import play
from simenv.scenario.model import Scenario

_TRIES_TO_PASS = 3
_WAVE = 128
"""Cases are chosen so many at a time, so that the choice does not depend on which trial ends first."""
_SEEN_BEFORE = 4
"""How many places further back a case stands for each like it, as in another scenario."""


class Search:
    def __init__(self, cast: Cast, on_result: Callable[[Result, int], object] = lambda result, planned: None) -> None:
        """`on_result` also gets the number of cases that are planned by then."""
        self.cast, self.harvest, self._on_result = cast, Harvest(), on_result
        self._spending = Budget(cast.settings)
        self._waiting: list[tuple[int, int, Case]] = []
        self._order, self._seen = count(), Counter[tuple[tuple[str, str], ...]]()
        self.evidence: dict[Case, Trial] = {}
        """The trials that showed a bug."""

    async def run(self, scenarios: Sequence[Scenario], depth: int, budget: int) -> None:
        harvest, starts = self.harvest, {}

        async def find_start(scenario: Scenario) -> None:
            starts[scenario.id] = await self._start(scenario)

        await for_each(scenarios, find_start, self.cast.settings.concurrency)
        for scenario in scenarios:
            if (start := starts[scenario.id]).trial.outcome == "pass":
                harvest.starts.append(scenario.id)
                self._queue(cases_after(Case(start, ()), start.trial))
            else:
                harvest.unswept.append(start.trial)
        while self._waiting and len(harvest.results) < budget and not self._spending.exhausted:
            await self._wave(depth, budget)
        if self._waiting:
            self.stop(self._spending.exhausted or f"the budget of {budget:,} cases is spent")

    def stop(self, why: str) -> None:
        self.harvest.untried, self.harvest.stopped = [case for *_, case in sorted(self._waiting)], why

    async def attempt(self, case: Case) -> Trial:
        """Model calls before the fault are answered from the record. All that follows it is asked anew."""
        with reusing(case.earlier.spans[: case.span] if case.earlier else ()):
            return await self._play(case.start.under(case.blows), case.start.trial.trial)

    async def _start(self, scenario: Scenario) -> Start:
        """From the first trial that passes, or else with the last that did not."""
        seed = self.cast.settings.seed
        for number in range(_TRIES_TO_PASS):
            trial = await self._play(scenario, number)
            if trial.outcome == "pass":
                break
        else:
            return Start(scenario, seed, trial)
        if any(fault.probability < 1 for fault in scenario.faults):
            scenario = scenario.replace(faults=pinned_faults(scenario, seed, trial))
            again = await replay(scenario, seed, trial)  # its spans count the faults as pinned
            trial = replace(trial, spans=again.spans, changes=again.changes)
        return Start(guarded(scenario, seed, trial), seed, trial)

    async def _play(self, scenario: Scenario, number: int) -> Trial:
        trial = await play(scenario, number, self.cast)
        self._spending.charge(trial)
        reused = sum(call.reused for call in trial.model_calls)
        self.harvest.trials += 1
        self.harvest.reused_calls += reused
        self.harvest.model_calls += len(trial.model_calls) - reused
        return trial

    def _queue(self, cases: Iterable[Case]) -> None:
        for case in cases:
            likeness = tuple((blow.fault, blow.tool) for blow in case.blows)
            heapq.heappush(self._waiting, (case.rank + _SEEN_BEFORE * self._seen[likeness], next(self._order), case))
            self._seen[likeness] += 1

    async def _wave(self, depth: int, budget: int) -> None:
        harvest = self.harvest
        planned = min(budget, len(harvest.results) + len(self._waiting))
        wave = [heapq.heappop(self._waiting) for _ in range(min(_WAVE, planned - len(harvest.results)))]
        played: dict[Case, tuple[Result, Trial]] = {}

        async def try_out(case: Case) -> None:
            if not self._spending.exhausted:
                trial = await self.attempt(case)
                played[case] = result_of(case, trial), trial
                self._on_result(played[case][0], planned)

        try:
            await for_each((case for *_, case in wave), try_out, self.cast.settings.concurrency)
        finally:  # an interrupted sweep keeps what it has paid for
            for place, order, case in wave:
                if case in played:
                    self._book(*played[case], depth)
                else:
                    heapq.heappush(self._waiting, (place, order, case))

    def _book(self, result: Result, trial: Trial, depth: int) -> None:
        self.harvest.results.append(result)
        if result.bug:
            self.evidence[result.case] = trial
        elif len(result.case.blows) < depth and result.verdict in ("recovered", "gave_up"):
            self._queue(cases_after(result.case, trial))
