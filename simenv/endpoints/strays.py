"""A request for a route that the domain lacks. It is no tool call, so only this explains a failure after it."""

import re

from simenv.endpoints.rest import route_of
from simenv.text import shorten
from simenv.world.domain import Domain

_WORD = re.compile(r"[a-z_-]{1,24}|v\d{1,2}")
_LONGEST_PREFIX = 3


def wrong_base(domain: Domain, method: str, path: str) -> str | None:
    """The trouble with a path that is one of the routes, but for its start."""
    parts = path.split("/")[1:]
    if route_of(domain, method, path):
        return None
    for length, part in enumerate(parts[:-1][:_LONGEST_PREFIX], 1):
        if not _WORD.fullmatch(part):
            break
        if route_of(domain, method, "/" + "/".join(parts[length:])):
            prefix = "/" + "/".join(parts[:length])
            return (
                f"the agent sent {_shown(method, path)}, and the domain's routes do not start with {prefix}. "
                f"Add {prefix} to the URL of --map-url, or take it out of the agent's base URL."
            )
    return None


def missing_route(domain: Domain, method: str, path: str) -> str | None:
    """A path with an empty part is the agent's own slip: it had no id to put there."""
    if route_of(domain, method, path) or "//" in path or not path.strip("/"):
        return None
    return wrong_base(domain, method, path) or (
        f"the agent sent {_shown(method, path)}, and the domain '{domain.name}' has no such route. "
        "Mend the agent's request, or give the domain a tool with that route."
    )


def _shown(method: str, path: str) -> str:
    """Only its plain words, for the rest may be a key."""
    return shorten(f"{method} " + "/".join(p if not p or _WORD.fullmatch(p) else "..." for p in path.split("/")), 120)
