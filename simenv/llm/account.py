"""Where a role's model lives, and which key may be sent there."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from simenv.errors import InputError
from simenv.secrecy import scrubbed
from simenv.settings import Role
from simenv.text import shorten, storable

_OPENAI = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Account:
    url: SplitResult
    key: str = field(repr=False)
    """Empty for a server that needs none."""
    key_env: str | None
    is_ambient: bool
    """The server is the one that the OPENAI_* variables were set for."""

    @classmethod
    def of(cls, role: Role, name: str) -> "Account":
        table = f"[tool.simenv.{name}]"
        ambient = os.environ.get("OPENAI_BASE_URL", "").strip() or _OPENAI
        url = _parsed(role.base_url, f"base_url in {table}") if role.base_url else _parsed(ambient, "OPENAI_BASE_URL")
        is_ambient = not role.base_url or url.geturl().rstrip("/") == ambient.rstrip("/")
        key_env = role.api_key_env or ("OPENAI_API_KEY" if is_ambient else None)
        if key_env and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key_env):
            raise InputError(f"api_key_env in {table} must be the name of an environment variable, not the key.")
        account = cls(url, os.environ.get(key_env, "").strip() if key_env else "", key_env, is_ambient)
        if not account.key and (role.api_key_env or account.is_openai):
            raise InputError(f"there is no key for the {name}'s model at {account.place}. {account.key_mend(name)}")
        if not re.fullmatch(r"[!-~]*", account.key):
            raise InputError(f"{key_env} holds a space or a character that no key has. Set it again.")
        return account

    @property
    def is_openai(self) -> bool:
        return f".{self.url.hostname}".endswith(".api.openai.com")

    @property
    def place(self) -> str:
        """The URL for messages: a query may hold a secret."""
        return self.url._replace(query="").geturl()

    def endpoint(self, path: str) -> str:
        return self.url._replace(path=self.url.path.rstrip("/") + path).geturl()

    def key_mend(self, name: str) -> str:
        if self.key_env:
            return f"Set {self.key_env} to a valid key."
        return f"OPENAI_API_KEY is not sent there: name this server's key with api_key_env in [tool.simenv.{name}]."

    def scrub(self, text: str) -> str:
        """A provider's words as one short line, without the key that some of them quote back."""
        return storable(shorten(" ".join(scrubbed(text, (self.key, self.url.query), "[key]").split()), 300))


def _parsed(text: str, setting: str) -> SplitResult:
    try:
        url = urlsplit(text.strip())
        is_url = url.scheme in ("http", "https") and url.hostname and url.port != 0 and " " not in text.strip()
    except ValueError:
        is_url = False
    if not is_url:
        raise InputError(f"{setting} is not a URL. Write it like http://localhost:8000/v1.")
    if "@" in url.netloc:
        raise InputError(f"{setting} holds a password. Put the key in a variable, and name that with api_key_env.")
    return url
