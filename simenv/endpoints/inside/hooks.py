"""The undocumented parts of CPython with which a hung agent is dealt with. Each has a test in test_hung.py."""

import asyncio
import ctypes
import sys
import threading
from concurrent.futures import thread as pools
from contextlib import suppress
from contextvars import Context
from typing import Any


def interrupt(thread: threading.Thread, error: type[BaseException]) -> None:
    """Raise the error in a thread, as soon as that runs Python code again."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(error))


def let_exit_without(thread: threading.Thread) -> None:
    """At exit, Python waits for the threads of every pool, even those that are daemons."""
    pools._threads_queues.pop(thread, None)  # type: ignore[attr-defined]


def running_step(thread: threading.Thread) -> tuple[asyncio.Handle, Context] | None:
    """The callback that an event loop's thread is in, with its context."""
    frame, step = sys._current_frames().get(thread.ident or 0), None
    while frame:
        if frame.f_code is asyncio.Handle._run.__code__:
            step = frame.f_locals["self"]
        frame = frame.f_back
    return (step, step._context) if step else None


def take_loop_from(thread: threading.Thread, loop: asyncio.AbstractEventLoop) -> None:
    """Let another thread run a loop whose own thread is stuck in a call that nothing interrupts."""
    interrupt(thread, _Parked)
    internals: Any = loop
    if task := asyncio.current_task(loop):
        with suppress(RuntimeError):  # from Python 3.14, each thread has its own current task
            asyncio._leave_task(loop, task)
    internals._thread_id = None


class _Parked(BaseException):
    """Should the stuck call ever return, raising this stops the thread for good, before it touches the loop."""

    def __init__(self) -> None:
        threading.Event().wait()
