"""The judges of a run, as one trial's checks reach them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simenv.record.spans import Span


@dataclass(frozen=True)
class Panel:
    judges: Sequence[Any]
    spans: list[Span]
    """The trial's spans. The judges' model calls are appended."""
    agent_model: str | None = None
