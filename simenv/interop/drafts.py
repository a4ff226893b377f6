"""A first draft of a scenario from a logged conversation."""

import re
from pathlib import Path

import yaml

from simenv.record.trial import Trial
from simenv.scenario.writing import write_scenario

_TO_DO = """A draft from a logged conversation. It is refused until something can fail it. To finish it:
1. Set `domain`, and write under `given` the rows that the conversation needs.
2. Cut `script` down to the requests, and sum them up in `goal`.
3. Add `graders`, or a `solution`.
4. Read it for names and addresses: only emails, phone numbers and card numbers were replaced."""


def write_draft(trial: Trial, folder: Path) -> Path | None:
    """The agent's calls go into a comment, not the solution: nobody has said that they were right."""
    lines = [message.text for message in trial.messages if message.role == "user" and message.text.strip()]
    if not lines:
        return None
    facts = _facts(trial, "\n".join(lines))
    user = {"goal": lines[0], **({"knows": facts} if facts else {}), "script": lines}
    steps = [{call.tool: call.params} for call in trial.calls if call.ok]
    made = yaml.safe_dump({"solution": steps}, sort_keys=False, allow_unicode=True, width=10_000)
    comment = _TO_DO + (f"\n\nThe logged agent's calls, right or wrong:\n{made}" if steps else "")
    draft = {"id": trial.scenario, "tags": ["draft"], "user": user}
    return write_scenario(draft, folder / f"{trial.scenario}.yaml", comment)


def _facts(trial: Trial, said: str) -> dict[str, str]:
    """The identifiers that the agent passed to a tool after the customer gave them."""
    words = set(re.findall(r"[#+]?\w(?:[\w@.+-]*\w)?", said.lower(), re.ASCII))
    facts: dict[str, str] = {}
    for call in trial.calls:
        for name, value in call.params.items():
            if isinstance(value, str) and re.search(r"[\d@]", value) and value.lower() in words:
                facts.setdefault(name, value)
    return facts
