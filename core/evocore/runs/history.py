"""A branch's table of statistics. Branches hold the rows of their common past once."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evocore.model.experiment import Rows
from evocore.model.frame import sealed


class Stretch:
    """The rows that follow a fixed past. They are only ever added to, so any thread may read them meanwhile."""

    def __init__(self, past: "History | None", rows: Rows) -> None:
        self.past, self.start = past, len(past) if past else 0
        self._buffer = rows  # It has no room to spare, so it is never written to.
        self._open_end = {self.start + len(rows): True}
        self._joined: tuple[weakref.ref[Rows], int] | None = None

    def between(self, start: int, stop: int) -> Rows:
        return self._buffer[start - self.start : stop - self.start]

    def append(self, at: int, rows: Rows) -> bool:
        """Only the first to go on from the end may. Taking the end is atomic, and no interrupt can leave it locked."""
        if not self._open_end.pop(at, False):
            return False
        used = at - self.start
        buffer = _with_room(self._buffer, used, used + len(rows))
        buffer[used : used + len(rows)] = rows
        self._buffer = buffer
        self._open_end[at + len(rows)] = True
        return True

    def joined(self, stop: int) -> Rows:
        """The past and these rows in one array. The copy is added to for as long as somebody holds a view of it."""
        if self.past is None:
            return self._buffer[:stop]
        reference, filled = self._joined or (None, 0)
        if (buffer := reference() if reference else None) is None:
            buffer, filled = self._buffer[:0], 0
        if filled < stop:
            buffer = _with_room(buffer, filled, stop)
            for stretch, end in History(self, stop).parts():
                if filled < end:
                    buffer[filled:end], filled = stretch.between(filled, end), end
            self._joined = weakref.ref(buffer), filled
        return buffer[:stop]


@dataclass(frozen=True, eq=False, slots=True)
class History:
    """Immutable: the rows up to `length`, the last of which lies in `stretch`."""

    stretch: Stretch
    length: int

    @staticmethod
    def of(rows: Rows) -> "History":
        return History(Stretch(None, rows), len(rows))

    def __len__(self) -> int:
        return self.length

    def __reduce__(self) -> tuple[Any, ...]:
        return History.of, (self.rows,)

    @property
    def rows(self) -> Rows:
        """One read-only array. Unless one of this branch is held already, that may mean copying its past."""
        return sealed(self.stretch.joined(self.length))

    def row(self, step: int) -> Rows:
        row: Rows = self.between(step, step + 1)[0]
        return row

    def between(self, start: int, stop: int) -> Rows:
        """These rows alone, at the cost of no others."""
        parts = self.cut(stop).parts()
        pieces = [stretch.between(max(start, stretch.start), end) for stretch, end in parts if end >= start]
        return sealed(pieces[0] if len(pieces) == 1 else np.concatenate(pieces))

    def agrees(self, start: int, replayed: Rows) -> bool:
        """Statistics, unlike states, may differ in their last digits between machines. An old file lacks some."""
        recorded = self.between(start, start + len(replayed))
        return bool((np.isclose(replayed, recorded, rtol=1e-9, atol=1e-12) | np.isnan(recorded)).all())

    def cut(self, length: int) -> "History":
        """The first rows, of which there is at least one."""
        stretch = self.stretch
        while stretch.past and length <= stretch.start:
            stretch = stretch.past.stretch
        return History(stretch, length)

    def extended(self, rows: Rows) -> "History":
        if not len(rows):
            return self
        stretch = self.stretch if self.stretch.append(self.length, rows) else Stretch(self, rows)
        return History(stretch, self.length + len(rows))

    def parts(self) -> list[tuple[Stretch, int]]:
        """From step 0 on: each stretch, and the step at which this history leaves it."""
        parts = [(self.stretch, self.length)]
        while past := parts[-1][0].past:
            parts.append((past.stretch, past.length))
        return parts[::-1]

    def shared(self, other: "History") -> int:
        """How many rows the two hold in common."""
        pairs = zip(self.parts(), other.parts(), strict=False)
        return max((min(end, other_end) for (own, end), (theirs, other_end) in pairs if own is theirs), default=0)


def distinct_rows(histories: Iterable[History]) -> int:
    """How many rows these hold between them."""
    ends: dict[Stretch, int] = {}
    for history in histories:
        for stretch, end in history.parts():
            ends[stretch] = max(end, ends.get(stretch, 0))
    return sum(end - stretch.start for stretch, end in ends.items())


def _with_room(buffer: Rows, used: int, needed: int) -> Rows:
    if needed <= len(buffer):
        return buffer
    larger = np.empty((needed + needed // 2, buffer.shape[1]))
    larger[:used] = buffer[:used]
    return larger
