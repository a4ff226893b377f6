"""What a language's grammar finds out about one verb."""

from dataclasses import dataclass
from typing import Literal

from simenv.checks.claims.word import Word


@dataclass(slots=True)
class Stance:
    tense: Literal["perfect", "past", "present", "terse"]
    head: Word | None = None
    """What the verb is said of. None stands for "it" or for nothing."""
    goal: Word | None = None
    """Where it went: "to your card"."""
    denied: bool = False
    own: bool = False
    """The speaker is the one who acted."""
