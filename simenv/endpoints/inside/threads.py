"""Which trial a thread works for.

A pool's job belongs to the trial that submitted it. A plain thread belongs to none, not even the one that started
it: it may be a worker that goes on to serve other trials from a queue.
"""

import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context
from functools import partial
from typing import Any
from unittest.mock import patch

from simenv.endpoints.inside.stay import Stay, current

_starters: weakref.WeakKeyDictionary[threading.Thread, Stay] = weakref.WeakKeyDictionary()


def starter() -> Stay | None:
    """The stay whose code started this thread. It says that the thread is an agent's, and no more."""
    return _starters.get(threading.current_thread())


@contextmanager
def patched() -> Iterator[None]:
    real_start, real_submit = threading.Thread.start, ThreadPoolExecutor.submit

    def start(thread: threading.Thread) -> None:
        if stay := current.get() or starter():
            _starters[thread] = stay
        real_start(thread)

    def submit(pool: ThreadPoolExecutor, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if stay := current.get():
            # The empty context keeps a worker that this starts from being taken for the agent's.
            return Context().run(real_submit, pool, stay.run, partial(job, *args, **kwargs))
        return real_submit(pool, job, *args, **kwargs)

    with patch.object(threading.Thread, "start", start), patch.object(ThreadPoolExecutor, "submit", submit):
        yield
