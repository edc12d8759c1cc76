"""What needs doing between events, done without a timer: a paused window must not wake the processor."""

import gc
import signal
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from time import monotonic

from PySide6.QtCore import QAbstractEventDispatcher, QCoreApplication, QSocketNotifier

COLLECTING_SECONDS = 0.25
ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@cache
def collect_garbage_here() -> None:
    """From now on this thread collects, by Python's own thresholds, when something else has woken it."""
    last = monotonic()

    def collect() -> None:
        nonlocal last
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if counts[0] > thresholds[0] and monotonic() - last > COLLECTING_SECONDS:
            gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
            last = monotonic()

    gc.freeze()  # Walking through every imported module would make each full collection a visible stall.
    QAbstractEventDispatcher.instance().awake.connect(collect)


@contextmanager
def ending_on_signals(app: QCoreApplication) -> Iterator[None]:
    """Python handles a signal only while it runs, so each also writes to a socket that wakes the event loop."""
    with ExitStack() as afterwards:
        writer, reader = (afterwards.enter_context(end) for end in socket.socketpair())
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        afterwards.callback(notifier.setEnabled, False)
        afterwards.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        for number in ENDING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # As `nohup` leaves it.
                afterwards.callback(signal.signal, number, signal.signal(number, lambda got, _: app.exit(128 + got)))
        yield
