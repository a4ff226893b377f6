"""`--workers`: trials in processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any

from simenv.errors import InputError
from simenv.runner.crew import Assignment, Job


def in_processes(
    assignment: Assignment, jobs: Sequence[Job], workers: int, at_once: int, may_start: Callable[[], bool]
) -> Iterator[bytes]:
    """Each trial's record as it ends. Those that a dead worker had taken are left out."""
    context = multiprocessing.get_context("spawn")  # a fork would share open SQLite transactions
    taken = context.Value("q", 0)
    processes, pipes = [], []
    try:
        for number in range(min(workers, at_once)):
            ours, theirs = context.Pipe(duplex=False)
            share = len(range(number, at_once, workers))
            processes.append(context.Process(target=_work, args=(assignment, jobs, taken, share, theirs)))
            processes[-1].start()
            theirs.close()
            pipes.append(ours)
        while pipes:
            ready = wait(pipes)
            for pipe in [pipe for pipe in pipes if pipe in ready]:
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    pipes.remove(pipe)
                    continue
                if isinstance(message, InputError):
                    raise message
                yield message
                if not may_start():
                    taken.value = len(jobs)
    finally:
        for process in processes:
            process.join(0 if pipes else 5)
            process.kill()


def _work(assignment: Assignment, jobs: Sequence[Job], taken: Any, at_once: int, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()

    def take() -> Job | None:
        with taken.get_lock():
            index, taken.value = taken.value, taken.value + 1
        return jobs[index] if index < len(jobs) else None

    try:
        assignment.play(iter(take, None), lambda trial: pipe.send(trial.to_json()), at_once)
    except InputError as error:
        pipe.send(error)
    finally:
        pipe.close()


def _end_with_parent() -> None:
    """A killed run must not go on paying for model calls."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
