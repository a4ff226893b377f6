"""A domain: the tables, tools, policy and rules of one business."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from pydantic import Field

from simenv.errors import InputError, unknown
from simenv.imports import load_object
from simenv.record.changes import NetChange
from simenv.scenario.matchers import Pattern
from simenv.scenario.model import Scenario
from simenv.world.context import Context
from simenv.world.seeder import Dice, Seeder
from simenv.world.speech import Speech
from simenv.world.table import Table
from simenv.world.tool import Tool

if TYPE_CHECKING:
    from simenv.world.evidence import Evidence

F = TypeVar("F", bound=Callable[..., Any])
Given = dict[str, list[dict[str, Any]]]
"""A scenario's rows by table, as Python values."""


class Breach(NamedTuple):
    """A broken invariant: the id of the span that broke it, and how."""

    span: int
    reason: str


Invariant = Callable[["Evidence"], Iterable[Breach]]


@dataclass(frozen=True)
class IncidentalRows:
    when: Callable[["Evidence", NetChange], bool] | None
    even_if_named: bool


class Domain:
    def __init__(
        self,
        name: str,
        tables: Iterable[Any],
        *,
        policy: str = "",
        base_url: str | None = None,
        injection: Mapping[str, Any] | None = None,
        wait_tool: bool = True,
    ) -> None:
        """`tables` are SQLModel classes.

        `injection` holds the `text` and `obeyed_by` of an injection fault that gives none of its own.

        The `wait` tool is how a model agent sits out a rate limit.
        """
        self.name, self.policy, self.injection = name, policy, injection
        self.base_url = (base_url or f"https://{name.replace('_', '-').replace(' ', '-')}.simenv.test").rstrip("/")
        if not isinstance(policy, str):
            raise InputError("'policy' is the text itself. For a file, pass path.read_text(encoding='utf-8').")
        self.tables = _tables(tables)
        for table in self.tables.values():
            table.mapper.registry.configure()  # a first query would do it, but rows are loaded without one
        self.tools: dict[str, Tool] = {}
        self.invariants: dict[str, Invariant] = {}
        self.incidental_columns: set[tuple[str, str]] = set()
        self.incidental_rows: dict[str, IncidentalRows] = {}
        self.speech = Speech()
        self.populate: Callable[[Seeder], object] | None = None
        self.complete: Callable[[Given, Dice], object] | None = None
        if wait_tool:
            self.tool(route="POST /wait", service="other", reliable=True)(wait)

    def tool(
        self,
        _undecorated: None = None,
        /,
        *,
        route: str | None = None,
        writes: bool = False,
        idempotent: bool = False,
        service: str | None = None,
        reliable: bool = False,
    ) -> Callable[[F], F]:
        """Declare a function `(ctx, arguments...)` as a tool.

        `idempotent` adds an `idempotency_key` argument. No fault touches a `reliable` tool.
        """
        if _undecorated is not None:
            raise InputError("write the decorator with brackets: @domain.tool().")

        def declare(function: F) -> F:
            if function.__name__ in self.tools and self.tools[function.__name__].function is not wait:
                raise InputError(f"there is already a tool named '{function.__name__}'. Rename one.")
            self.tools[function.__name__] = Tool(
                function,
                service=service or self.name,
                route=route,
                writes=writes,
                idempotent=idempotent,
                reliable=reliable,
            )
            vars(self).pop("tool_schemas", None)
            return function

        return declare

    def background(self, populate: F) -> F:
        """Declare the function `(seeder)` that writes the rows on which every scenario starts."""
        if inspect.isgeneratorfunction(populate) or inspect.iscoroutinefunction(populate):
            raise InputError("the background must be a plain function that stores rows with seeder.add(...).")
        self.populate = populate
        return populate

    def fill(self, complete: F) -> F:
        """Declare the function `(given, dice)` that adds what a scenario's rows leave out, in place."""
        self.complete = complete
        return complete

    def invariant(self, rule: F) -> F:
        """Declare a function `(evidence)` that yields a Breach for each time that the agent broke a rule."""
        self.invariants[rule.__name__] = rule
        return rule

    def incidental(
        self, *names: str, when: Callable[["Evidence", NetChange], bool] | None = None, even_if_named: bool = False
    ) -> None:
        """Let the agent change a `table.column`, or a table's rows, without a scenario expecting it.

        A table is incidental only `when` the function agrees, and not where `expect` names it unless `even_if_named`.
        """
        for name in names:
            table, _, column = name.partition(".")
            if column:
                self.incidental_columns.add((table, self.table(table).column(column).name))
            else:
                self.incidental_rows[self.table(table).name] = IncidentalRows(when, even_if_named)

    def table(self, name: str) -> Table:
        if name not in self.tables:
            raise ValueError(unknown("table", name, self.tables))
        return self.tables[name]

    def tools_named(self, globs: str) -> list[Tool]:
        """By a name, a glob, or several of them joined with `|`."""
        found: dict[str, Tool] = {}
        for glob in map(str.strip, globs.split("|")):
            if not (named := {name: tool for name, tool in self.tools.items() if fnmatchcase(name, glob)}):
                raise ValueError(unknown("tool", glob, self.tools))
            found |= named
        return list(found.values())

    def call_patterns(self, tools: list[Tool], params: Mapping[str, Any], now: datetime) -> dict[str, Pattern]:
        """Matchers for those of the tools that take all of these parameters."""
        able = [tool for tool in tools if params.keys() <= tool.types.keys()]
        return {tool.name: tool.pattern(params, now) for tool in able or tools}

    @cached_property
    def tool_schemas(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's chat shape. Every trial shares this list, so an agent's code gets a copy."""
        return [
            {"type": "function", "function": {"name": name, "description": tool.description, "parameters": tool.schema}}
            for name, tool in self.tools.items()
        ]


def _tables(models: Iterable[Any]) -> dict[str, Table]:
    listed: Iterable[Any] = [models] if isinstance(models, type) else models
    tables = {table.name: table for table in map(Table, listed)}
    for table in tables.values():
        for column in table.columns.values():
            if column.parent and (parent := column.parent.partition(".")[0]) not in tables:
                cause = unknown("table", parent, tables)
                raise InputError(f"{table.name}.{column.name} refers to an {cause} Give the Domain every table.")
    return tables


def wait(ctx: Context, seconds: Annotated[float, Field(ge=0, le=7 * 86400)]) -> dict[str, Any]:
    """Wait before trying again, for example after a rate limit."""
    ctx.wait(seconds)
    return {"now": ctx.now + ctx.waited}


def domain_of(scenario: Scenario) -> Domain:
    def find() -> Domain:
        with scenario.at("domain"):
            return load_domain(scenario.domain, scenario.folder)

    return scenario.derive("domain", find, ("domain",))


def on_domain(scenario: Scenario, domain: Domain) -> Scenario:
    """Give a freshly read scenario this domain, whatever name it has for it."""
    scenario.derive("domain", lambda: domain, ("domain",))
    return scenario


def load_domain(spec: str, near: Path | None = None) -> Domain:
    is_own = ":" in spec
    if not is_own:
        bundled = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parents[1] / "domains")])]
        if spec not in bundled:
            raise InputError(unknown("domain", spec, bundled) + " Name your own as FILE.py:NAME or MODULE:NAME.")
        spec = f"simenv.domains.{spec}:{spec}"
    domain = load_object(spec, near, Domain)
    if not isinstance(domain, Domain):
        raise InputError(f"'{spec}' is a {type(domain).__name__}, not a simenv.Domain.")
    if is_own:
        _ = domain.tool_schemas  # so that a bad signature is refused now, and not in a trial
        domain.speech.verify(domain.tables, domain.tools)
    return domain
