"""A trial's story in plain text, for the terminal, pytest, Markdown and junit.xml."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from simenv.analysis.results import kind_of
from simenv.analysis.story import Step, Story
from simenv.record.trial import Trial
from simenv.text import one_line

_STEPS = 10
_CHECKS = 5


def story(trial: Trial) -> str:
    told = Story.of(trial)
    heading = f"{trial.outcome.upper()} {one_line(trial.scenario)}  trial {trial.trial}   {path_of(told.steps)}"
    return "\n".join([heading, *(f"  {label}  {text}" for label, text in findings_of(told))])


def stories(trials: Iterable[Trial]) -> list[str]:
    """One for each way in which the trials went, with the number that went alike."""
    alike: dict[object, list[Trial]] = {}
    for trial in trials:
        alike.setdefault(kind_of(trial), []).append(trial)
    return [story(first) + (f"\n  and {len(rest)} more like it" if rest else "") for first, *rest in alike.values()]


def path_of(steps: Sequence[Step]) -> str:
    runs = [(step, len(list(repeats))) for step, repeats in groupby(map(str, steps))]
    shown = [step if times == 1 else f"{step} x{times}" for step, times in runs]
    if len(shown) > _STEPS:
        shown[3 : 4 - _STEPS] = [f"... {sum(times for _, times in runs[3 : 4 - _STEPS])} more ..."]
    return one_line(" -> ".join(shown)) or "no tool calls"


def findings_of(told: Story) -> list[tuple[str, str]]:
    """A label and a line for each thing that went wrong."""
    lines = list(told.checks[:_CHECKS])
    if len(told.checks) > _CHECKS:
        lines.append(("...", f"and {len(told.checks) - _CHECKS} more failed checks"))
    if told.reason and told.reason not in (reason for _, reason in told.checks):
        lines.insert(0, ("reason", told.reason))
    if (cause := told.failure) and cause.category != "unclassified":
        tool = next((f" ({step.tool})" for step in told.steps if step.span == cause.span), "")
        place = "" if cause.span is None else f" at span {cause.span}{tool}"
        source = {"rule": "", "judge": ", as a judge suggests", "person": ", as corrected in review"}[cause.source]
        lines.append(("cause", f"{cause.category.replace('_', ' ')}{place}{source}: {cause.reason}".removesuffix(": ")))
    return [(one_line(label), one_line(text)) for label, text in lines]
