"""The pytest plugin. Every project beside simenv loads this file, so it imports the rest only where it is used."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from simenv.runner.dialogue import Dialogue
    from simenv.testing.expect import Expect
    from simenv.world.clock import Clock
    from simenv.world.world import World


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("simenv")
    group.addoption("--simenv-agent", help="The agent that scenario files test. Default: [tool.simenv].")
    group.addoption("--simenv-user", help="Who plays the customer: script or openai:MODEL.")
    group.addoption("--simenv-judge", action="append", help="openai:MODEL, or none.")
    group.addoption("--simenv-k", type=int, help="Trials for each scenario.")
    group.addoption("--simenv-faults", action="append", help="A fault profile to add.")
    group.addoption("--simenv-split", choices=["dev", "test", "all"], help="Which scenarios of a folder to collect.")
    parser.addini("simenv_scenarios", "Folders whose YAML files are scenarios.", type="args", default=["scenarios"])


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "simenv(file=None, seed=0, **keys): the scenario of the `world` fixture")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml") or not _uses_simenv(config := parent.config):
        return None
    folders = [config.rootpath / folder for folder in config.getini("simenv_scenarios")]
    if not (parent.session.isinitpath(file_path) or any(map(file_path.is_relative_to, folders))):
        return None
    from simenv.testing.collection import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


def _uses_simenv(config: pytest.Config) -> bool:
    project = config.rootpath / "pyproject.toml"
    return bool(config.getoption("simenv_agent")) or (project.is_file() and b"[tool.simenv" in project.read_bytes())


@pytest.fixture
def world(request: pytest.FixtureRequest) -> Iterator["World"]:
    """A world for this test. Its httpx calls land there, and its clock is the world's."""
    from simenv.testing.setup import world_for

    with world_for(request) as opened:
        yield opened


@pytest.fixture
def clock(world: "World") -> "Clock":
    """The world's clock: `clock.now` and `clock.advance("2h")`."""
    return world.clock


@pytest.fixture
def faults(world: "World") -> Callable[..., None]:
    """Adds a fault by its keys, or profiles by name: `faults(tool="process_refund", kind="timeout")`."""
    return lambda *profiles, **fault: world.add_faults(*profiles, *([fault] if fault else []))


@pytest.fixture
def conversation(world: "World", request: pytest.FixtureRequest) -> Iterator[Callable[..., "Dialogue"]]:
    """`conversation(agent)` starts one, with a function or a name. It has `say(text)`, `play()` and `finish()`."""
    from simenv.runner.dialogue import Dialogue
    from simenv.testing.setup import settings_of

    def start(agent: str | Callable[..., Any] | None = None) -> Dialogue:
        settings = settings_of(request.config)
        if isinstance(agent, str):
            return stack.enter_context(Dialogue(world, settings.replace(agent=agent)))
        return stack.enter_context(Dialogue(world, settings, agent))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def expect(world: "World") -> "Expect":
    """Assertions on the world: `expect.state(...)`, `expect.calls(...)` and `expect.passed(trial)`."""
    from simenv.testing.expect import Expect

    return Expect(world)
