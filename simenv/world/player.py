"""The seam between a conversation and whoever speaks in it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from simenv.world.world import World

Speaker = Callable[[], Awaitable[str]]
"""Gives its side's next message, or raises `Ended`. It reads the conversation so far from the world's spans."""


class Player(ABC):
    """An agent or a customer. One player serves all of a run's trials, many of them at once."""

    uses_model = False
    """Whether simenv itself pays a model for this player's turns."""

    @abstractmethod
    def join(self, world: World) -> Speaker: ...

    async def close(self) -> None:  # noqa: B027  (most have nothing to close)
        """Called once, when the run is over."""
