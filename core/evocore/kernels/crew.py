"""The threads that share a kernel's work, and the switch that stops them."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from threading import Event
from typing import Self

import numpy as np

from evocore.base.errors import Cancelled, InputError
from evocore.kernels.board import CANCELLED, CURSOR, INTERVALS, PROGRESS
from evocore.kernels.compiling import Array

MAX_THREADS = 256
MAX_TASKS = 8192
_NAP_SECONDS = (0.0001, 0.0003, 0.001, 0.003, 0.01)
"""A thread that keeps waiting in vain is probably taking the core from the one that it waits for."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Crew:
    """Serves one job at a time; only `cancel` may be called from another thread.

    Kernels are serial and release the GIL. numba's own `parallel=True` aborts under two callers without OpenMP.
    """

    def __init__(self, threads: int | None = None) -> None:
        self.threads = min(usable_cores(), MAX_THREADS) if threads is None else threads
        if not 1 <= self.threads <= MAX_THREADS:
            raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
        self._board = np.zeros(PROGRESS + MAX_TASKS, np.int64)
        self._pool = ThreadPoolExecutor(max(1, self.threads - 1), thread_name_prefix="evocore")

    def cancel(self) -> None:
        """Make the job in hand, and any later one until `resume`, raise `Cancelled` within milliseconds."""
        self._board[CANCELLED] = 1

    def resume(self) -> None:
        self._board[CANCELLED] = 0

    def check(self) -> None:
        if self._board[CANCELLED]:
            raise Cancelled

    @contextmanager
    def sparing(self, cores: int) -> Iterator[None]:
        """For a while, leave so many of the machine's cores to others, as far as one thread remains."""
        usual = self.threads
        self.threads = max(1, min(usual, usable_cores() - cores)) if cores else usual
        try:
            yield
        finally:
            self.threads = usual

    def share(self, tasks: int, kernel: Callable[..., None], *arguments: object) -> None:
        """Call `kernel(board, *arguments)` on up to `tasks` threads; each claims tasks from the board."""
        if tasks > MAX_TASKS:
            raise ValueError(f"A board holds {MAX_TASKS} tasks, not {tasks}.")
        self._board[CURSOR : PROGRESS + tasks] = 0
        helpers = [self._pool.submit(kernel, self._board, *arguments) for _ in range(min(tasks, self.threads) - 1)]
        try:
            kernel(self._board, *arguments)
        finally:
            for helper in helpers:
                if not helper.cancel():  # One that has not started yet would find nothing left to do.
                    helper.result()
        self.check()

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
