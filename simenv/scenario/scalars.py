"""A scalar without quotes: what it stands for, and the slips that YAML itself would let through or word badly."""

import json
import re
from dataclasses import dataclass
from typing import Any

from simenv.text import shorten

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_NULLS = {"null", "Null", "NULL", "~"}
_JSON_SCALAR = re.compile(r"true|false|(?:0|-?[1-9][0-9]{0,14}|-0(?=\.))(?:\.[0-9]{1,9})?")
_LISTS_THAT_MAY_BE_BLANK = {("tags",), ("faults",), ("events",), ("history",), ("waive",), ("tracked_metrics",)}
_STEPS = ("solution", "history")
_SENTENCES = ("script", "assertions", "twists")

_COMMENT = re.compile(r"[ \t]+(#[^\s#]\S*)")
_ID_AFTER_HASH = re.compile(r"\s*(#[A-Z]*-?\d\S*)")
_IN_CURLY_QUOTES = re.compile(r"[“„](?:[^“”]*|.*[“”])|‘(?:[^’]*|.*’)", re.DOTALL)
_SPLIT_AMOUNT = re.compile(r"[$€£¥]\d{1,3},\d{3}|(?<![\d.])\d{1,3},\d{3}\.\d")
_SPLIT_SENTENCE = re.compile(r", [a-z][\w']* \w")
_FULL_WIDTH_ENTRY = re.compile(r"，\s*[a-z_]+：")

_MENDS = {
    r"^ *\t": "Indent with spaces, not tabs.",
    r"^ *\u3000": "Indent with plain spaces, not full-width ones.",
    r"^```": "Remove the ``` lines.",
    r"^[ -]*[a-z_]+：|[{,] ?[a-z_]+：|，\s*[a-z_]+[:：]": "Write ':' and ',' for the full-width '：' and '，'.",
    r"[{\[][^\"']*\s#\S": "A '#' starts a comment. Put the value in quotes.",
    r"[{\[][^\"']*\$\{": "Inside braces, put a ${...} reference in quotes.",
    r": [*>]": "Put a matcher that starts with '*' or '>' in quotes.",
}


@dataclass(frozen=True, slots=True)
class Unquoted:
    text: str
    place: Place
    in_brackets: bool
    after: str
    """What follows on its line."""
    next_line: str

    def read(self) -> Any:
        """Text or None, as a rule. A slip raises ValueError."""
        if slip := self._lost_to_a_comment() or self._mispunctuated():
            raise ValueError(slip)
        if not self.text and (self.after.strip() or not _may_be_blank(self.place)):
            raise ValueError(self._why_blank())
        if self.text == "None":
            raise ValueError("'None' is text in YAML. Write null for nothing, or put the word in quotes.")
        if not self.text or self.text in _NULLS:
            return None
        return (
            json.loads(self.text) if _is_inside_a_value(self.place) and _JSON_SCALAR.fullmatch(self.text) else self.text
        )

    def _lost_to_a_comment(self) -> str | None:
        cut = _COMMENT.match(self.after)
        if cut and self.text and " " not in self.text:  # one word and a remark, unless that looks like an id
            cut = _ID_AFTER_HASH.match(self.after)
        if not self.after and " " in self.text and self.next_line.startswith("   "):  # a sentence that was wrapped
            cut = _ID_AFTER_HASH.match(self.next_line)
        return cut and (
            f"YAML drops '{shorten(cut[1])}' and the rest of the line as a comment. "
            "Put the value in quotes, or a space after the '#' of a real comment."
        )

    def _mispunctuated(self) -> str | None:
        text, shown = self.text, shorten(self.text, 40)
        if _IN_CURLY_QUOTES.fullmatch(text):
            return f'YAML keeps the curly quotes of {shown} as part of the text. Use straight ones (").'
        if not (self.in_brackets and text):
            return None
        if isinstance(self.place[-1], str) and _FULL_WIDTH_ENTRY.search(text):
            return "YAML takes the full-width '，' and '：' for text. Write ', ' and ': ', or put the text in quotes."
        amount = self.after.startswith(",") and _SPLIT_AMOUNT.search(text[-5:] + self.after[:6])
        is_sentence = len(self.place) > 1 and self.place[-2] in _SENTENCES and text[0].isupper() and text[-1].isalnum()
        if amount or (is_sentence and _SPLIT_SENTENCE.match(self.after)):
            return f"YAML ends the value at the comma after '{shown}'. Put each whole value in quotes."
        return None

    def _why_blank(self) -> str:
        key = self.place[-1] if self.place else None
        if not isinstance(key, str):
            return "this entry has no value. Give one, and quote text that holds '#'."
        if self.in_brackets and re.search(r"[:：]", key):
            return f"'{shorten(key)}' is read as one key. Write a plain colon and a space before the value."
        if mend := mend_for(self.next_line):
            return f"'{shorten(key)}' has no value. {mend}"
        return f"'{shorten(key)}' has no value. Give one ({{}} or [] for nothing), and quote text with a comma or '#'."


def mend_for(*lines: str) -> str | None:
    """What to do about lines that YAML could not read, where the cause shows."""
    return next((mend for line in lines for sign, mend in _MENDS.items() if re.search(sign, line[:500])), None)


def _may_be_blank(place: Place) -> bool:
    """A list whose entries are all commented out, or a call with no arguments."""
    return place in _LISTS_THAT_MAY_BE_BLANK or (len(place) == 3 and place[0] in _STEPS)


def _is_inside_a_value(place: Place) -> bool:
    """Within a JSON column or argument there may be no declared type, so the quotes tell `1` from `"1"`."""
    if not place or place[0] not in ("given", "events", *_STEPS):
        return False
    is_numbered = any(isinstance(step, int) for step in place[:3])  # a list's only entry may stand for the list
    return len(place) > 3 + is_numbered
