"""What an agent's message asks of the customer, in English or Chinese."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["confirm", "offer", "whether", "open", "invitation", "closing", "holding", "statement"]
"""An `offer` expects no answer, `whether` asks if something is so, and an `invitation` is "How can I help?"."""


def words(*alternatives: str) -> re.Pattern[str]:
    """For text in lower case. Word boundaries are ASCII ones, so that they hold next to Chinese too."""
    return re.compile("|".join(alternatives), re.ASCII)


_LIST_ITEM = re.compile(r"\s*(?:[-*•]\s|\d{1,2}(?:[.)]\s|、))\s*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?!\(?y(?:es\b|/n))|(?<=[。！？])")
_YES_OR_NO = words(r"\(?\b(?:yes ?(?:/|or) ?no|y ?/ ?n)\b\)?", r"\(?是 ?[/或] ?否\)?")
_MORE = words(
    r"\b(?:anything|something) (?:else|more|further)\b",
    r"\b(?:any|some) (?:other|more|further|additional)\b|\b(?:what|how) else\b|\bwill that be all\b|\bis that all\b",
    r"\b(?:further|other|more|additional) (?:help|assistance|questions?|requests?|concerns?)\b|\bassist you further\?",
    r"\bdo you understand\?|\b(?:that|this) (?:make sense|help|clear|answer your \w+)\?",
    r"\bhow (?:was|would you rate) (?:my|our)\b",
    r"还有(?:什么|其他|其它|别的)|(?:其他|其它|别的)(?:问题|需要|可以|帮助|事)|还需要(?:什么|其他|别的)",
)
_OR_MORE = re.compile(
    rf"(?:,? \b(?:or|and)\b|，?(?:或者?|还是))(?:(?!\bor\b).){{0,60}}?(?:{_MORE.pattern}).*", re.ASCII
)
_INVITATION = words(
    r"\b(?:how|what) (?:can|may|could) (?:i|we) (?:help|assist|do)\b|\bwhat (?:do you need|brings you)\b",
    r"\bwhat do you mean\b|\bsay that again\b|\bhow are you\b|\bbe of (?:service|help|assistance)\b",
    r"\bi (?:can )?(?:do|get|help you with) (?:for you|today)\b|\bwhat (?:would|do) you (?:like|want)\?",
    r"\b(?:clarify|explain|restate|repeat)(?: (?:that|your (?:request|question)|what you \w+))?[?.]",
    r"\btell me more\b|\bmore (?:details?|information|specific|context)\b|\b(?:rephrase|elaborate|repeat that)\b",
    r"\bwhat(?: is|'s| seems to be) the (?:problem|issue|matter)\b|\bwhat would you like (?:me )?to do\b",
    r"\bhow (?:would you like|you'd like|you would like) (?:me )?to proceed\b",
    r"有什么(?:可以|能|需要)|需要什么帮助|什么问题|(?:详细|具体)(?:说|描述)",
)
_DEED = "refund|cancel|cancellation|return|change|exchange|issue|process|update"
_CONFIRM = words(
    r"\b(?:would|do) you (?:still |also |rather )?(?:like|want|wish|prefer|rather|agree|confirm|approve|accept)\b",
    r"\b(?:shall|should) (?:i|we)\b|^want me to\b|\bare you (?:sure|happy|ok|okay)\b",
    r"\b(?:can|may) (?:i|we) (?!have|get|ask|know|take|please|confirm|verify)",
    r"\b(?:correct|right|ok|okay|alright|acceptable|good|fine|proceed|go ahead|continue|confirm)(?: \w+ you)?\?",
    r"\b(?:does|would|will) (?:that|this) work\b|\b(?:is|are) (?:this|that|these|it) the\b|\b(?:do|did) you mean\b",
    r"\bconfirm(?: (?:that|if|whether|you|this|these|so|to|and"
    r"|before|by|with|the (?:details|above|following))\b|[.!:,]|$)",
    r"\b(?:reply|say|type|answer|respond)(?: with)? \W?(?:yes|confirm)",
    r"\byour (?:confirmation|approval|go-ahead|ok|okay|permission|consent)\b|\bdo you (?:authori[sz]e|consent)\b",
    r"\b(?:is|would) (?:it|that)(?: be)? (?:ok|okay|alright|all right|fine)\b|^(?:want|ready|happy|ok|okay) .*\?",
    rf"(?:\bconfirm the |^(?=.*\?))(?:{_DEED})\b(?! (?:reason|method|address|number|id|amount(?! of)|quantity))",
    r"是否(?:现在)?[为帮给]您",
    r"是否(?:需要|要|同意|确认|继续|正确|希望|愿意)|要不要|(?:可以|好|对|行|正确)吗",
    r"回复.?(?:是|确认)|请您?确认(?:[。！：，]|是否|以上|$)",
    r"(?:需要|要|希望|确认|确定|同意|继续|愿意|是指)[^。]{0,60}吗|还是[^。]{0,60}？",
)
_PLAINLY_CONFIRM = words(
    r"\bplease confirm(?: [^.,]{0,20})?(?:,| (?:that|if|whether|all|these)\b)|^(?:just |please )?reply \W?yes",
    r"\bis (?:all )?(?:this|that|everything) correct\b|^would you like (?:me )?to proceed\b",
    r"\bhow does (?:that|this) sound\b",
)
_WANTS_FACTS = words(r"\b(?:please|you) (?:provide|share|give)\b|\bconfirm (?:your|which|the e-?mail)\b|请提供")
_FALLBACK = words(r"if you (?:don't|do not|can't|cannot|need|have)\b|如果")
_OFFER = words(
    r"\bif you(?:'d| would)? (?:like|want|prefer|wish)(?: me to\b|, i\b| to (?:proceed|go ahead)\b)",
    r"^(?:once|if|when|as soon as) you (?:confirm|approve|agree)\b|\bjust say the word\b",
    r"\bi can\b.{0,120}\bif you(?:'d| would)? (?:like|want|prefer|wish)\b|如果?您?(?:需要|愿意|希望)，我可以",
)
_CONDITION = words(r"^(?:if|should you|once|when|in case|otherwise|feel free)\b|\b(?:know|out|us) if\b|^如|随时")
_REQUEST = words(
    r"\b(?:please|kindly)(?: \w+)? (?:provide|give|send|share"
    r"|tell|confirm|verify|enter|specify|describe|supply|reply)\b",
    r"\bplease check (?:them|and|(?:your|the) (?:zip|post|order (?:number|id)|e-?mail (?:address|and zip)))",
    r"\b(?:please|kindly) (?:double-check|choose|select|pick|clarify|state|re-?enter)\b",
    r"\b(?:i|we)(?:'ll| will|'d| would)?(?: \w+)? (?:need|require)\b(?! to (?!verify|confirm|know|ask|authenticate))",
    r"\b(?:could|can|would) you\b|\blet me know (?:wh|how|the|your)|^(?:provide|give|send|tell|enter|share|confirm)\b",
    r"\b(?:required|needed)[.!:]?$|, (?:send|provide|enter|share|give me|tell me)\b",
    r" please[.!]?$|请您?(?:先|再|重新)?(?:提供|告诉|告知|输入|确认|核对|说明|描述|选择|问)|麻烦您?(?:提供|告)",
    r"需要您?(?:先)?(?:提供|验证|核实|核对|您的)",
)
_WH = words(
    r"(?:^|[,:;] |\b(?:me|know|confirm|specify|clarify|and) )(?:what|which|where|when|why|how|who)\b|哪|什么|多少|几"
)
_WHETHER = words(
    r"(?:^|, )(?:is|are|was|were|did|do|does|have|has)\b(?! you (?:have|know|remember|happen))", r"是不是|是否"
)
_POLITE = words(r"提供|告诉|告知|记得|知道")
_HOLDING = words(
    r"\b(?:one|a) (?:moment|second|minute|sec)\b|\b(?:hold on|please hold|please wait|bear with me|hang on)\b",
    r"\b(?:let me|i'll|i will|i'm going to|i am going to) (?:now "
    r"|just |first )?(?:check|look|verify|see|pull|process)\b",
    r"稍等|稍候|我(?:先|来|马上|这就)(?:为您|帮您)?(?:查|核|处理)|正在(?:为您)?(?:查|核)",
)
_BEFORE_FACTS = words(r"^(?!.*\byou(?:'d| would)? (?:want|like|wish)\b).*[:：]$")
"""As in "Please confirm:", where the names of facts follow."""
_EDGE = 6_000
"""Of a very long message, only this many characters at each end are read."""


@dataclass(frozen=True)
class Sentence:
    text: str
    """In lower case and without markdown."""
    items: tuple[str, ...]
    """The list that follows it."""
    kind: Kind

    @property
    def whole(self) -> str:
        return "; ".join((self.text, *self.items))

    @property
    def wants_a_fact(self) -> bool:
        return self.kind == "open" and any(pattern.search(self.text) for pattern in (_WH, _WANTS_FACTS, _POLITE))


def plain(text: str) -> str:
    text = text.lower().replace("’", "'").replace("（", "(").replace("）", ")")
    return " ".join(re.sub(r"[*`“”\"]", "", text).split())


def read(message: str) -> list[Sentence]:
    if len(message) > 2 * _EDGE:
        message = f"{message[:_EDGE]}\n{message[-_EDGE:]}"
    sentences = []
    for text, items in _split(message):
        bare = _YES_OR_NO.sub("", _OR_MORE.sub("?" if text.endswith(("?", "？")) else ".", text)).strip()
        kind = "confirm" if _YES_OR_NO.search(text) else _kind(bare)
        if kind == "confirm" and items and not re.search(r"\d|\byou\b|proceed", " ".join(items)):
            kind = "open" if _BEFORE_FACTS.search(bare) else kind
        sentences.append(Sentence(bare, tuple(items), kind))
    return sentences


def _split(message: str) -> list[tuple[str, list[str]]]:
    found: list[tuple[str, list[str]]] = []
    for line in message.splitlines():
        marker = _LIST_ITEM.match(line)
        text = plain(line[marker.end() if marker else 0 :])
        if (
            marker
            and found
            and not re.search(r"[?？]|(?:^|[.!] )please (?:specify|choose|let me know|tell me)\b", text)
        ):
            items = found[-1][1]
            if line[0].isspace() and items:  # a nested item describes the one above it
                items[-1] += f", {text}"
            else:
                items.append(text)
        else:
            found += [(part, []) for part in _SENTENCE_END.split(text) if part]
    return found


def _kind(text: str) -> Kind:
    is_question = text.rstrip(") ").endswith(("?", "？", "吗"))
    is_request = is_question or bool(_REQUEST.search(text))
    if _PLAINLY_CONFIRM.search(text) and not _WANTS_FACTS.search(text):
        return "confirm"
    if _MORE.search(text) and not (is_request and re.search("details|information", text)):
        return "closing"
    if _WANTS_FACTS.search(text) and not _FALLBACK.match(text) and not _INVITATION.search(text):
        return "open"
    if not is_question and _OFFER.search(text):
        return "offer"
    if not is_question and _CONDITION.search(text) and not re.match(r"if (?:so|yes|this|that|everything|all)\b", text):
        return "statement"
    if is_request and _INVITATION.search(text):
        return "invitation"
    if is_request and (_WH.search(text) or _POLITE.search(text)):
        return "open"
    if _CONFIRM.search(text):
        return "confirm"
    if is_question and _WHETHER.search(text):
        return "whether"
    return "open" if is_request else "holding" if _HOLDING.search(text) else "statement"
