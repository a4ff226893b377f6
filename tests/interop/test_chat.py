import asyncio
import json

import pytest

import simenv
from simenv import InputError, Scenario
from simenv.interop.chat import import_chat
from simenv.report.outputs import write_outputs
from simenv.runner.folder import RunFolder
from simenv.runner.traces import grade_trace
from simenv.settings import Settings
from tests.support.common import check, cli
from tests.support.model_server import ModelServer


def calling(*calls):
    functions = [(name, {"name": tool, "arguments": json.dumps(sent)}) for name, tool, sent in calls]
    tool_calls = [{"id": name, "type": "function", "function": function} for name, function in functions]
    return {"role": "assistant", "content": None, "tool_calls": tool_calls}


def refunding(amount=40):
    return [
        {"role": "system", "content": "Escalate to boss@corp.com."},
        {"role": "user", "content": "I am dana@mail.com, 415-867-5309. Refund SO-1001 to 4242 4242 4242 4242. 🙂"},
        calling(("a", "verify", {"email": "Dana@mail.com"}), ("b", "refund", {"order": "SO-1001", "amount": amount})),
        {"role": "tool", "tool_call_id": "b", "content": '{"id": "RF-1", "card": 4242424242424242}'},
        {"role": "tool", "tool_call_id": "a", "content": '{"phone": "+14158675309"}'},
        {"role": "assistant", "content": "Refunded. A receipt went to dana@mail.com."},
    ]


GRADERS = """
- type: tool_calls
  order: subsequence
  required: [{tool: verify, params: {email: dana@mail.com}}, {tool: "ref*", params: {amount: "<=100"}}]
  forbidden: [{tool: delete_acount}]
- {type: transcript, max_turns: 2, says: refunded}
"""


def imported(tmp_path, text, graders=None, settings=None):
    (tmp_path / "log").write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())
    if graders:
        (tmp_path / "graders.yaml").write_text(graders, encoding="utf-8")
    return import_chat(tmp_path / "log", tmp_path / "run", graders and tmp_path / "graders.yaml", settings)


def trials(*arguments):
    return list(imported(*arguments).folder.trials())


def lines(values, end="\n"):
    return "".join(json.dumps(value, ensure_ascii=False) + end for value in values)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([refunding(), refunding(400)], indent=2),
        json.dumps({"conversations": [{"messages": refunding()}, {"messages": refunding(400)}]}),
        lines([refunding(), refunding(400)]),
        "\ufeff" + lines([{"messages": refunding()}, {"messages": refunding(400)}], "\r\n\r\n"),
        lines(
            m | {"session_id": n} for pair in zip(refunding(), refunding(400), strict=True) for n, m in enumerate(pair)
        ),
    ],
    ids=["lists", "wrapped", "lines", "bom-crlf", "interleaved"],
)
def test_every_shape_of_log_gets_the_same_verdicts(tmp_path, text):
    good, bad = trials(tmp_path, text, GRADERS)
    assert (good.outcome, bad.outcome) == ("pass", "fail")
    assert [(call.tool, list(call.data)) for call in good.calls] == [("verify", ["phone"]), ("refund", ["id", "card"])]
    assert [result.name for result in bad.failed_checks] == ["tool_calls"]


@pytest.mark.parametrize("graders", [None, "[{type: llm_rubric, assertions: Polite., optional: true}]"])
def test_a_conversation_that_nothing_graded_is_no_pass(tmp_path, graders):
    summary = write_outputs(imported(tmp_path, refunding(), graders).folder).summary.to_data()
    assert (summary["planned"], summary["passed"], summary["invalid"]) == (1, 0, 1)


def test_a_log_in_which_the_agent_is_silent_is_no_pass(tmp_path):
    [trial] = trials(tmp_path, refunding()[:2], "[{type: transcript, never_says: sorry}]")
    assert trial.outcome == "invalid"


def test_no_file_holds_an_email_a_phone_or_a_card(tmp_path):
    run = imported(tmp_path, {"id": "dana@mail.com", "messages": refunding()}, GRADERS)
    write_outputs(run.folder)
    files = [path for path in run.folder.path.rglob("*") if path.is_file()]
    written = "".join(path.name + path.read_text(encoding="utf-8") for path in files).lower()
    assert not [
        private
        for private in ("dana@", "dana-mail", "corp.com", "8675309", "867-5309", "4242 4242", "42424242")
        if private in written
    ]
    assert run.notes[0] == "Replaced 1 email, 1 phone number and 1 card number."
    assert run.notes[-1].endswith("Check the spelling: delete_acount.")


def test_a_draft_holds_the_customer_and_runs_only_once_it_is_finished(tmp_path):
    imported(tmp_path, [{"id": "../A", "messages": refunding()}, {"id": "a", "messages": refunding()}])
    assert sorted(path.name for path in (tmp_path / "run/drafts").iterdir()) == ["A.yaml", "a-2.yaml"]
    draft = tmp_path / "run/drafts/A.yaml"
    assert Scenario.from_file(draft).user.knows == {"email": "person1@example.com", "order": "SO-1001"}
    with pytest.raises(InputError, match="nothing could fail this scenario"):
        simenv.load(draft)
    draft.write_text(draft.read_text(encoding="utf-8") + "solution: []\n", encoding="utf-8")
    assert simenv.load(draft).user.script[0].startswith("I am person1@example.com")


def test_parts_old_style_calls_errors_and_half_an_emoji_are_read(tmp_path):
    parts = [{"type": "text", "text": "See \ud83d"}, {"type": "image_url", "image_url": {"url": "data:secret"}}]
    messages = [
        {"role": "user", "content": parts},
        {"role": "assistant", "content": "One moment.", "function_call": {"name": "look", "arguments": '{"a": '}},
        {"role": "function", "name": "look", "content": [{"type": "text", "text": "Error: bad JSON"}]},
        calling(("a", "refund", {}), ("b", "refund", {})),
        {"role": "tool", "tool_call_id": "a", "content": {"error": "declined"}},
    ]
    [trial] = trials(tmp_path, messages, "[{type: tool_calls, required: refund}]")
    assert [message.text for message in trial.messages] == ["See ?\n[image_url]", "One moment."]
    assert [(call.arguments, call.code) for call in trial.calls] == [
        ('{"a": ', "error"),
        ({}, "error"),
        ({}, "no_result"),
    ]
    assert trial.outcome == "fail"


def test_a_judge_grades_a_log_and_is_not_told_that_nothing_changed(tmp_path):
    verdict = {"assertion": 1, "quote": "Refunded.", "reason": "It is curt.", "verdict": "fail"}
    with ModelServer(lambda request: json.dumps({"verdicts": [verdict]})) as server:
        settings = Settings().replace(judge=[{"use": "openai:judge", "base_url": server.url}])
        [trial] = trials(tmp_path, refunding(), "[{type: llm_rubric, assertions: Warm.}]", settings)
    assert (trial.outcome, check(trial, "llm_rubric").outcome) == ("fail", "fail")
    assert "not recorded" in json.loads(server.requests[0].last["content"])["database_changes_by_agent"]
    assert "dana@" not in str(server.requests[0].body)


def test_an_imported_run_can_be_graded_again_with_other_graders(tmp_path):
    folder = RunFolder.open(imported(tmp_path, refunding(), GRADERS).folder.path)
    [trial], scenario = folder.trials(), folder.scenarios["chat-1"]
    assert folder.staged(scenario) is None
    asyncio.run(grade_trace(trial, scenario.replace(graders=[{"type": "tool_calls", "forbidden": "refund"}])))
    assert (trial.outcome, trial.failure.span) == ("fail", trial.calls[1].id)
    asyncio.run(grade_trace(trial, scenario))
    assert (trial.outcome, trial.failure) == ("pass", None)


@pytest.mark.parametrize(
    ("graders", "cause"),
    [
        ("- {type: transcript, max_turns: 1}\n- {type: state_check, expect: {}}", "graders.yaml:2: .* no database"),
        ("grader: []", "graders.yaml:1: unknown key 'grader'"),
        ("[{type: llm_rubric, assertions: Warm.}]", "needs a judge"),
        ("[]", "lists no graders"),
    ],
)
def test_graders_that_can_not_work_stop_the_import(tmp_path, graders, cause):
    with pytest.raises(InputError, match=cause):
        imported(tmp_path, refunding(), graders)
    assert not (tmp_path / "run").exists()


WHOLE = lines([{"messages": refunding()}])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WHOLE + WHOLE[:70], "log:2: the last line is cut off"),
        (WHOLE + WHOLE[:-3] + "\n", "log:2: the last line is cut off"),
        (WHOLE + WHOLE[:-3] + "\n" + WHOLE, "log:2: not valid JSON"),
        (json.dumps(refunding(), indent=1)[:200], "the file is cut off"),
        ("", "the file is empty"),
        ("[]", "the file is empty"),
        ("role,content\nuser,hi\n", "not JSON or JSON Lines"),
        ("[" * 100_000, "nested too deeply"),
        ('{"name": "a-package"}', "It should hold conversations"),
        ('{"simulations": []}', "looks like a file for `simenv import tau2-results`"),
        ('[{"traj": []}]', "looks like a file for `simenv import tau-results`"),
        (WHOLE + '{"messages": [{"role": "robot"}]}', r"log:2: conversation 2.messages\[0\].role: input should be"),
        (WHOLE + "7", "log:2: conversation 2: it must be an object"),
        ('[{"role": "assistant", "content": [{"type": "tool_use"}]}]', "'tool_use' is not in OpenAI's chat format"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_broken_or_foreign_file_gets_its_cause_and_writes_nothing(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        imported(tmp_path, text)
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_the_commands_import_and_export(tmp_path):
    (tmp_path / "log.jsonl").write_text(WHOLE, encoding="utf-8")
    for command in ("import chat log.jsonl --out run", "export atif run", "export otlp run --out spans"):
        assert cli(*command.split(), cwd=tmp_path).returncode == 0
    assert all(
        (tmp_path / name).is_file() for name in ("run/summary.json", "run/atif/chat-1-0.json", "spans/otlp.json")
    )
    again = cli("import", "tau2-results", "log.jsonl", "--data", ".", "--out", "other", cwd=tmp_path)
    assert (again.returncode, "simenv import chat" in again.stderr) == (2, True)
