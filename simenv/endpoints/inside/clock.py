"""Stand-ins for what tells the time. In a trial they read its world's clock; anywhere else they are the real thing.

freezegun supplies the classes, but `freeze_time` is not used: it holds one time for the whole process, takes tens of
milliseconds to start, and would date the signatures and tokens of the agent's libraries.
"""

import datetime
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from freezegun import api as freezegun

from simenv.endpoints.inside.stay import current


def trial_time() -> datetime.datetime | None:
    stay = current.get()
    return stay.world.clock.now if stay and not stay.settings.real_clock else None


@contextmanager
def zone_of_utc() -> Iterator[None]:
    """`timestamp()` and `astimezone()` read a naive time in the process's zone, and no stand-in reaches them."""
    if not hasattr(time, "tzset") or (time.timezone, time.daylight) == (0, 0):
        yield
        return
    before = os.environ.get("TZ")
    os.environ["TZ"] = "UTC"
    time.tzset()
    try:
        yield
    finally:
        os.environ.pop("TZ", None)
        os.environ.update({} if before is None else {"TZ": before})
        time.tzset()


class _Frozen(freezegun.FakeDatetime):
    """Its local time is UTC, whatever the host's zone."""

    @staticmethod
    def _time_to_freeze() -> datetime.datetime | None:
        now = trial_time()
        return now and now.replace(tzinfo=None)

    @classmethod
    def _tz_offset(cls) -> datetime.timedelta:
        return datetime.timedelta()


def _frozen_in_trials(name: str) -> Any:
    def method(cls: type, *args: Any, **kwargs: Any) -> Any:
        if trial_time() is None:
            read = getattr(freezegun.real_datetime, name)(*args, **kwargs)
        else:
            read = getattr(_Frozen, name)(*args, **kwargs)
        return cls(*read.timetuple()[:6], read.microsecond, read.tzinfo, fold=read.fold)

    return classmethod(method)


class _StandIn:
    """It makes instances of the real class, which is all that a serializer or a database driver knows."""

    __slots__ = ()
    _real: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls._real.__new__(cls._real if "_real" in vars(cls) else cls, *args, **kwargs)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: Callable[[type], Any]) -> Any:
        return handler(cls._real)


class Datetime(_StandIn, freezegun.real_datetime, metaclass=freezegun.FakeDatetimeMeta):
    _real = freezegun.real_datetime
    now, utcnow, today, fromtimestamp = map(_frozen_in_trials, ("now", "utcnow", "today", "fromtimestamp"))


class Date(_StandIn, freezegun.real_date, metaclass=freezegun.FakeDateMeta):
    _real = freezegun.real_date

    @classmethod
    def today(cls) -> Any:
        return cls(*Datetime.now().timetuple()[:3])


def seconds() -> float:
    now = trial_time()
    return now.timestamp() if now else time.time()


def nanoseconds() -> int:
    now = trial_time()
    return round(now.timestamp() * 1e6) * 1000 if now else time.time_ns()


def gmtime(at: float | None = None, /) -> time.struct_time:
    return time.gmtime(seconds() if at is None else at)


def localtime(at: float | None = None, /) -> time.struct_time:
    return gmtime(at) if trial_time() else time.localtime(at)


def ctime(at: float | None = None, /) -> str:
    return time.asctime(localtime(at))


def strftime(form: str, at: Any = None, /) -> str:
    return time.strftime(form, localtime() if at is None else at)
