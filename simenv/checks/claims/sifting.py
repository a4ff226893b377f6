"""Most sentences claim nothing, and their words alone show it. They are left unparsed."""

from simenv.checks.claims.word import HELPS, TELLS, Word

_STATES_A_FIGURE = frozenset({"label", "id", "be", "was", "there", "fact"})


def last_that_may_claim(sentences: list[tuple[list[Word], set[str]]]) -> int:
    """The place of the last sentence that can begin a claim, or -1. Each comes as its words and all their tags."""
    names: set[str] = set()
    for at in range(len(sentences) - 1, -1, -1):
        words, tags = sentences[at]
        if ("amount" in tags and not tags.isdisjoint(_STATES_A_FIGURE)) or {"there", "no", "deed"} <= tags:
            return at
        verbs = TELLS if tags.isdisjoint(HELPS) else TELLS | {"base"}
        if not tags.isdisjoint(verbs):
            names = names or {"*"}.union(*[word.names for others, _ in sentences for word in others if word.names])
            if any(not verbs.isdisjoint(word.tags) and not word.said_of.isdisjoint(names) for word in words):
                return at
    return -1
