"""An agent's exception as one line that is safe to store."""

import os
import traceback
from collections.abc import Iterable
from pathlib import Path

from simenv.imports import place_of
from simenv.secrecy import scrubbed
from simenv.text import shorten


def crash_text(error: BaseException, known_secrets: Iterable[str]) -> str:
    while isinstance(error, BaseExceptionGroup):  # a task group's own message says nothing
        error = error.exceptions[0]
    told = traceback.TracebackException(type(error), error, None)  # safe where the error's __str__ raises
    text = scrubbed(f"{type(error).__name__}: {told}".removesuffix(": "), known_secrets)
    file, line = place_of(error)
    place = f" ({file.removeprefix(str(Path.cwd()) + os.sep)}:{line})" if file else ""
    return f"the agent crashed with {shorten(text, 500)}{place}"
