"""What is said of a scenario that `sweep` or `promote` has written."""

from collections.abc import Iterator

from simenv.record.trial import Trial
from simenv.runner.promote import Regression
from simenv.text import shorten


def proof_lines(regression: Regression) -> Iterator[str]:
    recorded, solved = regression.recorded, regression.solved
    if recorded.outcome == "fail":
        yield f"The recorded behaviour fails it: {_why(recorded)}"
    else:
        skipped = any(check.outcome == "skipped" for check in recorded.checks)
        hint = " No judge was asked, and some checks were skipped." if skipped else ""
        yield f"The recorded behaviour does NOT fail it: it ends as {recorded.outcome}.{hint}"
    if solved is None:
        yield "It has no solution, so nothing shows that it can be passed."
    elif solved.outcome == "pass":
        yield "The solution passes it."
    else:
        yield f"The solution does NOT pass it: {_why(solved)}"


def _why(trial: Trial) -> str:
    return shorten(next((f"{check.name}: {check.reason}" for check in trial.failed_checks), trial.reason), 200)
