"""Choosing scenarios by how earlier runs went."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from simenv.analysis.tally import Tally
from simenv.runner.folder import RunFolder


def failed_ids(folder: RunFolder) -> list[str]:
    """The scenarios with a failed trial, in the run's own order."""
    tallies = _tallies(folder)
    return [name for name, tally in tallies.items() if tally.failed]


def smoke_ids(folders: Iterable[RunFolder], size: int = 20) -> list[str]:
    """The most often failing and the flakiest scenarios, taken in turn. One that never failed is not chosen."""
    failed, decided, split = Counter[str](), Counter[str](), Counter[str]()
    for folder in folders:
        for name, tally in _tallies(folder).items():
            failed[name] += tally.failed
            decided[name] += tally.decided
    for name in +failed:
        split[name] = min(failed[name], decided[name] - failed[name])
    by_failures, by_flakiness = (
        sorted(+counts, key=lambda name: (-counts[name] / decided[name], -counts[name], name))
        for counts in (failed, split)
    )
    in_turn = (name for pair in zip_longest(by_failures, by_flakiness) for name in pair if name)
    return list(dict.fromkeys(in_turn))[:size]


def _tallies(folder: RunFolder) -> dict[str, Tally]:
    tallies = {name: Tally() for name in folder.scenarios}
    for trial in folder.trials():
        tallies.setdefault(trial.scenario, Tally()).add(trial.outcome)
    return tallies
