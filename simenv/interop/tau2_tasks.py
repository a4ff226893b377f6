"""tau2's retail tasks as scenarios that keep tau2's meaning, flaws included."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from simenv.domains.tau_retail import retail_domain, retail_folder
from simenv.errors import InputError
from simenv.files import read_text, write_text
from simenv.interop.reading import Document, Foreign, documents, entries
from simenv.loading import validated
from simenv.record.changes import net_changes
from simenv.scenario.model import Scenario
from simenv.scenario.writing import write_scenario
from simenv.text import shorten
from simenv.world.domain import Domain, on_domain
from simenv.world.evidence import Evidence
from simenv.world.world import World

DOMAIN_FILE = "tau2_domain.py"
_DOMAIN_CODE = '''"""The domain of the scenarios beside this file. Edit the path if tau2's data moves."""

from simenv.domains.tau_retail import retail_domain

retail = retail_domain({folder!r})
'''
_CREDIT = "Task {id} of tau2-bench's retail domain, by Sierra Research, under the MIT licence."

NO_CHANGE = "an agent that does nothing reaches the expected database"
FAILING_WRITE = "a reference write fails, and is skipped"
FAILING_READ = "a reference read fails"
HAND_OFF = "the reference hands off, which is not graded"


class Instructions(Foreign):
    domain: str = "retail"
    reason_for_call: str = ""
    known_info: str | None = None
    unknown_info: str | None = None
    task_instructions: str | None = None


class UserScenario(Foreign):
    persona: str | None = None
    instructions: Instructions | str


class Action(Foreign):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class Criteria(Foreign):
    actions: list[Action] | None = None
    communicate_info: list[str] | None = None
    nl_assertions: list[str] | None = None
    reward_basis: list[str] = ["DB", "COMMUNICATE"]  # noqa: RUF012  (pydantic copies it)


class Task(Foreign):
    id: str
    user_scenario: UserScenario
    evaluation_criteria: Criteria
    initial_state: dict[str, Any] | None = None


@dataclass
class Imported:
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    """By tau2's task id."""
    flaws: dict[str, list[str]] = field(default_factory=dict)
    """Task ids by flaw."""

    def notes(self) -> list[str]:
        return [f"In {len(ids)} of the tasks {flaw}: {', '.join(ids)}." for flaw, ids in self.flaws.items() if ids]


def import_tasks(source: Path, out: Path, data: Path | None = None) -> Imported:
    """`source` is tasks.json, or a checkout of tau2-bench. The data is looked for beside it."""
    file = retail_folder(source) / "tasks.json" if source.is_dir() else source
    read = documents(file, "tau2-tasks", "a list of tau2's tasks")
    folder = retail_folder(data or file.parent)
    imported = convert(entries(read), retail_domain(folder), _splits(file.with_name(f"split_{file.name}")))
    files = {task: out / f"{scenario.id}.yaml" for task, scenario in imported.scenarios.items()}
    if taken := [path for path in files.values() if path.exists()]:
        raise InputError("this file already exists. Remove it, or choose another --out.", taken[0])
    write_domain(out, folder)
    for task, scenario in imported.scenarios.items():
        kept = [f"As in tau2, {flaw}." for flaw, ids in imported.flaws.items() if task in ids]
        write_scenario(scenario, files[task], "\n".join([_CREDIT.format(id=task), *kept]))
    return imported


def write_domain(out: Path, folder: Path) -> None:
    file, code = out / DOMAIN_FILE, _DOMAIN_CODE.format(folder=str(folder))
    if file.exists() and read_text(file) != code:
        raise InputError("this file already exists, and differs. Remove it, or choose another --out.", file)
    write_text(file, code)


def convert(
    tasks: Iterable[tuple[Document, Any]], domain: Domain, splits: dict[str, list[str]] | None = None
) -> Imported:
    imported = Imported(flaws={flaw: [] for flaw in (NO_CHANGE, FAILING_WRITE, FAILING_READ, HAND_OFF)})
    blank = _blank(domain)
    for number, (document, entry) in enumerate(tasks):
        task = document.read(Task, entry, f"tasks[{number}]")
        try:
            _must_be_retail(task)
            if task.id in imported.scenarios:
                raise InputError("an earlier task has the same id.")
            solution, flaws = _solution(task, blank)
            data = _scenario(task, (splits or {}).get(task.id, [])) | {"solution": solution}
            imported.scenarios[task.id] = validated(blank.replace(**data))
        except InputError as error:
            raise (error if error.file else document.error(f"task {shorten(task.id)}: {error.message}")) from None
        for flaw in flaws:
            imported.flaws[flaw].append(task.id)
    return imported


def _blank(domain: Domain) -> Scenario:
    """A scenario that names the domain's file, which need not be written yet."""
    return on_domain(Scenario.read({"domain": f"{DOMAIN_FILE}:retail"}), domain)


def _must_be_retail(task: Task) -> None:
    instructions, basis = task.user_scenario.instructions, set(task.evaluation_criteria.reward_basis)
    if isinstance(instructions, Instructions) and instructions.domain != "retail":
        raise InputError(f"it is of tau2's {shorten(instructions.domain)} domain, and simenv has only retail.")
    if not re.fullmatch(r"[\w.-]{1,100}", task.id):
        raise InputError("its id can't be part of a file's name. Use letters, digits, '.', '_' and '-'.")
    if any((task.initial_state or {}).values()):
        raise InputError("it has an initial_state, which simenv does not import. Write it as 'given' rows by hand.")
    if "DB" not in basis or basis - {"DB", "COMMUNICATE", "NL_ASSERTION"}:
        raise InputError("its reward_basis must be DB, with COMMUNICATE or NL_ASSERTION at most.")


def _solution(task: Task, blank: Scenario) -> tuple[list[dict[str, Any]], set[str]]:
    steps, flaws = [], set()
    with World(blank) as world:
        for action in task.evaluation_criteria.actions or ():
            step: dict[str, Any] = {action.name: action.arguments}
            tool = world.domain.tools.get(action.name)
            result = world.call(action.name, action.arguments)
            if result.code == "server_error":  # no flaw of the task's, and "no change" must not come of it
                raise InputError(f"{action.name} crashed on this database with {Evidence.of(world).calls[-1].bug}.")
            if not result.ok:
                flaws.add(FAILING_WRITE if tool and tool.writes else FAILING_READ)
                step |= {"refused": "tolerated"} if tool and tool.writes else {}
            steps.append(step)
        tables = {change.table for change in net_changes(world.journal)}
    flaws |= {HAND_OFF} if "transfers" in tables else set()
    return steps, flaws | (set() if tables - {"transfers"} else {NO_CHANGE})


def _scenario(task: Task, splits: list[str]) -> dict[str, Any]:
    criteria = task.evaluation_criteria
    graders: list[dict[str, Any]] = []
    if "COMMUNICATE" in criteria.reward_basis and criteria.communicate_info:
        graders.append({"type": "transcript", "says": [_mention(text) for text in criteria.communicate_info]})
    if "NL_ASSERTION" in criteria.reward_basis and criteria.nl_assertions:
        graders.append({"type": "llm_rubric", "assertions": criteria.nl_assertions, "optional": True})
    data = {"id": f"retail-{task.id}", "tags": ["tau2", *splits], "user": _user(task.user_scenario)}
    return data | ({"graders": graders} if graders else {})


def _user(written: UserScenario) -> dict[str, Any]:
    told = written.instructions
    told = Instructions(reason_for_call=told) if isinstance(told, str) else told
    # tau2 writes "." for a customer with no particular manner.
    manner = [text for text in (written.persona, told.task_instructions) if text and text.strip(". ")]
    user = {
        "persona": " ".join(manner),
        "goal": told.reason_for_call,
        "knows": {"about_you": told.known_info} if told.known_info else None,
        "does_not_know": [told.unknown_info] if told.unknown_info else None,
    }
    return {key: value for key, value in user.items() if value}


def _mention(text: str) -> dict[str, str]:
    """tau2 looks for the text anywhere in a reply, in any case, with the reply's commas taken out."""
    if not re.search(r"\d{4}| ", text):
        return {"contains": text}
    escaped = re.escape(text).replace("\\ ", ",? ")
    return {"regex": "(?i)" + re.sub(r"(?<=\d)(?=\d{3})", ",?", escaped)}


def _splits(file: Path) -> dict[str, list[str]]:
    """Each task's splits, as tags. simenv's own `split` would keep tau2's test tasks out of a plain run."""
    if not file.is_file():
        return {}
    tags: dict[str, list[str]] = {}
    try:
        for name, ids in json.loads(read_text(file)).items():
            if name != "base":
                for task in ids:
                    tags.setdefault(str(task), []).append(name)
    except (ValueError, AttributeError, TypeError):
        raise InputError("this should be JSON that lists task ids by split.", file) from None
    return tags
