"""The items, counts, amounts and addresses in a customer's words."""

import re
from typing import Any

Item = dict[str, Any]
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "both": 2, "three": 3, "four": 4, "five": 5}
_COUNTS |= {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5}
_AMOUNT = re.compile(r"[$¥￥] ?(\d+(?:\.\d\d)?)|(\d+(?:\.\d\d)?) ?(?:dollars|bucks|美?元|块)|\b(\d+\.\d\d)\b")
_STREET = re.compile(r"(?<![\w$-])\d{1,5} [A-Z][^\n!?]{3,120}?\b\d{5}\b")
_CHINESE_STREET = re.compile(r"(?:改[成为到]|寄到|送到|地址是)[：: ]?([^，。！？\n]*\d[^，。！？\n]*)")


def items_named(text: str, items: list[Item]) -> list[Item]:
    """By their nouns, but "the floor lamp" rules out the other lamps."""
    text = text.lower()
    in_full = {_noun(item) for item in items if item["name"].lower() in text}
    return [item for item in items if (item["name"].lower() if _noun(item) in in_full else _noun(item)) in text]


def without_the_unharmed(text: str) -> str:
    """In "the lamp is fine, but the mug broke", only the mug is meant."""
    clauses = re.split(r"[.,;!?，。]|\bbut\b", text.lower())
    return ", ".join(clause for clause in clauses if not re.search(r"\b(?:fine|ok|okay|keep\w*)\b|没问题|完好", clause))


def count_of(text: str, item: Item) -> int | None:
    """How many of the item are meant, or None where the words leave that open."""
    text, noun, bought = text.lower(), re.escape(_noun(item)), int(item["quantity"])
    number = rf"\b({'|'.join(_COUNTS)}|\d)\b"
    if bought == 1 or re.search(rf"\ball (?:\w+ ){{0,3}}{noun}|\ball of them|全部|全都|都[碎坏破]", text):
        return bought
    for pattern in (
        rf"\b(?:return|refund|send back) {number}(?<!\ba)(?<!\ban)",
        rf"{number} of (?:the|them|my|those|these|\w+ {noun})",
        rf"{number} (?:(?:is|are|was|were|arrived|came) )",
        r"(?:有|其中|[碎坏破裂]了|退)([一两二三四五\d])[个只件条]",
        r"([一两二三四五\d])[个只件条]",
        rf"{number} (?:\w+ ){{0,2}}{noun}",
        rf"(?:quantity is |\n){number}",
    ):
        if found := re.search(pattern, text):
            return min(_COUNTS.get(found[1]) or int(found[1]), bought)
    share = (amount_in(text) or 0) / item["unit_price"]
    if share and share.is_integer():
        return min(int(share), bought)
    return 1 if re.search(rf"{noun}\b", text) else None


def amount_in(text: str) -> float | None:
    found = _AMOUNT.findall(text)
    return float("".join(found[-1])) if found else None


def address_in(text: str) -> str | None:
    found = _STREET.findall(text) or _CHINESE_STREET.findall(text)
    return found[-1].strip() if found else None


def _noun(item: Item) -> str:
    """The "mug" of "Stoneware mug", or the last character of a Chinese name."""
    name = str(item["name"]).lower()
    words = [word for word in name.split() if word not in ("set", "pack")] or [name]
    return words[-1].removesuffix("s") if name.isascii() else name.removesuffix("子")[-1]
