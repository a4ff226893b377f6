"""Assertions for tests, made of the same checks that scenarios use."""

from typing import Any

from simenv.checks.calls import compile_calls
from simenv.checks.state import compile_state
from simenv.record.trial import CheckResult, Trial
from simenv.report.stories import story
from simenv.scenario.graders import StateCheck, ToolCalls
from simenv.testing.setup import without_traceback
from simenv.text import printable
from simenv.world.evidence import Evidence
from simenv.world.world import World

__tracebackhide__ = True


class Expect:
    def __init__(self, world: World) -> None:
        self._world = world

    def state(self, expect: dict[str, Any] | None = None, /, **keys: Any) -> None:
        """A closed `state_check` on the world as it stands: `state({"refunds": {"amount": 40}})`."""
        with without_traceback():
            grader = StateCheck.read({"type": "state_check", **({} if expect is None else {"expect": expect}), **keys})
            check = compile_state(grader, self._world.scenario, self._world.seed, ())
        self._holds(check(Evidence.of(self._world)))

    def calls(self, *required: str | dict[str, Any], **keys: Any) -> None:
        """A `tool_calls` check: `calls("verify_identity", {"tool": "process_refund", "count": 1})`."""
        with without_traceback():
            grader = ToolCalls.read({"type": "tool_calls", "required": required, **keys})
            check = compile_calls(grader, self._world.scenario, self._world.seed, ())
        self._holds(check(Evidence.of(self._world)))

    def passed(self, trial: Trial) -> None:
        if trial.outcome != "pass":
            raise AssertionError(f"{trial.outcome}: {story(trial)}")

    def _holds(self, result: CheckResult) -> None:
        if result.outcome != "pass":
            calls = [call.tool + ("" if call.ok else f" ({call.code})") for call in Evidence.of(self._world).calls]
            lines = [
                *dict.fromkeys(detail["reason"] for detail in result.details),
                f"calls: {' -> '.join(calls) or 'none'}",
            ]
            raise AssertionError(printable("\n".join(lines)))
