"""A run as OTLP JSON under OpenTelemetry's GenAI names: one trace for each trial."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import simenv
from simenv.errors import InputError
from simenv.files import replace_file, writing
from simenv.interop.exported import call_id, conversation_id, present, seen
from simenv.record.spans import EventSpan, MessageSpan, ModelSpan, Span, ToolSpan
from simenv.record.trial import CheckResult, Trial
from simenv.runner.folder import RunFolder

Json = dict[str, Any]

_INTERNAL, _CLIENT = 1, 3  # OTLP's JSON writes enums as numbers, ids in hex, and 64-bit numbers as text
_ERROR = 2
_HEAD, _TAIL = '{"resourceSpans": [', "]}\n"


def export_otlp(folder: RunFolder, out: Path) -> int:
    """One export request, or one to a line for each trial where `out` ends in .jsonl. Gives the number of trials."""
    between = _TAIL + _HEAD if out.suffix == ".jsonl" else ", "
    count = 0

    def parts() -> Iterator[str]:
        nonlocal count
        yield _HEAD
        for count, trial in enumerate(folder.trials(), 1):
            yield (between if count > 1 else "") + _json(_Trace(trial, folder).resource_spans())
        yield _TAIL

    with writing(out):
        _must_be_replaceable(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        replace_file(out, map(str.encode, parts()))
    return count


def _must_be_replaceable(out: Path) -> None:
    if out.exists():
        with out.open("rb") as file:
            if file.read(len(_HEAD)) not in (_HEAD.encode(), b""):
                raise InputError("this file exists, and is not an earlier export. Choose another --out.", out)


class _Trace:
    def __init__(self, trial: Trial, folder: RunFolder) -> None:
        self.trial, self.settings = trial, folder.settings
        self.conversation = conversation_id(trial, folder)
        started = datetime.fromisoformat(folder.description.get("started", "1970-01-01T00:00:00Z"))
        self.started = int(started.timestamp()) * 10**9

    def resource_spans(self) -> Json:
        scope = {"name": "simenv", "version": simenv.__version__}
        spans = [self._root(), *self._children()]
        resource = {"attributes": _attributes({"service.name": "simenv"})}
        return {"resource": resource, "scopeSpans": [{"scope": scope, "spans": spans}]}

    def _root(self) -> Json:
        trial = self.trial
        end = max([trial.real_duration_ms, *map(_end, trial.spans)])
        facts = {
            "simenv.scenario": trial.scenario,
            "simenv.trial": trial.trial,
            "simenv.outcome": trial.outcome,
            "simenv.failure.category": trial.failure and trial.failure.category,
        }
        why = "; ".join(filter(None, [trial.reason, *(check.reason for check in trial.failed_checks)]))
        error = None if trial.outcome == "pass" else (trial.outcome, why)
        events = [
            self._event("simenv.event", span.real_start_ms, {"simenv.description": span.description})
            for span in trial.spans
            if isinstance(span, EventSpan)
        ]
        events += [self._event("gen_ai.evaluation.result", end, _evaluation(check)) for check in trial.checks]
        return self._span("trial", None, f"trial {trial.scenario}", (0, end), facts, error) | {"events": events}

    def _children(self) -> Iterator[Json]:
        for turn, grouped in groupby(self.trial.spans, key=lambda span: span.turn):
            spans = list(grouped)
            own = [span for span in spans if not isinstance(span, ModelSpan) or span.role == "agent"]
            if own:
                yield self._turn(turn, own)
            for span in spans:
                if isinstance(span, ModelSpan):
                    yield self._model(span, f"turn {turn}" if span.role == "agent" else "trial")
                elif isinstance(span, ToolSpan):
                    yield self._tool(span, f"turn {turn}")

    def _turn(self, turn: int, spans: Sequence[Span]) -> Json:
        said = [span for span in spans if isinstance(span, MessageSpan)]
        asked = [_message("user", span.text) for span in said if span.role == "user"]
        answered = [_message("assistant", s.text) | {"finish_reason": "stop"} for s in said if s.role == "agent"]
        facts = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.provider.name": self._provider("agent"),
            "gen_ai.agent.name": self.settings.agent.use,
            "gen_ai.input.messages": _json(asked) if asked else None,
            "gen_ai.output.messages": _json(answered) if answered else None,
            "simenv.turn": turn,
        }
        times = spans[0].real_start_ms, max(map(_end, spans))
        return self._span(f"turn {turn}", "trial", f"invoke_agent {self.settings.agent.use}", times, facts)

    def _model(self, span: ModelSpan, parent: str) -> Json:
        first_token = span.real_first_token_ms
        facts = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": self._provider(span.role),
            "gen_ai.request.model": span.model,
            "gen_ai.usage.input_tokens": span.input_tokens,
            "gen_ai.usage.output_tokens": span.output_tokens,
            "gen_ai.usage.cache_read.input_tokens": span.cached_tokens,
            "gen_ai.response.finish_reasons": [span.finish_reason] if span.finish_reason else None,
            "gen_ai.response.time_to_first_chunk": None if first_token is None else first_token / 1000,
            "simenv.role": span.role,
            "simenv.cost": span.cost,
        }
        error = ("_OTHER", span.error) if span.error else None
        return self._leaf(span, parent, f"chat {span.model}", facts, error) | {"kind": _CLIENT}

    def _tool(self, span: ToolSpan, parent: str) -> Json:
        facts = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": span.tool,
            "gen_ai.tool.type": "function",
            "gen_ai.tool.call.id": call_id(span),
            "gen_ai.tool.call.arguments": _json(span.arguments),
            "gen_ai.tool.call.result": seen(span) if span.ok else None,
            "simenv.committed": span.committed if span.writes else None,
            "simenv.faults": [fault.kind for fault in span.faults] or None,
        }
        error = None if span.ok else (span.code or "_OTHER", span.error or "")
        return self._leaf(span, parent, f"execute_tool {span.tool}", facts, error)

    def _leaf(self, span: Span, parent: str, name: str, facts: Json, error: tuple[str, str] | None) -> Json:
        facts = facts | {"simenv.span": span.id, "simenv.sim_time": span.sim_time or None}
        return self._span(f"span {span.id}", parent, name, (span.real_start_ms, _end(span)), facts, error)

    def _span(
        self,
        key: str,
        parent: str | None,
        name: str,
        times: tuple[float, float],
        facts: Json,
        error: tuple[str, str] | None = None,
    ) -> Json:
        facts = facts | {"gen_ai.conversation.id": self.conversation, "error.type": error and error[0]}
        span = {
            "traceId": self._id("", 32),
            "spanId": self._id(key, 16),
            "parentSpanId": parent and self._id(parent, 16),
            "name": name,
            "kind": _INTERNAL,
            "startTimeUnixNano": self._time(times[0]),
            "endTimeUnixNano": self._time(times[1]),
            "attributes": _attributes(facts),
            "status": error and {"code": _ERROR, "message": error[1]},
        }
        return present(span)

    def _event(self, name: str, at_ms: float, facts: Json) -> Json:
        return {"name": name, "timeUnixNano": self._time(at_ms), "attributes": _attributes(facts)}

    def _provider(self, role: str) -> str:
        """simenv's own model calls speak OpenAI's API, whoever serves it."""
        player = {"agent": self.settings.agent, "user": self.settings.user}.get(role)
        return "openai" if not player or player.model else "unknown"

    def _id(self, key: str, length: int) -> str:
        return hashlib.sha256(f"{self.conversation}/{key}".encode()).hexdigest()[:length]

    def _time(self, ms: float) -> str:
        return str(self.started + round(ms * 10**6))


def _evaluation(check: CheckResult) -> Json:
    return {
        "gen_ai.evaluation.name": check.name,
        "gen_ai.evaluation.score.label": check.outcome,
        "gen_ai.evaluation.score.value": {"pass": 1.0, "fail": 0.0}.get(check.outcome),
        "gen_ai.evaluation.explanation": check.reason or None,
    }


def _end(span: Span) -> float:
    return span.real_start_ms + span.real_duration_ms


def _message(role: str, text: str) -> Json:
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _attributes(facts: Mapping[str, Any]) -> list[Json]:
    return [{"key": key, "value": _any_value(value)} for key, value in present(facts).items()]


def _any_value(value: Any) -> Json:
    match value:
        case bool():
            return {"boolValue": value}
        case int():
            return {"intValue": str(value)}
        case float():
            return {"doubleValue": value}
        case list():
            return {"arrayValue": {"values": [_any_value(item) for item in value]}}
    return {"stringValue": value}
