"""Which trials a person should label, and how far each judge agrees with those labels."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from simenv.analysis.labels import Label
from simenv.record.trial import Trial, TrialKey

LEAST_AGREEMENT = 0.9
Assertion = tuple[str, str]
"""A check's name, and the text of one of its assertions."""


@dataclass
class Agreement:
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By the person's verdict and the judge's. A judge's `unknown` agrees with nothing."""

    @property
    def agreed(self) -> int:
        return self.pairs["pass", "pass"] + self.pairs["fail", "fail"]

    @property
    def rate(self) -> float | None:
        return self.agreed / self.pairs.total() if self.pairs else None

    @property
    def kappa(self) -> float | None:
        """Cohen's. It is undefined where both always gave one and the same verdict."""
        person, judge, total = Counter[str](), Counter[str](), self.pairs.total()
        for (labelled, judged), number in self.pairs.items():
            person[labelled] += number
            judge[judged] += number
        by_chance = sum(number * judge[verdict] for verdict, number in person.items())
        return (self.agreed * total - by_chance) / (total**2 - by_chance) if by_chance != total**2 else None


@dataclass
class Standing:
    """One judge's. Disputed trials are the hard ones, so only the random sample speaks for the whole run."""

    sample: Agreement = field(default_factory=Agreement)
    labelled: Agreement = field(default_factory=Agreement)

    @property
    def falls_short(self) -> bool:
        rate = self.sample.rate if self.sample.pairs else self.labelled.rate
        return rate is not None and rate < LEAST_AGREEMENT


def votes_of(trial: Trial) -> dict[Assertion, dict[str, str]]:
    """Each judge's verdict on each assertion."""
    votes: dict[Assertion, dict[str, str]] = {}
    for check in trial.checks:
        for detail in check.details:
            if detail.get("kind") == "verdict":
                votes.setdefault((check.name, detail["assertion"]), {})[detail["judge"]] = detail["verdict"]
    return votes


def is_disputed(trial: Trial) -> bool:
    return any(detail.get("disputed") for check in trial.checks for detail in check.details)


def lot_of(trial: Trial, seed: int) -> bytes:
    """A trial's place in the draw, whatever the order of the record."""
    return hashlib.sha256(f"{seed}/{trial.trial}/{trial.scenario}".encode()).digest()


def drawn(trials: Iterable[Trial], size: int, seed: int) -> list[Trial]:
    """A larger sample begins with the smaller one."""
    return heapq.nsmallest(size, trials, key=lambda trial: lot_of(trial, seed))


def verdicts_in(labels: Iterable[Label]) -> dict[tuple[TrialKey, Assertion], str]:
    return {
        (label.key, (label.check or "llm_rubric", label.assertion)): label.verdict
        for label in labels
        if label.assertion and label.verdict
    }


def standings(trials: Iterable[Trial], labels: Iterable[Label], sample: Container[TrialKey]) -> dict[str, Standing]:
    """By judge. An assertion that the person could not decide counts for nothing."""
    verdicts, found = verdicts_in(labels), dict[str, Standing]()
    for trial in trials:
        key = trial.key
        for assertion, votes in votes_of(trial).items():
            verdict = verdicts.get((key, assertion), "unknown")
            for judge, vote in votes.items():
                standing = found.setdefault(judge, Standing())
                if verdict != "unknown":
                    standing.labelled.pairs[verdict, vote] += 1
                    if key in sample:
                        standing.sample.pairs[verdict, vote] += 1
    return dict(sorted(found.items()))
