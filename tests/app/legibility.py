"""Finds text on screen that is cut off or lies over other text: in labels, buttons and plots."""

from itertools import combinations
from typing import NamedTuple
from unittest.mock import patch

from PySide6.QtCore import QEvent, QRect, QRectF
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QApplication, QLabel, QWidget

from evogui.widgets.basic import Readout
from evogui.widgets.plot import LegendWidget, PlotWidget
from evogui.widgets.qt_canvas import QtCanvas

SLACK = 1
"""Pixels that rounding may cost."""


class Written(NamedTuple):
    text: str
    box: QRectF


def faults(top):
    """Each in words. What a scrolling list has merely scrolled out of sight is no fault."""
    for _ in range(3):  # A layout may ask for another.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    shown = [widget for widget in top.findChildren(QWidget) if widget.isVisible() and widget.window() is top.window()]
    found = [fault for plot in shown if isinstance(plot, PlotWidget | LegendWidget) for fault in _plot_faults(plot)]
    worded = [widget for widget in shown if isinstance(widget, QLabel | QAbstractButton | Readout) and widget.text()]
    found += [f"{_words(widget)!r} is cut" for widget in worded if _is_cut(widget, top)]
    places = [Written(_words(widget), QRectF(_seen(widget, top))) for widget in worded]
    return found + _overlaps(places)


def written_on(plot):
    """All that a plot writes when it is painted afresh, each with the box of its capitals."""
    written, draw = [], QtCanvas.text

    def record(canvas, x, y, text, colour, font, align="left", upright=False):
        width, height = canvas.text_width(text, font), 0.75 * font.size
        if upright:
            box = QRectF(x - height / 2, y - width / 2, height, width)
        else:
            box = QRectF(x - width * {"left": 0, "centre": 0.5, "right": 1}[align], y - height / 2, width, height)
        if text.strip():
            written.append(Written(text, box))
        draw(canvas, x, y, text, colour, font, align, upright)

    plot._backdrop = None
    with patch.object(QtCanvas, "text", record):
        plot.grab()
    return list({repr(each): each for each in written}.values())


def _plot_faults(plot):
    written, inside = written_on(plot), QRectF(plot.rect()).adjusted(-SLACK, -SLACK, SLACK, SLACK)
    # A title that ends in an ellipsis by itself says that something is on its way.
    waiting = plot.plot.title if isinstance(plot, PlotWidget) else ""
    found = [f"{text!r} is shortened" for text, _ in written if "…" in text and text != waiting]
    found += [f"{text!r} leaves the plot" for text, box in written if not inside.contains(box)]
    if isinstance(plot, PlotWidget) and len(plot.reader.placed) < len(plot.plot.charts):
        found.append("a chart has no room")
    return [f"in {plot.accessibleName()!r}: {fault}" for fault in found + _overlaps(written)]


def _overlaps(written):
    shrunk = [Written(text, box.adjusted(SLACK, SLACK, -SLACK, -SLACK)) for text, box in written if not box.isEmpty()]
    return [f"{a.text!r} overlaps {b.text!r}" for a, b in combinations(shrunk, 2) if a.box.intersects(b.box)]


def _words(widget):
    return (widget.accessibleName() or widget.text())[:60]


def _is_cut(widget, top):
    if isinstance(widget, Readout):
        width, height = widget.fontMetrics().horizontalAdvance(widget.text()), widget.fontMetrics().height()
    elif isinstance(widget, QLabel) and widget.wordWrap():
        width, height = widget.minimumSizeHint().width(), widget.heightForWidth(widget.width())
    else:
        width, height = widget.sizeHint().toTuple()
    seen = _seen(widget, top)
    if _scrolls(widget):
        return widget.height() + SLACK < height or (not seen.isEmpty() and seen.width() + SLACK < width)
    return seen.width() + SLACK < width or seen.height() + SLACK < height


def _seen(widget, top):
    """The part that no parent clips, as a rectangle of `top`."""
    seen = QRect(widget.mapTo(top, widget.rect().topLeft()), widget.size())
    return seen if widget is top else seen & _seen(widget.parentWidget(), top)


def _scrolls(widget):
    return widget is not None and (isinstance(widget, QAbstractScrollArea) or _scrolls(widget.parentWidget()))
