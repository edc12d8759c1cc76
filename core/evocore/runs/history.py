"""A branch's table of statistics. Branches hold the rows of their common past once."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evocore.model.experiment import Array, Rows
from evocore.model.frame import sealed


class Segment:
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
            for segment, end in History(self, stop).parts():
                if filled < end:
                    buffer[filled:end], filled = segment.between(filled, end), end
            self._joined = weakref.ref(buffer), filled
        return buffer[:stop]


@dataclass(frozen=True, eq=False, slots=True)
class History:
    """Immutable: the rows up to `length`, the last of which lies in `segment`."""

    segment: Segment
    length: int

    @staticmethod
    def of(rows: Rows) -> "History":
        return History(Segment(None, rows), len(rows))

    def __len__(self) -> int:
        return self.length

    def __reduce__(self) -> tuple[Any, ...]:
        return History.of, (self.rows,)

    @property
    def rows(self) -> Rows:
        """One read-only array. Unless one of this branch is held already, that may mean copying its past."""
        return sealed(self.segment.joined(self.length))

    def row(self, step: int) -> Rows:
        row: Rows = self.between(step, step + 1)[0]
        return row

    def between(self, start: int, stop: int) -> Rows:
        """These rows alone, at the cost of no others."""
        parts = self.cut(stop).parts()
        pieces = [segment.between(max(start, segment.start), end) for segment, end in parts if end >= start]
        return sealed(pieces[0] if len(pieces) == 1 else np.concatenate(pieces))

    def agrees(self, start: int, replayed: Rows) -> bool:
        return not self.disagreements(start, replayed).any()

    def disagreements(self, start: int, replayed: Rows) -> Array:
        """Statistics, unlike states, may differ in their last digits between machines. An old file lacks some."""
        recorded = self.between(start, start + len(replayed))
        unlike: Array = ~(np.isclose(replayed, recorded, rtol=1e-9, atol=1e-12) | np.isnan(recorded))
        return unlike

    def cut(self, length: int) -> "History":
        """The first rows, of which there is at least one."""
        segment = self.segment
        while segment.past and length <= segment.start:
            segment = segment.past.segment
        return History(segment, length)

    def extended(self, rows: Rows) -> "History":
        if not len(rows):
            return self
        segment = self.segment if self.segment.append(self.length, rows) else Segment(self, rows)
        return History(segment, self.length + len(rows))

    def parts(self) -> list[tuple[Segment, int]]:
        """From step 0 on: each segment, and the step at which this history leaves it."""
        parts = [(self.segment, self.length)]
        while past := parts[-1][0].past:
            parts.append((past.segment, past.length))
        return parts[::-1]

    def shared(self, other: "History") -> int:
        """How many rows the two hold in common."""
        pairs = zip(self.parts(), other.parts(), strict=False)
        return max((min(end, other_end) for (own, end), (theirs, other_end) in pairs if own is theirs), default=0)


def distinct_rows(histories: Iterable[History]) -> int:
    """How many rows these hold between them."""
    ends: dict[Segment, int] = {}
    for history in histories:
        for segment, end in history.parts():
            ends[segment] = max(end, ends.get(segment, 0))
    return sum(end - segment.start for segment, end in ends.items())


def _with_room(buffer: Rows, used: int, needed: int) -> Rows:
    if needed <= len(buffer):
        return buffer
    larger = np.empty((needed + needed // 2, buffer.shape[1]))
    larger[:used] = buffer[:used]
    return larger
