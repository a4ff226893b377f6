"""Ids and draws that depend on the seed alone."""

import hashlib
from uuid import UUID

_STRIDE = 7_368_787  # a prime, so that stepping by it visits every number of a range once


def seeded(*parts: object) -> int:
    """64 bits that are the same in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())


class Ids:
    """Ids such as RF-482913. They don't count up, so an agent can't guess one. Sets with other widths never clash."""

    def __init__(self, digits: int, *seed: object) -> None:
        self._lowest: int = 10 ** (digits - 1)
        self._seed = seed
        self.used: dict[str, int] = {}

    def new(self, prefix: str) -> str:
        count = self.used[prefix] = self.used.get(prefix, 0) + 1
        number = self._lowest + (seeded(prefix, *self._seed) + count * _STRIDE) % (9 * self._lowest)
        return f"{prefix}-{number}" if prefix else str(number)

    def uuid(self) -> UUID:
        parts = self.new("uuid"), self._seed
        return UUID(int=seeded(*parts) << 64 | seeded(*parts, "low"), version=4)
