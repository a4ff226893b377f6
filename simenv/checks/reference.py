"""A scenario's solution, replayed without faults, and the end state that follows from it."""

from dataclasses import dataclass

from simenv.checks.state.expectation import SolutionState
from simenv.record.changes import NetChange
from simenv.record.spans import ToolSpan
from simenv.scenario.base import Values
from simenv.scenario.graders import StateCheck
from simenv.scenario.model import Scenario, Step
from simenv.world.evidence import Evidence
from simenv.world.jsonable import jsonable
from simenv.world.steps import arguments_of, ends_turn
from simenv.world.world import World


@dataclass(frozen=True)
class Reference:
    calls: list[ToolSpan]
    """One for each call of the solution, in order."""
    state_check: StateCheck


def reference_of(scenario: Scenario, seed: int) -> Reference:
    """A write that the service refuses is an error with its line, since "no change" would become the right answer."""

    def replay() -> Reference:
        with World(scenario.replace(faults=[]), seed) as world:
            world.say("user", "...")
            for index, step in enumerate(scenario.solution or ()):
                with scenario.at("solution", index):
                    if step.tool:
                        world.call(step.tool, arguments_of(step, world.domain, scenario.now, world.spans))
                        _must_have_worked(Evidence.of(world).calls[-1], step)
                    elif ends_turn(scenario.solution or [], index):
                        world.say("agent", "...")
                        world.say("user", "...")
            evidence = Evidence.of(world)
            return Reference(evidence.calls, _end_state(evidence))

    return scenario.derive(("reference", seed), replay, ("domain", "now", "given", "history", "events", "solution"))


def _must_have_worked(call: ToolSpan, step: Step) -> None:
    """`refused` excuses a refusal, and never a crash."""
    if call.bug or (call.writes and not call.ok and not step.refused):
        raise ValueError(f"the solution's {call.tool} fails: {call.bug or call.error}")


def _end_state(evidence: Evidence) -> StateCheck:
    sections: dict[str, dict[str, list[Values]]] = {"expect": {}, "deleted": {}}
    for change in evidence.net:
        if (columns := _telling_columns(change, evidence)) is not None:
            written = {name: _matcher(name, change, evidence) for name in columns}
            sections["expect" if change.after else "deleted"].setdefault(change.table, []).append(written)
    return SolutionState.read({"type": "state_check", **sections})


def _telling_columns(change: NetChange, evidence: Evidence) -> list[str] | None:
    """The columns that any right agent leaves as the solution does. None for a row that need not be there."""
    domain = evidence.domain
    table, rule = domain.tables[change.table], domain.incidental_rows.get(change.table)
    is_incidental = rule and (rule.when is None or rule.when(evidence, change))
    if rule and is_incidental and (rule.when is None or rule.even_if_named):
        return None
    names = [name for name in table.columns if (table.name, name) not in domain.incidental_columns]
    if change.before is not None:
        changed = [name for name in names if name in change.columns]
        return table.key + changed if changed or change.after is None else None
    if is_incidental:  # the agent has to make such a row, but may word and file it as it likes
        defaults = jsonable(table.defaults())
        links = {name for name in defaults if table.columns[name].parent}  # those that it may leave out
        names = [name for name in names if name not in links and change.row[name] != defaults.get(name)]
    return [name for name in names if not _is_generated_id(name, change, evidence)]


def _is_generated_id(column: str, change: NetChange, evidence: Evidence) -> bool:
    table = evidence.domain.tables[change.table]
    parent = (table.columns[column].parent or "").partition(".")[0]
    if not parent and table.key != [column]:
        return False
    for creation in evidence.changes:
        is_that_row = creation.table == (parent or table.name) and change.row[column] in creation.key.values()
        if is_that_row and creation.before is None and creation.actor == "agent":
            call = evidence.spans[creation.span]
            is_text = isinstance(change.row[column], str)
            return not (is_text and isinstance(call, ToolSpan) and change.row[column] in call.params.values())
    return False


def _matcher(column: str, change: NetChange, evidence: Evidence) -> Values:
    """A time that the agent did not choose depends on how long the conversation took."""
    value = change.row[column]
    if evidence.domain.tables[change.table].columns[column].type.is_time and value is not None:
        sent = [str(argument) for call in evidence.calls for argument in call.params.values()]
        if not any(len(text) >= len("2026-03-30") and value.startswith(text) for text in sent):
            return {"present": True}
    return {"equals": value}
