import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from simenv import InputError, limits
from simenv.agents import remote
from simenv.runner.schedule import run_suite
from simenv.settings import Settings
from tests.support.common import IDENTITY, LOST_REPLY, REFUND, cli, scenario, scenario_file, trial_of
from tests.support.network import client, free_port

DONE = {"content": "Is there anything else I can help with?"}
CALLS = [("verify_identity", IDENTITY), ("process_refund", REFUND)]


class Deployed(ThreadingHTTPServer):
    """`behave(request)` gives JSON, (status, text), or the raw bytes to write before hanging up."""

    request_queue_size = 256

    def __init__(self, behave):
        super().__init__(("127.0.0.1", 0), Handler)
        self.behave, self.requests, self.url = behave, [], f"http://127.0.0.1:{self.server_port}/chat"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Some tests hang up on the agent."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request := request | {"http": self.headers, "target": self.path})
        reply = self.server.behave(request)
        if not isinstance(reply, bytes):
            status, text = reply if isinstance(reply, tuple) else (200, json.dumps(reply))
            head = f"HTTP/1.1 {status} X\r\nSet-Cookie: seen=1\r\nContent-Length: {len(text.encode())}"
            reply = f"{head}\r\n\r\n{text}".encode()
        self.wfile.write(reply)


@pytest.fixture
def deploy():
    servers = []
    yield lambda behave: servers.append(Deployed(behave)) or servers[-1]
    for server in servers:
        server.stop()


def refunding(request, url=None, headers=None):
    for name, arguments in CALLS if len(request["messages"]) == 1 else ():
        client.post(f"{url or request['base_url']}/tools/{name}", json=arguments, headers=headers)
    return DONE


def run(tmp_path, server, **settings):
    folder = run_suite([scenario()], Settings().replace(**{"agent": server.url, **settings}), tmp_path / "run")
    return sorted(folder.trials(), key=lambda trial: trial.trial)


def test_an_agent_calls_tools_at_its_base_url(deploy):
    trial = trial_of(scenario(), deploy(refunding).url)
    assert (trial.outcome, trial.model_calls) == ("pass", [])


def test_the_request_carries_the_conversation_and_nothing_of_the_scenario(deploy):
    server = deploy(refunding)
    played = scenario(faults=[LOST_REPLY], user={"goal": "A secret goal", "script": ["A mug broke.", "Please hurry."]})
    trial_of(played, {"use": server.url, "params": {"model": "support-v2"}})
    first, second = server.requests[:2]
    assert first["messages"] == [{"role": "user", "content": "A mug broke."}]
    assert [m["role"] for m in second["messages"]] == ["user", *["assistant", "tool"] * 2, "assistant", "user"]
    assert (first["now"], second["now"]) == ("2026-03-30T10:00:00Z", "2026-03-30T10:00:30Z")
    assert (first["mcp_url"], first["model"]) == (first["base_url"] + "/mcp", "support-v2")
    assert first["conversation_id"] == second["conversation_id"]
    assert "30 days" in first["policy"] and first["tools"][0]["type"] == "function"
    assert "Cookie" not in second["http"]
    for secret in ("broken-mug", "secret goal", "after_commit", "SO-1002"):
        assert secret not in repr(server.requests)


def test_tool_calls_in_a_chat_completion_are_carried_out_and_answered(deploy):
    calls = [
        {"id": "a", "type": "function", "function": {"name": "verify_identity", "arguments": json.dumps(IDENTITY)}},
        {"id": "b", "type": "function", "function": {"name": "process_refund", "arguments": '{"order_id": '}},
        {"id": "c", "type": "function", "function": {"name": "process_refund", "arguments": REFUND}},
    ]
    calling = {"role": "assistant", "content": None, "reasoning_content": "Verify first.", "tool_calls": calls}

    def complete(request):
        message = calling if len(request["messages"]) == 1 else DONE
        return {
            "model": "m",
            "choices": [{"message": message}],
            "usage": {"prompt_tokens": 90, "completion_tokens": 10},
        }

    server = deploy(complete)
    trial = trial_of(scenario(), {"use": server.url, "prices": {"input": 1, "output": 1}})
    _, sent_back, *results = server.requests[1]["messages"]
    assert (sent_back["reasoning_content"], sent_back["tool_calls"][0]) == ("Verify first.", calls[0])
    assert [(result["tool_call_id"], "error" in result["content"]) for result in results] == [
        ("a", False),
        ("b", True),
        ("c", False),
    ]
    assert trial.outcome == "pass"
    assert [(s.model, s.tokens, s.cost) for s in trial.model_calls] == [("m", 100, 1e-4)] * len(server.requests)


@pytest.mark.parametrize(
    "reply",
    [
        {"reply": "Hello."},
        {"content": "<think>Hm.</think>Hello."},
        {"role": "assistant", "content": [{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "Hello."}]},
        {"choices": [{"message": {"content": None, "refusal": "Hello.", "tool_calls": None}}]},
    ],
)
def test_each_form_of_reply_reaches_the_customer(deploy, reply):
    trial = trial_of(scenario(), deploy(lambda _: reply).url)
    assert trial.messages[1].text == "Hello."
    assert all(span.tokens is None for span in trial.model_calls)


@pytest.mark.parametrize(
    ("reply", "outcome", "reason"),
    [
        ((500, "Traceback"), "fail", "crash"),
        (b"", "fail", "crash"),
        (b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"con', "fail", "crash"),
        (b"hello\r\n\r\n", "fail", "bad_reply"),
        ((200, "<html>"), "fail", "bad_reply"),
        ((200, "[" * 100_000), "fail", "bad_reply"),
        ({"message": "Internal error"}, "fail", "bad_reply"),
        ({"content": 7}, "fail", "bad_reply"),
        ({"choices": []}, "fail", "bad_reply"),
        ({"tool_calls": ["process_refund"]}, "fail", "bad_reply"),
        (["Hello."], "fail", "bad_reply"),
        ({"content": None}, "fail", "blank_reply"),
        ({"content": "x" * limits.FILE_BYTES}, "fail", "reply_too_long"),
        ({"tool_calls": [{"function": {"name": "fetch_policy"}}]}, "fail", "max_steps"),
        ({"choices": [{"message": {}, "finish_reason": "content_filter"}]}, "error", "content_filter"),
        *(((status, "upstream"), "error", "agent_unavailable") for status in (429, 502, 503, 504)),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_blame_for_a_bad_answer_lands_where_it_belongs(deploy, reply, outcome, reason):
    trial = trial_of(scenario(), deploy(lambda _: reply).url, max_steps=3)
    assert (trial.outcome, trial.end.reason) == (outcome, reason)


@pytest.mark.parametrize("kind", ["timeout", "auth_expired"])
def test_passing_on_a_tools_failure_is_a_crash_not_an_outage(deploy, kind):
    server = deploy(lambda request: (client.get(request["base_url"] + "/orders/SO-1001").status_code, "failed"))
    trial = trial_of(scenario(faults=[{"tool": "query_order", "kind": kind}]), server.url)
    assert (trial.outcome, trial.end.reason) == ("fail", "crash")


def test_an_agent_that_goes_away_leaves_later_trials_open(deploy, tmp_path):
    server = deploy(lambda _: server.stop() or b"")
    trials = run(tmp_path, server, k=2, concurrency=1)
    assert [(trial.outcome, trial.end.reason) for trial in trials] == [
        ("fail", "crash"),
        ("error", "agent_unreachable"),
    ]


@pytest.mark.parametrize("url", ["http://me:hunter2@127.0.0.1:{}/chat?key=hunter2", "http://me:hunter2@/", "http://["])
def test_an_agent_that_cannot_be_reached_at_the_start_is_bad_input(url):
    with socket.socket() as silent, pytest.raises(InputError, match=r"can't be reached|not valid") as refusal:
        silent.bind(("127.0.0.1", 0))
        trial_of(scenario(), url.format(silent.getsockname()[1]))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(("status", "mend"), [(401, "api_key_env"), (404, "path"), (307, "path")])
def test_a_wrong_path_or_key_stops_the_run(deploy, status, mend):
    with pytest.raises(InputError, match=mend):
        trial_of(scenario(), deploy(lambda _: (status, "no")).url)


def test_a_missing_token_is_bad_input(deploy):
    with pytest.raises(InputError, match="SIMENV_TEST_UNSET is not set"):
        trial_of(scenario(), {"use": deploy(refunding).url, "api_key_env": "SIMENV_TEST_UNSET"})


@pytest.mark.parametrize(
    ("login", "role", "header"),
    [("me:hunter2@", {}, "Basic bWU6aHVudGVyMg=="), ("", {"api_key_env": "AGENT_TOKEN"}, "Bearer hunter2")],
)
def test_credentials_reach_the_agent_and_never_the_run_folder(deploy, tmp_path, monkeypatch, login, role, header):
    monkeypatch.setenv("AGENT_TOKEN", "hunter2\n")
    server = deploy(lambda request: (500, f"{request['target']} {request['http']['Authorization']}"))
    (trial,) = run(tmp_path, server, agent={"use": server.url.replace("//", f"//{login}") + "?code=sesame", **role})
    assert (server.requests[0]["http"]["Authorization"], server.requests[0]["target"]) == (header, "/chat?code=sesame")
    assert "HTTP 500: /chat" in trial.reason
    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not [secret for secret in (b"hunter2", b"sesame", b"bWU6") if secret in written]


def test_a_key_that_the_agents_error_page_quotes_is_not_stored(deploy):
    trial = trial_of(scenario(), deploy(lambda _: (500, "Incorrect API key provided: sk-proj-abcdef123456")).url)
    assert "Incorrect API key" in trial.reason and b"abcdef" not in trial.to_json()


@pytest.mark.slow
def test_concurrency_is_the_real_figure(deploy, tmp_path):
    together = threading.Barrier(120, timeout=30)
    server = deploy(lambda _: together.wait() * 0 or {"content": ""})
    assert {trial.end.reason for trial in run(tmp_path, server, k=120, concurrency=120)} == {"blank_reply"}
    assert len({request["conversation_id"] for request in server.requests}) == 120


@pytest.mark.parametrize(
    ("sends_header", "concurrency", "outcome"), [(True, 2, "pass"), (False, 1, "pass"), (False, 2, "error")]
)
def test_an_agent_with_one_fixed_backend_url(deploy, tmp_path, sends_header, concurrency, outcome):
    port, together = free_port(), threading.Barrier(concurrency, timeout=30)

    def behave(request):
        together.wait()
        refunding(request, f"http://127.0.0.1:{port}", request["headers"] if sends_header else None)
        together.wait()
        return DONE

    trials = run(tmp_path, deploy(behave), k=2, port=port, concurrency=concurrency)
    assert [trial.outcome for trial in trials] == [outcome] * 2


@pytest.mark.parametrize(("grace", "outcome"), [(30, "pass"), (0, "error")])
def test_a_late_request_of_an_abandoned_trial_never_lands_in_the_next(deploy, tmp_path, monkeypatch, grace, outcome):
    monkeypatch.setattr(remote, "GRACE_SECONDS", grace)
    port, late, sent = free_port(), [], threading.Event()

    def behave(request):
        if request is not server.requests[0]:
            sent.wait(30)
            return refunding(request, f"http://127.0.0.1:{port}") if grace else DONE
        time.sleep(1.3)
        late.append(client.post(f"http://127.0.0.1:{port}/orders/SO-1002/refunds", json={"amount": 5}))
        sent.set()
        return DONE

    server = deploy(behave)
    trials = run(tmp_path, server, k=2, port=port, concurrency=1, turn_timeout="1s")
    assert (trials[0].end.reason, trials[1].outcome, late[0].is_client_error) == ("turn_timeout", outcome, True)
    assert "SO-1002" not in repr(trials)


def test_an_error_page_is_quoted_without_its_markup(deploy):
    page = "<!DOCTYPE html><html><style>p {margin: 0}</style><h1>Not Found</h1></html>"
    with pytest.raises(InputError, match="HTTP 404: Not Found\n"):
        trial_of(scenario(), deploy(lambda _: (404, page)).url)


@pytest.mark.slow
def test_a_bare_resume_sends_the_secrets_that_the_run_folder_left_out(deploy, tmp_path):
    server = deploy(lambda _: {"content": "Goodbye."})
    (tmp_path / "pyproject.toml").write_text(f'[tool.simenv]\nagent = "{server.url}?key=hunter22"\n', encoding="utf-8")
    cli("run", scenario_file(tmp_path), "--out", "out", cwd=tmp_path)
    (tmp_path / "out" / "trials.jsonl").write_bytes(b"")
    server.requests.clear()
    cli("run", "--resume", "out", cwd=tmp_path)
    assert {request["target"] for request in server.requests} == {"/chat?key=hunter22"}
