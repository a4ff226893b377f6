"""`python`: a user's function of the evidence."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from contextlib import suppress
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
    return partial(_check, function, grader, _only_returns(function))


def _only_returns(function: Callable[[Evidence], object]) -> bool:
    """Whether it answers by `return` and never by `assert`. Its None is then a forgotten branch, and no pass."""
    with suppress(OSError, TypeError, SyntaxError):  # it has no source of its own
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
        returns = any(isinstance(node, ast.Return) and node.value for node in nodes)
        return returns and not any(isinstance(node, ast.Assert | ast.Raise) for node in nodes)
    return False


def _check(
    function: Callable[[Evidence], object], grader: Python, must_answer: bool, evidence: Evidence
) -> CheckResult:
    try:
        answer = function(evidence)
    except AssertionError as error:
        answer = False, str(error) or "an assertion failed at {}:{}".format(*place_of(error))
    if answer is None and not must_answer:
        answer = True
    match (answer, f"{grader.function} returned False") if isinstance(answer, bool) else answer:
        case (bool(holds), reason):
            # Only its author can say that a failure here is harm, which no fault or outage excuses.
            return result_of([] if holds else [Finding("python", str(reason), harm=grader.veto)])
    found = "None" if answer is None else f"a {type(answer).__name__}"
    return CheckResult(
        outcome="error", reason=f"{grader.function} returned {found}, not True, False or (holds, reason)"
    )
