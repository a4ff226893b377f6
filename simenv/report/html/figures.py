"""The shapes of the page's charts and tables."""

from collections.abc import Iterator
from dataclasses import dataclass

from simenv.analysis.compare import Comparison, Paired
from simenv.analysis.metrics import Data
from simenv.analysis.results import grouped
from simenv.analysis.summary import NO_FAULT, Summary
from simenv.analysis.tally import Tally
from simenv.report.outline import MOVEMENTS
from simenv.words import between

_MOST_MARKS = 12
_MOST_MOVED = 100


@dataclass(frozen=True)
class Point:
    """`x` and the rates run from 0 to 1. `high` counts the open trials as passes."""

    k: int
    x: float
    low: float
    high: float
    is_marked: bool

    @property
    def label(self) -> str:
        return between(self.low, self.high)


def curve(metrics: Data, name: str) -> list[Point]:
    rates, last = metrics[name], len(metrics[name])
    step = -(-last // _MOST_MARKS)
    return [
        Point(k, (k - 1) / max(1, last - 1), low, metrics[f"{name}_upper"][str(k)], k == 1 or k % step == 0)
        for k, low in enumerate(rates.values(), 1)
    ]


def breakdowns(summary: Summary) -> Iterator[tuple[str, list[tuple[str, Tally]]]]:
    """Each way to split the trials that tells something, with its worst group first."""
    splits = {
        label: {name: Tally.sum(r.tally for r in rs) for name, rs in grouped(summary.scenarios.values(), label).items()}
        for label in ("difficulty", "persona", "tag")
    }
    splits["fault"] = {name: Tally.sum(group.tallies.values()) for name, group in summary.faults.items()}
    for label in ("difficulty", "persona", "tag", "fault"):
        if len(splits[label]) > 1:
            yield label, sorted(splits[label].items(), key=lambda item: (item[1].bounds, item[0]))


def fault_matrix(summary: Summary) -> tuple[list[str], dict[str, list[Tally | None]]]:
    """The tools that a fault hit, and for each fault a tally under each tool."""
    groups = {name: group for name, group in sorted(summary.faults.items()) if name != NO_FAULT}
    tools = sorted({tool for group in groups.values() for tool in group.by_tool})
    return tools, {name: [group.by_tool.get(tool) for tool in tools] for name, group in groups.items()}


def moved(comparison: Comparison) -> Iterator[tuple[str, list[Paired], int]]:
    """A title, the scenarios that are shown under it, and how many there are in all."""
    for movement, title in MOVEMENTS.items():
        if pairs := comparison.moved(movement):
            yield title, pairs[:_MOST_MOVED], len(pairs)
