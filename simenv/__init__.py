"""Test customer-service agents by what they did, not by what they said."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simenv.agents.turn import Turn as Turn
    from simenv.errors import InputError as InputError
    from simenv.loading import load as load
    from simenv.record.changes import Change as Change
    from simenv.record.changes import NetChange as NetChange
    from simenv.record.spans import MessageSpan as MessageSpan
    from simenv.record.spans import ToolSpan as ToolSpan
    from simenv.scenario.model import Scenario as Scenario
    from simenv.world.context import Context as Context
    from simenv.world.domain import Breach as Breach
    from simenv.world.domain import Domain as Domain
    from simenv.world.domain import Given as Given
    from simenv.world.evidence import Evidence as Evidence
    from simenv.world.money import Money as Money
    from simenv.world.result import Result as Result
    from simenv.world.result import ToolError as ToolError
    from simenv.world.seeder import Dice as Dice
    from simenv.world.seeder import Seeder as Seeder
    from simenv.world.world import World as World

__version__ = "0.1.0"

# Names load on first use, so that `simenv --help` and the pytest plugin import nothing heavy.
_MODULES = {
    "Breach": "world.domain",
    "Change": "record.changes",
    "Context": "world.context",
    "Dice": "world.seeder",
    "Domain": "world.domain",
    "Evidence": "world.evidence",
    "Given": "world.domain",
    "InputError": "errors",
    "MessageSpan": "record.spans",
    "Money": "world.money",
    "NetChange": "record.changes",
    "Result": "world.result",
    "Scenario": "scenario.model",
    "Seeder": "world.seeder",
    "ToolError": "world.result",
    "ToolSpan": "record.spans",
    "Turn": "agents.turn",
    "World": "world.world",
    "load": "loading",
}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'simenv' has no attribute '{name}'")
        globals()[name] = value = getattr(import_module(f"simenv.{_MODULES[name]}"), name)
        return value
