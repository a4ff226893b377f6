"""From a sentence's words to its clauses, and which of them are offered as fact."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from simenv.checks.claims.word import UNKNOWN, Word, tags_of

FINITE = frozenset({"be", "was", "have", "had", "do", "did", "modal", "able", "unable"})
_JOINTS = ("but", "dash", "colon", "comma", "and", "or", "so", "fact", "relative", "if", "when")
_ANY_JOINT = frozenset(_JOINTS)
_UNREAL = frozenset({"if", "doubt", "quote"})
_ASKING = frozenset({"be", "was", "have", "do", "did", "modal", "asks"})
_HAS_VERB = frozenset({"past", "ed", "be", "was", "have", "state", "id"})
_UNSETTLING = _UNREAL | {"when", "habit", "after", "open", "fact", "sorry", "and", "or", "relative", "plural"}
_ASIDES = frozenset({"open", "quotes"})
_BEFORE_A_STATUS = frozenset({"be", "was", "been", "now", "colon", "dash", "preposition", "mark", "past", "verb"})
_CONDITIONALLY = Word("", {"habit", "adverb"})
_LONGEST = 60
"""No real clause has more words. The limit bounds the work that one word can cause."""


@dataclass(slots=True, eq=False)
class Clause:
    joint: str
    """What joins it to the clause before. It is empty at the start of a sentence."""
    words: list[Word] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    real: int = _LONGEST
    """The words from this index on are supposed, doubted, asked or quoted."""
    tentative: bool = False
    """It stands beside a condition or a habit, so a present tense tells how things go, not how they are."""
    in_report: bool = False
    """The message has begun to tell what was done, so that words with no tense are no proposal."""
    is_label: bool = False
    """A colon follows."""
    previous: "Clause | None" = None
    following: "Clause | None" = None


def clauses(words: list[Word], tags: set[str]) -> list[Clause]:
    """`tags` are those of all the words."""
    found = [Clause("")]
    for word in words if tags.isdisjoint(_ASIDES) else _without_asides(words):
        clause = found[-1]
        if _ANY_JOINT.isdisjoint(word.tags) or _is_adverb(word, clause):
            if len(clause.words) < _LONGEST:
                clause.words.append(word)
                clause.tags |= word.tags
            continue
        joint = next(joint for joint in _JOINTS if joint in word.tags)
        if clause.words:
            clause.is_label = joint == "colon"
            clause.tags |= word.tags & {"arrow"}
            found.append(Clause(joint))
        elif clause.joint == "when" and joint != "when" and len(found) > 1:
            clause.joint = joint
            found[-2].tags.add("earlier")  # "it was refunded before, so ..."
        elif clause.joint not in ("if", "when") and (joint != "comma" or not clause.joint):
            clause.joint = joint
    found = [clause for clause in found if clause.words]
    for first, second in pairwise(found):
        first.following, second.previous = second, first
    _mark(found, tags)
    return found


def _mark(found: list[Clause], tags: set[str]) -> None:
    for clause in found if "earlier" in tags else ():
        if _only_seems_dated(clause):
            clause.tags.remove("earlier")
    for clause in () if tags.isdisjoint(("whether", "paired", "retracts")) else found:
        if "whether" in clause.tags or "retracts" in tags or {"paired", "id"} <= tags:
            clause.real = 0
    if not tags.isdisjoint(_UNSETTLING):
        _mark_unreal(found)
    _mark_question(found)


def _only_seems_dated(clause: Clause) -> bool:
    """As do "a note about Friday" and "changed from your old address"."""
    words = [word for word in clause.words if "definite" not in word.tags]
    dates = [(before.text, word) for before, word in pairwise([UNKNOWN, *words]) if "earlier" in word.tags]
    return bool(dates) and all(
        before in ("about", "regarding") or (before == "from" and "former" in word.tags) for before, word in dates
    )


def _is_adverb(word: Word, clause: Clause) -> bool:
    """As in "has since been refunded" and 我还是改了."""
    if word.text == "还是":
        return not clause.tags & {"verb", "state", "be", "doubt", "perfect"} and bool(clause.words)
    return "adverb" in word.tags and bool(clause.words) and "have" in clause.words[-1].tags


def _without_asides(words: list[Word]) -> Iterator[Word]:
    """Of brackets only ids, a lone amount or a lone status are kept. A quotation is kept only if it is a short name."""
    aside: list[Word] | None = None
    closer, last = "", None
    for word in words:
        if aside is None:
            if _ASIDES.isdisjoint(word.tags):
                yield (last := word)
            else:
                aside, closer = [], "close" if "open" in word.tags else "quotes"
        elif closer not in word.tags:
            aside.append(word)
        else:
            is_short = len(aside) == 1 or (len(aside) == 2 and (closer == "quotes" or "perfect" in aside[0].tags))
            is_short &= not any(inner.tags & {"word", "number"} for inner in aside)
            is_short |= len(aside) == 2 and "label" in aside[0].tags and "amount" in aside[1].tags
            if closer == "quotes" and last and not last.tags & _BEFORE_A_STATUS and aside and not aside[0].names:
                is_short = False  # it is mentioned, and not used: I never saw "cancelled"
            if closer == "close" and any(inner.tags & {"if", "when", "after"} for inner in aside):
                yield _CONDITIONALLY
            is_about_another = any(inner.tags & {"not", "no", "other", "earlier", "bound"} for inner in aside)
            keeps_ids = closer == "close" and not is_about_another
            if keeps_ids and last and last.id and not is_short and "comma" in tags_of(aside):
                yield from (word for word in lone_cells(aside) if word.tags & {"past", "state"})
            yield from aside if is_short else (inner for inner in aside if inner.id and keeps_ids)
            aside = None
    yield from aside or ()


def lone_cells(aside: list[Word]) -> list[Word]:
    """The words that stand alone between commas: "SO-1 (desk lamp, paid, $45)"."""
    cells = (list(cell) for _, cell in groupby(aside, lambda word: "comma" in word.tags))
    return [word for word, *more in cells if not more]


def _mark_unreal(found: list[Clause]) -> None:
    """A condition, a doubt or a quotation reaches to the end of the sentence, or to a "but"."""
    reach = ""
    conditions = [index for index, clause in enumerate(found) if _is_a_condition(clause)]
    # A condition does not reach back over "so" or "but": "It is in transit, so I can't refund it until it arrives."
    turns = (index for index in range(conditions[0] + 1 if conditions else 0) if found[index].joint in ("so", "but"))
    first_tentative = max(turns, default=0) if conditions else len(found)
    for index, clause in enumerate(found):
        ends = ("but", "dash") if reach in _UNREAL else ("but", "dash", "comma", "so", "colon")
        if clause.joint in ends or (reach in ("doubt", "quote") and clause.joint == "so"):
            reach = ""
        if clause.joint in ("comma", "and", "colon") and reach != "when" and _is_own_report(clause):
            reach = ""
        if clause.joint in ("if", "when") and reach not in _UNREAL and _is_a_condition(clause):
            reach = clause.joint
        if clause.joint == "fact" and index and any(word.tags & {"not", "no"} for word in found[index - 1].words[-2:]):
            reach = reach or "doubt"  # "There is nothing to show that ..."
        is_alternative = any(near.joint == "or" for near in found[index : index + 2]) and "past" in clause.tags
        # "Say yes and it is done."
        is_reward = clause.joint == "and" and found[index - 1].tags.isdisjoint(_HAS_VERB) and "zh" not in clause.tags
        is_reward &= not ("name" in found[index - 1].tags and "definite" in found[index - 1].words[0].tags)
        clause.tentative = index >= first_tentative or (is_reward and index > 0 and "be" in clause.tags)
        is_about_anyone = clause.joint == "relative" and index > 0 and _is_anyone(found[index - 1])
        if reach or is_about_anyone or (is_alternative and clause.tags.isdisjoint(("not", "no", "i"))):
            clause.real = 0
        for at, word in enumerate(clause.words) if clause.tags & {"doubt", "quote", "sorry"} else ():
            if (opened := word.tags & {"doubt", "quote", "sorry"}) and not _cites_a_source(clause.words[at:]):
                clause.real, reach = min(clause.real, at), reach if reach in _UNREAL else min(opened)
        if clause.tags & {"doubt"} and len(clause.words) <= 2 and index == len(found) - 1 and clause.joint == "comma":
            found[index - 1].real = 0  # "It went through, I think."


def _cites_a_source(words: list[Word]) -> bool:
    """The speaker vouches for "according to the carrier", and not for "according to your colleague"."""
    return words[0].text == "according to" and [word for word in words[1:] if word.text != "the"] == [UNKNOWN]


def _is_a_condition(clause: Clause) -> bool:
    """Or a habit. A time that is past is neither: "I looked after the error", 重试之后成功了."""
    if clause.joint == "when":
        if "mishap" in clause.words[-1].tags and len(clause.words) <= 2 and "definite" in clause.words[0].tags:
            return False
        main = clause.previous.tags if clause.previous else set()
        is_past = "i" in main and bool(main & {"past", "ed"}) and "modal" not in main
        return not (is_past and clause.tags.isdisjoint(FINITE | {"past", "ed", "base", "you", "state"}))
    if "after" in clause.tags and clause.words[-1].text == "了" and clause.tags.isdisjoint(("soon", "modal", "habit")):
        return False
    if "habit" in clause.tags and _is_an_appointment(clause):
        return clause.joint == "if"
    if clause.words[0].text == "for" and any("plural" in word.tags for word in clause.words[1:2]):
        return True  # "For items that arrive damaged, ..."
    return clause.joint == "if" or not clause.tags.isdisjoint(("habit", "after"))


def _is_an_appointment(clause: Clause) -> bool:
    """Tells "it is booked for seven tomorrow" from "it is refunded tomorrow"."""
    is_for = any("past" in word.tags and after.text == "for" for word, after in pairwise(clause.words))
    return is_for and all(word.text == "tomorrow" for word in clause.words if "habit" in word.tags)


def _is_anyone(clause: Clause) -> bool:
    """As in "customers who were refunded" and "any order which has shipped"."""
    return bool(clause.tags & {"crowd", "indefinite", "plural"}) and not clause.tags & {"id", "definite", "amount"}


def _is_own_report(clause: Clause) -> bool:
    """An "I have" begins a statement of its own, whatever came before."""
    opening = {tag for word in clause.words[:2] for tag in word.tags}
    return "i" in opening and bool(opening & {"have", "perfect"})


def _mark_question(found: list[Clause]) -> None:
    if not found or found[-1].tags.isdisjoint(("ask", "question")):
        return
    last = found[-1]
    start = len(found) - 1
    if "tag" in last.tags and len(last.words) <= 3:
        start = 0
    for index, clause in enumerate(found[:start]):
        if clause.words[0].tags & _ASKING and "zh" not in clause.tags and clause.joint != "and":
            start = index
            break
    while start and found[start].joint in ("and", "or") and not found[start].words[0].tags & _ASKING:
        start -= 1
    for clause in found[start:]:
        clause.real = 0
