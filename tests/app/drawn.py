"""Helpers for looking at what a view draws."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage

from evogui.plots.canvas import Box
from evogui.plots.drawing import draw_plot
from evogui.theme import LIGHT
from evogui.views import plotting
from evogui.views.presentation import available_views, view_named
from evogui.views.scene import Scene


def plot_of(key, *frames, **details):
    scene = Scene(frames, LIGHT, **details)
    return plotting.plot_of(view_named(key, available_views(scene)), scene)


def layers_of(chart, kind, **wanted):
    layers = [layer for layer in (*chart.still, *chart.layers) if isinstance(layer, kind)]
    return [layer for layer in layers if all(getattr(layer, name) == value for name, value in wanted.items())]


def with_state(frame, **arrays):
    return replace(frame, state={**frame.state, **arrays})


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


class Recorder:
    """A canvas that keeps the texts, and fails on anything that could not be drawn."""

    def __init__(self, plot, width=800, height=480, theme=LIGHT):
        self.texts = []
        draw_plot(self, plot, Box(0, 0, width, height), theme, 13)

    def text(self, x, y, text, *_, **__):
        assert np.isfinite([x, y]).all()
        assert not {"nan", "inf"} & set(text.lower().replace("%", " ").split())
        self.texts.append(text)

    def text_width(self, text, font):
        return 0.6 * font.size * len(text)

    def lines(self, points, *_, **__):
        assert not np.isinf(points).any()

    def polygons(self, points, *_, **__):
        assert np.isfinite(points).all()

    boxes = symbols = polygons

    def clip(self, box):
        pass

    def image(self, pixels, box, smooth):
        assert pixels.dtype == np.uint8
