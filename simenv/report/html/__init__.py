"""report.html: one file that needs no network. The overview is plain HTML; a script unpacks trials on demand."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from simenv import words
from simenv.analysis.compare import Comparison
from simenv.analysis.gate import Decision
from simenv.analysis.summary import Summary
from simenv.report import outline
from simenv.report.html import figures
from simenv.report.html.archive import Archive
from simenv.report.stories import findings_of, path_of
from simenv.runner.folder import RunFolder
from simenv.text import printable, shorten

_ASSETS = Path(__file__).parent / "assets"
_STYLES = ("base.css", "overview.css", "trials.css")
_SCRIPTS = ("dom.js", "archive.js", "grid.js", "conversation.js", "trial.js", "app.js")


def write_report(folder: RunFolder, summary: Summary, decision: Decision, comparison: Comparison | None = None) -> Path:
    path = folder.path / "report.html"
    page = _template().generate(
        name=folder.path.resolve().name,
        description=folder.description,
        summary=summary,
        decision=decision,
        comparison=comparison,
        archive=Archive(folder, summary, comparison),
    )
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(page)
    return path


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    allowed = f"style-src {_hash_of(style)}; script-src {_hash_of(script)}; img-src data:"
    environment.globals |= {
        "style": Markup(style),
        "script": Markup(script),
        "policy": f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'",
        "words": words,
        "outline": outline,
        "figures": figures,
        **{function.__name__: function for function in (findings_of, path_of, shorten, trial_link, grid_link)},
    }
    return environment.get_template("page.html")


def trial_link(scenario: str, number: int, view: str = "trial") -> str:
    return f"#/{view}/{quote(scenario, safe='')}/{number}"


def grid_link(**filters: str) -> str:
    return f"#/trials?{urlencode(filters)}"


def _harmless(value: Any) -> Any:
    return printable(value) if type(value) is str else value


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)


def _hash_of(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
