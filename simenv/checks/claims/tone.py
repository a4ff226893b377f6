"""What a message does as a whole, as far as its words tell with no grammar. Few messages need it worked out."""

from collections.abc import Iterator
from itertools import pairwise

from simenv.checks.claims.clauses import Clause, clauses
from simenv.checks.claims.word import HELPS, TELLS, Word, tags_of

_SAYS_SOMETHING = TELLS | HELPS | {"word", "there", "id", "amount", "colon"}


class Tone:
    def __init__(self, sentences: list[tuple[str, list[Word]]]) -> None:
        self._sentences = sentences
        tagged = [(words, tags_of(words)) for _, words in sentences]
        statements = [(words, tags) for words, tags in tagged if not tags.isdisjoint(_SAYS_SOMETHING)]
        self.tags = set[str]().union(*(tags for _, tags in tagged))
        self.length = len(statements)
        self.will_check = any(_will_check(words, tags) for words, tags in tagged)
        """It says that something has yet to be looked at."""
        self.goes_on = any(_goes_on(tags) for _, tags in tagged)
        """It asks for or offers something more than further help."""
        self.is_one_failure = len(statements) == 1 and _is_a_bare_failure(*statements[0])
        """All that it says is that something failed."""

    def clauses(self) -> Iterator[tuple[str, Clause]]:
        """Each with the text of its sentence."""
        return ((text, clause) for text, words in self._sentences for clause in clauses(words, tags_of(words)))


def _will_check(words: list[Word], tags: set[str]) -> bool:
    if "unsure" in tags or {"i", "not"} <= tags:
        return True
    pairs = ((first.tags, second.tags) for first, second in pairwise(words))
    # As in 已核实 and 查过了.
    is_over = any(("checking" in a and "complete" in b) or ("perfect" in a and "checking" in b) for a, b in pairs)
    return bool(tags & {"checking", "doubt"}) and not (tags & {"fact", "if"} or is_over)


def _goes_on(tags: set[str]) -> bool:
    return ("ask" in tags or {"modal", "i"} <= tags) and tags.isdisjoint(("other", "if", "arrival"))


def _is_a_bare_failure(words: list[Word], tags: set[str]) -> bool:
    if tags.isdisjoint(("unable", "failure")) or any(word.text == "as" for word in words):
        return False
    return all(clause.joint in ("", "comma", "fact") for clause in clauses(words, tags))
