"""`--workers`: trials in processes on this machine.

The run's own process deals out the jobs, over one pipe for each worker. Workers share nothing, not even a lock, so one
that is killed or stuck holds up no other.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from simenv.errors import InputError
from simenv.record.trial import End, Trial
from simenv.runner.crew import Assignment, Job

_MOST_DEATHS_IN_A_ROW = 8  # with no trial finished between them: replacing more workers would only take time
_SECONDS_TO_EXIT = 5


def in_processes(
    assignment: Assignment, jobs: Iterator[Job], workers: int, at_once: int, is_last_try: bool = False
) -> Iterator[bytes]:
    """Each trial's record as it ends. A worker that dies is replaced, and the trials that it held are left out.

    On the last try each worker holds one trial, so a death is that trial's own, and becomes its `error`.
    """
    shares = [1 if is_last_try else len(range(number, at_once, workers)) for number in range(min(workers, at_once))]
    crew: list[_Worker] = []
    gone: list[_Worker] = []
    deaths = 0
    try:
        crew.extend(_Worker(assignment, share) for share in shares)
        while crew:
            # A process that an agent left behind may keep a dead worker's pipe open, so look at each now and then.
            ready = wait([worker.pipe for worker in crew], timeout=1)
            for worker in list(crew):
                try:
                    if record := worker.attend(jobs) if worker.pipe in ready or worker.is_dead else None:
                        deaths = 0
                        yield record
                except (EOFError, OSError):
                    crew.remove(worker)
                    gone.append(worker)
                    if is_last_try:
                        yield from map(worker.obituary, worker.held)
                    if worker.held and (deaths := deaths + 1) < _MOST_DEATHS_IN_A_ROW:
                        crew.append(_Worker(assignment, worker.at_once))
    finally:
        for worker in crew:
            worker.end(0)
        for worker in gone:  # not before, since the others wait while this process does
            worker.end(_SECONDS_TO_EXIT)


class _Worker:
    """A worker, as the run's own process sees it."""

    def __init__(self, assignment: Assignment, at_once: int) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would share open SQLite transactions
        self.pipe, theirs = context.Pipe()
        self.assignment, self.at_once = assignment, at_once
        self.held: set[Job] = set()
        # The assignment is sent when asked for: an argument that large would make the workers start one by one.
        self._process = context.Process(target=_work, args=(theirs, at_once))
        self._process.start()
        theirs.close()

    def attend(self, jobs: Iterator[Job]) -> bytes | None:
        """Answer its next message, or return the record in it. EOFError or OSError means that it is gone."""
        if self.is_dead and not self.pipe.poll():
            raise EOFError
        match self.pipe.recv():
            case "assignment":
                self.pipe.send(self.assignment)
            case "job":
                if job := next(jobs, None):
                    self.held.add(job)
                self.pipe.send(job)
            case (job, bytes(record)):
                self.held.remove(job)
                return record
            case error:
                raise error
        return None

    @property
    def is_dead(self) -> bool:
        return not self._process.is_alive()

    def end(self, patience: float) -> None:
        if not self.is_dead:
            self._process.join(patience)
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def obituary(self, job: Job) -> bytes:
        self.end(_SECONDS_TO_EXIT)
        reason = f"the process that played this trial died on every try, last with exit code {self._process.exitcode}"
        end = End(reason="worker_died", blame="environment", detail=reason)
        return Trial(scenario=job[0], trial=job[1], reason=reason, end=end).to_json()


def _work(pipe: Connection, at_once: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()

    def ask(what: str) -> Any:
        pipe.send(what)
        return pipe.recv()

    def deliver(trial: Trial) -> None:
        pipe.send(((trial.scenario, trial.trial), trial.to_json()))

    gc.freeze()  # what is imported stays, and the collector need not walk it again and again
    with pipe, suppress(EOFError, ConnectionError):  # the parent is gone
        try:
            ask("assignment").play(iter(lambda: ask("job"), None), deliver, at_once)
        except InputError as error:
            pipe.send(error)


def _end_with_parent() -> None:
    """A killed run must not go on paying for model calls."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
