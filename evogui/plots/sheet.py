"""Plots arranged for a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from evogui.plots.data import Key, Plot
from evogui.theme import Theme


@dataclass(frozen=True)
class Sheet:
    """Rows of plots, under an optional title and legend and over an optional caption."""

    rows: Sequence[Sequence[Plot]]
    theme: Theme
    title: str = ""
    legend: Sequence[Key] = ()
    caption: str = ""
    size: tuple[float, float] = (640, 360)
    """In points."""
    em: float = 12.0
    widths: Sequence[Sequence[float]] | None = None
    """Each plot's share of its row; equal by default."""
