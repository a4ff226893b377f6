"""What the commands print."""

from simenv.report.stories import story
from simenv.report.terminal.comparison import print_comparison
from simenv.report.terminal.console import progress
from simenv.report.terminal.summary import print_decision, print_summary
from simenv.report.terminal.trial import print_changes, print_span, print_trial, print_verdict

__all__ = [
    "print_changes",
    "print_comparison",
    "print_decision",
    "print_span",
    "print_summary",
    "print_trial",
    "print_verdict",
    "progress",
    "story",
]
