"""A terminal or a pipe may close while a command works. That must not cost the command its files."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO


class Outlet:
    """A stream that never raises. A closed one gives EPIPE, EIO or, on Windows, EINVAL, so any error counts."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()  # A program without a console has none.
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        with self._forgiving():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._forgiving():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = self.error or error
            with suppress(OSError), open(os.devnull, "w") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())  # Python flushes once more as it exits.


@contextmanager
def terminal() -> Iterator[Outlet]:
    """Yields stdout. Of all that is logged, only broken plug-ins are named on stderr too."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows has no Greek letters.
    out: Any = Outlet(sys.stdout)
    err: Any = Outlet(sys.stderr)
    logger, handler = logging.getLogger("evocore.base.plugins"), logging.StreamHandler(err)
    logger.addHandler(handler)
    try:
        with redirect_stdout(out), redirect_stderr(err):
            yield out
    finally:
        logger.removeHandler(handler)
        out.flush()
