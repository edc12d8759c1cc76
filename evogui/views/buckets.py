"""A history of any length as a fixed number of buckets, kept up to date by reading only the new rows."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from evocore.model.frame import Frame
from evogui.plots.data import Array

MAX_BUCKETS = 200
_ROWS_AT_ONCE = 65_536
_SAMPLES = 16


@dataclass(frozen=True, eq=False)
class Buckets:
    """The tables have a row for each bucket of `width` steps, and a column for each statistic."""

    length: int
    width: int
    lows: Array
    highs: Array
    sums: Array

    @cached_property
    def _counts(self) -> Array:
        counts: Array = np.diff(self.width * np.arange(len(self.sums)), append=self.length)
        return counts

    @cached_property
    def steps(self) -> Array:
        """The middle of each bucket."""
        middles: Array = self.width * np.arange(len(self.sums)) + (self._counts - 1) / 2
        return middles

    @cached_property
    def means(self) -> Array:
        means: Array = self.sums / self._counts[:, None]
        return means

    def extended(self, rows: Array) -> "Buckets":
        length = self.length + len(rows)
        width = 1 << ((length - 1) // MAX_BUCKETS).bit_length()
        # Unless the buckets widen, only the last one can change.
        kept = max(len(self.sums) - 1, 0) if width == self.width else 0
        places = np.concatenate([self.width * np.arange(kept, len(self.sums)), np.arange(self.length, length)]) // width
        starts = np.flatnonzero(np.diff(places, prepend=-1))
        lows, highs, sums = (
            np.concatenate([table[:kept], merge.reduceat(np.concatenate([table[kept:], rows]), starts)])
            for merge, table in ((np.minimum, self.lows), (np.maximum, self.highs), (np.add, self.sums))
        )
        return Buckets(length, width, lows, highs, sums)


@lru_cache(maxsize=32)
def _latest(lineage: int) -> dict[str, Buckets]:
    return {}


def buckets_of(frame: Frame) -> Buckets:
    """The frame's whole history, with any kept future. Any thread may call this."""
    latest, history = _latest(frame.lineage), frame.history
    buckets = latest.get("buckets")
    if buckets is None or buckets.length > len(history):
        buckets = Buckets(0, 1, history[:0], history[:0], history[:0])
    while buckets.length < len(history):
        buckets = buckets.extended(history[buckets.length : buckets.length + _ROWS_AT_ONCE])
    latest["buckets"] = buckets
    return buckets


def recent_high(frame: Frame, column: str) -> float:
    """About the highest value over the last third or so of the run so far. It seldom changes, so axes follow it."""
    stretch = 1 << max(frame.step.bit_length() - 3, 0)
    start = max(frame.step // stretch - 2, 0) * stretch
    values = frame.column(column)
    sampled = values[start : frame.step + 1 : max(stretch // _SAMPLES, 1)].max()
    return float(max(sampled, 0.75 * values[frame.step]))
