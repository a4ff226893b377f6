"""A Turn: all that an agent is given. It leads to no scenario, solution or fault plan."""

from functools import cached_property
from typing import Any

from simenv.agents.messages import chat_messages
from simenv.endpoints.inside.stay import Stay, TrialOver, current, stays
from simenv.world.jsonable import jsonable
from simenv.world.result import Result
from simenv.world.world import WorldClosed

_KEPT = "the agent used a turn of another trial. Bind its tools to the turn that it is given, in each conversation."


class Turn:
    def __init__(self, stay: Stay, state: dict[str, Any]) -> None:
        self._key, world = stay.key, stay.world
        self.messages = chat_messages(world.spans)
        """The conversation so far in OpenAI's chat shape, earlier tool calls included. The last is the customer's."""
        self.policy = world.domain.policy
        self.now = world.clock.now
        self.state = state
        """Lasts for the conversation."""

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        """In OpenAI's chat shape."""
        tools: list[dict[str, Any]] = jsonable(_stay_of(self).world.domain.tool_schemas)
        return tools

    @cached_property
    def base_url(self) -> str:
        """This trial's world over HTTP, for any client. The server starts when this is first read."""
        return _stay_of(self).url

    @property
    def mcp_url(self) -> str:
        return f"{self.base_url}/mcp"

    def call(self, name: str, arguments: Any = None) -> Result:
        """Call a tool with a mapping or JSON text. Errors are returned, never raised."""
        try:
            return _stay_of(self).world.call(name, arguments)
        except WorldClosed:
            raise TrialOver("this turn's trial is over") from None


def _stay_of(turn: Turn) -> Stay:
    stay, caller = stays.get(turn._key), current.get()
    if caller and caller is not stay and not caller.world.sealed:
        caller.excuse(_KEPT)
        raise RuntimeError(_KEPT)
    if stay is None:
        raise TrialOver("this turn's trial is over")
    return stay
