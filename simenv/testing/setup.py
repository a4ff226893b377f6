"""A test's settings and world, from pytest's options and the test's marker."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from simenv.endpoints.inside import inside
from simenv.errors import InputError
from simenv.scenario.model import Scenario
from simenv.scenario.source import Source
from simenv.settings import Settings, load_settings
from simenv.world.domain import Domain, on_domain
from simenv.world.world import World


@contextmanager
def without_traceback() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def settings_of(config: pytest.Config) -> Settings:
    options = {name: config.getoption(f"simenv_{name}") for name in ("agent", "user", "judge", "k", "faults")}
    return load_settings(config.rootpath, **options)


@contextmanager
def world_for(request: pytest.FixtureRequest) -> Iterator[World]:
    marker = request.node.get_closest_marker("simenv")
    keys = dict(marker.kwargs) if marker else {}
    with without_traceback():
        settings = settings_of(request.config)
        seed = keys.pop("seed", settings.seed)
        world = World(_scenario(request, *(marker.args if marker else ()), **keys), seed)
    with world, inside(world, settings):
        yield world


def _scenario(request: pytest.FixtureRequest, file: str | Path | None = None, **keys: Any) -> Scenario:
    domain = keys.pop("domain") if isinstance(keys.get("domain"), Domain) else None
    if file:
        beside = request.path.parent / file
        scenario = Scenario.from_file(beside if beside.exists() else request.config.rootpath / file).replace(**keys)
    else:
        scenario = Scenario.read({"id": request.node.name, **keys}, Source(request.path))
    return on_domain(scenario, domain) if domain else scenario
