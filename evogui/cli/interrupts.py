"""Ctrl-C as a request to stop, which reaches into kernels and never cuts a file short."""

import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self, TypeVar

INTERRUPTED = 130
"""The exit status."""
_POLL_SECONDS = 0.05
_CLOSING = signal.Signals["SIGBREAK" if sys.platform == "win32" else "SIGHUP"]

T = TypeVar("T")


class Interrupts:
    """While entered, it counts Ctrl-C, `kill` and a closing terminal instead of letting them end the program."""

    def __init__(self) -> None:
        self.count = 0

    def __enter__(self) -> Self:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(_CLOSING) != signal.SIG_IGN:  # Under `nohup` the work goes on.
            numbers.append(_CLOSING)
        self._earlier = {number: signal.signal(number, self._note) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._earlier.items():
            signal.signal(number, handler)

    def _note(self, *_: object) -> None:
        self.count += 1

    def watch(self, work: Callable[[], T], cancel: Callable[[], None], patience: int = 0) -> T:
        """Do `work`, calling `cancel` once there were more than `patience` interrupts.

        It runs on another thread, because Python handles signals only on this one, and not during a kernel.
        """
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            while not future.done():
                if self.count > patience:
                    cancel()
                wait([future], _POLL_SECONDS)
            return future.result()
