"""A class's figure as a file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evogui.plots.figure import save_figure
from evogui.plots.sheet import Sheet
from evogui.report.class_plots import SHARES, PoolPicture, caption, curves_plot, outcomes_plot
from evogui.theme import theme

_WIDTH, _ROW_HEIGHT = 900, 310


def save_class_figure(pictures: Sequence[PoolPicture], path: Path) -> None:
    """A row for each picture, as SVG, PDF or PNG. It names nobody."""
    look = theme(dark=False)
    rows = [[replace(curves_plot(each, look), title=each.pool.title), outcomes_plot(each, look)] for each in pictures]
    size, widths = (_WIDTH, _ROW_HEIGHT * len(rows) + 30), [SHARES] * len(rows)
    text = caption([picture.pool for picture in pictures])
    save_figure(Sheet(rows, look, caption=text, size=size, widths=widths), path, dpi=130)
