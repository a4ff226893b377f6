"""Chinese: whether a verb reports a fact, and of what. Aspect words do what tense does in English."""

from collections.abc import Sequence
from itertools import pairwise

from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.stance import Stance
from simenv.checks.claims.word import Word

_ASPECT = frozenset({"perfect", "not", "unable"})
_BETWEEN = frozenset({"adverb", "object", "amount", "id", "filler", "you", "i", "we", "it", "of", "earlier", "number"})
_ENDS_PHRASE = frozenset({"goal", "perfect", "not", "modal", "be", "object", "purpose"})
_NOUN = frozenset({"thing", "word"})


def stance(clause: Clause, at: int, before: Stance | None) -> Stance | None:
    verb, left, rest = clause.words[at], clause.words[:at], clause.words[at + 1 :]
    if "state" in verb.tags and left and left[-1].text == "正在":
        left = left[:-1]
    is_asked = len(left) > 1 and left[-1].text == "没" and verb.text.startswith(left[-2].text or "?")  # 退没退
    if is_asked or not _is_a_verb(verb, left, rest) or any("modal" in word.tags for word in left):
        return None
    if (marker := _aspect_marker(left)) < 0:
        found = None if _lies_ahead(clause, verb, left, rest) else _unmarked(clause, verb, left, rest, before)
    elif any(word.text == "就" for word in rest):
        return None  # 显示已退款就说明成功了
    elif "attempt" in verb.tags and marker and "you" in left[marker - 1].tags:
        return None  # the customer's own request
    else:
        markers = left[max(marker - 1, 0) : marker + 2]
        is_over = left[marker].text in ("没", "没能", "未能") and not any(
            "adverb" in word.tags for word in left[:marker]
        )
        found = Stance("past" if is_over else "perfect", denied=any(word.tags & {"not", "unable"} for word in markers))
    if found:
        _complete(found, clause, verb, left, rest)
    return found


def _is_a_verb(verb: Word, left: list[Word], rest: list[Word]) -> bool:
    """It is no noun, no "after ..." and no part of a longer word, as 发 is of 发现."""
    is_part = len(verb.text) == 1 and bool(rest) and "word" in rest[0].tags
    is_subject = not left and len(rest) == 1 and "of" in rest[0].tags  # 失败的只是响应
    is_noun = "deed" in verb.tags and _is_an_object(left, rest)
    return not (
        is_part
        or is_noun
        or _describes_a_noun(rest)
        or is_subject
        or any(word.tags & {"after", "mishap"} for word in rest)
    )


def _lies_ahead(clause: Clause, verb: Word, left: list[Word], rest: list[Word]) -> bool:
    """Without 已, 我现在就退款了 and 退款成功会有提醒 tell what comes next."""
    is_announced = any("soon" in word.tags for word in left) and any("i" in word.tags for word in left)
    is_future = any(word.text == "将" for word in left) and not _is_over(rest)
    is_announced |= any(word.text == "就" for word in left[1:]) and not clause.tags & {"earlier", "i"}
    goes_on = len(rest) > 2 and "complete" in rest[0].tags and bool(rest[1].tags & {"i", "we", "you"})  # 办好了我告诉您
    is_condition = any(word.tags & {"modal", "soon"} for word in rest) or (goes_on and "word" in rest[2].tags)
    is_paid_out = len(rest) > 1 and rest[0].text == "了" and rest[1].amount is not None
    is_paid_out |= "amount" in clause.tags and _is_over(rest) and [w.text for w in left if "soon" in w.tags] == ["先"]
    is_fact = "failure" in verb.tags or is_paid_out
    return (is_announced and not is_paid_out) or is_future or is_condition or (clause.tentative and not is_fact)


def _unmarked(clause: Clause, verb: Word, left: list[Word], rest: list[Word], before: Stance | None) -> Stance | None:
    if "failure" in verb.tags or (left and left[-1].text == "成功"):
        return Stance("past")
    if _is_over(rest):
        return Stance("past" if any(word.text == "了" for word in rest) else "terse")
    is_result = verb.text in ("成功", "完成", "搞定", "办妥") or bool(rest and "tick" in rest[-1].tags)
    if (is_result and _ends(rest)) or (rest and rest[0].amount and any("total" in word.tags for word in left)):
        return Stance("terse")
    if "state" in verb.tags or (left and left[-1].text in ("是", "处于") and rest and rest[0].text == "状态"):
        return None if "earlier" in clause.tags else Stance("present")
    if before and clause.joint == "and" and _aspect_marker([_ALREADY, *left]) == 0:
        return Stance(before.tense, denied=before.denied, own=before.own)
    return None


def _complete(found: Stance, clause: Clause, verb: Word, left: list[Word], rest: list[Word]) -> None:
    found.denied ^= "failure" in verb.tags or _has_failed(rest)
    # 为您 is said of what others did earlier, too, so it is taken as "I" only where nothing else tells which is meant.
    is_vague = clause.tags.isdisjoint(("id", "amount"))
    found.own |= any(word.text == "我" or ("i" in word.tags and is_vague) for word in left)
    subject, after = _last_noun(left), head(rest)
    ends_in_goal = verb.text[-1] in "到至给回为成" and "done" not in verb.tags
    is_object = after and after.names and not (ends_in_goal or any("goal" in word.tags for word in rest[:2]))
    found.head = after if after and is_object and not (subject and after.amount) else subject or after
    others = (word for word in (*reversed(rest), *left) if "thing" in word.tags and word is not found.head)
    found.goal = next(others, None)


_ALREADY = Word("", {"perfect"})


def _aspect_marker(left: list[Word]) -> int:
    """The place of the 已 or 未 that governs the verb, or -1. In 已超过退款期限 it governs another one."""
    needs_object = False
    for index in range(len(left) - 1, -1, -1):
        word = left[index]
        if word.tags & _ASPECT:  # in 刚刚的取消 it describes a noun
            return -1 if needs_object or any("of" in later.tags for later in left[index + 1 : index + 2]) else index
        if "object" in word.tags or ("i" in word.tags and needs_object and left[index + 1].tags & {"thing", "of"}):
            needs_object = False
        elif "complete" in word.tags and "adverb" not in word.tags:
            return -1
        elif not word.tags & _BETWEEN and "done" not in word.tags:
            needs_object = True
    return -1


def _is_an_object(left: list[Word], rest: list[Word]) -> bool:
    """退款 in 已申请退款 and in 已将退款提交, where the other verb tells what was done."""
    last = next((word for word in reversed(left) if word.tags.isdisjoint(("amount", "of", "filler", "it"))), None)
    if last and "done" in last.tags and "adverb" not in last.tags:
        return True
    return any(word.text in ("将", "把") for word in left) and any("done" in word.tags for word in rest[:1])


def _is_over(rest: list[Word]) -> bool:
    """退款成功, 取消了, 退给您了."""
    if rest and ("complete" in rest[0].tags or "failure" in rest[0].tags):
        return True
    if len(rest) > 1 and rest[1].text == "了" and rest[0].text in ("到", "成", "为", "给", "过来"):
        return True
    is_plain = not any(word.tags & {"verb", "modal", "perfect", "not", "be"} - word.tags & {"goal"} for word in rest)
    leads_on = bool(rest) and bool(rest[0].tags & {"goal", "adverb", "amount", "thing", "id", "you"})
    return (
        leads_on and is_plain and rest[-1].text in ("了", "啦") and not any(w.tags & {"verb", "perfect"} for w in rest)
    )


def _has_failed(rest: list[Word]) -> bool:
    return bool(rest) and "failure" in rest[0].tags


def _ends(rest: list[Word]) -> bool:
    return all(word.tags & {"complete", "filler", "tick", "amount", "id"} for word in rest)


def _describes_a_noun(rest: list[Word]) -> bool:
    """已发货的订单."""
    rest = rest[1:] if rest and "complete" in rest[0].tags else rest
    return len(rest) > 1 and "of" in rest[0].tags and rest[1].text != "是"


def _last_noun(words: Sequence[Word]) -> Word | None:
    """An amount is one in 台灯的45美元."""
    nouns = [
        word
        for before, word in pairwise([_ALREADY, *words])
        if word.tags & _NOUN or (word.amount and "of" in before.tags)
    ]
    return nouns[-1] if nouns else next((word for word in reversed(words) if word.names), None)


def head(words: Sequence[Word]) -> Word | None:
    """The noun that ends the first phrase: 邮件 in 退款确认邮件."""
    phrase: list[Word] = []
    for word in words:
        if word.tags & _ENDS_PHRASE and any(seen.names for seen in phrase[-2:]):
            break
        phrase.append(word)
    return _last_noun(phrase)
