"""Keeping keys and passwords out of messages and records."""

import os
import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

_HIDDEN = "..."
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(r"header|query|auth|secret|password|api.?key|^key$|(^|_)token$", re.IGNORECASE)
_SECRET_TEXT = re.compile(
    r"""(?: \b(?:Bearer|Basic)\ (?=[\w.~+/=-]{8})
          | (?:api.?key|token|secret|password|[?&]key)['"]?(?:=|:\ ?(?=b?['"]))b?['"]?
          | ://(?=[^\s/@]+@)
          | \b(?=sk-[\w*.-]{6})sk-
          | /w/(?=[0-9a-f]{32})
        )(?P<secret>[^\s'"&@,)]+)""",
    re.IGNORECASE | re.VERBOSE,
)
_URL = re.compile(r"\s*([a-z][a-z0-9+.-]*://|(?=[^\s/:]+:\S*@))(?:[^/?#]*@)?([^?#\s]*)\S*\s*", re.IGNORECASE)
_LONG_KEY = re.compile(r"(?=.*[A-Za-z])[\w.~+/=-]{20,}", re.ASCII)
_SHORTEST_SECRET = 8
_MOST_READ = 10_000


def scrubbed(text: str, known: Iterable[str] = (), mark: str = _HIDDEN) -> str:
    """The start of the text, without known secrets, those in the environment, and what looks like one."""
    secrets = {*filter(None, known), *(value for value in _in_variables() if len(value) >= _SHORTEST_SECRET)}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, mark)
        else:  # inside a longer word it is a coincidence, but %3D is no part of a word
            text = re.sub(rf"(?:(?<!\w)|(?<=%\w\w)){re.escape(secret)}(?!\w)", mark, text)
    return _SECRET_TEXT.sub(lambda found: found[0].removesuffix(found["secret"]) + mark, text[:_MOST_READ])


def key_hider() -> Callable[[bytes], bytes]:
    """Blanks the environment's keys in a record. Only what is too long to be there by chance counts as one."""
    keys = [value.encode() for value in sorted(_in_variables(), key=len, reverse=True) if _LONG_KEY.fullmatch(value)]
    return lambda record: reduce(lambda text, key: text.replace(key, _HIDDEN.encode()), keys, record)


def _in_variables() -> list[str]:
    return [value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)]


def _bare_url(text: str) -> str:
    """A URL without its credentials and query. Other text is returned as it is."""
    url = _URL.fullmatch(text)
    return url[1] + url[2] if url else text


def bare_parameters(value: Any) -> Any:
    """A request's parameters without headers and keys, at any depth."""
    if isinstance(value, dict):
        return {name: _HIDDEN if _SECRET_PARAMETER.search(name) else bare_parameters(v) for name, v in value.items()}
    if isinstance(value, list):
        return [bare_parameters(item) for item in value]
    return _bare_url(value) if isinstance(value, str) else value
