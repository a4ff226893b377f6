"""Value matchers, the same wherever a scenario says what a value should be."""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal, InvalidOperation
from fnmatch import translate
from typing import Any

from simenv import limits
from simenv.errors import unknown
from simenv.scenario.values import ANY, ValueType, plain_number
from simenv.text import shorten

Test = Callable[[Any], bool]

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_COMPARISON = re.compile(r"(<=|>=|!=|==|<|>|≤|≥|≠)\s*(.+)", re.DOTALL)
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "lt": "<", "lte": "<=", "max": "<=", "gt": ">", "gte": ">=", "min": ">="}
_MEANT_AS_A_MATCHER = re.compile(r"present|/.+/|(?:re|regex|glob):.+")
_KEYWORDS = ("equals", "not", "one_of", "glob", "regex", "contains", "present", "unordered", "all_of")


@dataclass(frozen=True)
class Matcher:
    """Tests a value in its JSON form, as records hold it."""

    text: str
    test: Test

    def __call__(self, value: Any) -> bool:
        try:
            return self.test(value)
        except (ValueError, TypeError, ArithmeticError):  # a value of another type matches nothing
            return False


@dataclass(frozen=True)
class Pattern:
    """Matchers by column or parameter name."""

    matchers: Mapping[str, Matcher]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """What a parameter that was left out stands for."""

    def __call__(self, values: Mapping[str, Any]) -> bool:
        return not self.misses(values)

    def misses(self, values: Mapping[str, Any]) -> list[str]:
        return [
            name
            for name, matcher in self.matchers.items()
            if not matcher(self.defaults.get(name) if values.get(name) is None else values[name])
        ]

    def __str__(self) -> str:
        return "{" + ", ".join(f"{name}: {matcher.text}" for name, matcher in self.matchers.items()) + "}"


def matcher(raw: Any, kind: ValueType = ANY, now: datetime | None = None) -> Matcher:
    """Compile what a scenario wrote. Raises ValueError for a matcher that no value of the type could meet."""
    plain = raw["equals"] if isinstance(raw, dict) and raw.keys() == {"equals"} else raw
    compiled = Matcher(show(plain), _Compiler(kind, now).compile(raw))
    if kind.choices and not any(map(compiled, [*kind.choices, None])):
        raise ValueError(f"{compiled.text} matches none of: {', '.join(kind.choices)}")
    return compiled


def is_a_matcher(raw: Any) -> bool:
    return isinstance(raw, str) and bool("*" in raw or _COMPARISON.fullmatch(raw))


def only_matchers(raw: Any) -> Any:
    """For a value that is never a mapping: a mistyped matcher would be taken for one, and match nothing."""
    if isinstance(raw, list):
        for part in raw:
            only_matchers(part)
    if isinstance(raw, dict):
        for word, operand in raw.items():
            if word not in _KEYWORDS:
                raise ValueError(unknown("matcher", word, _KEYWORDS) + ' Write a comparison like "<=100".')
            only_matchers(operand)
    return raw


def show(value: Any) -> str:
    return shorten(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str), 200)


@dataclass(frozen=True)
class _Compiler:
    kind: ValueType
    now: datetime | None

    def compile(self, raw: Any) -> Test:
        if isinstance(raw, dict) and raw and (self.kind.is_scalar or set(raw) <= set(_KEYWORDS)):
            return self.every([self.keyword(word, operand) for word, operand in raw.items()])
        if isinstance(raw, list) and self.kind.is_scalar:
            return self.keyword("one_of", raw)
        if isinstance(raw, str):
            if comparison := _COMPARISON.fullmatch(raw):
                return self.comparison(*comparison.groups())
            if "*" in raw:
                return self.keyword("glob", raw)
            if self.kind.base is str and _MEANT_AS_A_MATCHER.fullmatch(raw):
                forms = "{present: true}, {regex: ...} or {glob: ...}; for this very text, {equals: ...}"
                raise ValueError(f"'{shorten(raw)}' would be compared as text. Write {forms}")
        return self.equals(raw)

    def keyword(self, word: str, operand: Any) -> Test:
        match word, operand:
            case "equals", _:
                return self.equals(operand)
            case "not", _:
                negated = matcher(operand, self.kind, self.now)
                return lambda value: not negated(value)
            case "one_of" | "in", [_, *_]:
                options = [matcher(option, self.kind, self.now) for option in operand]
                return lambda value: any(option(value) for option in options)
            case "all_of", [_, *_]:
                return self.every([self.compile(part) for part in operand])
            case "unordered", list():
                return lambda value: isinstance(value, list) and _same_items(operand, value)
            case "present", _:
                wanted = ValueType(bool).read(operand)
                return lambda value: (value not in (None, "")) == wanted
            case "glob" | "regex" | "contains", str() | int():
                return _text_test(word, str(operand))
        if word in _SIGNS or word in _ORDERINGS:
            return self.comparison(word, str(operand))
        if word not in _KEYWORDS:
            raise ValueError(unknown("matcher", word, _KEYWORDS))
        takes = "text" if word in ("glob", "regex", "contains") else "a list of values"
        raise ValueError(f"'{word}' takes {takes}")

    @staticmethod
    def every(tests: list[Test]) -> Test:
        return lambda value: all(test(value) for test in tests)

    def equals(self, raw: Any) -> Test:
        if raw is None:
            return lambda value: value is None
        if not self.kind.is_scalar:
            return lambda value: _same(raw, value)
        wanted = self.kind.read(raw, self.now)
        return lambda value: value is not None and self.kind.read(value) == wanted

    def comparison(self, sign: str, operand: str) -> Test:
        sign = _SIGNS.get(sign, sign)
        if sign in ("==", "!="):
            return self.keyword("equals", operand) if sign == "==" else self.keyword("not", {"equals": operand})
        if self.kind.is_time:
            time = self.kind.read(operand, self.now)
            return lambda value: value is not None and _ORDERINGS[sign](self.kind.read(value), time)
        if self.kind.is_scalar and not self.kind.is_number:
            raise ValueError(f"'{sign}' compares numbers and times only. For this very text, write {{equals: ...}}")
        bound = _number(operand)
        return lambda value: _ORDERINGS[sign](_number(value), bound)


def _text_test(word: str, operand: str) -> Test:
    if word == "regex":
        search = _timed_search(operand)
    else:  # neither of these can backtrack far
        search = re.compile(r"\A" + translate(operand) if word == "glob" else re.escape(operand), re.IGNORECASE).search

    def test(value: Any) -> bool:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return value is not None and search(text) is not None

    return test


def _timed_search(expression: str) -> Callable[[str], object]:
    import regex  # `re` can't be stopped

    if math.prod(map(float, re.findall(r"\{(\d{3,})", expression))) > limits.REGEX_REPEATS:  # each is written out
        raise ValueError(f"'{shorten(expression)}' repeats more than the limit of {limits.REGEX_REPEATS:,} times")
    try:
        compiled = regex.compile(expression)
    except (regex.error, OverflowError, RecursionError) as error:
        raise ValueError(f"'{shorten(expression)}' is not a regular expression: {error}") from None

    def search(text: str) -> object:
        try:
            return compiled.search(text, timeout=limits.REGEX_SECONDS, concurrent=False)
        except TimeoutError:
            limit = f"{limits.REGEX_SECONDS:g} seconds"
            raise TimeoutError(f"the regex '{shorten(expression)}' ran past the limit of {limit}") from None

    return search


def _number(value: Any) -> Decimal:
    try:
        number = Decimal(plain_number(str(value)))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite():
        raise ValueError(f"'{shorten(str(value))}' is not a number")
    return number


def _same(raw: Any, value: Any) -> bool:
    """Equality where no type is declared: what was written is read as the type of the value that it meets."""
    match value:
        case dict():
            return isinstance(raw, dict) and raw.keys() == value.keys() and all(_same(raw[k], value[k]) for k in raw)
        case list():
            return isinstance(raw, list) and len(raw) == len(value) and all(map(_same, raw, value))
        case bool():
            return str(raw).lower() in (("true", "yes") if value else ("false", "no"))
        case int() | float():
            try:
                return _number(raw) == _number(value)
            except ValueError:
                return False
    return bool(raw == value)


def _same_items(written: list[Any], values: list[Any]) -> bool:
    left = sorted(values, key=_likely_order)  # so that each item's match is near the front
    for raw in sorted(written, key=_likely_order):
        index = next((index for index, value in enumerate(left) if _same(raw, value)), None)
        if index is None:
            return False
        del left[index]
    return not left


def _likely_order(value: Any) -> tuple[Decimal, str]:
    if isinstance(value, list):
        return _likely_order(value[0] if value else "")
    try:
        return _number(value), ""
    except ValueError:
        return Decimal(), str(value).lower()
