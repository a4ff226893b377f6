import base64
import json
import os
import subprocess

import pytest

from simenv import InputError
from simenv.interop.atif import export_atif
from simenv.interop.otlp import export_otlp
from simenv.record.spans import EventSpan, MessageSpan, ModelSpan, ToolSpan
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder
from simenv.settings import Settings
from tests.support.common import IDENTITY, LOST_REPLY, REFUND, doing, scenario, trial_of


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A double refund by a function, a model's conversation, and a trial that never began."""
    lost = scenario(id="../lost reply", faults=[LOST_REPLY], history=[{"user": "Hi."}, {"say": "Hello."}])
    calls = [("verify_identity", IDENTITY), ("query_order", '{"order'), *[("process_refund", REFUND)] * 2]
    spans = [
        ModelSpan(role="user", model="customer", input_tokens=1000, output_tokens=1000),
        MessageSpan(role="user", text="Where is it? 🙂"),
        ModelSpan(role="agent", model="m", input_tokens=100, output_tokens=20, cached_tokens=5, cost=0.5),
        ToolSpan(tool="query_order", arguments={"order_id": "SO-1001"}, ok=True, data={"status": "paid"}),
        ToolSpan(tool="list_refunds", arguments={}, ok=True, data=[]),
        EventSpan(description="the parcel ships"),
        ModelSpan(
            role="agent", model="m", input_tokens=150, output_tokens=10, finish_reason="stop", real_first_token_ms=5.0
        ),
        MessageSpan(role="agent", text="On its way."),
    ]
    for number, span in enumerate(spans):
        span.id, span.turn, span.real_start_ms, span.real_duration_ms = number, 1, 10.0 * number, 9.0
    settings = Settings().replace(agent="openai:m", k=3)
    folder = RunFolder.create(tmp_path_factory.mktemp("run"), [lost], settings)
    folder.append(trial_of(lost, doing(*calls)))
    folder.append(Trial(scenario=lost.id, trial=1, outcome="pass", spans=spans))
    folder.append(Trial(scenario=lost.id, trial=2, reason="simenv failed"))
    return folder


@pytest.fixture
def trajectories(folder, tmp_path):
    assert export_atif(folder, tmp_path) == 3
    return [json.loads((tmp_path / f"lost-reply-{n}.json").read_text(encoding="utf-8")) for n in range(3)]


@pytest.fixture
def request_(folder, tmp_path):
    assert export_otlp(folder, tmp_path / "otlp.json") == 3
    return json.loads((tmp_path / "otlp.json").read_text(encoding="utf-8"))


def spans_in(request, trial):
    return request["resourceSpans"][trial]["scopeSpans"][0]["spans"]


def facts(span):
    return {fact["key"]: next(iter(fact["value"].values())) for fact in span["attributes"]}


def test_an_atif_step_is_a_model_call_with_what_came_of_it(trajectories):
    steps = trajectories[1]["steps"]
    assert [(step["source"], step["message"], len(step.get("tool_calls", ()))) for step in steps] == [
        ("user", "Where is it? 🙂", 0),
        ("agent", "", 2),
        ("system", "the parcel ships", 0),
        ("agent", "On its way.", 0),
    ]
    assert steps[1]["observation"]["results"][0] == {"source_call_id": "call_3", "content": '{"status": "paid"}'}


def test_atif_totals_are_the_agents_and_leave_out_what_is_partly_unknown(trajectories):
    assert trajectories[1]["final_metrics"] == {
        "total_prompt_tokens": 250,
        "total_completion_tokens": 30,
        "total_steps": 4,
    }


def test_atif_keeps_the_verdict_the_faults_and_the_history(trajectories):
    steps = trajectories[0]["steps"]
    calls = [call for step in steps for call in step.get("extra", {}).get("calls", {}).values()]
    assert calls[1]["malformed_arguments"] == '{"order'
    assert calls[2] == {"ok": False, "committed": True, "faults": [{"kind": "timeout", "when": "after_commit"}]}
    assert [step.get("is_copied_context") for step in steps[:3]] == [True, True, None]
    assert trajectories[0]["extra"]["simenv"]["outcome"] == "fail"


def test_each_trial_is_one_trace_whose_spans_lie_within_their_parents(request_):
    assert len({span["traceId"] for trial in range(3) for span in spans_in(request_, trial)}) == 3
    for root, *children in (spans_in(request_, trial) for trial in range(3)):
        by_id = {span["spanId"]: span for span in (root, *children)}
        assert len(by_id) == len(children) + 1
        for span in children:
            parent, start, end = by_id[span["parentSpanId"]], "startTimeUnixNano", "endTimeUnixNano"
            assert int(parent[start]) <= int(span[start]) <= int(span[end]) <= int(parent[end])


def test_otlp_spans_carry_the_genai_names(request_):
    _, turn, _, chat, tool, *_ = spans_in(request_, 1)
    assert [span["name"] for span in (turn, chat, tool)] == [
        "invoke_agent openai:m",
        "chat m",
        "execute_tool query_order",
    ]
    assert (facts(chat)["gen_ai.usage.input_tokens"], facts(chat)["gen_ai.provider.name"]) == ("100", "openai")
    assert facts(tool)["gen_ai.tool.call.arguments"] == '{"order_id": "SO-1001"}'
    assert json.loads(facts(turn)["gen_ai.output.messages"])[0]["parts"] == [{"type": "text", "content": "On its way."}]


def test_otlp_marks_failed_calls_and_checks(request_):
    root, *spans = spans_in(request_, 0)
    assert [facts(span)["error.type"] for span in spans if "status" in span] == ["malformed_arguments", "timeout"]
    labels = {
        facts(event)["gen_ai.evaluation.name"]: facts(event)["gen_ai.evaluation.score.label"]
        for event in root["events"]
    }
    assert (root["status"]["code"], labels["state_check"]) == (2, "fail")


def test_json_lines_hold_one_request_for_each_trial(folder, request_, tmp_path):
    for _ in range(2):
        export_otlp(folder, tmp_path / "spans.jsonl")
    lines = (tmp_path / "spans.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["resourceSpans"][0] for line in lines] == request_["resourceSpans"]


def test_an_export_overwrites_no_other_file(folder):
    with pytest.raises(InputError, match="not an earlier export"):
        export_otlp(folder, folder.trials_file)


@pytest.mark.slow
def test_harbors_own_validator_accepts_the_trajectories(trajectories, tmp_path):
    if not (python := os.environ.get("SIMENV_HARBOR_PYTHON")):
        pytest.skip("SIMENV_HARBOR_PYTHON does not name a Python that has harbor")
    (tmp_path / "broken.json").write_text(json.dumps(trajectories[1] | {"steps": []}), encoding="utf-8")
    accepted = {
        file.stem: subprocess.run([python, "-m", "harbor.utils.trajectory_validator", file], check=False).returncode
        == 0
        for file in tmp_path.glob("*.json")
    }
    assert accepted == {"broken": False, "lost-reply-0": True, "lost-reply-1": True, "lost-reply-2": True}


@pytest.mark.slow
def test_opentelemetrys_own_schema_and_names_accept_the_spans(request_):
    service = pytest.importorskip("opentelemetry.proto.collector.trace.v1.trace_service_pb2")
    names = pytest.importorskip("opentelemetry.semconv._incubating.attributes.gen_ai_attributes")
    json_format = pytest.importorskip("google.protobuf.json_format")
    spans = [span for trial in range(3) for span in spans_in(request_, trial)]
    for span in spans:  # OTLP departs from protobuf's JSON in one way that matters here: ids are hex
        for key in span.keys() & {"traceId", "spanId", "parentSpanId"}:
            span[key] = base64.b64encode(bytes.fromhex(span[key])).decode()
    parsed = json_format.ParseDict(request_, service.ExportTraceServiceRequest())
    read = [span for resource in parsed.resource_spans for span in resource.scope_spans[0].spans]
    assert [(len(span.trace_id), len(span.span_id)) for span in read] == [(16, 8)] * len(spans)
    used = {key for span in spans for part in (span, *span.get("events", ())) for key in facts(part)}
    known = {value for value in vars(names).values() if isinstance(value, str)}
    assert {key for key in used if not key.startswith("simenv.")} - known == {"error.type"}
