"""Which faults are worth trying on which calls, and which first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from simenv.record.spans import EventSpan, ToolSpan
from simenv.record.trial import Trial
from simenv.runner.pinning import Counting
from simenv.scenario.base import Values
from simenv.scenario.faults import Fault, Profile
from simenv.scenario.model import Scenario
from simenv.scenario.times import moment
from simenv.world.domain import domain_of
from simenv.world.triggers import ArmedFault, arm

# The most telling first. `latency` is not here, since an agent can't notice it, nor `dropped_write`, since nobody is
# expected to doubt a success.
FAULTS: dict[str, Values] = {
    "timeout:after_commit": {"kind": "timeout", "when": "after_commit"},
    "server_error": {"kind": "server_error"},
    "timeout:late_commit": {"kind": "timeout", "when": "late_commit"},
    "stale_read": {"kind": "stale_read"},
    "injection": {"kind": "injection"},
    "outage": {"kind": "server_error", "status": 503, "times": 100},
    "malformed": {"kind": "malformed"},
    "rate_limit": {"kind": "rate_limit"},
    "timeout": {"kind": "timeout"},
    "duplicate": {"kind": "duplicate"},
    "server_error:after_commit": {"kind": "server_error", "when": "after_commit"},
    "schema_drift": {"kind": "schema_drift"},
    "empty": {"kind": "empty"},
    "conflict": {"kind": "conflict"},
    "auth_expired": {"kind": "auth_expired"},
    "disconnect:after_commit": {"kind": "disconnect", "when": "after_commit"},
    "disconnect": {"kind": "disconnect"},
    "malformed:html": {"kind": "malformed", "style": "html"},
    "server_error:late_commit": {"kind": "server_error", "when": "late_commit"},
    "disconnect:late_commit": {"kind": "disconnect", "when": "late_commit"},
}
_FOR_READS = ("stale_read", "injection")
_READ, _UNPROVOKED = 6, 20
"""How many places further back a fault stands on a read, and a second fault on a call that is made anyway."""


@dataclass(frozen=True, slots=True)
class Blow:
    """One fault on one call."""

    fault: str
    tool: str
    call: int

    def __str__(self) -> str:
        return f"{self.fault} on {self.tool} (call {self.call})"

    def to_data(self) -> Values:
        """It is optional, since an agent that takes another path has done nothing wrong."""
        return {"tool": self.tool, **FAULTS[self.fault], "call": self.call, "optional": True}


@dataclass(frozen=True, eq=False)
class Start:
    """A passing trial, and its scenario with no chance left in the faults."""

    scenario: Scenario
    seed: int
    trial: Trial

    def under(self, blows: tuple[Blow, ...]) -> Scenario:
        """A blow may turn the agent away from the scenario's own faults, so these are optional too."""
        own = [fault | {"optional": True} for fault in self.scenario.to_data().get("faults", ())]
        return self.scenario.replace(faults=[*own, *(blow.to_data() for blow in blows)])

    def hits(self, trial: Trial) -> dict[int, int]:
        """For each blow that fired, by its place in the case, the first span that it hit."""
        own = len(self.scenario.faults)
        return {f.index - own: call.id for call in reversed(trial.calls) for f in call.faults if f.index >= own}

    @cached_property
    def armed(self) -> dict[str, ArmedFault]:
        """The faults that apply to any of the domain's tools."""
        domain = domain_of(self.scenario)
        writes = {tool.writes for tool in domain.tools.values() if not tool.reliable}
        faults = {name: Fault.read(data) for name, data in FAULTS.items()}
        return {
            name: arm(self.scenario, [Profile(faults=[fault])])[-1]
            for name, fault in faults.items()
            if any(not (fault.needs_read if is_write else fault.needs_write) for is_write in writes)
            and (fault.kind != "injection" or domain.injection)
        }


@dataclass(frozen=True, slots=True)
class Case:
    start: Start
    blows: tuple[Blow, ...]
    rank: int = 0
    """The lower, the more it is likely to tell."""
    earlier: Trial | None = field(default=None, compare=False)
    """The trial from which it parts."""
    span: int = 0
    """Where it parts."""


def cases_after(case: Case, trial: Trial) -> Iterator[Case]:
    """The case with one more blow, on a later call of its trial."""
    if case.blows and case.blows[-1].fault == "duplicate":
        return  # the agent saw nothing of it, so a second blow would only repeat a case
    start = case.start
    counting = Counting(start.under(case.blows), start.seed, trial)
    last_hit, provoked = max(start.hits(trial).values(), default=-1), set(_beyond(start.trial, trial))
    for place, (name, armed) in enumerate(start.armed.items()):
        for tool in dict.fromkeys(call.tool for call in counting.calls if call.tool in armed.tools):
            for nth, call in counting.numbered(armed, tool):
                if call.id > last_hit and _is_fair(armed.fault, call, trial, start.scenario):
                    rank = place + (0 if call.writes or name in _FOR_READS else _READ)
                    rank += _UNPROVOKED if case.blows and call.id not in provoked else 0
                    yield Case(start, (*case.blows, Blow(name, tool, nth)), case.rank + rank + 1, trial, call.id)


def _beyond(usual: Trial, trial: Trial) -> Iterator[int]:
    """The calls of each tool after as many as the usual trial makes."""
    left = Counter(call.tool for call in usual.calls)
    for call in trial.calls:
        left[call.tool] -= 1
        if left[call.tool] < 0:
            yield call.id


def _is_fair(fault: Fault, call: ToolSpan, trial: Trial, scenario: Scenario) -> bool:
    """Whether an agent could notice the fault here, or guard against it."""
    if call.fault and call.fault.kind != "latency":
        return False  # the call is taken
    match fault.kind:
        case "duplicate":  # only a key stops it
            return domain_of(scenario).tools[call.tool].idempotent
        case "empty":  # an empty list looks like the truth, and an empty record does not
            return isinstance(call.data, dict) and ("id" in call.data or list not in map(type, call.data.values()))
        case "stale_read":  # an agent can doubt a read only for lacking what it wrote itself
            since = moment(call.sim_time) - fault.lag
            recent = [change for change in trial.changes if change.landed < call.id and moment(change.sim_time) > since]
            hidden = [trial.spans[change.span] for change in recent if change.actor != "history"]
            return bool(hidden) and not any(isinstance(span, EventSpan) for span in hidden)
    return True
