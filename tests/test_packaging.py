import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_the_wheel_carries_all_that_the_demo_and_init_need(tmp_path):
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", ROOT], check=True)
    start = (
        "import sys; sys.path.insert(0, 'site'); import simenv.cli; assert 'site' in simenv.__file__; simenv.cli.main()"
    )
    for command in (["demo"], ["init", "project"]):
        subprocess.run([sys.executable, "-c", start, *command], cwd=tmp_path, check=True, capture_output=True)
    assert list(tmp_path.glob("runs/*/naive/report.html"))
    assert (tmp_path / "project" / ".github" / "workflows" / "simenv.yml").exists()
