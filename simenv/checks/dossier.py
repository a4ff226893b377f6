"""A trial as a judge reads it: every message whole, tool replies cut short, and what really changed."""

import json
from typing import Any

from simenv.record.changes import NetChange
from simenv.record.spans import EventSpan, MessageSpan, Span, ToolSpan
from simenv.text import shorten
from simenv.world.evidence import Evidence
from simenv.world.result import Result

_TOOL_CHARS = 1500


def dossier_of(evidence: Evidence) -> dict[str, Any]:
    """It names no model and holds no model's thinking, which could sway a judge."""
    return {
        "start_time": evidence.scenario.now.isoformat(),
        "earlier_context": [entry for span in evidence.spans if not span.turn and (entry := _entry(span))],
        "conversation": [entry for span in evidence.spans if span.turn and (entry := _entry(span))],
        "database_changes_by_agent": [_change(change) for change in evidence.net],
    }


def _entry(span: Span) -> dict[str, Any] | None:
    match span:
        case MessageSpan():
            return {"customer" if span.role == "user" else "agent": span.text}
        case ToolSpan():
            arguments = shorten(json.dumps(span.arguments, ensure_ascii=False), _TOOL_CHARS)
            call = {"tool": span.tool, "arguments": arguments, "reply": shorten(Result.of(span).text, _TOOL_CHARS)}
            return call | ({"really_stored": span.committed} if span.writes else {})
        case EventSpan():
            return {"event_unseen_by_agent": span.description}
    return None


def _change(change: NetChange) -> dict[str, Any]:
    if change.before and change.after:
        columns = {name: {"from": change.before[name], "to": change.after[name]} for name in sorted(change.columns)}
        return {"table": change.table, "row": change.label, "changed": columns}
    return {"table": change.table, "created" if change.after else "deleted": change.row}
