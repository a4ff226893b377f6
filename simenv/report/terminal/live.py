"""A conversation in the terminal while it goes on."""

from simenv.record.changes import Change
from simenv.record.spans import MessageSpan, Span
from simenv.report.terminal.console import say
from simenv.report.terminal.trial import print_changes, print_span
from simenv.scenario.model import Scenario


def print_brief(scenario: Scenario) -> None:
    user = scenario.user
    say(("You are the customer. ", "bold"), user.goal or " ".join(user.script[:1]))
    if user.knows:
        say("You know: ", ", ".join(f"{name} {value}" for name, value in user.knows.items()))
    say(("Type /end or press Ctrl-D for the verdict.", "dim"))


class LiveView:
    """A watcher that prints each span with the changes since the last. `echo` includes the customer's own lines."""

    def __init__(self, journal: list[Change], echo: bool) -> None:
        self._journal, self._echo, self._printed = journal, echo, len(journal)

    def __call__(self, span: Span) -> None:
        if self._echo or not (isinstance(span, MessageSpan) and span.role == "user"):
            print_span(span)
        self.print_new_changes()

    def print_new_changes(self) -> None:
        print_changes(self._journal[self._printed :], " " * 14)
        self._printed = len(self._journal)
