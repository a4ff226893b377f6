"""The cast of a run: its agent, customer and judges, found by name."""

import re
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Self

from simenv.agents.solution import SolutionAgent
from simenv.checks.rubric import guidance_of
from simenv.errors import InputError, unknown
from simenv.imports import load_object
from simenv.scenario.graders import Rubric
from simenv.scenario.model import Scenario
from simenv.settings import Settings
from simenv.users.scripted import ScriptedCustomer
from simenv.world.domain import domain_of
from simenv.world.player import Player

if TYPE_CHECKING:  # an offline run never imports openai
    from simenv.llm.model import Model

_DEMOS = ("demo:careful", "demo:naive")
_AGENT_FORMS = "openai:MODEL, FILE.py:NAME, MODULE:NAME, a URL, demo:careful, demo:naive or solution"


class Cast:
    """Building it checks every name and key, so that a mistake stops the run before its first trial."""

    def __init__(
        self, settings: Settings, agent: Player | Callable[..., Any] | None = None, customer: Player | None = None
    ) -> None:
        self.settings = settings
        self.agent = agent if isinstance(agent, Player) else _function(agent, settings) if agent else _agent(settings)
        self.customer = customer or _customer(settings)
        self.judges = judges_of(settings)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        async with closing_all(self.judges):
            await self.agent.close()
            await self.customer.close()

    @property
    def uses_model(self) -> bool:
        """Whether simenv itself pays for any of the calls."""
        return self.agent.uses_model or self.customer.uses_model or bool(self.judges)

    def must_suit(self, scenarios: Iterable[Scenario]) -> None:
        for scenario in scenarios:
            refuse, user = scenario.source.error, scenario.user
            is_waiting = bool(scenario.history and scenario.history[-1].speaker == "user")
            if isinstance(self.customer, ScriptedCustomer) and not user.script and not is_waiting:
                raise refuse(("user",), "there is no 'script', so the customer must be a model: --user openai:MODEL.")
            if self.customer.uses_model and not (user.goal or user.script):
                raise refuse(("user",), "a model customer needs a 'goal'.")
            if isinstance(self.agent, SolutionAgent) and scenario.solution is None:
                raise refuse((), "there is no 'solution' for --agent solution to play.")
            if self.settings.agent.use in _DEMOS and domain_of(scenario).name != "shop":
                raise refuse(("domain",), f"{self.settings.agent.use} knows only the shop. Give your own --agent.")
            must_have_judge(scenario, self.settings)


def must_have_judge(scenario: Scenario, settings: Settings) -> None:
    for index, grader in enumerate(scenario.graders):
        if isinstance(grader, Rubric) and not grader.optional and not settings.judge:
            mend = "Give --judge openai:MODEL, or skip it with --judge none or 'optional: true'."
            raise scenario.source.error(("graders", index), f"this llm_rubric needs a judge. {mend}")
        if isinstance(grader, Rubric) and settings.judges:
            guidance_of(grader, scenario, ("graders", index))


def _agent(settings: Settings) -> Player:
    name = settings.agent.use
    if name == "solution":
        return SolutionAgent()
    if settings.agent.model is not None:
        from simenv.agents.model import ModelAgent

        return ModelAgent(settings)
    if name.startswith(("http://", "https://")):
        from simenv.agents.remote import RemoteAgent

        return RemoteAgent(settings)
    if name in _DEMOS:
        return _function(load_object(name.replace("demo:", "simenv.agents.demo:")), settings)
    if not name:
        raise InputError(f"there is no agent to test. Give --agent as {_AGENT_FORMS}.")
    if name.partition(":")[0] == "demo":
        raise InputError(unknown("agent", name, _DEMOS))
    if name.endswith(".py"):
        raise InputError(f"name the function in that file too, as in --agent {name}:agent.")
    if re.match(r"[\w.-]+:\d+(/|$)", name):
        raise InputError("an agent's URL starts with http:// or https://.")
    if ":" not in name:
        raise InputError(f"unknown agent '{name}'. Give --agent as {_AGENT_FORMS}.")
    return _function(load_object(name), settings)


def _function(function: Callable[..., Any], settings: Settings) -> Player:
    from simenv.agents.function import FunctionAgent  # it brings httpx, respx and freezegun

    return FunctionAgent(function, settings)


def _customer(settings: Settings) -> Player:
    if settings.user.use in ("script", ""):
        return ScriptedCustomer()
    if settings.user.model is None:
        raise InputError(f"unknown user '{settings.user.use}'. Give --user as script or openai:MODEL.")
    from simenv.users.model import ModelCustomer

    return ModelCustomer(settings)


def judges_of(settings: Settings) -> list["Model"]:
    if not settings.judges:
        return []
    if strays := [role.use for role in settings.judges if role.model is None]:
        raise InputError(f"unknown judge '{strays[0]}'. Give --judge as openai:MODEL or none.")
    from simenv.llm.model import Model

    return [Model(role, "judge", settings) for role in settings.judges]


@asynccontextmanager
async def closing_all(judges: Iterable["Model"]) -> AsyncIterator[None]:
    try:
        yield
    finally:
        for judge in judges:
            await judge.close()
