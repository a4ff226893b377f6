"""The worlds' server: it starts when a world first needs a URL, and lasts as long as the process."""

import os
import socket
import threading
from ipaddress import ip_address
from urllib.parse import urlsplit

from simenv.endpoints.directory import HEADER, Directory
from simenv.errors import InputError
from simenv.settings import Settings
from simenv.world.world import World

_servers: dict[tuple[object, ...], "Server"] = {}
_starting = threading.Lock()


def world_url(world: World, settings: Settings) -> str:
    """The base URL of the world's REST routes. MCP is at this URL + "/mcp"."""
    return server_of(settings).url_of(world, settings)


def server_of(settings: Settings) -> "Server":
    # A forked process inherits this table, but not the threads that serve.
    key = os.getpid(), settings.host, settings.port, settings.public_url, settings.token_env
    with _starting:
        if key not in _servers:
            _servers[key] = Server(settings)
        return _servers[key]


class Server:
    def __init__(self, settings: Settings) -> None:
        from simenv.endpoints.app import App
        from simenv.endpoints.listener import Listener

        self.directory, self.token = Directory(), _token(settings)
        public_url = _public_url(settings)
        listening = _listen(settings.host, settings.port)
        self.url = public_url or _url(listening)
        # Only a fixed port can be an agent's fixed backend URL. On any other, a request must name its world.
        app = App(self.directory, self.url, self.token, guesses=bool(settings.port))
        Listener(app, listening).start()

    def url_of(self, world: World, settings: Settings) -> str:
        return f"{self.url}/w/{self.directory.add(world, settings.hang)}"

    def headers_of(self, world: World, settings: Settings) -> dict[str, str]:
        """What takes a request from the server's root to this world."""
        authorization = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return {HEADER: self.directory.add(world, settings.hang), **authorization}


def bearer_token(variable: str, purpose: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not token:
        raise InputError(f"the environment variable {variable} is not set. It must hold {purpose}.")
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"the environment variable {variable} has a character that no HTTP header can carry.")
    return token


def _token(settings: Settings) -> str | None:
    if settings.token_env:
        return bearer_token(settings.token_env, "the token for the worlds' server")
    if not _is_loopback(settings.host):
        mend = "Put one in an environment variable, and name that with token_env."
        raise InputError(f"listening on '{settings.host}' goes beyond loopback, which needs a token. {mend}")
    return None


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _public_url(settings: Settings) -> str | None:
    if not settings.public_url:
        return None
    try:
        parts = urlsplit(settings.public_url)
        if parts.scheme in ("http", "https") and parts.hostname and not (parts.query or "@" in parts.netloc):
            return settings.public_url.rstrip("/")
    except ValueError:
        pass
    raise InputError("public_url must be a plain base URL, such as http://host.docker.internal:8400.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "the address is unknown"
        raise InputError(f"can't listen on {host} port {port}: {cause}. Choose another --port or host.") from None
    # asyncio leaves Nagle's algorithm on for a socket made this way, which would hold each reply for 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _url(listening: socket.socket) -> str:
    address, port = listening.getsockname()[:2]
    host = socket.gethostname() if ip_address(address).is_unspecified else address
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
