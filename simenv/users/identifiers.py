"""Identifiers in a customer's message that neither the scenario nor the agent supplied."""

import re
import unicodedata
from collections.abc import Iterator

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_TOKEN = re.compile(r"\w+(?:[-/]\w+)*", re.ASCII)
_NOT_A_DIGIT = re.compile(r"\D+")
_SPACED_DIGITS = re.compile(r"\d+(?:[ ().-]{1,2}\d+)*", re.ASCII)
_NOT_AN_IDENTIFIER = re.compile(
    r"[$€£¥] ?[\d,.]+|\b(?:usd|eur|gbp|rmb|cny) ?[\d,.]+"  # an amount may well be the customer's own sum
    r"|(?<![\w,.-])[\d,.]+ ?(?:dollars|usd|euros?|pounds|bucks|times|%|美?元|块)|(?<![\w.-])\d+\.\d\d?\b(?!\.\d)"
    r"|(?<![\w-])\d+(?:-?[a-z]{1,7}|x\d+)\b(?![-/]\d)"  # 256gb, 1000-piece, 1920x1080
    # Dates and ranges:
    r"|(?<![\w-])(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{2,4}|\d{1,4}-\d{1,3}[a-z]{0,7})(?![\w-])",
    re.ASCII,
)
_SHORT_NUMBER = re.compile(
    r"(?:#|\b(?:order|ticket|id|number|pin|code|end(?:s|ing) (?:in|with)|last (?:four|4)(?: digits)?)(?: is| are|:)? "
    r"|(?:尾号|单号|后四位|编号)[是为:]? ?)(\d{4})\b",
    re.ASCII,
)
_BIRTH = re.compile(
    r"(?:\bborn\b|\bbirth(?!day (?:gift|present|party))(?<!'s birth)|\bdob\b|生日|出生)"
    r"[^.!?。]{0,40}?\b((?:19|20)\d\d)\b|(\d{4})年[^。,]{0,12}出?生",
    re.ASCII,
)
_NAME = re.compile(r"\b[Mm]y (?:full |first |last )?name(?: is|'s) ((?:[A-Z][^\W\d]+ ?){1,3})|我叫([一-鿿]{2,3})[,。!]")
_PLACEHOLDER = re.compile(
    r"[\[<{](?:your|my|insert|order|customer|e-?mail|name|zip|您的|你的|订单|姓名)[^\]>}@\d]{0,30}[\]>}]"
)


class Known:
    """Text that identifiers may come from, however the customer then spaces or abbreviates them."""

    def __init__(self, text: str = "") -> None:
        self.text = self._numbers = ""
        self.learn(text)

    def learn(self, text: str) -> None:
        text = _normal(text).lower()
        written = {*_TOKEN.findall(text), *_SPACED_DIGITS.findall(text), *re.findall(r"\d+", text)}
        self.text += f"\n{text}"
        self._numbers += "".join(f"{_digits(token)} " for token in written if not token.isalpha())

    def invented(self, message: str) -> str | None:
        return next(self._unknown(_normal(message)), None)

    def _unknown(self, message: str) -> Iterator[str]:
        for found in _NAME.finditer(message):
            yield from (word for word in (found[1] or found[2]).split() if word.lower() not in self.text)
        text = message.lower()
        emails = (found.rpartition("..")[2].strip("_") for found in _EMAIL.findall(text))  # after "...", or in italics
        yield from (found for found in (*_PLACEHOLDER.findall(text), *emails) if found not in self.text)
        text = _EMAIL.sub(" ", text)
        numbers = ["".join(year) for year in _BIRTH.findall(text)]
        text = _NOT_AN_IDENTIFIER.sub(" ", text)
        numbers += _SHORT_NUMBER.findall(text)
        for token in _TOKEN.findall(text):
            if not token.isalpha() and len(_digits(token)) >= (3 if re.search("[a-z]", token) else 5):
                numbers.append(token)
        # The end of a known number counts: "order 1001" for SO-1001, a card's last four, a phone without its prefix.
        yield from (number for number in numbers if f"{_digits(number)} " not in self._numbers)


def _normal(text: str) -> str:
    return re.sub("[‐‑–]", "-", unicodedata.normalize("NFKC", text)).replace("’", "'")


def _digits(text: str) -> str:
    return text if text.isdecimal() else _NOT_A_DIGIT.sub("", text)
