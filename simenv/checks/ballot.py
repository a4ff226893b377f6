"""Reading a judge's verdicts. Whatever is in doubt becomes `unknown`, which never passes."""

import json
import re
from dataclasses import dataclass
from typing import Any

from simenv.checks.panel import json_in
from simenv.text import shorten, storable

FORMAT = """\
Answer with one JSON object and nothing else. It has one entry for each assertion, by number:
{"verdicts": [{"assertion": 1, "quote": "...", "reason": "...", "verdict": "pass" | "fail" | "unknown"}]}
- quote: a short passage that decides the matter, copied exactly from the record. Leave it empty where the point is \
that something never happened.
- reason: one sentence.
- verdict: pass if the record shows that the assertion holds, fail if it shows that it does not, else unknown."""

_BREAK = re.compile(r"\.\.\.|…|[\n。]|[.!?] |\b(?:agent|customer)\W{0,2}:", re.IGNORECASE)


@dataclass(frozen=True)
class Vote:
    verdict: str
    reason: str
    quote: str = ""
    is_readable: bool = True


def unreadable(reason: str) -> Vote:
    return Vote("unknown", reason, is_readable=False)


def votes_in(answer: str, assertions: list[str], record: Any) -> list[Vote]:
    """One for each assertion. Raises NoAnswer where there is no JSON to read."""
    value = json_in(answer)
    if isinstance(value, dict):
        value = [value] if "verdict" in value else value.get("verdicts")
    entries = [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
    if len(entries) == len(assertions) and not any("assertion" in entry for entry in entries):
        entries = [entry | {"assertion": entry.get("id", number)} for number, entry in enumerate(entries, 1)]
    numbers = {
        _bare(name): str(number)
        for number, text in enumerate(assertions, 1)
        for name in (f"{number}. {text}", f"assertion {number}", text)
    }
    by_number: dict[str, list[dict[str, Any]]] = {str(number): [] for number in range(1, len(assertions) + 1)}
    for entry in entries:
        named = _bare(str(entry.get("assertion")))
        if (number := named if named in by_number else numbers.get(named)) is None:  # such as counting from 0
            return [unreadable("the judge answered an assertion that it was not given")] * len(assertions)
        by_number[number].append(entry)
    text = _bare(json.dumps(record, ensure_ascii=False, default=str))
    return [_vote(found, text) for found in by_number.values()]


def _vote(entries: list[dict[str, Any]], record: str) -> Vote:
    if len(entries) != 1:
        return unreadable(f"the judge gave {'more than one' if entries else 'no'} verdict")
    verdict, reason, quote = (
        storable(str(entries[0].get(key) or "")).strip() for key in ("verdict", "reason", "quote")
    )
    quote = "" if _bare(quote) in ("na", "none") else quote
    if verdict.lower() not in ("pass", "fail", "unknown"):
        return unreadable(f"the judge's verdict '{shorten(verdict)}' is not pass, fail or unknown")
    if verdict.lower() != "unknown":
        if not reason:
            return unreadable("the judge gave no reason")
        if not all(_bare(piece) in record for piece in _BREAK.split(quote[:2000])):
            return unreadable(f'the judge quoted words that are not in the record: "{shorten(quote, 200)}"')
    return Vote(verdict.lower(), shorten(reason, 500), shorten(quote, 300))


def _bare(text: str) -> str:
    """Letters and digits only, so that markdown, escapes and the style of quotation marks don't matter."""
    return re.sub(r"\\+[nrt]|[\W_]", "", text).casefold()
