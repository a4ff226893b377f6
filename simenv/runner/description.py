"""run.json: everything about a run but its trials."""

import hashlib
import os
import platform
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, NonNegativeInt, ValidationError

from simenv.files import is_file
from simenv.imports import load_module
from simenv.scenario.faults import Profile
from simenv.scenario.graders import Python, Rubric
from simenv.scenario.model import Scenario
from simenv.scenario.source import Source
from simenv.settings import Settings

FORMAT = 1

# These change how fast a run goes and how it is judged as a whole, but no trial.
_FREE_SETTINGS = {"concurrency", "workers", "cluster", "requests_per_minute", "max_tokens", "max_cost", "port"}
_FREE_SETTINGS |= {"host", "public_url", "token_env", "gate", "score_weights"}


class _Entry(BaseModel, strict=True, defer_build=True):
    id: str
    fingerprint: str
    file: str | None
    scenario: dict[str, Any]
    background: str = ""
    given: dict[str, list[dict[str, Any]]] = {}


class _Description(BaseModel, strict=True, defer_build=True):
    planned: NonNegativeInt
    settings: dict[str, Any]
    profiles: list[Any]
    scenarios: list[_Entry]
    versions: dict[str, Any] = {}
    inputs: dict[str, str] = {}


def damage_in(description: dict[str, Any]) -> str | None:
    """The first part of a run.json that is missing or has the wrong shape."""
    try:
        _Description.model_validate(description)
    except ValidationError as error:
        return ".".join(map(str, error.errors()[0]["loc"]))
    return None


def describe_run(scenarios: Sequence[Scenario], settings: Settings, profiles: Sequence[Profile]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "planned": len(scenarios) * settings.k,
        "settings": settings.without_secrets(),
        "versions": {name: version(name) for name in ("simenv", "faker", "sqlmodel", "openai")},
        "machine": {"python": platform.python_version(), "platform": sys.platform, "cpus": os.cpu_count()},
        "profiles": [profile.model_dump(mode="json", exclude_unset=True) for profile in profiles],
        "scenarios": [
            {
                "id": scenario.id,
                "fingerprint": scenario.fingerprint,
                "file": str(scenario.source.file.resolve()) if scenario.source.file else None,
                "scenario": scenario.to_data(),
            }
            for scenario in scenarios
        ],
    }


def outside_inputs(scenarios: Sequence[Scenario], settings: Settings) -> dict[str, str]:
    """Digests of the files, and the name of the model host, that the settings and scenarios only point to."""
    roles = [settings.agent, settings.user, *settings.judge]
    code = {(scenario.domain, scenario.folder) for scenario in scenarios if ":" in scenario.domain}
    texts = {(role.prompt, Path()) for role in roles}
    for scenario in scenarios:
        code |= {(grader.function, scenario.folder) for grader in scenario.graders if isinstance(grader, Python)}
        texts |= {(g.rubric, scenario.folder or Path()) for g in scenario.graders if isinstance(g, Rubric)}
    if ":" in settings.agent.use and not settings.agent.use.startswith(("openai:", "demo:", "http:", "https:")):
        code.add((settings.agent.use, None))
    files = {spec: _source_of(spec, near) for spec, near in code}
    files |= {name: folder / name for name, folder in texts if name}
    inputs = {name: digest(file) for name, file in files.items() if file and is_file(file)}
    if any(role.model and not role.base_url for role in roles):
        inputs["the host of OPENAI_BASE_URL"] = urlsplit(os.environ.get("OPENAI_BASE_URL", "")).hostname or ""
    return dict(sorted(inputs.items()))


def differences(recorded: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    """What stands in the way of finishing the recorded run as the wanted one."""

    def parts(description: dict[str, Any]) -> dict[str, Any]:
        settings = Settings.read(description["settings"], Source(Path("run.json"))).to_data()
        return {
            **{f"the setting '{key}'": value for key, value in settings.items() if key not in _FREE_SETTINGS},
            **{f"the scenario '{entry['id']}'": entry["fingerprint"] for entry in description["scenarios"]},
            **description.get("inputs", {}),
            "the fault profiles": description["profiles"],
        }

    old, new = parts(recorded), parts(wanted)
    return [name for name in old | new if old.get(name) != new.get(name)]


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]


def _source_of(spec: str, near: Path | None) -> Path | None:
    file = load_module(spec.rpartition(":")[0], near).__file__
    return Path(file) if file else None
