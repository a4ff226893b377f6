"""`--workers`: trials in processes on this machine.

The run's own process deals out the jobs, over one pipe for each worker. Workers share nothing, not even a lock, so one
that is killed or stuck holds up no other.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from simenv.errors import InputError
from simenv.record.trial import End, Trial, TrialKey
from simenv.runner.assignment import Assignment

_MOST_DEATHS_IN_A_ROW = 8  # with no trial finished between them: replacing more workers would only take time
_SECONDS_TO_EXIT = 5


def in_processes(
    assignment: Assignment, jobs: Iterator[TrialKey], workers: int, at_once: int, is_last_try: bool = False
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
            # A process that an agent left behind may keep a dead worker's pipe open, so a silence is looked into.
            ready = wait([worker.pipe for worker in crew], timeout=1)
            for worker in [w for w in crew if (w.pipe in ready if ready else w.is_dead)]:
                try:
                    for record in worker.attend(jobs, is_silent=not ready):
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
        self.held: set[TrialKey] = set()
        # The assignment is sent once it is ready: an argument that large would make the workers start one by one.
        self._process = context.Process(target=_work, args=(theirs, at_once))
        self._process.start()
        theirs.close()

    def attend(self, jobs: Iterator[TrialKey], is_silent: bool) -> Iterator[bytes]:
        """Pass on the record in its next message, and only then deal a job: the record may use up the budget."""
        if is_silent and not self.pipe.poll():
            raise EOFError
        match self.pipe.recv():
            case "ready":
                self.pipe.send((self.assignment, [self._deal(jobs) for _ in range(self.at_once)]))
            case (job, record):
                self.held.remove(job)
                yield record
                self.pipe.send(self._deal(jobs))
            case error:
                raise error

    @property
    def is_dead(self) -> bool:
        return not self._process.is_alive()

    def end(self, patience: float) -> None:
        if not self.is_dead:
            self._process.join(patience)
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def obituary(self, job: TrialKey) -> bytes:
        self.end(_SECONDS_TO_EXIT)
        reason = f"the process that played this trial died on every try, last with exit code {self._process.exitcode}"
        end = End(reason="worker_died", blame="environment", detail=reason)
        return Trial(scenario=job[0], trial=job[1], reason=reason, end=end).to_json()

    def _deal(self, jobs: Iterator[TrialKey]) -> TrialKey | None:
        if job := next(jobs, None):
            self.held.add(job)
        return job


class _Dealer:
    """The run's own process, as a worker sees it. It answers each record with a job, or with None."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._owes_answer = pipe, False
        pipe.send("ready")
        self.assignment, first = pipe.recv()
        self._dealt: deque[TrialKey | None] = deque(first)

    def take(self) -> TrialKey | None:
        if not self._dealt:
            self.collect()
        return self._dealt.popleft()

    def deliver(self, trial: Trial) -> None:
        self.collect()  # with answers piling up, both sides could end up waiting to write
        self._pipe.send((trial.key, trial.to_json()))
        self._owes_answer = True

    def collect(self) -> None:
        """As late as can be, so that other trials go on while the answer is on its way."""
        if self._owes_answer:
            self._dealt.append(self._pipe.recv())
            self._owes_answer = False


def _work(pipe: Connection, at_once: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # what is imported stays, and the collector need not walk it again and again
    with pipe, suppress(EOFError, ConnectionError):  # the parent is gone
        dealer = _Dealer(pipe)
        try:
            dealer.assignment.play(iter(dealer.take, None), dealer.deliver, at_once)
        except InputError as error:
            dealer.collect()
            pipe.send(error)


def _end_with_parent() -> None:
    """A killed run must not go on paying for model calls."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
