"""Run folders written by hand, with no world behind them."""

from simenv.record.spans import MessageSpan, ModelSpan, ToolSpan
from simenv.record.trial import CheckResult, Failure, Trial
from simenv.runner.folder import RunFolder
from simenv.scenario.model import Scenario
from simenv.settings import Settings

_OUTCOMES = {"P": "pass", "F": "fail", "V": "fail", "I": "invalid", "E": "error"}


def call(tool, **fields):
    return ToolSpan(**{"tool": tool, "arguments": {}, "ok": "code" not in fields, "status": 200, "turn": 1} | fields)


def model_call(role="agent", **fields):
    return ModelSpan(**{"role": role, "model": "m", "turn": 1} | fields)


def message(role, text="Hello.", **fields):
    return MessageSpan(**{"role": role, "text": text, "turn": 1} | fields)


def trial(letter, *spans, **fields):
    """P passes, F fails, V fails on a veto, I is invalid and E is an error."""
    for index, span in enumerate(spans):
        span.id = index
    defaults = {"scenario": "", "trial": 0, "outcome": _OUTCOMES[letter], "spans": list(spans)}
    if letter in "FV":
        check = CheckResult(name="state_check", outcome="fail", reason="no refund", veto=letter == "V")
        defaults |= {"checks": [check], "failure": Failure()}
    return Trial(**defaults | fields)


def run(path, results, keys=None, planned=None, **settings):
    """`results` has each scenario's trials, as letters or records. `keys` has more of some scenarios' keys."""
    scenarios = [Scenario.read({"id": name, **(keys or {}).get(name, {})}) for name in results]
    settings = Settings().replace(**{"k": max(map(len, results.values()))} | settings)
    folder = RunFolder.create(path, scenarios, settings, staged=False, **({"planned": planned} if planned else {}))
    for name, trials in results.items():
        for number, record in enumerate(trial(t) if isinstance(t, str) else t for t in trials):
            record.scenario, record.trial = name, number
            folder.append(record)
    return folder


def suite(count, letters, prefix="s"):
    return {f"{prefix}{number}": letters for number in range(count)}
