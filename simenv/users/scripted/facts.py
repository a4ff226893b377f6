"""Which of the customer's facts a request is for."""

import re
from collections.abc import Iterable
from functools import lru_cache

from simenv.users.reading import Sentence, plain, words

_NUMBER = r" ?(?:id|number|no\b|#|reference|code)"
# By how a fact's name ends: the ways to ask for it, and its name in Chinese.
_KNOWN = {
    "email": (r"\be-?mail|邮箱|电子邮件", "邮箱"),
    "zip": (r"\bzip|\bpost(?:al)? ?code|邮编|邮政编码", "邮编"),
    "phone": (r"phone|\bmobile|\bcontact number|电话|手机", "电话"),
    "order id": (rf"\border{_NUMBER}|\b(?:which|what) (?:\w+ ){{0,3}}orders?\b|订单编?号|哪.{{0,2}}订单", "订单号"),
    "ticket id": (rf"\b(?:ticket|case){_NUMBER}|\bwhich (?:\w+ ){{0,3}}ticket|工单编?号|哪.{{0,2}}工单", "工单号"),
    "customer id": (rf"\b(?:customer|user|account){_NUMBER}|(?:客户|用户)(?:编号|号|id)", "客户编号"),
    "address": (r"(?<!mail )\baddress|\bwhere (?:\w+ ){0,6}(?:sent?|ship|deliver|go)|(?<!邮[箱件])地址|寄到哪", "地址"),
    "item": (r"\b(?:which|what) (?:\w+ ){0,3}(?:item|product)|\b(?:item|product) name|哪.{0,2}商品", "商品"),
    "name": (r"\b(?:your|full|first|last) name|姓名|名字", "姓名"),
    "amount": (r"\bamount|\bhow much|金额|多少钱", "金额"),
    "quantity": (r"\bquantity|\bhow many|数量|几[个件只]", "数量"),
    "reason": (r"\breason|\bwhy\b|\bwhat (?:happened|is wrong|went wrong)|原因|为什么|理由", "原因"),
    "date of birth": (r"\bbirth|\bdob\b|生日|出生", "出生日期"),
}
_ALIASES = {
    "email address": "email",
    "zip code": "zip",
    "zipcode": "zip",
    "postcode": "zip",
    "postal code": "zip",
    "phone id": "phone",
    "order": "order id",
    "ticket": "ticket id",
    "user id": "customer id",
    "product": "item",
    "item name": "item",
    "dob": "date of birth",
}
_CREDENTIALS = ("email", "zip")
_IDENTITY = words(r"\b(?:verify|confirm|authenticate|prove)\b.{0,20}\b(?:identity|account|who you are|yourself)|身份")
_WHOLE_ADDRESS = words(
    r"\b(?:new|full|complete|correct|updated) (?:\w+ )?address|\bstreet\b|\bcity\b|[新细整]的?(?:收货)?地址"
)
_POINTS_BACK = words(r"\b(?:these|those|them|both|that information|this information)\b|这些|以上")


def asked_for(names: Iterable[str], requests: list[Sentence], message: list[Sentence]) -> list[str]:
    """The names that these requests ask for, in the order given."""
    text = " ".join(request.whole for request in requests)
    by_topic: dict[str, list[str]] = {}
    for name in names:
        by_topic.setdefault(_topic(name), []).append(name)
    topics = [topic for topic in by_topic if _pattern(topic).search(text)]
    if not topics and _POINTS_BACK.search(text):
        text = " ".join(sentence.whole for sentence in message)
        topics = [topic for topic in by_topic if _pattern(topic).search(text)]
    if _IDENTITY.search(text):
        proofs = [topic for topic in by_topic if topic in _CREDENTIALS]
        topics += proofs or [topic for topic in by_topic if topic in ("name", "phone", "customer id", "date of birth")]
    elif "email" not in topics and _WHOLE_ADDRESS.search(text):  # the zip code that is meant is the address's own
        topics = [topic for topic in topics if topic != "zip"]
    return [name for topic in by_topic if topic in topics for name in _closest(by_topic[topic], topic, text)]


def is_credential(name: str) -> bool:
    return _topic(name) in _CREDENTIALS


def credentials_lacking(names: Iterable[str], requests: list[Sentence]) -> bool:
    """Whether the requests are for an email address or a zip code that is not among these names."""
    text, topics = " ".join(request.whole for request in requests), set(map(_topic, names))
    return any(topic not in topics and _pattern(topic).search(text) for topic in _CREDENTIALS)


def is_specific(question: Sentence) -> bool:
    """As against "Huh?", which no scenario could have an answer to."""
    length = len(re.findall(r"[a-z]+|[一-鿿]{2}", question.whole))
    return length > 2 or any(_pattern(topic).search(question.whole) for topic in _KNOWN)


def label(name: str, language: str) -> str:
    topic = _topic(name)
    if language == "zh" and topic in _KNOWN:
        return ("新" if name.startswith("new") else "") + _KNOWN[topic][1]
    return re.sub(r"\bzip$", "zip code", name.replace("_", " "))


@lru_cache(maxsize=1024)
def _topic(name: str) -> str:
    """`new_address`, "the address" and 地址 are all about an address."""
    text = re.sub(r"\b(?:number|no|ids)$", "id", re.sub(r"^(?:the|my|your|their) | ?\d+$", "", plain(_spaced(name))))
    for ending in sorted([*_KNOWN, *_ALIASES], key=len, reverse=True):
        if f" {text}".endswith(f" {ending}") and (
            ending != "name" or re.fullmatch(r"(?:full |first |last )?name", text)
        ):
            return _ALIASES.get(ending, ending)
    return next((topic for topic in _KNOWN if not text.isascii() and _pattern(topic).search(text)), text)


@lru_cache(maxsize=1024)
def _pattern(topic: str) -> re.Pattern[str]:
    if topic in _KNOWN:
        return words(_KNOWN[topic][0])
    thing = re.escape(topic.removesuffix(" id"))
    if topic.endswith(" id"):
        return words(rf"\b{thing}{_NUMBER}|\b(?:which|what) {thing}")
    return words(rf"\b{thing}" if topic.isascii() else thing)


def _closest(names: list[str], topic: str, text: str) -> list[str]:
    """Of `address` and `new_address`, the one whose other words the request has too."""
    extra = {name: set(_spaced(name).split()) - {*topic.split(), "the", "number"} for name in names}
    named = [name for name in names if extra[name] and all(word in text for word in extra[name])]
    return named or [name for name in names if not extra[name]] or names


def _spaced(name: str) -> str:
    return name.replace("_", " ").replace("-", "")
