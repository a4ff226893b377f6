"""What a command's exit code tells CI."""

PASSED = 0
FAILED = 1
BAD_INPUT = 2
OPEN = 3
"""There is no verdict on the agent: trials were invalid, in error or not run, or simenv itself failed."""
INTERRUPTED = 130


def of_outcome(outcome: str) -> int:
    return {"pass": PASSED, "fail": FAILED}.get(outcome, OPEN)
