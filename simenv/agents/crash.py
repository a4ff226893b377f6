"""An agent's exception as one line that is safe to store."""

import os
import re
import traceback
from collections.abc import Iterable

from simenv.errors import shorten
from simenv.imports import place_of

_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SECRET_TEXT = re.compile(
    r"""(?: \b(?:Bearer|Basic)\ (?=[\w.~+/=-]{8})
          | (?:api.?key|token|secret|password|[?&]key)['"]?(?:=|:\ ?(?=b?['"]))b?['"]?
          | ://(?=[^\s/@]+@)
          | \b(?=sk-[\w-]{6})sk-
          | /w/(?=[0-9a-f]{32})
        )(?P<secret>[^\s'"&@,)]+)""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_SECRET = 8
_MOST_READ = 10_000


def crash_text(error: BaseException, known_secrets: Iterable[str]) -> str:
    while isinstance(error, BaseExceptionGroup):  # a task group's own message says nothing
        error = error.exceptions[0]
    told = traceback.TracebackException(type(error), error, None)  # safe where the error's __str__ raises
    text = f"{type(error).__name__}: {told}".removesuffix(": ")
    in_variables = (value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    for secret in sorted({*known_secrets, *in_variables}, key=len, reverse=True):
        text = text.replace(secret, "...") if len(secret) >= _SHORTEST_SECRET else text
    text = _SECRET_TEXT.sub(lambda found: found[0].removesuffix(found["secret"]) + "...", text[:_MOST_READ])
    file, line = place_of(error)
    return f"the agent crashed with {shorten(text, 500)}" + (f" ({file}:{line})" if file else "")
