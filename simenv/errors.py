"""The error that bad input raises, and the wording that it shares."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from simenv.secrecy import scrubbed
from simenv.text import shorten


class InputError(Exception):
    """Something that the user must mend. The command line prints it without a traceback and exits with 2."""

    def __init__(self, message: str, file: Path | str | None = None, line: int | None = None) -> None:
        message = scrubbed(message)  # it may quote what the user wrote
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest known one or else the choices."""
    choices = list(known)
    shown = shorten(scrubbed(str(name)))
    if nearest := get_close_matches(folded(shown), choices, n=1):
        return f"unknown {what} '{shown}'. Did you mean '{nearest[0]}'?"
    return f"unknown {what} '{shown}'. " + (f"Choose from: {', '.join(choices)}." if choices else "There are none.")


def folded(name: str) -> str:
    """`Delivered` or `In progress`, as a name in code is spelt."""
    return "_".join(unicodedata.normalize("NFKC", name).lower().replace("-", " ").split())


def sentence(message: str) -> str:
    return message if message.endswith((".", "?")) else message + "."


def describe(error: BaseException) -> str:
    """An exception in one line."""
    return shorten(scrubbed(f"{type(error).__name__}: {error}".removesuffix(": ")), 500)
