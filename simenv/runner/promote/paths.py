"""Keeping a scenario's domain, graders and rubrics in reach when it is written to another folder."""

import os
from pathlib import Path

from simenv.files import is_file
from simenv.imports import load_module
from simenv.scenario.base import Values
from simenv.scenario.model import Scenario


def moved(scenario: Scenario, folder: Path) -> Values:
    """The scenario's data, for a file in that folder."""
    data = scenario.to_data()
    if ":" in scenario.domain:
        data["domain"] = _code_from(folder.resolve(), scenario.domain, scenario)
    for grader in data.get("graders", ()):
        if grader["type"] == "python":
            grader["function"] = _code_from(folder.resolve(), grader["function"], scenario)
        elif grader.get("rubric"):
            grader["rubric"] = _rubric_from(folder.resolve(), grader["rubric"], scenario)
    return data


def _code_from(folder: Path, spec: str, scenario: Scenario) -> str:
    """Code is looked for in a scenario's folder and above it, so a path without `..` also outlasts a move."""
    source, _, name = spec.rpartition(":")
    file = Path(load_module(source, scenario.folder).__file__ or "").resolve()
    if not source.endswith(".py"):
        root = file.parents[source.count(".") + (file.name == "__init__.py")]
        is_beside = scenario.folder and scenario.folder.resolve().is_relative_to(root)
        if not is_beside or folder.is_relative_to(root):
            return spec
    if file.anchor != folder.anchor:  # another drive
        return f"{file}:{name}"
    path = file.relative_to(os.path.commonpath([file, folder]))
    found = next(above / path for above in (folder, *folder.parents) if (above / path).is_file())
    return f"{(path if found == file else Path(os.path.relpath(file, folder))).as_posix()}:{name}"


def _rubric_from(folder: Path, rubric: str, scenario: Scenario) -> str:
    """A rubric's file is not looked for above the scenario, so its text goes along."""
    from simenv.llm.prompts import text_or_file

    home = scenario.folder or Path()
    is_beside = is_file(home / rubric.strip())
    return text_or_file(rubric, [home]) if is_beside and home.resolve() != folder else rubric
