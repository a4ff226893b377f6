import json
import os
import re

import pytest

from tests.support.common import LOST_REPLY, cli, scenario_file

IMPORT_LOG = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}


def imported(done):
    return set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))


def test_help_imports_nothing_heavy(tmp_path):
    done = cli("--help", cwd=tmp_path, env=IMPORT_LOG)
    assert done.returncode == 0
    assert "typer" in imported(done)
    assert not imported(done) & {"openai", "sqlmodel", "faker", "mcp"}


def test_a_failing_run_tells_its_story_and_an_offline_run_imports_no_model_client(tmp_path):
    scenario_file(tmp_path, "lost reply 😀.yaml", faults=[LOST_REPLY])
    env = IMPORT_LOG | {"PYTHONIOENCODING": "ascii", "TZ": "Asia/Tokyo"}
    done = cli("run", "lost reply 😀.yaml", "--agent", "demo:naive", "-k", 2, "--out", "out", cwd=tmp_path, env=env)
    assert done.returncode == 1
    assert "process_refund (timeout, committed) -> process_refund" in done.stdout
    assert "expected 1 new row in refunds, found 2" in done.stdout
    assert "sqlmodel" in imported(done)
    assert not imported(done) & {"openai", "mcp"}
    summary = json.loads((tmp_path / "out" / "summary.json").read_bytes())
    assert [summary[key] for key in ("planned", "passed", "failed", "invalid", "errors")] == [2, 0, 2, 0, 0]
    assert summary["pass_hat_k"] == {"1": 0, "2": 0}
    assert (tmp_path / "out" / "junit.xml").exists()

    again = cli("run", "--failed", "out", "--agent", "demo:careful", "--baseline", "out", cwd=tmp_path)
    assert again.returncode == 0, again.stderr


@pytest.mark.parametrize(("faults", "code"), [([{"tool": "query_ticket", "kind": "timeout"}], 3), ([{"kind": "x"}], 2)])
def test_an_open_result_and_bad_input_have_their_own_exit_codes(tmp_path, faults, code):
    done = cli("run", scenario_file(tmp_path, faults=faults), "--agent", "solution", cwd=tmp_path)
    assert done.returncode == code
    assert "Traceback" not in done.stderr


def test_a_mistake_in_the_settings_names_its_line(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.simenv]\nk = 2\nconcurency = 4\n", encoding="utf-8")
    done = cli("run", cwd=tmp_path)
    assert done.stderr.endswith("pyproject.toml:3: unknown key 'concurency'. Did you mean 'concurrency'?\n")


def test_the_demo_shows_the_careful_agent_ahead(tmp_path):
    assert cli("demo", "--out", "demo", cwd=tmp_path).returncode == 0
    careful, naive = (json.loads((tmp_path / "demo" / n / "summary.json").read_bytes()) for n in ("careful", "naive"))
    assert careful["passed"] == careful["planned"] > naive["passed"] > 0
