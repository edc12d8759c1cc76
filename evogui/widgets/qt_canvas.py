"""The canvas of the screen: pyqtgraph turns arrays into Qt primitives, kept to those that are fast without a GPU."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap

# isort: split
# After PySide6, since pyqtgraph takes whichever binding is already loaded.
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray

from evogui.plots.canvas import Box, Font
from evogui.plots.data import Align, Array
from evogui.plots.symbols import OUTLINES, Symbol

_LONG_CURVE = 24
_ALIGNED = {"left": 0.0, "centre": 0.5, "right": 1.0}
_ANTIALIASING = QPainter.RenderHint.Antialiasing


@lru_cache(maxsize=256)
def _font(family: str, pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(family)
    font.setPixelSize(max(pixels, 1))
    font.setBold(bold)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=4096)
def _text_width(family: str, font: Font, text: str) -> float:
    return _font(family, round(font.size), font.bold)[1].horizontalAdvance(text)


def _colour(name: str, alpha: float) -> QColor:
    colour: QColor = pg.mkColor(name)
    colour.setAlphaF(alpha)
    return colour


@lru_cache(maxsize=1024)
def _brush(colour: str, alpha: float) -> QBrush:
    brush: QBrush = pg.mkBrush(_colour(colour, alpha))
    return brush


@lru_cache(maxsize=1024)
def _pen(colour: str, alpha: float = 1.0, width: float = 0.0, dashed: bool = False) -> QPen:
    pen: QPen = pg.mkPen(_colour(colour, alpha), width=width, cosmetic=not width, dash=[4, 3] if dashed else None)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


@lru_cache(maxsize=512)
def _sprite(symbol: Symbol, pixel_ratio: float) -> QPixmap:
    outline = OUTLINES[symbol.shape]
    path = pg.arrayToQPath(*outline.T)
    path.closeSubpath()
    pen = _pen(symbol.rim, width=symbol.rim_width / symbol.diameter) if symbol.rim else pg.mkPen(None)
    side = math.ceil((1.3 * symbol.diameter + symbol.rim_width + 1) * pixel_ratio / 2) * 2
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    brush = _brush(symbol.colour, symbol.alpha)
    return QPixmap.fromImage(renderSymbol(path, symbol.diameter * pixel_ratio, pen, brush, device=image))


@lru_cache(maxsize=64)
def _strands(width: float) -> list[tuple[float, float]]:
    """The offsets at which hairlines together cover a line so many pixels wide."""
    offsets = [(0.0, 0.0)] if width > 2.4 or width <= 1.1 else []
    for radius in np.arange((width - 1) / 2, 0.05, -0.9).tolist():
        count = max(4, math.ceil(4.5 * radius))
        angles = [2 * math.pi * (index + 0.5) / count for index in range(count)]
        offsets += [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]
    return offsets


def _primitives(kind: type, rows: Array) -> Any:
    primitives = PrimitiveArray(kind, rows.shape[1])
    primitives.resize(len(rows))
    primitives.ndarray()[:] = rows
    return primitives


class QtCanvas:
    def __init__(self, painter: QPainter, family: str, pixel_ratio: float = 1.0) -> None:
        self._painter, self._family, self._ratio = painter, family, pixel_ratio

    def clip(self, box: Box | None) -> None:
        if box is None:
            self._painter.setClipping(False)
        else:
            self._painter.setClipRect(QRectF(box.left, box.top, box.width, box.height).toAlignedRect())

    def lines(self, points: Array, colour: str, width: float, alpha: float = 1.0, dashed: bool = False) -> None:
        painter, corners = self._painter, points.shape[1]
        painter.setRenderHint(_ANTIALIASING)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if corners == 2:
            ends = points.reshape(-1, 4)
            segments = _primitives(QLineF, ends[np.isfinite(ends).all(axis=1)])
            painter.setPen(_pen(colour, alpha, width, dashed))
            painter.drawLines(*segments.drawargs())
            return
        x, y = points.reshape(-1, 2).T
        present = np.isfinite(x + y)
        connect = present.copy()
        connect[:-1] &= present[1:]
        connect[corners - 1 :: corners] = False
        path = pg.arrayToQPath(x[present], y[present], connect[present], finiteCheck=False)
        if not width or corners <= _LONG_CURVE or alpha < 1 or dashed:
            painter.setPen(_pen(colour, alpha, width, dashed))
            painter.drawPath(path)
            return
        # A wide pen takes a hundred times longer on a jagged curve than hairlines side by side do.
        painter.setPen(_pen(colour))
        for across, down in _strands(width * self._ratio):
            painter.drawPath(path.translated(across / self._ratio, down / self._ratio))

    def polygons(self, points: Array, colour: str, alpha: float = 1.0, smooth: bool = True) -> None:
        self._fill(colour, alpha, smooth)
        for outline in points:
            self._painter.drawPolygon(pg.functions.arrayToQPolygonF(*outline.T))

    def symbols(self, centres: Array, symbol: Symbol) -> None:
        sprite = _sprite(symbol, self._ratio)
        rows = np.empty((len(centres), 10))
        rows[:, :2] = np.rint(centres * self._ratio) / self._ratio
        # The source's corner and size, the scales, the rotation and the opacity.
        rows[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / self._ratio, 1 / self._ratio, 0, 1
        fragments = _primitives(QPainter.PixmapFragment, rows)
        self._painter.setRenderHint(_ANTIALIASING | QPainter.RenderHint.SmoothPixmapTransform, False)
        self._painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]

    def boxes(self, edges: Array, colour: str, alpha: float = 1.0) -> None:
        self._fill(colour, alpha, smooth=False)
        # On whole pixels, and never too thin to see.
        pixels = np.rint(edges * self._ratio)
        pixels[:, 2:] = np.maximum(pixels[:, 2:] - pixels[:, :2], 1)
        rectangles = _primitives(QRectF, pixels / self._ratio)
        self._painter.drawRects(*rectangles.drawargs())

    def image(self, pixels: Array, box: Box, smooth: bool) -> None:
        pixels = np.ascontiguousarray(pixels)
        image = pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_RGB888)
        self._painter.setRenderHint(_ANTIALIASING, False)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        target = QRectF(box.left, box.top, box.width, box.height)
        self._painter.drawImage(target, image.convertToFormat(QImage.Format.Format_RGB32))

    def text(
        self, x: float, y: float, text: str, colour: str, font: Font, align: Align = "left", upright: bool = False
    ) -> None:
        painter = self._painter
        face, metrics = _font(self._family, round(font.size), font.bold)
        painter.setFont(face)
        painter.setPen(_pen(colour))
        width, drop = self.text_width(text, font), metrics.capHeight() / 2
        if upright:
            painter.save()
            painter.translate(round(x + drop), round(y + width / 2))
            painter.rotate(-90)
            painter.drawText(QPointF(0, 0), text)
            painter.restore()
        else:
            painter.drawText(QPointF(round(x - width * _ALIGNED[align]), round(y + drop)), text)

    def text_width(self, text: str, font: Font) -> float:
        return _text_width(self._family, font, text)

    def _fill(self, colour: str, alpha: float, smooth: bool) -> None:
        self._painter.setRenderHint(_ANTIALIASING, smooth)
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(_brush(colour, alpha))
