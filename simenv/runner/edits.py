"""A run's scenarios as `regrade` needs them: on the run's own rows, with today's grading keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from simenv.errors import InputError
from simenv.loading import read_suite, validated
from simenv.runner.folder import RunFolder
from simenv.runner.traces import read_graders
from simenv.scenario.model import LABELS, Scenario

GRADING_KEYS = ("graders", "scoring", "waive", "solution")


@dataclass
class Edits:
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    """All of the run's."""
    edited: list[str] = field(default_factory=list)
    """Those whose grading keys changed."""
    as_recorded: list[str] = field(default_factory=list)
    """Those for which no file was found."""
    ignored: dict[str, list[str]] = field(default_factory=dict)
    """The edited keys that were passed over, by scenario."""
    strangers: list[str] = field(default_factory=list)
    """Scenarios in the given files that the run did not play."""


def with_edits(
    run: RunFolder, paths: Sequence[Path] = (), graders: Path | None = None, grading_only: bool = False
) -> Edits:
    """`graders` is one file for all conversations of an imported run with no world."""
    has_world = any("background" in entry for entry in run.description["scenarios"])
    if graders and (has_world or paths):
        raise InputError("--graders is for imported conversations with no world, in place of scenario files.")
    found = _sharing(run, graders) if graders else _read(run, paths) if has_world or paths else {}
    edits = Edits(strangers=[name for name in found if name not in run.scenarios])
    for name, recorded in run.scenarios.items():
        if name not in found:
            edits.as_recorded.append(name)
        elif others := _other_changes(recorded, found[name]):
            if has_world and not grading_only:
                raise found[name].source.error((others[0],), _refusal(others))
            edits.ignored[name] = others
        scenario = _merged(recorded, found.get(name, recorded))
        if scenario.fingerprint != recorded.fingerprint:
            edits.edited.append(name)
        edits.scenarios[name] = validated(scenario, run.settings.seed) if run.staged(scenario) else scenario
    return edits


def _read(run: RunFolder, paths: Sequence[Path]) -> dict[str, Scenario]:
    own = (Path(entry["file"]) for entry in run.description["scenarios"] if entry["file"])
    files = paths or [file for file in own if file.is_file()]
    found = {scenario.id: scenario for scenario in read_suite(files, split="all")} if files else {}
    if paths and not found.keys() & run.scenarios.keys():
        raise InputError(
            f"the run played none of these scenarios, such as '{next(iter(found))}'. Ids must match.", run.path
        )
    return found


def _sharing(run: RunFolder, file: Path) -> dict[str, Scenario]:
    template = read_graders(file)
    shared = {"scoring": None} | template.to_data()
    return {name: Scenario.read(s.to_data() | shared, template.source) for name, s in run.scenarios.items()}


def _other_changes(recorded: Scenario, edited: Scenario) -> list[str]:
    old, new = (s.model_dump(mode="json", exclude={*GRADING_KEYS, *LABELS}) for s in (recorded, edited))
    return [key for key in old if old[key] != new[key]]


def _merged(recorded: Scenario, edited: Scenario) -> Scenario:
    taken = (*GRADING_KEYS, *LABELS)
    kept = {key: value for key, value in recorded.to_data().items() if key not in taken}
    return Scenario.read(kept | {key: value for key, value in edited.to_data().items() if key in taken}, edited.source)


def _refusal(keys: list[str]) -> str:
    return (
        f"{', '.join(map(repr, keys))} changed since the run, so its conversations are not of this scenario. "
        f"Run it again, or add --grading-only to take just its {', '.join(GRADING_KEYS)}."
    )
