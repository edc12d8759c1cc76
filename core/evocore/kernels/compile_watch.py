"""Watches numba compile, so that the window can say what it waits for, and need not wait on closing."""

from time import perf_counter
from typing import Self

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


class Stopwatch:
    """Times a `with` block, less any time spent compiling or loading kernels."""

    def __enter__(self) -> Self:
        self._compiling: list[float] = []
        self._timer, self._started = timing_compiler(self._compiling.append), perf_counter()
        self._timer.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.__exit__(None, None, None)
        self.seconds = perf_counter() - self._started - sum(self._compiling)
