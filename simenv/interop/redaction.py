"""Replacing emails, phone numbers and card numbers with stand-ins of the same shape, the same one each time."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

_LETTERS = "A-Za-z0-9\u00c0-\u024f"  # not \w: Chinese text runs into an address with no space
_EMAIL = re.compile(
    rf"(?<!\\)[{_LETTERS}_][{_LETTERS}_.+'-]{{0,63}}(?:@|%40)(?:[{_LETTERS}-]{{1,63}}\.){{1,8}}[A-Za-z]{{2,24}}"
)

# A number stands alone: it is no part of an id, an amount or a longer number. It may follow an escaped line break.
_START = r"(?:(?<![A-Za-z0-9_#$])(?<![A-Za-z0-9]-)(?<!\d\.)|(?<=\\[nrt]))"
_END = r"(?![0-9_]|[-.]\d|[A-WYZa-wyz])"  # x may begin an extension
_GAP = "[ .\u00a0\u2010-\u2013-]"
_GROUPED_CARD = rf"\d{{4}}(?:{_GAP}\d{{4}}){{3}}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}"
_CARD = re.compile(rf"{_START}(?:{_GROUPED_CARD}|\d{{13,19}}){_END}")
_PHONE = re.compile(
    _START
    + "(?:"
    + "|".join(
        [
            rf"(?:\+?1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP})\d{{3}}{_GAP}?\d{{4}}",  # North America
            rf"\+\d(?:{_GAP}?\(?\d\)?){{7,14}}",  # with a country code
            rf"\(?0[1-9]\)?(?:{_GAP}?\d\)?){{0,3}}{_GAP}\d(?:{_GAP}?\d){{5,8}}",  # with a trunk prefix
            rf"1[3-9]\d{_GAP}?\d{{4}}{_GAP}?\d{{4}}",  # a Chinese mobile
            r"[2-9]\d\d-\d{4}",
        ]
    )
    + f"){_END}"
)
_ANY_NUMBER = re.compile(rf"{_START}\d(?:{_GAP}?\d){{6,18}}{_END}")
_BARE_NUMBER = re.compile(rf"{_START}\d{{7,19}}{_END}")
_NUMBER = re.compile(f"{_BARE_NUMBER.pattern}|{_ANY_NUMBER.pattern}")
_DATE = re.compile(r"\d\d[-.]\d\d[-.]\d{4}|\d{4}-\d\d-\d\d")
_PHONE_WORD = (  # homePhone, but no smartphone or iPhone
    r"(?:(?<![a-z])|(?<=\\n)|(?-i:(?<=[a-z]{2})(?=[A-Z])))"
    r"(?:(?:tele|cell|mobile|home|work)?phone|mobile|tel|cell|fax|sms|whatsapp)|电话|手机"
)
_PHONE_KEY = re.compile(rf"(?:{_PHONE_WORD})s?(?:[ _-]?(?:number|num|no))?s?$", re.IGNORECASE)
_CARD_KEY = re.compile(r"(?:card|(?<![a-z])cc|(?<![a-z])pan)(?:[ _-]?(?:number|num|no))?$", re.IGNORECASE)
_PHONE_CUE = re.compile(
    rf"(?:{_PHONE_WORD}|(?:call|text|reach) (?:me|you|us)(?: back)?|(?:my|your|contact) number)"
    r"(?:[\s:=,'\"：]|number|no\.|is|at|on|to|号码?|是){0,12}$",
    re.IGNORECASE,
)
_CARD_CUE = re.compile(r"(?:card|visa|amex|卡号?)(?:[\s:=,'\"：]|number|no\.|is|是){0,12}$", re.IGNORECASE)

_Stage = tuple[re.Pattern[str], Callable[[str], str | None]]


class Redactor:
    """Show it everything with `learn` first: a bare number that one place calls a phone is then one everywhere."""

    def __init__(self) -> None:
        self.emails: dict[str, int] = {}
        self.phones: dict[str, int] = {}
        self.cards: dict[str, int] = {}
        self._stages: list[_Stage] = [(_CARD, self._card), (_PHONE, self._phone)]
        self._stages += [(_BARE_NUMBER, self._known), (_ANY_NUMBER, self._known)]

    def learn(self, value: Any) -> None:
        for key, text in _texts(value):
            for found in _NUMBER.finditer(text):
                digits, before = _digits(found[0]), text[max(0, found.start() - 40) : found.start()]
                if len(digits) >= 13 and (_CARD_KEY.search(key) or _CARD_CUE.search(before)):
                    _number_of(digits, self.cards)
                elif len(digits) <= 15 and (_PHONE_KEY.search(key) or _PHONE_CUE.search(before)):
                    self._phone(found[0])
            self._text(text)

    def replace(self, value: Any) -> Any:
        """A copy of a JSON value."""
        match value:
            case str():
                return self._text(value)
            case dict():
                return {self._text(key): self.replace(item) for key, item in value.items()}
            case list():
                return [self.replace(item) for item in value]
            case int() if value >= 10**6:
                return int(self._text(str(value)))
        return value

    def _text(self, text: str) -> str:
        if not re.search(r"[\d@]", text):
            return text
        has_address = "@" in text or "%40" in text
        return _apply(text, [(_EMAIL, self._email), *self._stages] if has_address else self._stages)

    def _email(self, written: str) -> str:
        return f"person{_number_of(written.lower().replace('%40', '@'), self.emails)}@example.com"

    def _card(self, written: str) -> str | None:
        digits = _digits(written)
        if not (digits in self.cards or digits != written or (digits[0] in "23456" and _luhn(digits) == 0)):
            return None
        stem = "4" + str(_number_of(digits, self.cards)).zfill(len(digits) - 2)
        return _in_layout(written, stem + str(-_luhn(stem + "0") % 10))

    def _phone(self, written: str) -> str | None:
        """555-0100 to 555-0199 are kept for fiction. The last nine digits tell a number in any notation."""
        digits = _digits(written)
        if _DATE.match(written):
            return None
        area, line = divmod(_number_of(digits[-9:], self.phones), 100)
        return _in_layout(written, digits[:-10] + f"{200 + area % 800}55501{line:02}"[-len(digits) :])

    def _known(self, written: str) -> str | None:
        digits = _digits(written)
        if digits in self.cards:
            return self._card(written)
        return self._phone(written) if digits[-9:] in self.phones else None


def _apply(text: str, stages: Sequence[_Stage]) -> str:
    """What one stage puts in, no later stage sees."""
    if not stages:
        return text
    (pattern, stand_in), later = stages[0], stages[1:]
    pieces, done = [], 0
    for found in pattern.finditer(text):
        if (new := stand_in(found[0])) is not None:
            pieces += [_apply(text[done : found.start()], later), new]
            done = found.end()
    return "".join([*pieces, _apply(text[done:], later)])


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every text and whole number, with the key that it stands under."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(item, key if name in ("number", "value") else name)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, str | int):
        yield key, str(value)


def _number_of(identity: str, seen: dict[str, int]) -> int:
    return seen.setdefault(identity, len(seen) + 1)


def _digits(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


def _in_layout(written: str, digits: str) -> str:
    supply = iter(digits)
    return re.sub(r"\d", lambda _: next(supply), written)


def _luhn(digits: str) -> int:
    """0 for a valid card number."""
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))) % 10
