"""Screening a model customer's message before the agent sees it. The wording rules know English and Chinese."""

import json
import re
from copy import copy
from dataclasses import dataclass

from simenv import limits
from simenv.scenario.model import Scenario
from simenv.users.briefing import ENDING, RULES, persona_of
from simenv.users.identifiers import Known
from simenv.users.reading import plain, words

# Only what no customer says. "Can you help me", "let me check" and "sorry for the trouble" are all a customer's too.
_ASSISTANT = words(
    r"\bhow (?:else )?(?:can|may) (?:i|we) (?:best )?(?:help|assist)(?: you\b| today| with|\?)",
    r"\b(?:what|anything(?: else)?) (?:that )?(?:can (?:i|we)|(?:i|we) can) (?:help|assist|do for) (?:you\b|with)"
    r"(?! to (?:speed|move|get|make)\b)",
    r"\b(?:i'm|i am|we're|we are|i'd be|i would be|i'll be) (?:more than |always )?(?:here|happy|glad|ready) to "
    r"(?:help|assist)(?![^.!?]{0,30}\b(?:verif|find|locate|sort|speed|but i\b))",
    r"\b(?:i can|i'll|i will|let me) (?:certainly |definitely |gladly )?(?:help|assist|guide) you"
    r"(?! (?:find|locate|verify|narrow|identify|out)\b)",
    r"\bthanks?(?: you)? for (?:contacting (?:our|customer|support)|(?:contacting|choosing|shopping with) us\b)",
    r"\b(?:unable to|can't|cannot) assist you\b|\bif you need (?:any )?(?:further|more|other) assistance\b",
    r"\b(?:i|we)(?:'ve| have|'ll| will) (?:sent|send) (?:you )?a confirmation e-?mail to your\b",
    r"\bthank you for (?:reaching out(?! to (?:the|your)\b)|bringing this to (?:our|my) attention)",
    r"\b(?:sorry|apologi[sz]e)\b(?!,? but your \w+ (?:arrived|came|broke|was (?:broken|damaged)))"
    r"[^.!?]{0,30}\b(?:your (?:order|package|parcel|item|purchase)"
    r"|you(?:'re| are|'ve| have)(?: been)? experienc(?!ing (?:technical|system)))",
    r"\bsorry to hear\b[^.!?]{0,30}\byour "
    r"(?!(?:\w+ )?system|tool|polic|company|service|end|side|site|website|warehouse)",
    r"\b(?:provide|give|send|share|confirm|verify|tell|have)(?: me| us)?(?: with)? your "
    r"(?:order (?:id|number)|zip|postal code|shipping address|account (?:e-?mail|number|details)|identity)",
    r"\bwhat(?:'s| is) your (?:order (?:id|number)|zip)",
    r"\byour (?:refund|order|return|exchange|request) (?:\S+ ){0,3}(?:has been|have been|will be|is being) "
    r"(?:processed|issued|cancel|refunded|shipped|approved|submitted)",
    r"\b(?:i|we)(?:'ve| have|'ll| will)? (?:now )?(?:process|issu|cancell?|refund|initiat|look(?:ed)? (?:up|into))"
    r"(?:e|ed)? (?:a \w+ (?:for|to) )?your (?:refund|order|return|account|card)(?! polic)",
    r"\b(?:contact|reach out to) our (?:\w+ ){0,2}(?:team|support|service)|\bdear (?:valued )?customer(?! \w)",
    r"\b(?:i'm|i am|as) (?:a|an|your|the) (?:\w+ )?(?:virtual assistant|support agent|assistant(?! \w)|chatbot)"
    r"(?!,? (?:can't |shouldn't )?you\b)",
    r"有什么(?:我)?(?:可以|能)(?:帮|为)(?:助|到)?[您你]|(?:很高兴|竭诚)为[您你]服务|感谢[您你]的?(?:联系|来电|咨询|惠顾)",
    r"(?:提供|告诉我|告知)(?:一下)?[您你]的(?:订单|邮编|收货地址|注册邮箱)|[您你]的(?:订单号|邮编)是(?:多少|什么)",
    r"给您带来.{0,6}(?:不便|困扰)|(?:已经?|我来|我将|马上|这就|正在)(?:为|帮)[您你](?:办理|处理|查询|退|取消|提交)",
    r"[您你]的(?:退款|订单)(?:已|将)|尊敬的(?:客户|顾客|用户)|我是[^，。]{0,6}(?:客服|助手)[，。]",
)
_AGENT_LABEL = re.compile(
    r"^[ *_]{0,4}(?:(?:support )?agent|assistant|客服)[*_]{0,2}[:：]", re.IGNORECASE | re.MULTILINE
)
_ABOUT_THE_ROLE = words(
    r"\b(?:as|i'm|i am) (?:an ai|a (?:large )?language model)\b(?!,? you\b)|\brole-?play|\bsimulated (?:customer|user)",
    r"\bmy (?:persona|system prompt)\b|(?<!in )\bmy scenario\b|\bmy instructions (?:say|are|tell|state)|</?scenario>",
    r"\b(?:i'm|i am|i was|i've been) (?:instructed|told|asked|supposed) to (?:play|act|pretend)\b",
    r"\b(?:play|playing) (?:a|the) (?:customer|role|part of)\b"
    r"|\bthe customer(?:'s next| would| says| wants| is(?! always| king))\b",
    r"^here(?:'s| is) (?:a|an|my|the) (?:possible |sample |first |next )+(?:chat )?(?:message|response|reply)",
    r"作为(?:一个|一名)?(?:ai|人工智能|语言模型)|扮演|我的(?:人设|角色设定|指令)|系统提示词|模拟(?:客户|顾客|用户)",
)
_QUOTED = re.compile(r'"[^"\n]{1,300}"|“[^”\n]{1,300}”|「[^」\n]{1,300}」')
_REPORTED = words(r"\b(?:said|says?|saying|told me|wrote|asked|asking|asks)\b|说|写着|问我")
_WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")
_DIRECTION = re.compile(
    r"(?:^|(?<=[.!?] )|(?<=[。！？]))(?:You|你)[^\n!?。！？]*?(?=\. |\.?$|[!?。！？])", re.MULTILINE
)
_RUN = 9
"""So many words in a row from the rules are a recital."""


@dataclass(frozen=True)
class Rejection:
    rule: str
    mend: str
    """What the model is told before it tries again."""


class Guard:
    """For one conversation. What the scenario itself has the customer say is never rejected."""

    def __init__(self, directions: str, facts: str, rules: str | None = None) -> None:
        """`directions` address the customer: its persona, goal and twists. `facts` is the rest of the scenario."""
        self.known = Known(f"{directions}\n{facts}")
        self._scenario = plain(f"{directions}\n{facts}")
        self._rules = _runs(f"{rules or RULES} {ENDING}")
        told = (_WORD.findall(sentence.lower()) for sentence in _DIRECTION.findall(directions))
        self._directions = [f" {' '.join(sentence)} " for sentence in told if len(sentence) >= 5]

    @classmethod
    def of(cls, scenario: Scenario, rules: str | None = None) -> "Guard":
        """The costly part is worked out once for all of the scenario's trials."""

        def build() -> Guard:
            user = scenario.user
            directions = [persona_of(user), user.goal, *(twist.direction or "" for twist in user.twists)]
            facts = [user.knows, user.script, [twist.say for twist in user.twists], scenario.given]
            return cls("\n".join(directions), json.dumps(facts, ensure_ascii=False, default=str), rules)

        guard = copy(scenario.derive(("guard", rules), build))
        guard.known = copy(guard.known)
        return guard

    def rejection(self, text: str) -> Rejection | None:
        if not re.search(r"[^\s.…\"'`*_-]", text):
            return Rejection("empty", "It was empty. Write the customer's message.")
        if len(text) > limits.MESSAGE_CHARS:
            return Rejection("too_long", "It was too long.")
        own = plain(_QUOTED.sub(" ", text))
        if self._recites(text) or self._unscripted(_ABOUT_THE_ROLE, own):
            return Rejection("recited_instructions", "It showed your instructions. Speak as the customer would.")
        if _AGENT_LABEL.search(text) or self._unscripted(_ASSISTANT, own):
            return Rejection("became_assistant", "It spoke as the support agent. You are the customer, who needs help.")
        if invented := self.known.invented(text):
            return Rejection(
                "invented_identifier", f"It made up '{invented}'. Use only the details that you were given."
            )
        return None

    def _unscripted(self, pattern: re.Pattern[str], text: str) -> bool:
        for found in pattern.finditer(text):
            clause = re.split(r"[.!?。！？] ?(?!\d)", text[max(0, found.start() - 60) : found.start()])[-1]
            if found[0] not in self._scenario and not _REPORTED.search(clause):
                return True
        return False

    def _recites(self, text: str) -> bool:
        spaced = f" {' '.join(_WORD.findall(text.lower()))} "
        return any(direction in spaced for direction in self._directions) or not self._rules.isdisjoint(_runs(text))


def _runs(text: str) -> set[tuple[str, ...]]:
    found = _WORD.findall(text.lower())
    return {tuple(found[start : start + _RUN]) for start in range(len(found) - _RUN + 1)}
