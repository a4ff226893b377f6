"""An agent behind a URL, in any language. docs/server.md gives the protocol."""

import asyncio
import json
import secrets
import time
from typing import Any

from simenv.agents.messages import chat_messages
from simenv.agents.remote_link import Link
from simenv.agents.reply import message_of
from simenv.endpoints.server import server_of
from simenv.llm.reply import Call, Reply, read_message
from simenv.llm.stream import Json
from simenv.llm.usage import finish_reason, read_usage
from simenv.record.spans import ModelSpan, ToolSpan, ms_since
from simenv.record.trial import Ended
from simenv.settings import Settings
from simenv.world.player import Player, Speaker
from simenv.world.world import World

GRACE_SECONDS = 15.0
"""How long an abandoned turn may hold up the next trial, where their requests could not be told apart."""


class RemoteAgent(Player):
    def __init__(self, settings: Settings) -> None:
        self.settings, self.server = settings, server_of(settings)
        self.link = Link(settings.agent, also_secret=self.server.token or "")
        self._stragglers: set[asyncio.Task[Any]] = set()

    def join(self, world: World) -> Speaker:
        return _Conversation(self, world).speak

    async def close(self) -> None:
        for posting in self._stragglers:
            posting.cancel()
        await asyncio.gather(*self._stragglers, return_exceptions=True)
        await self.link.close()

    async def post(self, world: World, body: Json) -> Any:
        def met_in_world(status: int) -> bool:
            return any(isinstance(s, ToolSpan) and (s.turn, s.status) == (world.turn, status) for s in world.spans)

        if not self.settings.port:
            return await self.link.post(body, met_in_world)
        posting = asyncio.create_task(self.link.post(body, met_in_world))
        try:
            return await asyncio.shield(posting)
        except asyncio.CancelledError:
            await self._abandon(world, posting)
            raise

    async def _abandon(self, world: World, posting: asyncio.Task[Any]) -> None:
        """Until the agent answers, a request that names no world may still be this trial's."""
        directory = self.server.directory
        if directory.requests_name_worlds:
            posting.cancel()
            return
        for stragglers in (self._stragglers, directory.stragglers):
            stragglers.add(posting)
            posting.add_done_callback(stragglers.discard)
        posting.add_done_callback(lambda done: done.cancelled() or done.exception())  # nobody waits for the answer
        world.seal()
        await asyncio.wait([posting], timeout=GRACE_SECONDS)


class _Conversation:
    def __init__(self, agent: RemoteAgent, world: World) -> None:
        self._agent, self._world = agent, world
        url = agent.server.url_of(world, agent.settings)
        self._constants = {
            "conversation_id": secrets.token_hex(16),
            "tools": world.domain.tool_schemas,
            "policy": world.domain.policy,
            "base_url": url,
            "mcp_url": f"{url}/mcp",
            "headers": agent.server.headers_of(world, agent.settings),
        }
        self._messages: list[Json] = []
        self._known = 0
        """How many of the world's messages `_messages` covers. It keeps the agent's own ids and reasoning."""

    async def speak(self) -> str:
        beside_calls = ""
        while True:
            self._messages += self._news()
            reply = await self._ask()
            if not reply.calls:
                return reply.text or beside_calls  # some models say it all along with their last call
            self._messages += [*self._news(), *reply.echo, *map(self._carry_out, reply.calls)]
            self._news()  # these same calls, as the world would word them
            beside_calls = reply.text

    def _news(self) -> list[Json]:
        messages, known = chat_messages(self._world.spans), self._known
        self._known = len(messages)
        return messages[known:]

    async def _ask(self) -> Reply:
        world, role, started = self._world, self._agent.settings.agent, time.perf_counter()
        body = role.params | self._constants | {"messages": self._messages, "now": world.clock.iso}
        answer = await self._agent.post(world, body)
        if isinstance(answer, dict) and (answer.get("usage") or answer.get("choices")):
            span = world.record(ModelSpan(role="agent", model="unknown"))
            span.real_duration_ms = ms_since(started)
            span.real_start_ms = round(span.real_start_ms - span.real_duration_ms, 3)
            read_usage(span, answer, role.prices)
        if finish_reason(answer) == "content_filter":
            raise Ended("content_filter", "environment", "the provider's content filter withheld the agent's reply")
        if (message := message_of(answer)) is None:
            found = self._agent.link.quoted(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
            raise Ended("bad_reply", "agent", f'the agent\'s reply is not like {{"content": "..."}}: {found}')
        return read_message(message, None, len(self._messages))

    def _carry_out(self, call: Call) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": self._world.call(call.name, call.arguments).text}
