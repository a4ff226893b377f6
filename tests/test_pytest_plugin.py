import subprocess
import sys

from tests.support.common import LOST_REPLY, scenario_file

FIXTURES = """
import pytest

@pytest.mark.simenv("scenarios/lost.yaml")
def test_blind_retry(world, expect):
    for _ in range(2):
        world.call("process_refund", {"order_id": "SO-1001", "amount": 40})
    expect.state({"refunds": {"amount": 40}})

@pytest.mark.simenv("scenarios/lost.yaml")
def test_crash(conversation):
    conversation(lambda turn: 1 / 0).say("Hello")

@pytest.mark.simenv(given={"order": []})
def test_typo(world):
    assert world

def test_time_is_real_again():
    import time
    assert time.time() > 1_774_900_000  # after the scenario's day
"""


def pytest_in(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_scenario_files_and_fixtures_work_under_xdist_and_fail_readably(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.simenv]\nagent = "demo:naive"\nk = 2\n', encoding="utf-8")
    (tmp_path / "test_fixtures.py").write_text(FIXTURES, encoding="utf-8")
    (tmp_path / "compose.yaml").write_text("services: {}\n", encoding="utf-8")
    (folder := tmp_path / "scenarios").mkdir()
    scenario_file(folder, "calm.yaml")
    scenario_file(folder, "lost.yaml", faults=[LOST_REPLY])
    scenario_file(folder, "hard.yaml", faults=[LOST_REPLY], tags=["capability"])
    scenario_file(folder, "held-out.yaml", split="test")
    output = pytest_in(tmp_path, "-n", "2")
    assert "3 failed, 2 passed, 1 xfailed, 1 error" in output
    assert "0 of 2 trials passed\nFAIL lost  trial 0" in output
    assert "and 1 more like it" in output
    assert "calls: process_refund (timeout) -> process_refund" in output
    assert "the agent crashed with ZeroDivisionError" in output
    assert "unknown table 'order'. Did you mean 'orders'?" in output


def test_a_project_that_does_not_use_it_pays_for_no_heavy_import(tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "theirs.yaml").write_text("a: 1\n", encoding="utf-8")
    test = "import sys\ndef test_it():\n    assert 'simenv.pytest_plugin' in sys.modules\n"
    test += "    assert not {'sqlmodel', 'openai', 'mcp', 'simenv.scenario'} & set(sys.modules)\n"
    (tmp_path / "test_it.py").write_text(test, encoding="utf-8")
    assert "1 passed in" in pytest_in(tmp_path)
