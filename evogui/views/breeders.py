"""The mark beside those in a population view who have children at the next step."""

import numpy as np

from evocore.model.frame import Frame
from evocore.model.heredity import child_counts
from evocore.runs.heredity.parents import next_parents
from evogui.plots.data import Array, Bars, Key
from evogui.theme import Theme

GUTTER = 0.045
"""The room that the marks need left of the genes, as a share of the genes' width."""


def children_of(frame: Frame) -> Array:
    """How many children each individual has at the next step."""
    return child_counts(next_parents(frame))


def breeder_marks(children: Array, edges: Array, left: float, right: float, theme: Theme) -> Bars:
    """For rows between `edges` with so many children each, whose genes reach from `left` to `right`."""
    turns = edges[np.flatnonzero(np.diff(children > 0, prepend=False, append=False))]
    room = GUTTER * (right - left)
    lefts = np.full(len(turns) // 2, left - 0.8 * room)  # With one left edge for all, they would be read out as values.
    return Bars(lefts, left - 0.3 * room, turns[::2], turns[1::2], theme.text)


def breeder_key(theme: Theme) -> Key:
    return Key("breeds", theme.text, "bar")


def children_text(children: int) -> str:
    return {0: "no children", 1: "1 child"}.get(children, f"{children:,} children")
