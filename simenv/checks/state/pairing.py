"""Pairing matchers with rows, so that neither's order matters."""

from collections.abc import Iterable, Mapping, Sequence


def pair(fits: Sequence[Sequence[int]], must_cover: Iterable[int]) -> dict[int, int]:
    """A largest matching from matcher to row, that covers as many of the `must_cover` rows as any can.

    `fits[m]` lists the rows that matcher m accepts. A path that adds a pair never uncovers a row, so those go first.
    """
    fitted_by: dict[int, list[int]] = {}
    for wanted, rows in enumerate(fits):
        for row in rows:
            fitted_by.setdefault(row, []).append(wanted)
    row_of: dict[int, int] = {}
    for row in must_cover:
        _augment(row, fitted_by, row_of, set())
    matcher_of = {row: wanted for wanted, row in row_of.items()}
    options = dict(enumerate(fits))
    for wanted in options.keys() - row_of.keys():
        _augment(wanted, options, matcher_of, set())
    return {wanted: row for row, wanted in matcher_of.items()}


def _augment(start: int, options: Mapping[int, Sequence[int]], taken_by: dict[int, int], seen: set[int]) -> bool:
    for option in sorted(options.get(start, ()), key=taken_by.__contains__):
        if option not in seen:
            seen.add(option)
            if option not in taken_by or _augment(taken_by[option], options, taken_by, seen):
                taken_by[option] = start
                return True
    return False
