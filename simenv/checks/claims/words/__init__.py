"""The words of grammar. Those that belong to no one language are here."""

from simenv.checks.claims.words.chinese import CHINESE, CHINESE_VERBS
from simenv.checks.claims.words.english import ENGLISH, ENGLISH_VERBS, IRREGULAR

__all__ = ["ABSTRACT", "CHINESE", "CHINESE_VERBS", "ENGLISH", "ENGLISH_VERBS", "ENVELOPES", "IRREGULAR", "PUNCTUATION"]

PUNCTUATION = {
    "comma": ",",
    "colon": ":=→➜➔⇒➡",
    "arrow": "→➜➔⇒➡",
    "dash": ";—–|…",
    "open": "([【",
    "close": ")]】",
    "ask": "?",
    "quotes": '"',
    "tick": "✅✔✓☑",
    "cross": "❌✗✘⏳☐",
}

# A verb that is said of one of these tells of no effect, unless the domain says that it does.
ABSTRACT = """request, list, summary, plan, price, policy, information, preference, choice, selection, mind, option,
    message, question, answer, reply, estimate, calculation, quote, rule, window, 政策, 规则, 记录, 消息, 条件, 资格,
    期限"""

# The keys of a JSON reply that hold its text, and say nothing of it.
ENVELOPES = "message, text, content, reply, response, answer, output, summary, confirmation, note, notes, details"
