"""An agent's exception as one line that is safe to store."""

import traceback
from collections.abc import Iterable

from simenv.imports import placed
from simenv.secrecy import scrubbed
from simenv.text import shorten


def crash_text(error: BaseException, known_secrets: Iterable[str]) -> str:
    while isinstance(error, BaseExceptionGroup):  # a task group's own message says nothing
        error = error.exceptions[0]
    told = traceback.TracebackException(type(error), error, None)  # safe where the error's __str__ raises
    text = scrubbed(f"{type(error).__name__}: {told}".removesuffix(": "), known_secrets)
    return placed(f"the agent crashed with {shorten(text, 500)}", error)
