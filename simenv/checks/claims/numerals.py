"""Amounts that are spelt out: "forty-five dollars" and 四十五元."""

import re

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_ONES.split(), 1)}
_VALUES |= {word: value * 10 for value, word in enumerate(_TENS.split(), 2)}
_VALUES |= {word: value for value, word in enumerate("零一二三四五六七八九")} | {"两": 2, "and": 0}
_SCALES = {"hundred": 100, "十": 10, "百": 100, "千": 1000}
_WORD = "|".join([*_ONES.split(), *_TENS.split(), "hundred(?: and)?"])
# An amount with cents, or with larger numerals than these, is left as it is, and so is not checked.
_SPELT = re.compile(
    rf"(?i)(?<!thousand )(?<!-)\b((?:(?:{_WORD})[ -]){{1,5}})(?=dollars\b(?! and))"
    r"|(?<![点万零一二两三四五六七八九十百千\d])([一二两三四五六七八九十][零一二三四五六七八九十百千]{0,6})(?=美?元(?![零一二三四五六七八九]))"
)


def in_digits(text: str) -> str:
    return _SPELT.sub(_digits, text) if "dollars" in text or "元" in text else text


def _digits(spelt: re.Match[str]) -> str:
    total = part = 0
    for word in re.findall(r"[a-z]+|[^ -]", spelt[0].lower()):
        if word in _SCALES:
            total, part = total + (part or 1) * _SCALES[word], 0
        else:
            part += _VALUES[word]
    is_clipped = re.search("[百千][一二三四五六七八九]$", spelt[0])  # 一百二 is 120
    return spelt[0] if is_clipped else f" {total + part} "
