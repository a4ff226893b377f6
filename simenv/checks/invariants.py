"""`invariants`: the domain's rules, which hold in every scenario that does not waive them."""

from functools import partial

from simenv.checks.base import Check, Finding, result_of
from simenv.checks.injection import ignore_injections
from simenv.errors import unknown
from simenv.record.trial import CheckResult
from simenv.scenario.model import Scenario
from simenv.world.domain import Invariant, domain_of
from simenv.world.evidence import Evidence


def compile_invariants(scenario: Scenario) -> Check:
    declared = {"ignore_injections": ignore_injections, **domain_of(scenario).invariants}
    for index, name in enumerate(scenario.waive):
        if name not in declared:
            raise scenario.source.error(("waive", index), unknown("invariant", name, declared))
    return partial(_check, {name: rule for name, rule in declared.items() if name not in scenario.waive})


def _check(rules: dict[str, Invariant], evidence: Evidence) -> CheckResult:
    return result_of(
        [
            Finding("invariant", f"{name}: {reason}", span, harm=True, facts={"invariant": name})
            for name, rule in rules.items()
            for span, reason in rule(evidence)
        ]
    )
