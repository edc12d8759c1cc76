"""Watches numba compile, so that the window can say what it waits for, and need not wait on closing."""

from numba.core import event

from evocore.base.errors import Cancelled


class _Watcher(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self.depth = 0
        self.stopping = False

    def on_start(self, started: event.Event) -> None:
        if self.stopping:
            raise Cancelled
        self.depth += 1

    def on_end(self, ended: event.Event) -> None:
        self.depth = max(0, self.depth - 1)


_WATCHER = _Watcher()
event.register("numba:compile", _WATCHER)
event.register("numba:run_pass", _WATCHER)


def compiling() -> bool:
    return _WATCHER.depth > 0


def stop_compiling(stop: bool = True) -> None:
    """Make whatever any thread is compiling fail at its next pass."""
    _WATCHER.stopping = stop
