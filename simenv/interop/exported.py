"""What the export formats share."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from simenv.record.spans import ToolSpan
from simenv.record.trial import Trial
from simenv.runner.folder import RunFolder
from simenv.world.result import Result


def conversation_id(trial: Trial, folder: RunFolder) -> str:
    """The same for each export of a run, wherever its folder lies."""
    facts = [folder.description.get(key) for key in ("started", "settings", "planned")]
    run = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]
    return f"{run}/{trial.scenario}/{trial.trial}"


def call_id(span: ToolSpan) -> str:
    return f"call_{span.id}"


def seen(span: ToolSpan) -> str:
    """The reply as the agent got it."""
    return Result.of(span).text


def present(values: Mapping[str, Any]) -> dict[str, Any]:
    """What is unknown is left out, never written as zero."""
    return {name: value for name, value in values.items() if value is not None}
