"""What a person said in `review`: the run folder's labels.jsonl. Of two labels for one thing, the last wins."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from simenv import limits
from simenv.errors import InputError
from simenv.files import read_text, writing
from simenv.record.trial import Category, Failure, Trial, TrialKey
from simenv.runner.folder import RunFolder

Verdict = Literal["pass", "fail", "unknown"]
_FILE = "labels.jsonl"


class Label(BaseModel):
    """A verdict on one assertion of a check; or else a look at a failure's cause, with what was corrected."""

    scenario: str
    trial: int
    check: str | None = None
    assertion: str | None = None
    verdict: Verdict | None = None
    category: Category | None = None
    span: NonNegativeInt | None = None

    @property
    def key(self) -> TrialKey:
        return self.scenario, self.trial


def labelled_trials(folder: RunFolder) -> Iterator[Trial]:
    """The run's trials, each failed one with its cause as last corrected."""
    corrections: dict[TrialKey, dict[str, Any]] = {}
    for label in read_labels(folder):
        corrections.setdefault(label.key, {}).update(label.model_dump(include={"category", "span"}, exclude_none=True))
    for trial in folder.trials():
        if trial.outcome == "fail" and (correction := corrections.get(trial.key)):
            cause = trial.failure or Failure()
            corrected = replace(cause, **correction)
            trial.failure = replace(corrected, source="person", reason=cause.reason if corrected == cause else "")
        yield trial


def read_labels(folder: RunFolder) -> Iterator[Label]:
    file = folder.path / _FILE
    for number, line in enumerate(read_text(file, limits.LABELS_BYTES).split("\n") if file.exists() else (), 1):
        if not line.strip():
            continue
        try:
            yield Label.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
            raise InputError(f"this is not a label ({cause}). Mend or remove the line.", file, number) from None


def append_labels(folder: RunFolder, labels: Iterable[Label]) -> None:
    if lines := "".join(label.model_dump_json(exclude_none=True) + "\n" for label in labels).encode():
        with writing(folder.path / _FILE), (folder.path / _FILE).open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            is_mid_line = file.read(1) not in (b"", b"\n")  # as an editor may leave it
            file.write(b"\n" + lines if is_mid_line else lines)


def carry_labels(labels: Iterable[Label], regraded: RunFolder, revised: Container[TrialKey]) -> None:
    """A verdict on an assertion is about the conversation, and stays true. A cause goes with the checks that failed."""
    append_labels(regraded, (label for label in labels if label.assertion or label.key not in revised))
