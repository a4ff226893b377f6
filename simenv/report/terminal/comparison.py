"""A comparison in the terminal."""

from simenv.analysis.compare import Comparison
from simenv.analysis.gate import Decision
from simenv.analysis.trend import Trend
from simenv.report.outline import comparison_sections, trend_section
from simenv.report.terminal.console import say, say_table
from simenv.report.terminal.summary import SCENARIOS_SHOWN, print_decision


def print_comparison(
    comparison: Comparison, decision: Decision | None = None, trend: Trend | None = None, after_summary: bool = False
) -> None:
    told = {result.id for result in comparison.candidate.failing[:SCENARIOS_SHOWN]} if after_summary else set()
    for section in [*comparison_sections(comparison, told), *([trend_section(trend)] if trend else [])]:
        say()
        say((section.title, "bold"))
        say_table(section.table)
        for line, *details in section.items:
            say("  ", line)
            for detail in details:
                say("    ", detail)
    if decision:
        print_decision(decision)
