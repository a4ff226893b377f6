"""The forms that a declared word takes in a sentence."""

import re
from collections.abc import Iterator

from simenv.checks.claims import words
from simenv.world.speech import listed

_IRREGULAR_PASTS = frozenset(listed(",".join(words.IRREGULAR.values())))


def is_chinese(text: str) -> bool:
    return "\u3400" <= text[0] <= "\u9fff"


def forms(verb: str) -> Iterator[tuple[str, str]]:
    if is_chinese(verb):
        yield "verb", verb
        return
    yield "base", verb
    stem, space, rest = verb.partition(" ")
    # A spelling that does not exist does no harm, so both "canceled" and "cancelled" are made.
    regular = [re.sub("(?<![aeiou])y$", "i", stem).removesuffix("e") + "ed", stem + stem[-1] + "ed"]
    for past in listed(words.IRREGULAR[stem]) if stem in words.IRREGULAR else regular:
        yield "past", past + space + rest


def gerunds(verb: str) -> list[str]:
    return [verb.removesuffix("e") + "ing", verb + verb[-1] + "ing"] if verb.isascii() and " " not in verb else []


def form_of(sign: str) -> str:
    if is_chinese(sign):
        return "state" if sign.startswith(("待", "在", "正在", "未")) or sign.endswith(("中", "状态")) else "verb"
    first = sign.split()[0]
    return "past" if first.endswith("ed") or first in _IRREGULAR_PASTS else "state"
