"""Many independent jobs, run anywhere, whose results are kept as they finish.

>>> folder = BatchFolder("out", plan={"preset": "plasticity-g1", "seeds": 10})
>>> failures = run_batch([Job(f"seed-{n}", evolve, (n,)) for n in range(10)], folder)
>>> folder.result("seed-3")
"""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event

from evocore.base.errors import Cancelled, InputError
from evocore.base.limits import whole_number
from evocore.kernels.cores import usable_cores
from evocore.kernels.crew import MAX_THREADS
from evocore.studies.batch_folder import BatchFolder, Result
from evocore.studies.batch_workers import BatchJob, JobContext, cluster_workers, local_workers

__all__ = ["BatchFolder", "BatchJob", "BatchProgress", "JobContext", "Result", "run_batch"]

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class BatchProgress:
    finished: tuple[str, ...]
    """The ids of the jobs that have a result, those of an earlier attempt first. It only ever grows."""
    failures: Mapping[str, str]
    total: int
    share: float
    """Of all the work, from 0 to 1."""
    seconds_left: float | None
    waiting: bool = False
    """The cluster has no workers at present."""

    def __str__(self) -> str:
        parts = [f"{len(self.finished)} of {self.total} run{'s' * (self.total != 1)}"]
        if self.failures:
            parts.append(f"{len(self.failures)} failed")
        if self.waiting:
            parts.append("waiting for a worker to join the scheduler")
        elif self.seconds_left:
            parts.append(f"about {duration(self.seconds_left)} left")
        return ", ".join(parts)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def run_batch(
    jobs: Sequence[BatchJob],
    folder: BatchFolder,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[BatchProgress], object] | None = None,
    stop: Event | None = None,
) -> dict[str, str]:
    """Run the jobs that have no result in `folder` yet. Returns the message of each that failed, by id.

    `progress` is called on this thread, about ten times a second. Setting `stop` from any thread raises `Cancelled`
    here. Then, as after Ctrl-C or a kill, finished jobs stay finished. Also raises `InputError` and `SaveError`.
    """
    if len({job.id.lower() for job in jobs}) < len(jobs):
        raise ValueError("Two jobs have the same id.")
    if workers is not None and scheduler is not None:
        raise InputError("Give either workers or a scheduler: a cluster uses all the workers that it has.")
    count = whole_number("workers", min(usable_cores(), MAX_THREADS) if workers is None else workers, 1, MAX_THREADS)
    tally = _Tally(
        jobs, [job.id for job in jobs if (kept := folder.result(job.id)) is not None and job.needs <= set(kept)]
    )
    report = progress or (lambda _: None)
    if tally.pending:
        with local_workers(count, len(tally.pending)) if scheduler is None else cluster_workers(scheduler) as pool:
            folder.claim()
            ended: SimpleQueue[tuple[BatchJob, Future[bytes]]] = SimpleQueue()
            for job in tally.pending.values():
                pool.submit(job).add_done_callback(lambda future, job=job: ended.put((job, future)))  # type: ignore[misc]
            while tally.pending:
                report(tally.progress(pool.shares, waiting=not pool.present()))
                if stop and stop.is_set():
                    raise Cancelled
                due = time.monotonic() + _REPORT_SECONDS
                with suppress(Empty):
                    while tally.pending and (wait := due - time.monotonic()) > 0:
                        job, future = ended.get(timeout=wait)
                        tally.end(job, _keep(job, future, folder))
    report(tally.progress({}))
    return {job.id: tally.failures[job.id] for job in jobs if job.id in tally.failures}


def _keep(job: BatchJob, future: Future[bytes], folder: BatchFolder) -> str | None:
    """Store a job's result, or say why there is none."""
    if future.cancelled():
        raise InputError("The connection to the scheduler was lost. Finished runs are kept; start again to resume.")
    if error := future.exception():
        if isinstance(error, InputError):
            return str(error)
        logging.getLogger(__name__).error("The job %s failed.", job.id, exc_info=error)
        return f"{type(error).__name__}: {error}"
    folder.store(job.id, future.result())
    return None


class _Tally:
    def __init__(self, jobs: Sequence[BatchJob], finished: list[str]) -> None:
        self._finished, self._count = finished, len(jobs)
        self._cost = sum(job.cost for job in jobs)
        self._first_sign: tuple[float, float] | None = None
        earlier = set(finished)
        self.pending = {job.id: job for job in jobs if job.id not in earlier}
        self.failures: dict[str, str] = {}
        self._left_at_start = self._left({})

    def end(self, job: BatchJob, failure: str | None) -> None:
        del self.pending[job.id]
        if failure is None:
            self._finished.append(job.id)
        else:
            self.failures[job.id] = failure

    def progress(self, shares: Mapping[str, float], waiting: bool = False) -> BatchProgress:
        now, left, seconds = time.monotonic(), self._left(shares), None
        if self._first_sign is None and left < self._left_at_start:
            self._first_sign = now, left  # The pace is taken from here, which leaves out compiling.
        if self._first_sign and left < self._first_sign[1] and now > self._first_sign[0]:
            seconds = left * (now - self._first_sign[0]) / (self._first_sign[1] - left)
        share = 1 - left / self._cost if self._cost else 1.0
        return BatchProgress(tuple(self._finished), dict(self.failures), self._count, share, seconds, waiting)

    def _left(self, shares: Mapping[str, float]) -> float:
        return sum(job.cost * (1 - shares.get(job.id, 0)) for job in self.pending.values())
