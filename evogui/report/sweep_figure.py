"""A sweep's figure as a file."""

from collections.abc import Sequence
from pathlib import Path

from evocore.studies.sweep_results import SweepResults
from evogui.plots.figure import save_figure
from evogui.plots.sheet import Sheet
from evogui.report.sweep_plots import caption, curves_plot, runs_plot
from evogui.theme import theme

_WIDTH, _ROW_HEIGHT = 900, 290


def save_sweep_figure(results: SweepResults, path: Path, statistics: Sequence[str]) -> None:
    """A row for each statistic, as SVG, PDF or PNG."""
    look = theme(dark=False)
    rows = [[curves_plot(results, name, look), runs_plot(results, name, look)] for name in statistics]
    size, widths = (_WIDTH, _ROW_HEIGHT * len(rows) + 30), [(1, 1.35)] * len(rows)
    save_figure(Sheet(rows, look, caption=caption(results.sweep), size=size, widths=widths), path, dpi=130)
