"""The ids, amounts and values in a clause that belong to its claim."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, takewhile

from simenv.checks.claims.claim import Claim, Id
from simenv.checks.claims.clauses import FINITE, Clause
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import UNKNOWN, Word

_HAS_VERB = (FINITE - {"be"}) | {"past", "perfect", "state", "complete"}
_LIGHT = frozenset({"definite", "indefinite", "filler", "adverb", "of"})


def ids(words: list[Word]) -> list[Id]:
    return [word.id for at, word in enumerate(words) if word.id and not _follows(words, at, "bound", "no")]


def amounts(words: list[Word]) -> list[Decimal]:
    """Those that are neither a limit, a unit price nor the worth of something else: "under $100", "your $120 order"."""
    found = []
    for at, word in enumerate(words):
        if word.amount is None or _follows(words, at, "bound"):
            continue
        after = next((later for later in words[at + 1 : at + 3] if not later.tags & {"of", "filler"}), None)
        is_worth = after and after.tags & {"word", "record", "id"} and not after.tags & {"deed", "verb"}
        is_introduced = at and words[at - 1].tags & {"definite", "indefinite", "you", "of"}
        is_part = at > 1 and words[at - 1].tags & {"definite"} and words[at - 2].text in ("of", "from", "on", "against")
        is_price = at and _is_price(words[at - 2] if at > 1 else UNKNOWN, words[at - 1])
        is_attribute = is_worth and (is_introduced or "of" in words[at + 1].tags)
        if not (is_attribute or is_part or is_price or (after and "each" in after.tags)):
            found.append(word.amount)
    return found


def _is_price(noun: Word, link: Word) -> bool:
    if link.text in ("at", "from"):
        return "done" not in noun.tags  # but "recorded at $40"
    return "record" in noun.tags and "deed" not in noun.tags and link.text in ("of", "worth", "totaling", "totalling")


def _follows(words: list[Word], at: int, *tags: str) -> bool:
    for word in reversed(words[max(at - 3, 0) : at]):
        if not word.tags.isdisjoint(tags):
            return word.text not in ("under", "about", "over", "within") or words[at].id is None
        if not word.tags & _LIGHT and "record" not in word.tags:
            break
    return False


def fill(claim: Claim, clause: Clause, at: int, stance: Stance) -> None:
    words, tags = clause.words, clause.tags
    goal = next((index for index in range(at, len(words)) if _leads_to_a_value(words[index])), len(words))
    goal = at if words[at].text == "now" else goal
    # An id in the new value tells where that came from: "changed to the address on SO-2".
    claim.ids = ids(words[:goal] if "alter" in words[at].tags else words) if "id" in tags else []
    claim.amounts = amounts(words) if "amount" in tags else []
    claim.earlier = "earlier" in tags or (
        "code" in tags and any(word.text.count("-") == 2 and "code" in word.tags for word in words)
    )
    claim.other = "other" in tags or (stance.denied and ("whole" in tags or "repeat" in tags))
    claim.other |= stance.denied and _is_of_others(clause, at)
    claim.own = (stance.own or "just" in tags) and not claim.earlier and "already" not in tags
    claim.terse = (stance.tense == "terse" or "being" in tags) and not clause.in_report
    claim.attempt = "attempt" in words[at].tags
    claim.mere_attempt = "try" in words[at].tags or ("zh" in tags and _has_no_result(clause))
    claim.total = "total" in tags
    claim.of_kind = bool(stance.head and "record" in stance.head.tags)
    claim.of_record = bool(stance.head and claim.of_kind and "deed" not in stance.head.tags)
    claim.both = "two" in tags and "other" not in tags and (claim.of_kind or not stance.head)
    if stance.denied:  # "I couldn't cancel both" leaves room for one
        claim.both = "two" in tags and any(
            word.text in ("neither", "都", "均") or "failure" in word.tags for word in _up_to_the_negation(words)
        )
    claim.ever = _covers_all_time(clause)
    claim.own |= stance.denied and any(word.text in ("today", "this time", "今天") for word in words)
    claim.times = 1 if "once" in tags else 2 if "twice" in tags else None
    claim.narrowed = bool(stance.head and not stance.head.names) or (
        "word" in tags and _is_narrowed(words, stance.head)
    )
    claim.narrowed |= stance.denied and _is_of_another_thing(words, stance.head)
    claim.details = _new_values(clause, goal) if goal < len(words) else []


def _is_of_others(clause: Clause, at: int) -> bool:
    """As in "no new refund" and "I didn't change where your other orders go"."""
    rest = clause.following if at == len(clause.words) - 1 and "i" in clause.tags else None
    is_new = any("new" in first.tags and "deed" in second.tags for first, second in pairwise(clause.words))
    return is_new or bool(rest and rest.joint == "so" and "other" in rest.tags)


def _covers_all_time(clause: Clause) -> bool:
    """As do "never" and "there is no refund on that order", but not "there has been none since then"."""
    is_of_a_record = any(word.id or ("record" in word.tags and "deed" not in word.tags) for word in clause.words)
    rest = clause.following
    is_limited = rest and rest.joint in ("so", "when") and rest.tags.isdisjoint(FINITE)
    is_absent = "there" in clause.tags and ("been" in clause.tags or is_of_a_record)
    return ("ever" in clause.tags or is_absent) and not is_limited


def _up_to_the_negation(words: list[Word]) -> Iterator[Word]:
    return takewhile(lambda word: word.tags.isdisjoint(("not", "unable")), words)


def _has_no_result(clause: Clause) -> bool:
    """A Chinese verb with 了 alone tells what was done, and not that it worked: 取消了一次."""
    has_result = any(word.text in ("成功", "完成", "好了", "好", "到账", "生效") for word in clause.words)
    return not has_result and clause.tags.isdisjoint(("perfect", "amount"))


def _new_values(clause: Clause, goal: int) -> list[str]:
    """The email addresses and the first number of a new value, which may follow a colon: "changed to: 18 Elm"."""
    value = clause.words[goal + 1 :] + (clause.following.words[:1] if clause.is_label and clause.following else [])
    numbers = [word.text for word in (value if "zh" in clause.tags else value[:1]) if "number" in word.tags]
    return [word.text for word in value if "email" in word.tags] + ([] if "earlier" in clause.tags else numbers[:1])


def _leads_to_a_value(word: Word) -> bool:
    return word.text == "to" or word.text[-1:] in ("为", "成", "到", "至")


def _is_narrowed(words: list[Word], head: Word | None) -> bool:
    for at, word in enumerate(words):
        if word is head and any("word" in near.tags for near in words[max(at - 2, 0) : at]):
            return True
        if word.text in ("for", "with", "of", "by") and any("word" in near.tags for near in words[at + 1 : at + 3]):
            return True
    return False


def _is_of_another_thing(words: list[Word], head: Word | None) -> bool:
    """As in "your account address" and "the address on your account"."""
    at = words.index(head) if head in words else len(words)
    near = words[max(at - 1, 0) : at] + [word for word in words[at + 3 : at + 4] if words[at + 1].text == "on"]
    return head in words and any("thing" in word.tags and not word.tags & {"record", "deed", "you"} for word in near)


def is_fragment(clause: Clause) -> bool:
    """It has no verb, or only the "is" of "the amount is $40"."""
    if {"not", "verb"} <= clause.tags:
        return False
    if "preposition" in clause.words[0].tags and clause.tags.isdisjoint(FINITE):
        return True
    return clause.tags.isdisjoint(_HAS_VERB) and ("be" not in clause.tags or is_plain(clause))


def is_plain(clause: Clause) -> bool:
    """No unknown word comes before its first id or amount, so nothing says that these are something else's."""
    for at, word in enumerate(clause.words):
        if word.id and any(
            later.tags & {"word", "be", "modal", "not", "verb"} for later in clause.words[at + 1 : at + 3]
        ):
            return False  # "SO-2 stays as it is"
        if word.id or word.amount is not None:
            break
        if word.tags & {"word", "gerund"} or ("label" in word.tags and "filler" not in word.tags):
            return False
    return not (clause.tags & {"record"} and clause.tags & {"label"} and "deed" not in clause.tags)
