"""A person's corrections to failure causes: the run folder's labels.jsonl."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, NonNegativeInt, ValidationError

from simenv import limits
from simenv.errors import InputError
from simenv.files import read_text
from simenv.record.trial import Category, Failure, Trial
from simenv.runner.folder import RunFolder


class _Label(BaseModel):
    """Other keys belong to `review`."""

    scenario: str
    trial: int
    category: Category | None = None
    span: NonNegativeInt | None = None


def labelled_trials(folder: RunFolder) -> Iterator[Trial]:
    """The run's trials, each failed one with its cause as last corrected."""
    corrections = read_corrections(folder.path / "labels.jsonl")
    for trial in folder.trials():
        if trial.outcome == "fail" and (correction := corrections.get((trial.scenario, trial.trial))):
            cause = trial.failure or Failure()
            corrected = replace(cause, **correction)
            trial.failure = replace(corrected, source="person", reason=cause.reason if corrected == cause else "")
        yield trial


def read_corrections(file: Path) -> dict[tuple[str, int], dict[str, Any]]:
    """By scenario and trial. The last `category` and the last `span` win."""
    corrections: dict[tuple[str, int], dict[str, Any]] = {}
    for number, line in enumerate(read_text(file, limits.LABELS_BYTES).split("\n") if file.exists() else (), 1):
        if not line.strip():
            continue
        try:
            label = _Label.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
            raise InputError(f"this is not a label ({cause}). Mend or remove the line.", file, number) from None
        if given := label.model_dump(include={"category", "span"}, exclude_none=True):
            corrections.setdefault((label.scenario, label.trial), {}).update(given)
    return corrections
