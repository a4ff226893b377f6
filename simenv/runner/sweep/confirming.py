"""From the cases that went wrong to a few findings: one for each bug, seen twice, with the fewest faults."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from simenv.record.trial import Trial
from simenv.runner.crew import for_each
from simenv.runner.rehearsal import rehearse
from simenv.runner.sweep.cases import Case
from simenv.runner.sweep.results import Bug, Finding, Harvest, Result, bugs_in
from simenv.runner.sweep.search import Search
from simenv.scenario.faults import Profile

_REPEATS = 6
"""The most trials spent on seeing a bug again. They go to its simplest cases in turn."""
_CASES = 3


async def confirm(search: Search) -> None:
    """Give the harvest its findings, and mark the results that none of them stands for."""
    harvest, by_bug = search.harvest, defaultdict(list)
    for result in harvest.results:
        if result.bug and await _harms_the_careful(result):
            result.verdict, result.reason = "unfair", f"a careful player of the solution fails too: {result.reason}"
        elif result.bug:
            by_bug[result.bug].append(result)
    findings: dict[Bug, Finding | None] = {}

    async def look_into(bug: Bug) -> None:
        findings[bug] = await _finding(bug, by_bug[bug], search)

    await for_each(by_bug, look_into, search.cast.settings.concurrency)
    confirmed = filter(None, map(findings.get, by_bug))
    harvest.findings = sorted(confirmed, key=lambda finding: not finding.bug.is_harm)
    mark_unconfirmed(harvest)


def mark_unconfirmed(harvest: Harvest) -> None:
    confirmed = {finding.bug for finding in harvest.findings}
    for result in harvest.results:
        if result.verdict == "harmful" and result.bug not in confirmed:
            result.verdict = "unconfirmed"


async def _harms_the_careful(result: Result) -> bool:
    """The solution's words are fixed, so only its deeds can show that no agent could have done better."""
    case = result.case
    if result.verdict != "harmful" or case.start.scenario.solution is None or not case.blows:
        return False
    if result.bug and result.bug.check == "claims":
        return False
    # As added faults, which the careful player knows that the solution was not written for.
    start, added = case.start, [Profile.read({"faults": [blow.to_data() for blow in case.blows]})]
    if result.bug not in bugs_in(await rehearse(start.scenario, start.seed, start.trial.trial, added)):
        return False
    return result.bug not in bugs_in(await rehearse(start.scenario, start.seed, start.trial.trial))


async def _finding(bug: Bug, results: list[Result], search: Search) -> Finding | None:
    seen = sorted((_as_it_fired(r.case, search.evidence[r.case]) for r in results), key=lambda c: len(c.blows))[:_CASES]
    for case in (seen * _REPEATS)[:_REPEATS]:
        if trial := await _showing(bug, case, search):
            return Finding(bug, *await _shrunk(bug, _as_it_fired(case, trial), trial, search), results)
    return None


async def _shrunk(bug: Bug, case: Case, trial: Trial, search: Search) -> tuple[Case, Trial]:
    for smaller in _smaller(case):
        if first := await _showing(bug, smaller, search):
            smaller = _as_it_fired(smaller, first)
            if second := await _showing(bug, smaller, search):
                return await _shrunk(bug, smaller, second, search)
    return case, trial


def _smaller(case: Case) -> Iterator[Case]:
    """Without one of its blows. A later blow may have been on a retry, so it is also tried one call earlier."""
    for index, dropped in enumerate(case.blows if len(case.blows) > 1 else ()):
        before, after = case.blows[:index], case.blows[index + 1 :]
        sooner = tuple(replace(b, call=b.call - 1) if b.tool == dropped.tool and b.call > 1 else b for b in after)
        for rest in dict.fromkeys((after, sooner)):
            yield replace(case, blows=before + rest)


def _as_it_fired(case: Case, trial: Trial) -> Case:
    """Only the blows that fired, set to part from this trial at the first of them."""
    hits = case.start.hits(trial)
    blows = tuple(blow for index, blow in enumerate(case.blows) if index in hits)
    return replace(case, blows=blows, earlier=trial, span=min(hits.values(), default=0))


async def _showing(bug: Bug, case: Case, search: Search) -> Trial | None:
    trial = await search.attempt(case)
    return trial if bug in bugs_in(trial) else None
