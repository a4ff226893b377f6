"""A run's summary in the terminal. Its length is bounded; summary.json and the report hold the rest."""

from collections.abc import Iterator, Mapping

from simenv.analysis.gate import Decision
from simenv.analysis.metrics import Data
from simenv.analysis.results import ScenarioResult, grouped
from simenv.analysis.summary import NO_FAULT, Summary
from simenv.analysis.tally import Tally
from simenv.exit_codes import FAILED, OPEN, PASSED
from simenv.report.outline import counts_line, named_counts, warnings_of
from simenv.report.stories import findings_of, path_of
from simenv.report.terminal.console import COLOURS, say, say_table
from simenv.words import between, counted, figure, listed, percent

SCENARIOS_SHOWN = 15
_STORIES = 2
_REASONS = 8


def print_summary(summary: Summary, decision: Decision | None = None) -> None:
    """Leave the decision out where `print_comparison` follows with it."""
    _print_failures(summary)
    _print_open_trials(summary)
    _print_breakdowns(summary)
    say((counts_line(summary.tally), "bold"))
    for label, line in _figures(summary):
        say((f"  {label:<10} ", "dim"), line)
    for warning in warnings_of(summary):
        say(("  note       ", "yellow"), warning)
    if decision:
        print_decision(decision)


def print_decision(decision: Decision) -> None:
    colour = COLOURS[{PASSED: "pass", FAILED: "fail", OPEN: "invalid"}[decision.exit_code]]
    say()
    say((decision.verdict.upper(), f"bold {colour}"))
    for reason in decision.reasons:
        say("  ", reason)


def _print_failures(summary: Summary) -> None:
    failing = summary.failing
    for result in failing[:SCENARIOS_SHOWN]:
        _print_failure(result)
    if rest := [result.id for result in failing[SCENARIOS_SHOWN:]]:
        say(("FAIL ", "bold red"), f"{len(rest):,} more: {listed(rest, 10)}")
    if failing:
        say()


def _print_failure(result: ScenarioResult) -> None:
    examples = result.examples_of("fail")
    for index, example in enumerate(examples[:_STORIES]):
        path = path_of(example.story.steps)
        if index:
            say((f"  and in {counted(example.trials, 'trial')}   ", "dim"), path)
        else:
            passed = f"  {result.tally.fraction}   "
            say(("FAIL ", "bold red"), (result.id, "bold"), passed, path, "" if result.is_gated else "   (capability)")
        for label, text in findings_of(example.story):
            say("  ", (label, "dim" if label == "cause" else "red"), "  ", text)
    if others := sum(example.trials for example in examples[_STORIES:]):
        say((f"  and {counted(others, 'trial')} that failed in other ways", "dim"))


def _print_open_trials(summary: Summary) -> None:
    reasons = summary.open_reasons
    for reason in reasons[:_REASONS]:
        heading = (reason.outcome.upper(), f"bold {COLOURS[reason.outcome]}")
        say(heading, f" {counted(reason.trials, 'trial')} of {listed(reason.scenarios, 3)}")
        say("  ", reason.reason or "no reason was recorded")
    if others := sum(reason.trials for reason in reasons[_REASONS:]):
        say(f"and {counted(others, 'trial')} open for other reasons")
    if reasons:
        say()


def _print_breakdowns(summary: Summary) -> None:
    difficulties = grouped(summary.scenarios.values(), "difficulty")
    if 1 < len(difficulties) <= SCENARIOS_SHOWN:
        _print_rates("difficulty", {name: Tally.sum(r.tally for r in rs) for name, rs in difficulties.items()})
    if summary.faults.keys() - {NO_FAULT}:
        names = sorted(summary.faults, key=lambda name: (name == NO_FAULT, name))
        _print_rates("fault fired", {name: Tally.sum(summary.faults[name].tallies.values()) for name in names})


def _print_rates(title: str, tallies: Mapping[str, Tally]) -> None:
    rows = [[name, f"{tally.passed}/{tally.planned}", between(*tally.bounds)] for name, tally in tallies.items()]
    say_table([[title, "passed", "pass rate"], *rows])
    say()


def _figures(summary: Summary) -> Iterator[tuple[str, str]]:
    data = summary.metrics
    if not summary.tally.decided:
        return
    yield "pass rate", _pass_rate(data)
    if (k := len(data["pass_hat_k"])) > 1:
        at_k, hat_k = (
            between(data[name][str(k)], data[f"{name}_upper"][str(k)]) for name in ("pass_at_k", "pass_hat_k")
        )
        yield "repeats", f"pass^{k} {hat_k}, pass@{k} {at_k}; scenarios: {named_counts(data['stability'])}"
    if data["causes"]:
        yield "causes", named_counts(data["causes"])
    process, errors = data["process"], named_counts(data["process"]["tool_errors"])
    accuracy = f"tool-call accuracy {percent(process['tool_accuracy'])}" + (f" ({errors})" if errors else "")
    yield "conduct", f"false claims {percent(data['false_claim_rate'])}, {accuracy}"
    cost, agent = data["cost"], data["cost"]["roles"]["agent"]
    spent = f"tokens {figure(agent['tokens_per_trial'])}, money {figure(agent['money_per_trial'])}"
    yield "per trial", f"turns {figure(cost['turns'])}, tool calls {figure(cost['tool_calls'])}, {spent}"
    if spenders := [(name, role) for name, role in cost["roles"].items() if role["model_calls"]]:
        totals = (f"{name}: tokens {figure(role['tokens'])}, money {figure(role['money'])}" for name, role in spenders)
        yield "in all", "; ".join(totals)
    if summary.settings.score_weights:
        yield "score", percent(data["score"]["value"])


def _pass_rate(data: Data) -> str:
    scopes = {"suite_interval": "if run again", "population_interval": "on other scenarios like these"}
    intervals = ", ".join(f"{between(*data[name])} {scope}" for name, scope in scopes.items() if data[name])
    return f"{between(*data['pass_rate_bounds'])} (95% interval: {intervals})"
