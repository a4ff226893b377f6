"""Finding a word, a phrase or a number in a message."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from simenv.scenario.matchers import Matcher, matcher, show
from simenv.scenario.values import plain_number

Wording = Matcher

_NUMBER = re.compile(
    r"""
    (?: (?<=USD|EUR|GBP|CNY|RMB) | (?<![A-Za-z0-9_\#.]) )  # not the end of a word or an id
    (?<![A-Za-z0-9][-/]) (?<!\d[:,])                       # nor of a date, a time or a longer number
    (?: \d{1,3}(?:,\d{3})+ | \d+ ) (?:\.\d+)?
    (?! [A-Za-z0-9_] | [-/:.]\d )                          # nor the start of one
    """,
    re.VERBOSE,
)
_IS_NUMBER = re.compile(r"(?:0|[1-9]\d*)(?:\.\d+)?")
_SPACED_LETTER = r"[^\W\u2e80-\u9fff]"
"""Only these have word boundaries: Chinese is written without spaces."""
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‑": "-", "‐": "-", "*": "", "`": ""})
_ITALICS = re.compile(r"\b__?|__?\b")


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
    expression = _as_whole_words(phrase)
    return Matcher(f"'{show(raw)}'", lambda text: expression.search(_plain(text)) is not None)


def numbers_in(text: str) -> list[Decimal]:
    return [Decimal(written.replace(",", "")) for written in _NUMBER.findall(_plain(text))]


def _as_whole_words(phrase: str) -> re.Pattern[str]:
    start = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase[0]) else ""
    end = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase[-1]) else ""
    return re.compile(start + "[-–]".join(map(re.escape, re.split("[-–]", phrase))) + end, re.IGNORECASE)


def _plain(text: str) -> str:
    return " ".join(_ITALICS.sub("", unicodedata.normalize("NFKC", text).translate(_PLAIN)).split())
