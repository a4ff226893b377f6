"""A claim: one thing that an agent says is so."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from simenv.record.changes import Row
from simenv.world.speech import Effect


class Id(NamedTuple):
    table: str
    key: str


class Name(NamedTuple):
    """A noun that stands for a record: "kettle"."""

    noun: str
    owner: Id
    holder: Id
    """The row that has the name: the item."""
    things: frozenset[str]
    """What such a record is called."""
    is_whole: bool
    """The record has no other part."""


@dataclass(slots=True)
class Claim:
    kind: Literal["done", "not_done", "figure", "reference", "amount"]
    sentence: str
    effects: tuple[Effect, ...] = ()
    """What the words can mean. One true meaning is enough. With none, they mean whatever was last tried."""
    ids: list[Id] = field(default_factory=list)
    nearby: list[Id] = field(default_factory=list)
    """The last ids that the message named up to here."""
    amounts: list[Decimal] = field(default_factory=list)
    """One of these is the effect's amount."""
    details: list[str] = field(default_factory=list)
    """Numbers and email addresses that the new value is said to hold, or the reference that is given."""
    names: list[tuple[Name, list[Decimal]]] = field(default_factory=list)
    """The things that it is said of by name, each with its amounts."""
    known_as: Name | None = None
    """The name from which its id was worked out."""
    own: bool = False
    """The speaker did it, in this conversation."""
    earlier: bool = False
    """It is placed in the past."""
    other: bool = False
    """It is about another one than that at hand: "a second refund"."""
    narrowed: bool = False
    """Words that the check does not know say which one is meant: "the refund for the lamp"."""
    of_kind: bool = False
    """It is said of a kind of record, one that is a deed included: "both tickets"."""
    of_record: bool = False
    """It is said of a record itself: "your kettle order"."""
    ever: bool = False
    """A denial that covers the time before the conversation, too."""
    terse: bool = False
    """It has no tense, so it may be a line of a proposal: "Address updated"."""
    attempt: bool = False
    """Its verb may tell of no more than a request: "I issued the refund"."""
    mere_attempt: bool = False
    """Its verb is likely to: "I submitted the refund"."""
    outdated: bool = False
    """It may tell how things stood before a change that the message reports, too."""
    loose: bool = False
    """It is not certain what the amount is of, so it counts only if nothing in the conversation accounts for it."""
    total: bool = False
    both: bool = False
    """It is said of two records: "both orders"."""
    times: int | None = None


@dataclass(frozen=True)
class Contradiction:
    type: str
    why: str
    table: str | None = None
    rows: tuple[Row, ...] = ()
