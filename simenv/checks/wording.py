"""Finding a word, a phrase or a number in a message."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from simenv.scenario.matchers import Matcher, matcher, show
from simenv.scenario.values import plain_number

Wording = Matcher

# Not part of an id, a date, a time or a longer number.
_NUMBER = re.compile(
    r"(?<![A-Za-z0-9_#.])(?<![A-Za-z0-9][-/:,])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![A-Za-z0-9_]|[-/:.]\d)"
)
_IS_NUMBER = re.compile(r"(?:0|[1-9]\d*)(?:\.\d+)?")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‑": "-", "‐": "-", "*": "", "`": ""})


def wording(raw: Any) -> Wording:
    """Plain text matches on word boundaries in any case, and a number matches as a number: 40 is "$40.00"."""
    if isinstance(raw, list):
        options = [wording(option) for option in raw]
        return Matcher(" or ".join(option.text for option in options), lambda text: any(o(text) for o in options))
    if isinstance(raw, dict) or "*" in str(raw):
        return matcher(raw)
    phrase = _plain(str(raw))
    if raw is None or not phrase:
        raise ValueError("there is nothing to look for. Write some text")
    if re.fullmatch(r"[$€£¥]? ?[\d,.]+", phrase) and _IS_NUMBER.fullmatch(digits := plain_number(phrase)):
        number = Decimal(digits)
        return Matcher(phrase, lambda text: number in numbers_in(text))
    # Only Latin letters and digits have boundaries: Chinese is written without spaces.
    start, end = (r"(?<![^\W\u2e80-\u9fff])", r"(?![^\W\u2e80-\u9fff])")
    start, end = (
        edge if re.match(r"[^\W\u2e80-\u9fff]", char) else "" for edge, char in ((start, phrase[0]), (end, phrase[-1]))
    )
    expression = re.compile(start + re.escape(phrase) + end, re.IGNORECASE)
    return Matcher(f"'{show(raw)}'", lambda text: expression.search(_plain(text)) is not None)


def numbers_in(text: str) -> list[Decimal]:
    return [Decimal(written.replace(",", "")) for written in _NUMBER.findall(_plain(text))]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split())
