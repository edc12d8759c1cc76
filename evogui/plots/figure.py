"""Writes plots to SVG, PDF and PNG with matplotlib. No Qt."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, TransformedBbox

from evocore.base.errors import InputError
from evocore.base.outputs import write_output
from evogui.plots.canvas import Box, Font, printable, shortened
from evogui.plots.data import Align, Array
from evogui.plots.drawing import PADDING, draw_legend, draw_plot, split
from evogui.plots.fonts import USUAL, fallbacks
from evogui.plots.sheet import Sheet
from evogui.plots.symbols import OUTLINES, Symbol
from evogui.plots.turns import give_way

FORMATS = ("svg", "pdf", "png")
_POINTS_PER_INCH = 72
_HAIRLINE = 0.7
_HALF_CAPITAL = 0.365
_STYLE: Any = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "evogui",
}
_styling = Lock()


def save_figure(sheet: Sheet, path: Path, description: str = "", dpi: float = 216) -> None:
    """Write in the format of the path's ending. `description`, or else the caption, goes into the metadata."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise InputError(f"A figure's name must end in .svg, .pdf or .png, not {path.name!r}.")
    metadata = {
        "Title": printable(sheet.title or sheet.rows[0][0].title),
        "Subject" if ending == "pdf" else "Description": printable(description or sheet.caption),
    }
    with _own_style(), write_output(path) as file:
        figure = _figure(sheet, dpi)
        if any(len(text.get_fontfamily()) > 2 for text in figure.axes[0].texts):
            matplotlib.rcParams["pdf.fonttype"] = 3  # A borrowed font may be no TrueType, which 42 must be.
        figure.savefig(file, format=ending, dpi=dpi, metadata=metadata, facecolor=sheet.theme.surface)


def sheet_pixels(sheet: Sheet, dpi: float) -> Array:
    """Rows of red, green and blue bytes."""
    with _own_style():
        canvas: Any = FigureCanvasAgg(_figure(sheet, dpi))
        canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].copy()


@contextmanager
def _own_style() -> Iterator[None]:
    """A figure is the same whatever a notebook or a matplotlibrc has set. All threads share these settings."""
    with _styling, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # It is logged.
        yield


def _figure(sheet: Sheet, dpi: float) -> Figure:
    (width, height), theme, em = sheet.size, sheet.theme, sheet.em
    figure = Figure((width / _POINTS_PER_INCH, height / _POINTS_PER_INCH), dpi, facecolor=theme.surface)
    canvas = FigureCanvas(figure, width, height)
    box = Box(0, 0, width, height).inset(0.4 * em, 0.4 * em)
    text_box = box.inset(PADDING[0] * em, 0)
    top, bottom = box.top, box.bottom
    if sheet.title:
        font = Font(1.35 * em, True)
        canvas.text(
            text_box.left, top + 1.3 * em, shortened(canvas, sheet.title, font, text_box.width), theme.text, font
        )
        top += 2.5 * em
    top += draw_legend(canvas, sheet.legend, text_box._replace(top=top), theme, em)
    font = Font(0.66 * em)
    letters = int(text_box.width / (0.56 * font.size))
    for line in reversed(textwrap.wrap(printable(sheet.caption), letters, max_lines=4, placeholder=" …")):
        canvas.text(
            text_box.left, bottom - 0.7 * font.size, shortened(canvas, line, font, text_box.width), theme.muted, font
        )
        bottom -= 1.3 * font.size
    widths = sheet.widths or [[1.0] * len(row) for row in sheet.rows]
    spans = split(top, bottom - top, [1.0] * len(sheet.rows), 0.3 * em)
    for row, shares, (upper, lower) in zip(sheet.rows, widths, spans, strict=True):
        for plot, (left, right) in zip(row, split(box.left, box.width, shares, 0.3 * em), strict=True):
            draw_plot(canvas, plot, Box(left, upper, right, lower), theme, em)
    return figure


def _properties(text: str, font: Font) -> FontProperties:
    families = [USUAL, *fallbacks(text, font.bold), "sans-serif"]
    return FontProperties(family=families, weight="bold" if font.bold else "normal", size=font.size)


@lru_cache(maxsize=4096)
def _text_width(text: str, font: Font) -> float:
    return float(text_to_path.get_text_width_height_descent(text, _properties(text, font), ismath=False)[0])


class _Pause(Artist):
    """Between two artists, so that rendering them gives way too."""

    zorder = 1

    def draw(self, renderer: object) -> None:
        give_way()


class FigureCanvas:
    """A canvas measured in points."""

    def __init__(self, figure: Figure, width: float, height: float) -> None:
        self._axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0), autoscale_on=False)
        self._axes.set_axis_off()
        self._pause = _Pause()
        self._clip: TransformedBbox | None = None

    def clip(self, box: Box | None) -> None:
        self._clip = box and TransformedBbox(
            Bbox.from_extents(box.left, box.bottom, box.right, box.top), self._axes.transData
        )

    def lines(self, points: Array, colour: str, width: float, alpha: float = 1.0, dashed: bool = False) -> None:
        style: Any = (0, (4, 3)) if dashed else "solid"
        lines = LineCollection(
            list(points),
            colors=colour,
            linewidths=width or _HAIRLINE,
            alpha=alpha,
            linestyles=[style],
            joinstyle="round",
        )
        self._add(self._axes.add_collection(lines, autolim=False))

    def polygons(self, points: Array, colour: str, alpha: float = 1.0, smooth: bool = True) -> None:
        polygons = PolyCollection(list(points), facecolors=colour, linewidths=0, alpha=alpha)
        self._add(self._axes.add_collection(polygons, autolim=False))

    def symbols(self, centres: Array, symbol: Symbol) -> None:
        polygons = PolyCollection(
            list(centres[:, None] + OUTLINES[symbol.shape] * symbol.diameter),
            facecolors=to_rgba(symbol.colour, symbol.alpha),
            edgecolors=symbol.rim or "none",
            linewidths=symbol.rim_width,
        )
        self._add(self._axes.add_collection(polygons, autolim=False))

    def boxes(self, edges: Array, colour: str, alpha: float = 1.0) -> None:
        self.polygons(edges[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2), colour, alpha)

    def image(self, pixels: Array, box: Box, smooth: bool) -> None:
        extent = (box.left, box.right, box.bottom, box.top)
        how = "bilinear" if smooth else "nearest"
        self._add(self._axes.imshow(pixels, extent=extent, origin="upper", aspect="auto", interpolation=how))

    def text(
        self, x: float, y: float, text: str, colour: str, font: Font, align: Align = "left", upright: bool = False
    ) -> None:
        drop = _HALF_CAPITAL * font.size
        artist = self._axes.text(
            x + drop * upright,
            y + drop * (not upright),
            text,
            color=colour,
            fontproperties=_properties(text, font),
            horizontalalignment="center" if upright or align == "centre" else align,
            verticalalignment="baseline",
            rotation=90 * upright,
            rotation_mode="anchor",
            parse_math=False,
            usetex=False,
        )
        self._add(artist)

    def text_width(self, text: str, font: Font) -> float:
        give_way()
        return _text_width(text, font)

    def _add(self, artist: Artist) -> None:
        # With equal z-orders, artists are drawn in the order of their making.
        artist.set_zorder(1)
        if self._clip is not None:
            artist.set_clip_box(self._clip)
        self._axes.add_artist(self._pause)
        give_way()
