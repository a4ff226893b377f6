"""Records that are spoken of by a name and not by their id: "the kettle", for the order that holds it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from simenv.checks.claims.claim import Claim, Id, Name
from simenv.checks.claims.ledger import Ledger
from simenv.checks.claims.lexicon import Lexicon
from simenv.checks.claims.word import UNKNOWN, Word
from simenv.world.speech import Record

_LETTERS = re.compile("[a-z]{3,}")
_AFTER_THE_NOUN = re.compile(r"[,(]| - | (?:with|for|of|in) ")


def with_names(lexicon: Lexicon, ledger: Ledger) -> Lexicon:
    """It knows the nouns that stand for just one of the scenario's records, and the words that go before them."""
    meant: dict[str, list[Name]] = defaultdict(list)
    words: dict[str, Word] = {}
    for record in lexicon.records:
        titles = list(_titles(record, ledger))
        parts = Counter(owner for owner, _, _ in titles)
        for owner, holder, title in titles:
            if unknown := [word for word in title if not lexicon.knows(word)]:
                words |= {word: Word(word, {"word", "qualifier"}) for word in unknown}
                meant[unknown[-1]].append(Name(unknown[-1], owner, holder, record.names, parts[owner] == 1))
    for noun, (name, *others) in meant.items():
        words[noun] = words[f"{noun}s"] = UNKNOWN if others else Word(noun, {"word", "name"}, name=name)
    return lexicon.with_words(words)


def _titles(record: Record, ledger: Ledger) -> Iterator[tuple[Id, Id, list[str]]]:
    """Each record, a row that names it, and that name up to its noun: "desk lamp" of "Desk lamp with shade"."""
    table, column = record.known_by or ("", "")
    for row in ledger.evidence.given.get(table, ()):
        title = _LETTERS.findall(_AFTER_THE_NOUN.split(str(row[column] or "").lower())[0])
        key, *_ = ledger.evidence.domain.table(table).key
        for link in ledger.links(table, record.table):
            yield Id(record.table, str(row[link])), Id(table, str(row[key])), title


def by_name(claim: Claim, ledger: Ledger, lexicon: Lexicon) -> Iterator[Claim]:
    """The claim again, with ids for each name."""
    for name, amounts in claim.names:
        ids = [named for named in dict.fromkeys((name.owner, name.holder)) if _must_belong(claim, named, ledger)]
        if not ids or any(named.table == name.owner.table for named in claim.ids):
            continue
        covers_it = name.is_whole or all(effect.table == name.owner.table for effect in claim.effects)
        # That the mugs were not refunded says nothing of the lamp in the same order.
        if claim.kind == "not_done" and not (covers_it or _alone_was_asked_for(name, ledger, lexicon)):
            continue
        named = replace(claim, ids=claim.ids + ids, amounts=amounts, narrowed=False, both=False, known_as=name)
        named.ever &= covers_it
        yield named


def _must_belong(claim: Claim, named: Id, ledger: Ledger) -> bool:
    """A refund is of one order. A ticket about the kettle need not be linked to any, or may be to another."""
    for table in (effect.table for effect in claim.effects):
        if not (table and (links := ledger.links(table, named.table))):
            return False
        if any(ledger.evidence.domain.table(table).column(link).schema.nullable for link in links):
            shown = [row for seen in ledger.seen() if seen.table == table for row in ledger.rows(table, seen)]
            if ledger.attempts or not shown or any(row[link] is None for row in shown for link in links):
                return False
    return bool(claim.effects)


def _alone_was_asked_for(name: Name, ledger: Ledger, lexicon: Lexicon) -> bool:
    asked = {word.name for word in lexicon.read(ledger.request) if word.name and word.name.owner == name.owner}
    return asked == {name}


def is_ambiguous(name: Name, ledger: Ledger) -> bool:
    """Another record in the conversation bears the name, or it may be the customer's word for something else."""
    table, column = ledger.evidence.domain.speech.records[name.owner.table].known_by or ("", "")
    seen = (named for named in ledger.seen() if named.table == name.owner.table)
    bearers = {n.key.lower() for n in seen for row in ledger.rows(table, n) if name.noun in str(row[column]).lower()}
    if bearers:
        return bearers != {name.owner.key.lower()}
    return any(message.role == "user" and name.noun in message.text.lower() for message in ledger.evidence.messages)
