"""File names made from ids that someone else chose."""

import re
from collections import Counter


class Names:
    """Gives each text a safe name of its own, also where the file system ignores case."""

    def __init__(self) -> None:
        self._uses = Counter[str]()

    def new(self, text: str) -> str:
        stem = name = re.sub(r"[^A-Za-z0-9_]+", "-", text)[:100].strip("-") or "unnamed"
        while self._uses[name.lower()]:
            self._uses[stem.lower()] += 1
            name = f"{stem}-{self._uses[stem.lower()]}"
        self._uses[name.lower()] += 1
        return name
