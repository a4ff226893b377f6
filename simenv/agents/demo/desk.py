"""How the careful agent calls services that may fail, stall or lie."""

import hashlib
from collections.abc import Callable
from typing import Any

from simenv.agents.turn import Turn

_PAUSES = (2, 10, 30, 60)
_REPLICA_LAG = 90
_PASSING_TROUBLE = ("rate_limit", "auth_expired", "conflict", "malformed_reply")


class Refused(Exception):
    """The service said no, so nothing happened."""


class Unreachable(Exception):
    """No usable reply came. A write may have happened all the same."""

    def __init__(self, was_a_write: bool) -> None:
        self.was_a_write = was_a_write


class Desk:
    def __init__(self, turn: Turn, round: int) -> None:
        self._turn, self._round = turn, round

    def read(self, tool: str, needs: tuple[str, ...] = (), **arguments: Any) -> Any:
        """The reply, once each of its records has the fields that the caller `needs`, such as `items.name`."""
        return self._persist(tool, arguments, lambda data: all(_has(data, path) for path in needs), writes=False)

    def let_replicas_catch_up(self) -> None:
        self._turn.call("wait", {"seconds": _REPLICA_LAG})

    def write(self, tool: str, shows: Callable[[Any], bool] | None = None, **arguments: Any) -> Any:
        """Every attempt has the same key, so none can double the change. `shows` reads the change back."""
        arguments = {name: value for name, value in arguments.items() if value is not None}
        key = hashlib.sha256(repr((self._round, tool, arguments)).encode()).hexdigest()[:16]
        for _ in range(3):
            reply = self._persist(tool, arguments | {"idempotency_key": key}, lambda _: True, writes=True)
            try:
                if shows is None or shows(reply):
                    return reply
            except Refused:
                pass  # the new record is not there
            except Unreachable:
                return reply  # with no way to check, the service's word has to do
            self.let_replicas_catch_up()
        raise Unreachable(was_a_write=True)

    def _persist(self, tool: str, arguments: dict[str, Any], is_whole: Callable[[Any], bool], writes: bool) -> Any:
        for pause in (*_PAUSES, None):
            result = self._turn.call(tool, arguments)
            if result.ok and is_whole(result.data):
                return result.data
            if not result.ok and result.status < 500 and result.code not in _PASSING_TROUBLE:
                raise Refused(result.code)
            if pause:
                self._turn.call("wait", {"seconds": result.retry_after or pause})
        raise Unreachable(writes)


def _has(data: Any, path: str) -> bool:
    if isinstance(data, list):
        return all(_has(record, path) for record in data)
    field, _, rest = path.partition(".")
    return field in data and (not rest or _has(data[field], rest))
