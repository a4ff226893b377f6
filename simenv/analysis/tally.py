"""The four outcomes, counted against the plan."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from simenv.record.trial import Outcome

Stability = Literal["stable_pass", "stable_fail", "flaky", "open"]
_FIELDS = {"pass": "passed", "fail": "failed", "invalid": "invalid", "error": "errors"}


@dataclass(slots=True)
class Tally:
    passed: int = 0
    failed: int = 0
    invalid: int = 0
    errors: int = 0
    missing: int = 0
    """Planned, but not in the record."""

    def add(self, outcome: Outcome) -> None:
        setattr(self, _FIELDS[outcome], getattr(self, _FIELDS[outcome]) + 1)

    @classmethod
    def sum(cls, tallies: Iterable["Tally"]) -> "Tally":
        rows = ((t.passed, t.failed, t.invalid, t.errors, t.missing) for t in tallies)
        return cls(*map(sum, zip(*rows, strict=True)))

    @property
    def open(self) -> int:
        """Trials that say nothing of the agent either way."""
        return self.invalid + self.errors + self.missing

    @property
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def planned(self) -> int:
        return self.decided + self.open

    @property
    def fraction(self) -> str:
        """For a line with no bounds beside it, where an open trial would read as a failure."""
        return f"{self.passed}/{self.planned}" + (f" ({self.open} open)" if self.open else "")

    @property
    def rate(self) -> float | None:
        """Open trials stay in the denominator."""
        return self.passed / self.planned if self.planned else None

    @property
    def bounds(self) -> tuple[float, float]:
        """The pass rate if every open trial failed, and if every one passed."""
        return (self.passed / self.planned, (self.passed + self.open) / self.planned) if self.planned else (0.0, 1.0)

    @property
    def in_words(self) -> str:
        return f"{self.passed} passed, {self.failed} failed, {self.invalid} invalid, {self.errors} errors"

    @property
    def stability(self) -> Stability:
        if self.passed and self.failed:
            return "flaky"
        return "open" if self.open or not self.planned else "stable_pass" if self.passed else "stable_fail"

    def to_data(self) -> dict[str, Any]:
        return {"planned": self.planned, **asdict(self), "pass_rate": self.rate, "pass_rate_bounds": list(self.bounds)}
