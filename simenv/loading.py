"""Finding scenario files, and proving each against its domain before anything runs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from simenv.checks.grading import checks_of
from simenv.checks.reference import reference_of
from simenv.errors import InputError, unknown
from simenv.files import bundled, is_yaml
from simenv.scenario.model import Scenario
from simenv.world.repeatable import must_be_repeatable
from simenv.world.world import World


def load(path: str | Path, seed: int = 0) -> Scenario:
    """Read a scenario file. Anything wrong with it raises InputError, with the file, the line and the mend."""
    return validated(Scenario.from_file(Path(path)), seed)


def validated(scenario: Scenario, seed: int = 0) -> Scenario:
    must_be_playable(scenario, seed)
    if scenario.solution is not None:
        reference_of(scenario, seed)
        if ":" in scenario.domain:
            must_be_repeatable(scenario, seed)
    checks_of(scenario, seed)
    return scenario


def must_be_playable(scenario: Scenario, seed: int) -> None:
    """Its world opens, and something could fail it."""
    World(scenario, seed).close()
    if not scenario.graders and scenario.solution is None:
        raise scenario.source.error((), "nothing could fail this scenario. Give it 'graders' or a 'solution'.")


def load_suite(
    paths: Sequence[Path] = (), tags: Sequence[str] = (), split: str | None = None, seed: int = 0
) -> list[Scenario]:
    return [validated(scenario, seed) for scenario in read_suite(paths, tags, split)]


def read_suite(paths: Sequence[Path] = (), tags: Sequence[str] = (), split: str | None = None) -> list[Scenario]:
    """The scenarios in these files and folders that have any of the tags, not yet validated.

    No path means ./scenarios, or else the bundled ones. A folder's `test` scenarios come only when `split` asks.
    """
    if split not in (None, "dev", "test", "all"):
        raise InputError(unknown("split", split, ["dev", "test", "all"]))
    paths = paths or [Path("scenarios") if Path("scenarios").is_dir() else bundled("scenarios")]
    found: dict[str, Scenario] = {}
    for file in {file.resolve(): file for path in paths for file in _files(path)}.values():
        scenario = Scenario.from_file(file)
        if scenario.id in found:
            raise scenario.source.error(
                ("id",), f"the id '{scenario.id}' is taken by {found[scenario.id].source.file}."
            )
        found[scenario.id] = scenario
    known_tags = sorted({tag for scenario in found.values() for tag in scenario.tags})
    if strays := [tag for tag in tags if tag not in known_tags]:
        raise InputError(unknown("tag", strays[0], known_tags))
    chosen = [
        scenario
        for scenario in found.values()
        if (not tags or set(tags) & set(scenario.tags))
        and (split == "all" or scenario.split == (split or "dev") or (not split and scenario.source.file in paths))
    ]
    if not chosen:
        raise InputError(f"none of the {len(found)} scenarios is selected. Check --tag and --split (dev, test or all).")
    return chosen


def _files(path: Path) -> Iterator[Path]:
    if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on a very long name)
        raise InputError("there is no such file or folder.", path)
    if not path.is_dir():
        yield path
        return
    files = [file for file in sorted(path.rglob("*")) if is_yaml(file) and file.is_file()]
    files = [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    if not files:
        raise InputError("this folder holds no .yaml or .yml file.", path)
    yield from files
