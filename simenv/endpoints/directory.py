"""The worlds that a server holds, and which of them a request is for."""

import secrets
import threading
import weakref
from dataclasses import dataclass
from datetime import timedelta

from simenv.endpoints.rest import route_of
from simenv.world.result import ToolError
from simenv.world.world import World

HEADER = "Simenv-World"
"""Names the world of a request that is sent to the server's root."""


@dataclass(frozen=True, slots=True)
class Listing:
    id: str
    """Random, so that it can't be guessed and tells nothing of the scenario."""
    hang: timedelta


class Directory:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worlds: weakref.WeakValueDictionary[str, World] = weakref.WeakValueDictionary()
        self.listings: weakref.WeakKeyDictionary[World, Listing] = weakref.WeakKeyDictionary()
        self.stragglers: set[object] = set()
        """Turns that were given up on, and on which an agent is still at work."""
        self.requests_name_worlds = False
        """Whether the latest request said which world it was for."""

    def add(self, world: World, hang: timedelta) -> str:
        with self._lock:
            if world not in self.listings:
                self.listings[world] = listing = Listing(secrets.token_hex(16), hang)
                self._worlds[listing.id] = world
            return self.listings[world].id

    def named(self, world_id: str) -> World:
        world = self._worlds.get(world_id)
        if world is None or world.sealed:
            raise ToolError("unknown_world", "There is no such world, or its trial is over.", 404)
        self.requests_name_worlds = True
        return world

    def only(self, method: str, path: str) -> World:
        """The world of a request that names none. A call is never placed on a guess."""
        with self._lock:
            worlds = [world for world in self._worlds.values() if not world.sealed]
        if not worlds:
            raise ToolError("unknown_world", "No trial is running.", 404)
        is_mcp = (method, path.rstrip("/")) == ("POST", "/mcp")
        callees = [world for world in worlds if is_mcp or route_of(world.domain, method, path)]
        if not callees:
            return worlds[0]  # for a document or a refusal, which touch no world
        self.requests_name_worlds = False
        if len(worlds) == 1 and not self.stragglers:
            return worlds[0]
        doubt = (
            f"{len(worlds)} trials are running. Send the {HEADER} header, or run with --concurrency 1"
            if len(worlds) > 1
            else f"the agent is still at work on a trial that is over. Send the {HEADER} header"
        )
        for world in callees:  # any of them may fail for want of this call
            world.excuse = world.excuse or f"a request named no world, and {doubt}"
        raise ToolError("ambiguous_world", f"The request names no world, and {doubt}.", 400)
