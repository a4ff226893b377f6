import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from simenv import InputError
from simenv.cli.starter import write_project
from simenv.files import bundled
from simenv.scenario.schema import schema_text
from tests.support.common import BROKEN_MUG, cli


def test_the_starters_scenario_catches_the_bug_that_its_agent_describes(tmp_path):
    write_project(tmp_path)
    agent = tmp_path / "agent.py"
    text = agent.read_text(encoding="utf-8")
    agent.write_text(text.replace(", idempotency_key=str(uuid.uuid4())", ""), encoding="utf-8")
    done = cli("run", cwd=tmp_path)
    assert done.returncode == 1
    assert "expected 1 new row in bookings, found 2" in done.stdout


def test_a_demo_agent_is_refused_on_a_domain_that_it_does_not_know(tmp_path):
    write_project(tmp_path)
    done = cli("run", "--agent", "demo:careful", cwd=tmp_path)
    assert (done.returncode, "knows only the shop" in done.stderr) == (2, True)


def test_init_keeps_what_is_there(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "mine"', encoding="utf-8")
    write_project(tmp_path)
    assert (
        (tmp_path / "pyproject.toml").read_text(encoding="utf-8").startswith('[project]\nname = "mine"\n[tool.simenv]')
    )
    assert (tmp_path / ".github" / "workflows" / "simenv.yml").exists()
    with pytest.raises(InputError, match=r"agent\.py.* would be overwritten"):
        write_project(tmp_path)


@pytest.mark.parametrize(("name", "folder"), [("scenario", "scenarios"), ("profile", "fault_profiles")])
def test_the_editor_schema_accepts_every_bundled_file(name, folder):
    validator = jsonschema.Draft202012Validator(json.loads(schema_text(name)))
    for file in bundled(folder).rglob("*.yaml"):
        validator.validate(json.loads(json.dumps(yaml.load(file.read_bytes(), yaml.CSafeLoader), default=str)))


@pytest.mark.parametrize("mistake", [{"grader": []}, {"faults": [{"kind": "timout"}]}, {"graders": [{"type": "x"}]}])
def test_the_editor_schema_marks_mistakes(mistake):
    validator = jsonschema.Draft202012Validator(json.loads(schema_text("scenario")))
    assert validator.is_valid(BROKEN_MUG)
    assert not validator.is_valid(BROKEN_MUG | mistake)


@pytest.mark.slow
def test_the_workflow_gates_on_a_floor_and_then_on_its_baseline(tmp_path):
    write_project(tmp_path)
    steps = yaml.safe_load((tmp_path / ".github/workflows/simenv.yml").read_bytes())["jobs"]["agent"]["steps"]
    script = "\n".join(step["run"] for step in steps if "runs/baseline" in step.get("run", ""))
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def job():
        command = ["bash", "-ec", f"rm -rf runs/ci\n{script}"]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True).returncode

    assert job() == 0
    agent = tmp_path / "agent.py"
    agent.write_bytes(agent.read_bytes().replace(b", idempotency_key=str(uuid.uuid4())", b""))
    assert job() == 1
    assert "4/4 -> 0/4" in (tmp_path / "runs/ci/comparison.md").read_text(encoding="utf-8")
