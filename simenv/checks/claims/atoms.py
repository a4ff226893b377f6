"""From text to atoms: the words, ids, amounts, marks and Chinese characters that it is made of."""

import re
import unicodedata
from decimal import Decimal

from simenv.checks.claims.numerals import in_digits

# Possessive quantifiers and bounds keep each attempt from rescanning the text.
_ATOM = re.compile(
    r"[A-Za-z]++(?=[ ,])|[A-Za-z]++(?![\w.+-]{0,64}@|[-_]?\d|_)|'s\b"
    r"|[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}+@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
    r"|[$€£¥] ?\d++(?:,\d{3})*+(?:\.\d++)?"
    r"|\d{1,12}+(?:,\d{3}){0,4}+(?:\.\d++)? ?(?:(?i:dollars?|bucks|usd|euros?|eur|yuan|rmb)\b|美元|美金|元|块钱?|€)"
    r"|\d{1,3}+(?:,\d{3}){0,4}+\.\d++|\d++\.\d++"
    r"|#?(?:[A-Za-z]{1,12}+[-_]){0,4}[A-Za-z]{0,24}+\d[A-Za-z0-9]*+(?:[-_][A-Za-z]{0,12}+\d[A-Za-z0-9]*+)*+"
    r"|[A-Za-z]++|[^\s*`_~]"
)
_AMOUNT = re.compile(
    r"[$€£¥] ?([\d,.]+)|([\d,.]+) ?(?:dollars?|bucks|usd|euros?|eur|yuan|rmb|[美元块€].?)|([\d,]+\.\d\d)"
)
_CONTRACTION = re.compile(r"(?i)can't|cannot|won't|let's|n't|'(?:ve|ll|re|m|d)\b|\bno\.(?= ?[#A-Z\d])")
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "let's": "let us", "n't": " not"}
_SPELLED_OUT |= {"'ve": " have", "'ll": " will", "'re": " are", "'m": " am", "'d": " would", "no.": "number"}
_PLAIN = str.maketrans("’‘“”「」‑‐", "''" + '""""' + "--")


def atoms_of(text: str) -> list[str]:
    return _ATOM.findall(in_digits(plain(text)))


def amount_of(atom: str) -> Decimal | None:
    money = _AMOUNT.fullmatch(atom.lower())
    return Decimal(money[money.lastindex or 0].replace(",", "")) if money else None


def plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("…", "—")).translate(_PLAIN)
        text = re.sub(r"(?<=\d),(?=\d\d ?€)", ".", text) if "€" in text else text
    text = text.replace(" - ", " — ").replace("-->", "→").replace("->", "→").replace("--", "—")
    if "'" in text or "annot" in text or "o." in text:
        return _CONTRACTION.sub(lambda found: _SPELLED_OUT.get(found[0].lower(), found[0]), text)
    return text
