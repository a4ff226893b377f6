"""Every example in the README and the docs runs.

A page's fenced blocks run in order in one folder that holds lost-reply.yaml and myagent.py. A block with
title="NAME" is written to that file. `python` is executed. In `console`, each `$` line must exit with 0, or with N
where it ends in `# exit N`. `yaml` is laid over lost-reply.yaml and must load, and so must `toml` as settings.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from simenv import Scenario
from simenv.loading import validated
from simenv.scenario.source import read_yaml
from simenv.settings import load_settings
from tests.support.model_server import ModelServer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
NOT_RUN = {"text", "sh", "json"}


def run(command, folder, env, code=0):
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8", input="", timeout=300)
    assert done.returncode == code, f"{command}\n{done.stdout}\n{done.stderr}"
    assert "Traceback (most recent call last)" not in done.stderr


def run_block(language, text, folder, env):
    if language == "python":
        (folder / "example.py").write_text(text, encoding="utf-8")
        run([sys.executable, "example.py"], folder, env)
    elif language == "console":
        for command in re.findall(r"^\$ ((?:.*\\\n)*.*)", text, re.MULTILINE):
            code = re.search(r"# exit (\d+)$", command)
            run(["bash", "-o", "pipefail", "-c", command], folder, env, int(code[1]) if code else 0)
    elif language == "yaml":
        (folder / "fragment.txt").write_text(text, encoding="utf-8")
        fragment, source = read_yaml(folder / "fragment.txt")
        validated(Scenario.read(read_yaml(folder / "lost-reply.yaml")[0] | fragment, source))
    elif language == "toml":
        (folder / "settings").mkdir(exist_ok=True)
        (folder / "settings" / "pyproject.toml").write_text(text, encoding="utf-8")
        load_settings(folder / "settings")
    else:
        assert language in NOT_RUN, f"a block of {language!r} is neither run nor marked as output"


@pytest.mark.parametrize(
    "page", [PAGES[0], *(pytest.param(page, marks=pytest.mark.slow) for page in PAGES[1:])], ids=lambda page: page.name
)
def test_the_examples_on_a_page_run(page, tmp_path):
    shutil.copytree(ROOT / "tests" / "support" / "starter", tmp_path, dirs_exist_ok=True)
    with ModelServer() as server:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "test"}
        for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
            if title:
                (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / title).write_text(text, encoding="utf-8")
            else:
                run_block(language, text, tmp_path, env)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
