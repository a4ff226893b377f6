"""`python`: a user's function of the evidence."""

import inspect
from collections.abc import Callable
from functools import partial

from simenv.checks.base import Check, Finding, result_of
from simenv.imports import load_object, place_of
from simenv.record.trial import CheckResult
from simenv.scenario.graders import Python
from simenv.scenario.model import Scenario
from simenv.scenario.source import Place
from simenv.world.evidence import Evidence


def compile_python(grader: Python, scenario: Scenario, seed: int, at: Place) -> Check:
    with scenario.at(*at, "function"):
        function = load_object(grader.function, scenario.folder)
        try:
            inspect.signature(function).bind("evidence")
        except TypeError:
            raise ValueError(f"{grader.function} must be a function of one argument, the evidence") from None
        if inspect.iscoroutinefunction(function):
            raise ValueError(f"{grader.function} must be a plain function, not async")
    return partial(_check, function, grader.function)


def _check(function: Callable[[Evidence], object], name: str, evidence: Evidence) -> CheckResult:
    try:
        answer = function(evidence)
    except AssertionError as error:
        answer = False, str(error) or "an assertion failed at {}:{}".format(*place_of(error))
    match answer:
        case None | True:
            return result_of([])
        case False:
            return result_of([Finding("python", f"{name} returned False")])
        case (bool(holds), reason):
            return result_of([] if holds else [Finding("python", str(reason))])
    return CheckResult(
        outcome="error", reason=f"{name} returned a {type(answer).__name__}, not True, False or (holds, reason)"
    )
