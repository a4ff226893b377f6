"""The project that `simenv init` writes."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path

from simenv.errors import InputError
from simenv.files import read_text, writing
from simenv.scenario.schema import FORMATS, schema_text

_TEMPLATE = Path(__file__).parents[1] / "template"


def write_project(folder: Path) -> list[Path]:
    """No file of the user's is replaced: two are added to, and any other clash stops it before it writes."""
    sources = (file for file in sorted(_TEMPLATE.rglob("*.*")) if "__pycache__" not in file.parts)
    new = {file.relative_to(_TEMPLATE).as_posix().replace("github/", ".github/"): read_text(file) for file in sources}
    new |= {f".simenv/{name}.schema.json": schema_text(name) for name in FORMATS}
    new["requirements-simenv.txt"] = _requirement()
    additions = {"pyproject.toml": new.pop("settings.toml"), ".gitignore": "runs/\n"}
    if (folder / "conftest.py").exists():
        del new["conftest.py"]
    if taken := [name for name in new if (folder / name).exists()]:
        raise InputError(f"{', '.join(taken)} would be overwritten. Give an empty folder: simenv init NAME.", folder)
    for name, text in additions.items():
        old = read_text(folder / name) if (folder / name).exists() else ""
        if text.partition("\n")[0].removesuffix("]") not in old:
            new[name] = f"\n{text}" if old else text
    with writing(folder):
        for name, text in new.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(text)
    return [folder / name for name in new]


def _requirement() -> str:
    """Where this simenv was installed from. Its bare name would fetch someone else's package."""
    origin = json.loads(distribution("simenv").read_text("direct_url.json") or "{}")
    url = re.sub(r"(?<=//)[^/@]*:[^/@]*@", "", origin.get("url", "file:///path/to/simenv"))
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"# Point this at a git URL or a wheel that your CI can reach.\nsimenv @ {url}\n"
