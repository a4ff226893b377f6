"""The one model client: for the built-in agent, the customer and the judges."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from typing import Literal

from simenv.errors import InputError
from simenv.llm.account import Account
from simenv.llm.chat import Chat, Completions, Responses
from simenv.llm.pace import shared_pace
from simenv.llm.prompts import prompt_of
from simenv.llm.reply import Reply
from simenv.llm.reuse import digest, fill_from_record
from simenv.llm.stream import Json
from simenv.llm.transport import Transport
from simenv.llm.trouble import Trouble
from simenv.llm.usage import MALFORMED_CALL, read_usage
from simenv.record.spans import ModelSpan, ms_since
from simenv.record.trial import Ended
from simenv.settings import Role, Settings

_OVERFLOW = "context_overflow"
_OWN_PARAMS = {"model", "messages", "input", "tools", "stream"}
_FIRST_WAIT, _LONGEST_BACKOFF, _LONGEST_RETRY_AFTER = 0.5, 8.0, 120.0
_jitter = random.Random()  # not the global one, which an agent under test may have seeded


class Model:
    def __init__(self, role: Role, part: Literal["agent", "user", "judge"], settings: Settings) -> None:
        self.name = role.model or ""
        if not self.name:
            raise InputError(f"the {part}'s model has no name. Give --{part} as openai:MODEL.")
        if taken := sorted(_OWN_PARAMS & role.params.keys()):
            raise InputError(f"simenv sets '{taken[0]}' itself. Remove it from params in [tool.simenv.{part}].")
        self.prompt = prompt_of(role)
        """The user's own instructions for this role."""
        self._role, self._part, self._account = role, part, Account.of(role, part)
        api = role.api or ("responses" if self._account.is_openai else "chat")
        self._shape: type[Chat] = Responses if api == "responses" else Completions
        self._transport = Transport(self._account, self._shape.path, role.timeout.total_seconds(), role.stream)
        rate = settings.requests_per_minute
        self._pace = shared_pace(rate / settings.workers) if rate else None
        self._heads: dict[int, tuple[Sequence[Json], bytes]] = {}
        self._has_answered = False

    def chat(self, instructions: str, tools: Sequence[Json] = ()) -> Chat:
        if id(tools) not in self._heads:  # the entry holds the list, so that its id stays taken
            self._heads[id(tools)] = tools, self._shape.head(self.name, tools, self._role.stream, self._role.params)
        return self._shape(self._heads[id(tools)][1], instructions)

    async def ask(self, chat: Chat, record: Callable[[ModelSpan], ModelSpan]) -> Reply:
        """The next reply, with one span recorded. Raises Ended for this trial, or InputError for the whole run."""
        request = chat.request
        span = record(ModelSpan(role=self._part, model=self.name, request=digest(request)))
        reply = None if fill_from_record(span) else await self._call(chat, request, span)
        if span.finish_reason == _OVERFLOW:
            detail = f"the conversation outgrew the context of the {self._part}'s model"
            raise Ended(_OVERFLOW, "agent" if self._part == "agent" else "environment", detail)
        if span.output is None:
            return Reply(finish=span.finish_reason)
        return reply or chat.read(span.output, span.finish_reason)

    async def close(self) -> None:
        await self._transport.close()

    async def _call(self, chat: Chat, request: bytes, span: ModelSpan) -> Reply | None:
        """`span.error` is set at every wait, so a time limit that strikes here is not held against the agent."""
        asked, asked_ms = time.perf_counter(), span.real_start_ms
        while True:
            if self._pace:
                span.error = "the call was still waiting its turn under requests_per_minute"
                await self._pace.wait()
            # The span's timings are those of the last attempt: waiting is not the model's latency.
            sent = time.perf_counter()
            span.real_start_ms = round(asked_ms + (sent - asked) * 1000, 3)
            try:
                return await self._attempt(chat, request, span)
            except Trouble as trouble:
                span.error, span.real_first_token_ms = self._account.scrub(str(trouble)), None
                if trouble.kind in ("overflow", "malformed_call"):  # the model's own doing
                    span.error, span.finish_reason = None, _OVERFLOW if trouble.kind == "overflow" else MALFORMED_CALL
                    return None
                wait = self._wait_after(trouble, span)
            finally:
                span.real_duration_ms = ms_since(sent)
            await asyncio.sleep(wait)
            span.retries += 1

    async def _attempt(self, chat: Chat, request: bytes, span: ModelSpan) -> Reply:
        span.error = "no answer had come when time ran out"
        body = await self._transport.send(request, span)
        try:
            output = chat.output_in(body)
            reply = chat.read(output, None)
        except (LookupError, TypeError, AttributeError):
            is_error = isinstance(body, dict) and body.get("error")
            raise Trouble(body["error"] if is_error else f"the answer holds no finished reply: {body}") from None
        read_usage(span, body, self._role.prices)
        span.output, span.error, reply.finish, self._has_answered = output, None, span.finish_reason, True
        return reply

    def _wait_after(self, trouble: Trouble, span: ModelSpan) -> float:
        """Seconds until the next attempt. It raises where there will be none."""
        said = f"the {self._part}'s model '{self.name}' at {self._account.place}"
        why = str(span.error).rstrip(".")
        if trouble.kind == "key":
            raise InputError(f"{said} refused the key ({why}). {self._account.key_mend(self._part)}") from None
        if trouble.kind == "quota":
            raise InputError(f"{said} has no quota left ({why}). Add credit, then go on with --resume.") from None
        if trouble.kind == "refused" and not self._has_answered:  # later on, the settings are known to work
            mend = f"Check the model's name, and base_url, api and params in [tool.simenv.{self._part}]."
            raise InputError(f"{said} refused the request ({why}). {mend}") from None
        if (trouble.retry_after or 0) > _LONGEST_RETRY_AFTER:
            why += f"; it asks for a wait of {trouble.retry_after:.0f} seconds"
        elif trouble.kind == "outage" and span.retries < self._role.retries:
            backoff = min(_FIRST_WAIT * 2 ** min(span.retries, 10), _LONGEST_BACKOFF) * _jitter.uniform(0.75, 1)
            return backoff if trouble.retry_after is None else trouble.retry_after
        attempts = f" after {span.retries + 1} attempts" if span.retries else ""
        raise Ended(
            "provider_error", "environment", f"the {self._part}'s model gave no answer{attempts}: {why}"
        ) from None
