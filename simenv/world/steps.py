"""The calls that a scenario writes out in `history` and `solution`."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from simenv.errors import unknown
from simenv.record.spans import Span, ToolSpan
from simenv.scenario.model import Step
from simenv.world.domain import Domain
from simenv.world.jsonable import jsonable

REFERENCE = re.compile(r"\$\{(\w+)((?:\.\w+)+)\}")
"""`${create_ticket.id}`: a field of that tool's latest good reply."""


def arguments_of(step: Step, domain: Domain, now: datetime, spans: Sequence[Span] | None = None) -> dict[str, Any]:
    """The step's arguments as an agent would send them. With no `spans`, references stay as they are written."""
    if step.tool not in domain.tools:
        raise ValueError(unknown("tool", step.tool, domain.tools))
    tool, arguments = domain.tools[step.tool], {}
    for name, raw in step.arguments.items():
        kind = tool.type_of(name)
        if isinstance(raw, str) and (reference := REFERENCE.search(raw)):
            domain.tools_named(reference[1])
            if spans is None:
                arguments[name] = raw
                continue
            raw = resolved(raw, spans)
        value = kind.read(raw, now)
        arguments[name] = raw if kind.base is bytes else jsonable(value)
    if missing := [name for name in tool.required if name not in arguments]:
        raise ValueError(f"{tool.name} needs '{missing[0]}'")
    return arguments


def ends_turn(steps: Sequence[Step], index: int) -> bool:
    """In a solution, the agent waits for the customer at a `user:` line, or else after a question."""
    step, following = steps[index], steps[index + 1 : index + 2]
    is_question = step.speaker == "agent" and step.text.rstrip().endswith(("?", "？"))
    return step.speaker == "user" or (is_question and not (following and following[0].speaker == "user"))


def resolved(text: str, spans: Sequence[Span]) -> str:
    def value(reference: re.Match[str]) -> str:
        replies = (span for span in reversed(spans) if isinstance(span, ToolSpan) and span.tool == reference[1])
        for reply in (reply for reply in replies if reply.ok):
            found = reply.data
            try:
                for part in reference[2].split(".")[1:]:
                    found = found[int(part) if isinstance(found, list) else part]
            except (LookupError, TypeError, ValueError):
                continue
            return str(found)
        raise ValueError(f"no earlier reply of {reference[1]} holds {reference[0]}")

    return REFERENCE.sub(value, text)
