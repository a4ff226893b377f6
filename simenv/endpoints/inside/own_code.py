"""Giving the stand-ins for clocks and sleeps to the user's own modules, and to no library.

`datetime`, `time` and `asyncio` themselves are never changed. A name in an own module that holds one of them, or
something from one, is pointed at its stand-in, and an import within an own function gets the stand-in too.
"""

import asyncio
import builtins
import datetime
import functools
import inspect
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import anyio
from freezegun import api as freezegun

from simenv.endpoints.inside import clock, sleeps

Namespace = dict[str, Any]

_NOT_OWN = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[2] / "_")[:-1])
_packages = {"arrow", "backoff", "django.utils.timezone", "tenacity", "urllib3.util.retry"}
"""Own wherever they are installed: those that tell the time or sleep on their caller's behalf, and the agent's."""
_libraries: set[str] = set()
_changed: dict[int, Namespace] = {}
_lock = threading.RLock()
_modules_seen = 0


class _View(ModuleType):
    """A module with a few of its names replaced."""

    def __init__(self, module: ModuleType, **stand_ins: Any) -> None:
        super().__init__(module.__name__)
        vars(self).update(stand_ins, __wrapped__=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value) if name in vars(self) else setattr(self.__wrapped__, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self.__wrapped__, name)

    def __dir__(self) -> list[str]:
        return dir(self.__wrapped__)


def _pairs() -> Iterator[tuple[Any, Any]]:
    of_time = {"time": clock.seconds, "time_ns": clock.nanoseconds, "sleep": sleeps.sleep}
    of_time |= {"gmtime": clock.gmtime, "localtime": clock.localtime, "ctime": clock.ctime, "strftime": clock.strftime}
    table: dict[ModuleType, dict[str, Any]] = {
        datetime: {"datetime": clock.Datetime, "date": clock.Date},
        time: of_time,
        asyncio: {"sleep": sleeps.sleep_async},
        anyio: {"sleep": sleeps.sleep_async},
    }
    for module, stand_ins in table.items():
        yield module, _View(module, **stand_ins)
        if module is not anyio:  # a stand-in leads back to one real thing
            for name, stand_in in stand_ins.items():
                # freezegun knows the real ones even while a test has frozen time.
                yield getattr(freezegun, f"real_{name}", None) or getattr(module, name), stand_in


_PAIRS = list(_pairs())
_STAND_INS = {id(real): stand_in for real, stand_in in _PAIRS}
_REALS = {id(stand_in): real for real, stand_in in _PAIRS}


def adopt(agent: Callable[..., Any]) -> None:
    """Count the agent's package as own code, even where it is installed like a library. Call it while patched."""
    while isinstance(agent, functools.partial):
        agent = agent.func
    agent = inspect.unwrap(agent)
    package = str(getattr(agent, "__module__", None)).partition(".")[0]
    if package == "simenv" or package in sys.stdlib_module_names:
        return
    with _lock:
        if package not in _packages:
            _packages.add(package)
            _libraries.difference_update([name for name in _libraries if name.partition(".")[0] == package])
        _scan()
        _give_stand_ins(getattr(agent, "__globals__", {}))  # one that was executed from text is in no module


def catch_up() -> None:
    if len(sys.modules) != _modules_seen:
        _scan()


@contextmanager
def patched() -> Iterator[None]:
    real_import = builtins.__import__

    def import_(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        module = real_import(name, globals, locals, fromlist, level)
        # A module's top level gets the real classes, on which it may build tables and subclasses.
        if not globals or locals is globals or id(globals) not in _changed:
            return module
        catch_up()
        return _STAND_INS.get(id(module), module)

    try:
        with patch.object(builtins, "__import__", import_):
            _scan()
            yield
    finally:
        with _lock:
            while _changed:
                names = _changed.popitem()[1]
                _swap(names, _REALS)
                # A test's own `freeze_time` would go on believing that the module holds no real clock.
                freezegun._GLOBAL_MODULES_CACHE.pop(str(names.get("__name__")), None)


def _scan() -> None:
    global _modules_seen
    with _lock:
        seen = len(sys.modules)
        for name in sys.modules.keys() - _libraries:
            module = sys.modules.get(name)
            # Not `vars`, which would make a lazy module load.
            names = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else None
            if names is None or not _is_own(name, names.get("__file__")):
                _libraries.add(name)
            elif getattr(names.get("__spec__"), "_initializing", False):
                seen = 0  # come back when it has loaded
            else:
                _give_stand_ins(names)
        _modules_seen = seen


def _is_own(name: str, file: object) -> bool:
    if name in _packages or name.partition(".")[0] in _packages:
        return True
    if not isinstance(file, str):
        return name == "__main__"
    return not (file.startswith(_NOT_OWN) or "site-packages" in file or "dist-packages" in file)


def _give_stand_ins(names: Namespace) -> None:
    _changed[id(names)] = names
    _swap(names, _STAND_INS)


def _swap(names: Namespace, replacements: dict[int, Any]) -> None:
    names.update({name: replacements[id(value)] for name, value in list(names.items()) if id(value) in replacements})
