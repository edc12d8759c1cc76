"""The threads that share a kernel's work, and the switch that stops them."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain, repeat
from threading import Event, local
from typing import Self

import numpy as np

from evocore.base.errors import Cancelled, InputError
from evocore.kernels.board import CANCELLED, INTERVALS, PROGRESS
from evocore.kernels.compiling import Array
from evocore.kernels.cores import usable_cores

MAX_THREADS = 256
_NAP_SECONDS = (0.0001, 0.0003, 0.001, 0.003, 0.01)
"""A thread that keeps waiting in vain is probably taking the core from the one that it waits for."""


class _Spared(local):
    """How many threads the calling thread's jobs keep to, while it spares cores."""

    threads: int | None = None


class Crew:
    """Any threads may share a crew: each job has a board of its own, and gets whichever helpers are free.

    Kernels are serial and release the GIL. numba's own `parallel=True` aborts under two callers without OpenMP.
    """

    def __init__(self, threads: int | None = None) -> None:
        self._threads = min(usable_cores(), MAX_THREADS) if threads is None else threads
        if not 1 <= self._threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
        self._spared, self._cancelled = _Spared(), False
        self._jobs: dict[object, tuple[Array, Callable[[], None]]] = {}
        self._pool = ThreadPoolExecutor(max(1, self._threads - 1), thread_name_prefix="evocore")

    @property
    def threads(self) -> int:
        """The most that a job of the calling thread gets."""
        return self._spared.threads or self._threads

    def cancel(self) -> None:
        """Make all jobs in hand, and any later one until `resume`, raise `Cancelled` within milliseconds."""
        self._cancelled = True  # First, for a job that begins meanwhile. No lock, since a signal handler may call this.
        for board, _ in self._jobs.copy().values():
            board[CANCELLED] = 1

    def resume(self) -> None:
        """Let new jobs run. One that was cancelled stays so."""
        self._cancelled = False

    def check(self) -> None:
        if self._cancelled:
            raise Cancelled

    @contextmanager
    def sparing(self, cores: int) -> Iterator[None]:
        """For a while, this thread's jobs leave so many of the machine's cores to others, as far as one remains."""
        usual = self.threads
        self._spared.threads = max(1, min(usual, usable_cores() - cores)) if cores else usual
        try:
            yield
        finally:
            self._spared.threads = usual

    def share(self, tasks: int, kernel: Callable[..., None], *arguments: object) -> None:
        """Call `kernel(board, *arguments)` on up to `tasks` threads; each claims tasks from the board."""
        ticket, board = object(), np.zeros(PROGRESS + tasks, np.int64)
        helpers: list[Future[None]] = []
        try:
            self._jobs[ticket] = board, lambda: kernel(board, *arguments)
            self.check()
            helpers.extend(self._pool.submit(self._work_on, ticket) for _ in range(min(tasks, self.threads) - 1))
            self._work_on(ticket)
            for helper in helpers:
                if not helper.cancel():  # One that has not started yet would find nothing left to do.
                    helper.result()
        except BaseException:  # Such as Ctrl-C. It stops this job alone, and no helper outlives it.
            board[CANCELLED] = 1
            wait([helper for helper in helpers if not helper.cancel()])
            raise
        finally:
            self._jobs.pop(ticket, None)
        if board[CANCELLED]:
            raise Cancelled

    def _work_on(self, ticket: object) -> None:
        """A call may stay queued behind another job long after its own is over, so it must not hold the arrays."""
        if job := self._jobs.get(ticket):
            job[1]()

    def share_rounds(self, tasks: int, rounds: int, kernel: Callable[..., None], *arguments: object) -> None:
        """`share`, for a kernel that takes its work from `claim_in_rounds`."""
        ended = Event()

        def attend(board: Array) -> None:
            try:
                for nap in chain(_NAP_SECONDS, repeat(_NAP_SECONDS[-1])):
                    kernel(board, *arguments)
                    if board[INTERVALS] // 2 > rounds or board[CANCELLED] or ended.wait(nap):
                        return
            finally:
                ended.set()  # After an error, the others would wait for ever for the task that this thread held.

        self.share(tasks, attend)

    def close(self) -> None:
        self._pool.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
