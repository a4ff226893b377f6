"""What "it" stands for. Few claims need to know, so it is worked out when one does."""

from simenv.checks.claims import chinese, phrases
from simenv.checks.claims.clauses import Clause
from simenv.checks.claims.word import Word


class Topic:
    def __init__(self) -> None:
        self._word: Word | None = None
        self._since: list[tuple[Clause, Word | None, bool] | list[Word]] = []

    def pass_clause(self, clause: Clause, head: Word | None, is_fragment: bool) -> None:
        self._since.append((clause, head, is_fragment))

    def pass_sentence(self, words: list[Word]) -> None:
        """One that is not parsed."""
        self._since.append(words)

    def now(self) -> Word | None:
        for passed in self._since:
            self._word = (_first_thing(passed) if isinstance(passed, list) else self._set_by(*passed)) or self._word
        self._since.clear()
        return self._word

    def _set_by(self, clause: Clause, head: Word | None, is_fragment: bool) -> Word | None:
        head = head or (chinese.head if "zh" in clause.tags else phrases.head)(clause.words)
        if head and head.names and "you" not in head.tags:
            # In a refund's details, the lines for its order and its amount don't change the subject.
            is_aside = self._word is not None and "deed" in self._word.tags and "deed" not in head.tags
            return None if is_aside and is_fragment and (clause.joint == "colon" or "id" not in clause.tags) else head
        if is_fragment:
            return clause.words[-1] if clause.words[-1].id and not clause.joint else None  # "Looking at SO-1, it ..."
        return head and (_first_thing(clause.words) or head)


def _first_thing(words: list[Word]) -> Word | None:
    return next((word for word in words if "thing" in word.tags and "you" not in word.tags), None)
