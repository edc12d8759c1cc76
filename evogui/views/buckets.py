"""Any stretch of a history as a bounded number of buckets. Whatever its length, few rows are read."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from evocore.model.frame import Frame
from evogui.plots.data import Array, Span

MAX_BUCKETS = 200
_BLOCK = 128
"""Buckets at least this wide are merged from blocks of so many rows, which are summarised once."""
_MERGES = (np.fmin, np.fmax, np.add)
_SAMPLES = 16


@dataclass(frozen=True, eq=False)
class Buckets:
    """The tables have a row for each bucket of `width` steps, and a column for each statistic."""

    width: int
    steps: Array
    """The middle of each bucket."""
    lows: Array
    highs: Array
    means: Array


class _Known:
    """What has been worked out for one lineage. Each field is replaced whole, so threads may share it."""

    blocks: tuple[Array, ...] = ()
    """The lows, highs and sums of the whole blocks."""
    latest: tuple[tuple[int, int, int], Buckets] | None = None


@lru_cache(maxsize=48)
def _known(lineage: int) -> _Known:
    return _Known()


def buckets_of(frame: Frame, span: Span) -> Buckets:
    """The steps of `span` that the history has, and a bucket more at each end. Any thread may call this.

    Buckets begin at multiples of their width, so a curve keeps its shape while it is panned.
    """
    width = 1 << ((span[1] - span[0]) // MAX_BUCKETS).bit_length()
    start, stop = max(span[0] // width - 1, 0) * width, min((span[1] // width + 2) * width, len(frame.history))
    known = _known(frame.lineage)
    latest = known.latest
    if latest is None or latest[0] != (start, stop, width):
        latest = known.latest = (start, stop, width), _summary(frame.history, known, start, max(start, stop), width)
    return latest[1]


def _summary(history: Array, known: _Known, start: int, stop: int, width: int) -> Buckets:
    if width < _BLOCK or start == stop:
        lows, highs, sums = (_merged(merge, history[start:stop], width) for merge in _MERGES)
    else:
        whole = stop // _BLOCK
        rest = history[whole * _BLOCK : stop]
        lows, highs, sums = (
            _merged(
                merge, np.concatenate([table[start // _BLOCK : whole], _merged(merge, rest, _BLOCK)]), width // _BLOCK
            )
            for merge, table in zip(_MERGES, _blocks(history, known, whole), strict=True)
        )
    firsts = np.arange(start, stop, width)
    counts = np.minimum(stop - firsts, width)
    return Buckets(width, firsts + (counts - 1) / 2, lows, highs, sums / counts[:, None])


def _blocks(history: Array, known: _Known, count: int) -> tuple[Array, ...]:
    blocks = known.blocks or (np.empty((0, history.shape[1])),) * len(_MERGES)
    if len(blocks[0]) < count:
        rows = history[len(blocks[0]) * _BLOCK : count * _BLOCK]
        blocks = known.blocks = tuple(
            np.concatenate([table, _merged(merge, rows, _BLOCK)]) for merge, table in zip(_MERGES, blocks, strict=True)
        )
    return blocks


def _merged(merge: np.ufunc, rows: Array, size: int) -> Array:
    """Each so many rows as one, and then the rest. On long tables, `reduceat` takes three times as long."""
    whole = len(rows) - len(rows) % size
    merged: Array = merge.reduce(rows[:whole].reshape(-1, size, rows.shape[1]), axis=1)
    return np.vstack([merged, merge.reduce(rows[whole:])]) if whole < len(rows) else merged


def recent_high(frame: Frame, column: str) -> float:
    """About the highest value over the last third or so of the run so far. It seldom changes, so axes follow it."""
    stretch = 1 << max(frame.step.bit_length() - 3, 0)
    start = max(frame.step // stretch - 2, 0) * stretch
    values = frame.column(column)
    sampled = values[start : frame.step + 1 : max(stretch // _SAMPLES, 1)]
    return float(np.fmax.reduce([*sampled, 0.75 * values[frame.step], 0]))
