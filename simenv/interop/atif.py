"""A run as ATIF, Harbor's Agent Trajectory Interchange Format: one file for each trial."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from simenv.files import write_text
from simenv.interop.exported import call_id, conversation_id, present, seen
from simenv.interop.names import Names
from simenv.record.spans import EventSpan, MessageSpan, ModelSpan, Span, ToolSpan
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder

Step = dict[str, Any]


def export_atif(folder: RunFolder, out: Path) -> int:
    """Gives the number of trials."""
    names, count = Names(), 0
    for count, trial in enumerate(folder.trials(), 1):  # noqa: B007  (it is the result)
        text = json.dumps(trajectory(trial, folder), ensure_ascii=False, indent=1)
        write_text(out / f"{names.new(f'{trial.scenario}-{trial.trial}')}.json", text + "\n")
    return count


def trajectory(trial: Trial, folder: RunFolder) -> dict[str, Any]:
    steps = list(_steps(trial.spans)) or [{"source": "system", "message": trial.reason or "Nothing was said."}]
    calls = [call for call in trial.model_calls if call.role == "agent" and not call.error]
    metrics = [_metrics(call) for call in calls]
    totals = {
        f"total_{name}": sum(metric[name] for metric in metrics)
        for name in (metrics[0] if metrics else ())
        if all(name in metric for metric in metrics)  # a part of a sum would pass for the whole
    }
    verdict = {
        "scenario": trial.scenario,
        "trial": trial.trial,
        "outcome": trial.outcome,
        "reason": trial.reason or None,
        "checks": [{"name": check.name, "outcome": check.outcome, "reason": check.reason} for check in trial.checks],
        "failure": trial.failure and asdict(trial.failure),
        "changes": [asdict(change) for change in trial.changes],
    }
    agent = {"name": folder.settings.agent.use, "version": "unknown", "model_name": calls[0].model if calls else None}
    return {
        "schema_version": "ATIF-v1.6",
        "session_id": conversation_id(trial, folder),
        "agent": present(agent),
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": totals | {"total_steps": len(steps)},
        "extra": {"simenv": present(verdict)},
    }


def _steps(spans: list[Span]) -> Iterator[Step]:
    """An agent's step is one model call, with the text and the tool calls that came of it."""
    step: Step | None = None
    for span in spans:
        if isinstance(span, ModelSpan) and span.role != "agent":
            continue
        if step and not _continues(step, span):
            yield step
            step = None
        step = step or _opened(span)
        if isinstance(span, MessageSpan):
            step["message"] = span.text
        elif isinstance(span, ToolSpan):
            _add_call(step, span)
    if step:
        yield step


def _continues(step: Step, span: Span) -> bool:
    if isinstance(span, ToolSpan):
        return "model_name" in step
    is_reply = isinstance(span, MessageSpan) and span.role == "agent"
    return is_reply and "model_name" in step and not step["message"] and "tool_calls" not in step


def _opened(span: Span) -> Step:
    step: Step = {"timestamp": span.sim_time or None, "source": "agent", "message": ""}
    if isinstance(span, ModelSpan):
        step |= {"model_name": span.model, "metrics": _metrics(span) or None}
        step |= {"extra": {"error": span.error}} if span.error else {}
    elif isinstance(span, MessageSpan):
        step["source"] = span.role
    elif isinstance(span, EventSpan):
        step |= {"source": "system", "message": span.description, "extra": {"seen_by_agent": False}}
    return present(step | {"is_copied_context": True if span.turn == 0 else None})


def _add_call(step: Step, span: ToolSpan) -> None:
    name = call_id(span)
    call = {"tool_call_id": name, "function_name": span.tool, "arguments": span.params}
    step.setdefault("tool_calls", []).append(call)
    step.setdefault("observation", {"results": []})["results"].append({"source_call_id": name, "content": seen(span)})
    facts = {
        "ok": span.ok,
        "committed": span.committed if span.writes else None,
        "faults": [present({"kind": fault.kind, "when": fault.when}) for fault in span.faults] or None,
        "malformed_arguments": None if isinstance(span.arguments, dict) else span.arguments,
    }
    step.setdefault("extra", {}).setdefault("calls", {})[name] = present(facts)


def _metrics(call: ModelSpan) -> dict[str, Any]:
    tokens = {"prompt_tokens": call.input_tokens, "completion_tokens": call.output_tokens}
    return present(tokens | {"cached_tokens": call.cached_tokens, "cost_usd": call.cost})
