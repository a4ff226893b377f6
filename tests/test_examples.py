"""Each example against a loopback model. The frameworks are in examples/requirements.txt."""

import json
import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.common import IDENTITY, LOST_REPLY, REFUND, cli, scenario_file
from tests.support.inprocess import DONE, ORDER
from tests.support.model_server import ModelServer, Reply

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[1] / "examples"
KEYED = ("process_refund", REFUND | {"idempotency_key": "mug"})
STEPS = [("verify_identity", IDENTITY), ("query_order", ORDER), KEYED, KEYED]


def model(request):
    """It asks who the customer is first, and takes its place in the steps from the history that it is sent."""
    assert "2026-03-30" in request.system and "process_refund" in request.tools
    if not any(IDENTITY["email"] in message["content"] for message in request.messages if message["role"] == "user"):
        return "What are your email address and zip code?"
    done = sum(message["role"] == "tool" for message in request.messages)
    if done < len(STEPS):
        return Reply(calls=[STEPS[done]])
    return f"I have refunded $40.00. {DONE}" if request.last["role"] == "tool" else "Goodbye."


@pytest.fixture
def server():
    with ModelServer(model) as server:
        server.env = os.environ | {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "test-key"}
        yield server


def trials_of(agent, server, folder):
    scenario = scenario_file(folder, faults=[LOST_REPLY])
    done = cli("run", scenario, "--agent", agent, "-k", 4, "--out", "run", cwd=folder, env=server.env, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    trials = [json.loads(line) for line in (folder / "run/trials.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [trial["outcome"] for trial in trials] == ["pass"] * 4
    return trials


@pytest.mark.parametrize(
    ("example", "framework"),
    [
        ("httpx_agent", "httpx"),
        ("openai_agents_sdk", "agents"),
        ("pydantic_ai_agent", "pydantic_ai"),
        ("langgraph_agent", "langgraph"),
    ],
)
def test_a_python_example_passes_and_its_model_calls_are_recorded(example, framework, server, tmp_path):
    if not find_spec(framework):
        pytest.skip(f"{framework} is not installed")
    trials = trials_of(f"{EXAMPLES / example}.py:agent", server, tmp_path)
    tokens = [span["input_tokens"] for trial in trials for span in trial["spans"] if span["kind"] == "model"]
    assert tokens == [100] * len(server.requests) and not any(trial["excuse"] for trial in trials)


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_node_example_passes(server, tmp_path):
    command, env = ["node", EXAMPLES / "node_agent.mjs"], server.env | {"PORT": "0"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as node:
        try:
            trials_of(node.stdout.readline().strip(), server, tmp_path)
        finally:
            node.terminate()
