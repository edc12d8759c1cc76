"""Where jobs run: on threads of this process, or on a Dask cluster.

Threads serve locally because the kernels release the GIL. Unlike processes they compile once, stop within
milliseconds, cannot outlive their parent, and need no `__main__` guard in a script or a notebook.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from evocore.base.errors import Cancelled, InputError
from evocore.kernels.crew import Crew
from evocore.model.experiment import ARITHMETIC_VERSION
from evocore.studies.batch_folder import Result, pack

CONNECT_SECONDS = 10
_STOP_CHECK_SECONDS = 2


@dataclass(frozen=True)
class JobContext:
    """What a job is lent while it runs. Hand `crew` to `Run.start`, and `progress` to `Run.advance`."""

    crew: Crew
    progress: Callable[[int, int], None]


@dataclass(frozen=True)
class BatchJob:
    """`function(task, *arguments)`, which must be importable and touch no file: it may run on another machine."""

    id: str
    """The same each time that the plan is run."""
    function: Callable[..., Result]
    arguments: tuple[Any, ...] = ()
    cost: float = 1.0
    """Its length beside the other jobs', for the estimate of time left."""
    needs: frozenset[str] = frozenset()
    """Names without which an earlier result does not count."""


@dataclass(frozen=True)
class Workers:
    submit: Callable[[BatchJob], Future[bytes]]
    shares: dict[str, float]
    """How far each job has come, from 0 to 1, where that is known."""
    present: Callable[[], bool] = lambda: True


@contextmanager
def local_workers(count: int, jobs: int) -> Iterator[Workers]:
    """On leaving, every thread has ended. With fewer jobs than workers, each job gets several threads."""
    crews: dict[str, Crew] = {}
    shares: dict[str, float] = {}
    stopping = False

    def perform(job: BatchJob) -> bytes:
        def progress(done: int, total: int) -> None:
            shares[job.id] = done / total

        with Crew(max(1, count // jobs)) as crew:
            crews[job.id] = crew
            try:
                if stopping:
                    raise Cancelled
                return pack(job.function(JobContext(crew, progress), *job.arguments))
            finally:
                del crews[job.id]

    pool = ThreadPoolExecutor(count, thread_name_prefix="batch")
    try:
        yield Workers(lambda job: pool.submit(perform, job), shares)
    finally:
        stopping = True
        pool.shutdown(wait=False, cancel_futures=True)
        for crew in crews.copy().values():
            crew.cancel()
        pool.shutdown()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Dask gives the jobs of a lost worker to the others. On leaving, jobs in hand are told to stop."""
    try:
        from distributed import Client, Event
    except ImportError:
        raise InputError(
            "A scheduler needs Dask, which is not installed. Install evogui with its cluster extra, or: "
            "python -m pip install distributed"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address!r}: {error}. "
            "Give the address that `dask scheduler` printed, like tcp://HOST:8786."
        ) from None
    with client:
        stop = f"evogui-stop-{uuid4()}"
        executor = client.get_executor(pure=False)
        try:
            yield Workers(
                lambda job: executor.submit(_perform_remotely, job, ARITHMETIC_VERSION, stop),
                {},
                lambda: client.status != "running" or bool(client.nthreads()),
            )
        finally:
            if client.status == "running":
                Event(stop, client).set()


def _perform_remotely(job: BatchJob, arithmetic_version: int, stop: str) -> bytes:
    from distributed import Event, get_client

    if arithmetic_version != ARITHMETIC_VERSION:
        raise InputError("This worker's version of evogui computes other results. Install the same one everywhere.")
    checked = time.monotonic()

    def progress(_done: int, _total: int) -> None:
        nonlocal checked
        if time.monotonic() - checked > _STOP_CHECK_SECONDS:  # Dask itself cannot interrupt a task.
            checked = time.monotonic()
            if Event(stop, get_client()).is_set():
                raise Cancelled

    with Crew(1) as crew:
        return pack(job.function(JobContext(crew, progress), *job.arguments))
