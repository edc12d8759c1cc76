"""Watches numba compile, so that the window can say what it waits for, and need not wait on closing."""

from collections.abc import Callable
from time import perf_counter

from evocore.base.errors import Cancelled
from evocore.kernels.numba_internals import listen_to_compiler, timing_compiler


class _Watcher:
    def __init__(self) -> None:
        self.depth = 0
        self.stopping = False

    def started(self) -> None:
        if self.stopping:
            raise Cancelled
        self.depth += 1

    def ended(self) -> None:
        self.depth = max(0, self.depth - 1)


_WATCHER = _Watcher()
listen_to_compiler(_WATCHER.started, _WATCHER.ended)


def compiling() -> bool:
    return _WATCHER.depth > 0


def stop_compiling(stop: bool = True) -> None:
    """Make whatever any thread is compiling fail at its next pass."""
    _WATCHER.stopping = stop


def seconds_without_compiling(work: Callable[[], object]) -> float:
    """Do the work, and time it, less any time spent compiling or loading kernels."""
    spent: list[float] = []
    with timing_compiler(spent.append):
        started = perf_counter()
        work()
        seconds = perf_counter() - started
    return seconds - sum(spent)
