"""The log file: what went wrong behind the scenes, for a user to send with a report."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

MOST_BYTES = 500_000
"""Of the file, and of the one before it, which is kept as `evogui.log.1`."""
LOGGERS = ("evocore", "evogui")


def log_file() -> Path:
    """It does not exist until something has gone wrong."""
    return Path(os.environ.get("EVOGUI_HOME") or user_log_path("evogui", appauthor=False)) / "evogui.log"


class _LogFile(RotatingFileHandler):
    """Open only while it writes: other windows share the file, and Windows cannot rotate an open one."""

    def emit(self, record: logging.LogRecord) -> None:
        from evocore.base.version import VERSION  # Too slow to read at every start.

        record.installation = f"evogui {VERSION}, Python {sys.version.split()[0]}, {sys.platform}"
        with suppress(OSError):  # Opening the file fails too, and that is handled.
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        super().emit(record)
        stream, self.stream = self.stream, None
        if stream:
            with suppress(OSError):
                stream.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """What the file cannot take goes to the terminal."""
        if logging.lastResort and sys.stderr:
            logging.lastResort.handle(record)


@contextmanager
def logging_to_file() -> Iterator[None]:
    """While entered, the warnings and errors of `LOGGERS` go to the file."""
    handler = _LogFile(log_file(), "a", MOST_BYTES, 1, "utf-8", delay=True, errors="backslashreplace")
    handler.setLevel(logging.WARNING)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s (%(installation)s): %(message)s"))
    for name in LOGGERS:
        logging.getLogger(name).addHandler(handler)
    try:
        yield
    finally:
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(handler)
        handler.close()
