"""The services as they are when nothing goes wrong: a tool runs in a transaction, at most once for each key."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.exc import StatementError

from simenv.errors import describe
from simenv.imports import placed
from simenv.record.changes import Change
from simenv.text import storable
from simenv.world.connection import Connection
from simenv.world.context import Context
from simenv.world.defaults import Ambience
from simenv.world.ids import Ids
from simenv.world.jsonable import jsonable
from simenv.world.result import Result, ToolError
from simenv.world.tool import Tool

KEY_LIFETIME = timedelta(hours=24)
_STRICT_JSON = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False)


@dataclass(frozen=True, slots=True)
class Request:
    tool: Tool
    sent: dict[str, Any]
    """The arguments as JSON, which are valid."""
    key: str | None


@dataclass(slots=True)
class Execution:
    result: Result
    changes: list[Change] = field(default_factory=list)
    replayed: bool = False
    waited: timedelta = timedelta()
    bug: str | None = None


class Service:
    def __init__(self, connection: Connection, ids: Ids) -> None:
        self._connection, self._ids = connection, ids
        self._answers: dict[tuple[str, str | None], tuple[Any, Any, datetime]] = {}

    def execute(
        self, request: Request, values: dict[str, Any], keep: Callable[[Result], bool] | None = None
    ) -> Execution:
        """Run the tool. `keep` sees a successful result, and decides whether its writes stand."""
        used, asked = dict(self._ids.used), jsonable(values) if request.key else None
        try:
            with self._connection.savepoint() as undo:
                execution = self._replay(request, asked) or self._run(request.tool, values)
                if keep and not keep(execution.result):
                    undo()
                    execution.changes = []
                elif request.key and not execution.replayed:
                    answer = jsonable(execution.result.data)
                    self._answers[request.tool.name, request.key] = asked, answer, self._connection.now()
                return execution
        except (Exception, SystemExit) as error:
            self._ids.used = used
            return _failed(error)

    def _replay(self, request: Request, asked: Any) -> Execution | None:
        earlier = self._answers.get((request.tool.name, request.key))
        if not earlier or self._connection.now() - earlier[2] >= KEY_LIFETIME:
            return None
        if earlier[0] != asked:
            raise ToolError("idempotency_key_reused", "This idempotency key was used with other arguments.", status=422)
        return Execution(Result(data=jsonable(earlier[1]), headers={"Idempotent-Replayed": "true"}), replayed=True)

    def _run(self, tool: Tool, values: dict[str, Any]) -> Execution:
        context = Context(self._connection, self._ids, tool.writes)
        try:
            with Ambience(context.now, self._ids):
                answer = tool.function(context, **values)
                context.store()
                data = _reply(answer)
        except ToolError as error:
            error.body = _reply(error.body)
            raise
        finally:
            context.close()
        changes = self._connection.drain()
        if changes and not tool.writes:
            raise RuntimeError("the tool changed a row, but is not declared with writes=True")
        return Execution(Result(data=data), changes, waited=context.waited)


def _reply(answer: Any) -> Any:
    data = jsonable(answer)
    _STRICT_JSON.encode(data).encode()  # NaN or half a surrogate pair is the tool's bug, and no record could hold it
    return data


def _failed(error: BaseException) -> Execution:
    cause = error.orig if isinstance(error, StatementError) else error
    if isinstance(cause, sqlite3.IntegrityError) and not str(cause).startswith("NOT NULL"):
        error = ToolError("constraint_failed", f"The change conflicts with other records: {cause}.", status=409)
    elif isinstance(cause, OverflowError):
        error = ToolError("bad_value", "A value is out of range.", status=422)
    if isinstance(error, ToolError):
        return Execution(refusal(error))
    return Execution(crash(), bug=placed(storable(describe(cause or error)), error))


def crash() -> Result:
    return Result(status=500, code="server_error", error="Internal Server Error.")


def refusal(error: ToolError) -> Result:
    return Result(status=error.status, code=error.code, error=error.message, data=jsonable(error.body))
