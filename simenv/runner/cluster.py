"""`--cluster`: trials on a Dask cluster, which plays a lost worker's trials again on another."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from simenv.errors import InputError
from simenv.record.trial import TrialKey
from simenv.runner.assignment import Assignment

_ROUNDS_IN_A_BATCH = 4  # a longer batch idles less at its end, and loses more with its worker


def on_cluster(
    assignment: Assignment, jobs: Iterator[TrialKey], address: str, at_once: int, is_last_try: bool = False
) -> Iterator[bytes]:
    """Each trial's record. A batch that keeps killing workers is left out; on the last try a batch is one trial."""
    dask = _dask()
    with connect(address) as client:
        lanes = max(1, min(len(client.nthreads()), at_once))
        share = at_once // lanes
        size = 1 if is_last_try else share * _ROUNDS_IN_A_BATCH
        assignment = assignment.shared_by(lanes)
        shared = client.submit(_same, assignment, pure=False)  # unlike scattered data, a task outlives its worker
        running = dask.as_completed(loop=client.loop)

        def start_next() -> None:
            if batch := list(islice(jobs, size)):
                running.add(client.submit(_play_batch, shared, batch, share, pure=False))

        for _ in range(lanes):
            start_next()
        for future in running:
            with suppress(dask.KilledWorker):
                yield from future.result()
            start_next()


def connect(address: str) -> Any:
    try:
        return _dask().Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a Dask scheduler at {address}: {error}.") from None


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError("--cluster needs Dask. Install simenv with its 'distributed' extra.") from None
    return distributed


def _same(assignment: Assignment) -> Assignment:
    return assignment


def _play_batch(assignment: Assignment, jobs: Sequence[TrialKey], at_once: int) -> list[bytes]:
    records: list[bytes] = []
    assignment.play(jobs, lambda trial: records.append(trial.to_json()), at_once)
    return records
