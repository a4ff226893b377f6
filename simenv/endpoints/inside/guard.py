"""Where a request goes: into its trial's world, on to a model or an allowed host, or nowhere."""

import re
from typing import Any

import httpx
import httpx2

from simenv.endpoints.inside.addresses import Base
from simenv.endpoints.inside.model_calls import ModelCall
from simenv.endpoints.inside.providers import is_provider, model_request
from simenv.endpoints.inside.stay import Stay, current, stays, world_hosts
from simenv.endpoints.inside.threads import starter
from simenv.endpoints.rest import answer
from simenv.endpoints.strays import missing_route

_ON_THE_SERVER = re.compile(rb"/w/[0-9a-f]{32}\b")
_CREDENTIALS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_UNTIED = (
    "a request to {host} came from a thread that belongs to no one trial, so it has no world to land in. "
    "Use asyncio.to_thread or a ThreadPoolExecutor, or send it to turn.base_url."
)
_STALE = "a request was sent to another trial's world. Read turn.base_url in each conversation, and do not keep it."
_BLOCKED = (
    "simenv blocked a request to {host}, which is neither the world nor a model API. If that is your backend, "
    "send it to the world with --map-url and its base URL. To let it really through, add --allow-host {host}."
)


def concerns_a_trial(request: httpx.Request) -> bool:
    return bool(current.get() or starter() or _addressees(request.url))


def dispatch(request: httpx.Request) -> httpx.Response | ModelCall | None:
    """The world's response, or a model call to follow, or None to let the request go on. A refusal raises."""
    stay, url = current.get(), request.url
    if stay:
        stay.must_be_wanted()
    owner = stay or starter()
    if asked := model_request(request, owner.settings if owner else None):
        if stay is None:
            return None
        stay.secrets.update(request.headers[name].split(" ")[-1] for name in _CREDENTIALS if name in request.headers)
        return ModelCall(stay, asked, _library(request))
    if stay and (path := _path_in(stay, url)) is not None:
        return _from_world(stay, request, path)
    addressees = [] if stay else _addressees(url)
    if addressees or (owner and _path_in(owner, url) is not None):
        raise _refusal(request, _UNTIED, addressees)  # any of them may fail for want of this call
    if owner is None:
        return None
    if _ON_THE_SERVER.search(url.raw_path) and (base := Base.read(owner.url))[:2] == (url.host, url.port):
        return _for_the_server(stay, base, request)
    if is_provider(request, owner.settings) or any(host.covers(url) for host in owner.allowed):
        return None
    raise _refusal(request, _BLOCKED, [owner])


def _for_the_server(stay: Stay | None, base: Base, request: httpx.Request) -> httpx.Response | None:
    if stay is None:  # the URL itself names the world
        return None
    path = base.rest_of(request.url)
    if path is None:
        raise _refusal(request, _STALE, [stay])
    # Answered here, a timeout is the library's own exception, just as it is at the domain's URL.
    return None if path.rstrip("/") == "/mcp" else _from_world(stay, request, path, stay.url)


def _from_world(stay: Stay, request: httpx.Request, path: str, base_url: str = "") -> httpx.Response:
    library, query = _library(request), request.url.query.decode()
    reply = answer(stay.world, request.method, path, query, request.headers, request.content, base_url)
    if reply.status in (404, 405) and (trouble := missing_route(stay.world.domain, request.method, path)):
        stay.excuse(trouble)
    if reply.transport == "timeout":
        raise library.ReadTimeout("timed out", request=request)
    if reply.transport == "disconnect":
        raise library.RemoteProtocolError("Server disconnected without sending a response.", request=request)
    headers = {**reply.headers, "Content-Length": str(len(reply.body))}
    response: httpx.Response = library.Response(reply.status, headers=headers, stream=library.ByteStream(reply.body))
    return response


def _path_in(stay: Stay, url: httpx.URL) -> str | None:
    return next((path for base in stay.bases if (path := base.rest_of(url)) is not None), None)


def _addressees(url: httpx.URL) -> list[Stay]:
    """The open trials whose world answers at this URL."""
    if url.host not in world_hosts:  # simenv's own model calls come this way, however many trials are open
        return []
    return [stay for stay in list(stays.values()) if not stay.world.sealed and _path_in(stay, url) is not None]


def _refusal(request: httpx.Request, wording: str, excused: list[Stay]) -> Exception:
    message = wording.format(host=request.url.netloc.decode())  # a path or a query may hold a key
    for stay in excused:
        stay.excuse(message)
    error: Exception = _library(request).ConnectError(message, request=request)
    return error


def _library(request: object) -> Any:
    return httpx2 if isinstance(request, httpx2.Request) else httpx
