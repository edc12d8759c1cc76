"""A table of statistics that grows at its end while other threads read its earlier rows."""

import numpy as np

from evocore.model.experiment import Rows


class History:
    """Rows are only ever added, so a view that was handed out never changes."""

    def __init__(self, rows: Rows) -> None:
        self._buffer = rows  # It has no room to spare, so the first `extend` copies it and it may be shared.
        self._show(len(rows))

    def extend(self, rows: Rows) -> None:
        used = len(self.rows)
        needed = used + len(rows)
        if needed > len(self._buffer):
            self._buffer = np.empty((needed + needed // 2, rows.shape[1]))
            self._buffer[:used] = self.rows
        self._buffer[used:needed] = rows
        self._show(needed)

    def _show(self, length: int) -> None:
        rows = self._buffer[:length]
        rows.flags.writeable = False
        self.rows: Rows = rows
