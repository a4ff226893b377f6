"""The pass rate over several runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from simenv.analysis.caveats import caveats, is_comparable
from simenv.analysis.significance import SLACK
from simenv.analysis.summary import Summary
from simenv.analysis.tally import Tally

STEADY = 0.05


@dataclass(frozen=True)
class Trend:
    runs: list[tuple[Path, Tally]]
    """Oldest first, each on the scenarios that all of the runs played unedited."""
    scenarios: int
    caveats: list[str]

    @property
    def is_steady(self) -> bool | None:
        """Whether the last three runs lie within 5 points of each other. None if open trials decide it."""
        lows, highs = zip(*(tally.bounds for _, tally in self.runs[-3:]), strict=True)
        if max(highs) - min(lows) <= STEADY + SLACK:
            return True
        return False if max(lows) - min(highs) > STEADY + SLACK else None


def trend_of(runs: Sequence[Summary]) -> Trend:
    shared = [name for name in runs[0].scenarios if is_comparable(name, *runs)]
    return Trend(
        [(run.path, Tally.sum(run.scenarios[name].tally for name in shared)) for run in runs],
        len(shared),
        [f"{old.path} -> {new.path}: {caveat}" for old, new in pairwise(runs) for caveat in caveats(old, new)],
    )
