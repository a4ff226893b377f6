import asyncio
import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from mcp import Client, StdioServerParameters, stdio_client

from simenv import World
from simenv.cli.starter import write_project
from simenv.runner.served import conclude_served
from tests.support.common import BROKEN_MUG, IDENTITY, LOST_REPLY, REFUND, check, cli, scenario, scenario_file
from tests.support.network import client, free_port


@contextmanager
def serving(folder, *arguments, stop=signal.SIGINT):
    """Gives the banner's lines by name; afterwards they also hold the rest of the output and the exit code."""
    command = [sys.executable, "-m", "simenv", "serve", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as process:
        try:
            shown = {}
            while (line := process.stdout.readline()) and "Ctrl-C" not in line:
                shown[line[:10].strip()] = line[10:].strip()
            assert "REST" in shown, shown
            yield shown
            process.send_signal(stop)
            shown.update(output=process.communicate(timeout=60)[0], code=process.returncode)
        finally:
            process.kill()


@pytest.mark.slow
def test_a_blind_retry_fails_on_ctrl_c(tmp_path):
    with serving(tmp_path, scenario_file(tmp_path, faults=[LOST_REPLY])) as shown:
        client.post(f"{shown['REST']}/identity-checks", json=IDENTITY)
        statuses = [client.post(f"{shown['REST']}/tools/process_refund", json=REFUND).status_code for _ in range(2)]
    assert (statuses, shown["code"]) == ([504, 200], 1)
    assert shown["output"].count("+ refunds") == 2
    assert "found 2" in shown["output"]


@pytest.mark.slow
@pytest.mark.parametrize(("faults", "code"), [([], 0), ([{"tool": "query_order", "kind": "timeout"}], 3)])
def test_right_calls_at_a_fixed_port_are_graded_on_sigterm(tmp_path, faults, code):
    port = free_port()
    with serving(tmp_path, scenario_file(tmp_path, faults=faults), "--port", port, stop=signal.SIGTERM) as shown:
        client.post(f"http://127.0.0.1:{port}/identity-checks", json=IDENTITY)
        client.post(f"http://127.0.0.1:{port}/tools/process_refund", json=REFUND)
    assert shown["code"] == code
    assert "refunds" in shown["output"]


@pytest.mark.slow
def test_a_domain_alone_takes_faults_and_gets_no_verdict(tmp_path):
    (tmp_path / "down.yaml").write_text("- {kind: server_error, status: 503}", encoding="utf-8")
    with serving(tmp_path, "--domain", "shop", "--faults", "down.yaml") as shown:
        status = client.get(f"{shown['REST']}/orders/SO-1").status_code
    assert (status, shown["code"]) == (503, 0)
    assert "PASS" not in shown["output"]


@pytest.mark.slow
def test_the_official_client_works_over_stdio_and_the_verdict_goes_to_stderr(tmp_path):
    arguments = ["-m", "simenv", "serve", str(scenario_file(tmp_path, faults=[LOST_REPLY])), "--stdio"]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path)

    async def use(errors):
        async with Client(stdio_client(server, errors)) as mcp:
            await mcp.call_tool("verify_identity", IDENTITY)
            return await mcp.call_tool("process_refund", REFUND)

    with (tmp_path / "stderr").open("w", encoding="utf-8") as errors:
        assert asyncio.run(use(errors)).is_error
    assert "PASS" in (tmp_path / "stderr").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("stop", [None, signal.SIGTERM])
def test_stdio_ends_with_the_verdicts_exit_code_and_only_the_protocol_on_stdout(tmp_path, stop):
    command = [sys.executable, "-m", "simenv", "serve", scenario_file(tmp_path), "--stdio"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, encoding="utf-8", **pipes) as process:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=process.stdin, flush=True)
        assert '"result"' in process.stdout.readline()
        process.send_signal(stop) if stop else process.stdin.close()
        assert (process.wait(60), process.stdout.read()) == (1, "")
        assert "FAIL" in process.stderr.read()


@pytest.mark.slow
def test_requests_that_are_piped_in_are_answered_to_the_last(tmp_path):
    start = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "pipe", "version": "1"}}
    requests = [("initialize", start), *[("tools/call", {"name": "fetch_policy"})] * 3]
    lines = [json.dumps({"jsonrpc": "2.0", "id": n, "method": m, "params": p}) for n, (m, p) in enumerate(requests)]
    result = cli("serve", "--stdio", cwd=tmp_path, input="\n".join(lines) + "\n", timeout=60)
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert sorted(reply["id"] for reply in replies if "result" in reply) == [0, 1, 2, 3]
    assert (result.returncode, result.stderr) == (0, "Nothing changed.\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["broken-mug.yaml", "--domain", "shop"], "names its own domain"),
        (["--stdio", "--port", "8400"], "no port"),
        (["--domain", "shopp"], "Did you mean 'shop'"),
        (["--hang", "long"], "long"),
    ],
)
def test_bad_usage_exits_2(tmp_path, arguments, message):
    result = cli("serve", *arguments, cwd=tmp_path, timeout=60)
    assert result.returncode == 2
    assert message in result.stderr


@pytest.mark.parametrize(("refunds", "outcome"), [(1, "pass"), (0, "fail")])
def test_checks_that_need_messages_are_skipped_and_the_rest_decide(refunds, outcome):
    graders = [
        {"type": "transcript", "says": [40]},
        {"type": "transcript", "max_tokens": 100},
        {"type": "tool_calls", "required": {"tool": "process_refund", "after": {"user": "yes"}}},
    ]
    with World(scenario(graders=BROKEN_MUG["graders"] + graders)) as world:
        world.call("verify_identity", IDENTITY)
        for _ in range(refunds):
            world.call("process_refund", REFUND)
        trial = asyncio.run(conclude_served(world))
    assert (trial.outcome, check(trial, "transcript").outcome) == (outcome, "skipped")
    assert check(trial, "tool_calls").outcome == ("skipped" if refunds else "fail")


@pytest.mark.slow
def test_with_no_scenario_a_project_serves_its_own_domain(tmp_path):
    write_project(tmp_path)
    with serving(tmp_path) as shown:
        assert "book_table" in client.get(f"{shown['REST']}/tools").text
    assert shown["Domain"] == "restaurant"
