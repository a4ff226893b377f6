"""The URLs and hosts that the settings name."""

from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

import httpx

from simenv.errors import InputError
from simenv.settings import Settings

_PORTS = {"http": 80, "https": 443}


class Base(NamedTuple):
    """A base URL. Its scheme does not count."""

    host: str
    port: int | None
    path: str

    @staticmethod
    @lru_cache(maxsize=4096)
    def read(text: str) -> "Base":
        url = _parsed(text)
        if url is None or url.scheme not in _PORTS or url.query:
            raise InputError("a URL to map onto the domain must be a base URL, such as https://api.example.com/v1.")
        return Base(url.host, url.port, url.raw_path.decode().rstrip("/"))

    def rest_of(self, url: httpx.URL) -> str | None:
        """The path that follows the base, still percent-encoded. None if the URL is not under it."""
        if url.host != self.host or url.port != self.port:
            return None
        path = path_of(url)
        return path[len(self.path) :] if f"{path}/".startswith(f"{self.path}/") else None


class Host(NamedTuple):
    glob: str
    port: int | None
    """None is any port."""

    @staticmethod
    @lru_cache(maxsize=4096)
    def read(text: str) -> "Host":
        # A scheme with no default port keeps a port of 80 or 443 from being dropped.
        url = _parsed("any://" + text.strip().split("://")[-1])
        if url is None:
            raise InputError("--allow-host takes a host, such as api.example.com, *.example.com or localhost:8000.")
        return Host(url.host.replace("%2A", "*").replace("%2a", "*"), url.port)

    def covers(self, url: httpx.URL) -> bool:
        return fnmatchcase(url.host, self.glob) and self.port in (None, url.port or _PORTS.get(url.scheme))


def allowed_hosts(settings: Settings) -> list[Host]:
    return [Host.read(text) for text in settings.allow_hosts]


def must_be_readable(settings: Settings) -> None:
    allowed_hosts(settings)
    for text in settings.map_urls:
        Base.read(text)


def path_of(url: httpx.URL) -> str:
    return url.raw_path.partition(b"?")[0].decode()


def _parsed(text: str) -> httpx.URL | None:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        return None
    return url if url.host and not any(mark in url.host for mark in (",", "%20")) else None
