"""Points, clicks and drags in plots, as a user would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from evogui.plots.reading import stops

LEFT = Qt.MouseButton.LeftButton


def at(card, x, y, chart=None):
    card.repaint()
    return card.position_of(x, y, chart).toPoint()


def target(card, kind, picked=0):
    stop = next(stop for stop in stops(card.plot) if (stop.kind, stop.id) == (kind, picked))
    return at(card, stop.x, stop.y, stop.chart)


def click(card, kind, picked):
    QTest.mouseClick(card, LEFT, pos=target(card, kind, picked))


def drag(card, first, *others):
    QTest.mousePress(card, LEFT, pos=first)
    for position in others:
        QTest.mouseMove(card, position)
    QTest.mouseRelease(card, LEFT, pos=others[-1])


def press(widget, *keys):
    widget.setFocus(Qt.FocusReason.TabFocusReason)
    widget.repaint()
    for key in keys:
        QTest.keyClick(widget, getattr(Qt.Key, f"Key_{key}"))


def words(plot):
    """All the text of a plot, joined."""
    layers = [layer for chart in plot.charts for layer in chart.layers]
    texts = [plot.title, plot.note, *(chart.title for chart in plot.charts)]
    return " | ".join([*texts, *(getattr(layer, "text", "") for layer in layers)])
