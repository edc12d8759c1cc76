"""The check for cut and overlapping text finds each kind of fault."""

import pytest
from PySide6.QtWidgets import QWidget

from app.legibility import faults
from evogui.plots.data import Axis, Chart, Plot, Text
from evogui.widgets.basic import Button, Label
from evogui.widgets.plot import PlotWidget


@pytest.fixture
def top(prepared_app, qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    widget.resize(600, 400)
    widget.show()
    return widget


def place(widget, top, *geometry):
    widget.setParent(top)
    widget.setGeometry(*geometry)
    widget.show()
    return widget


def test_in_widgets(top):
    place(Label("Whole"), top, 0, 0, 100, 30)
    assert faults(top) == []
    place(Label("Over"), top, 20, 10, 100, 30)
    place(Button("Add design"), top, 0, 100, 30, 30)
    place(Label("Many words in a low box", wrap=True), top, 0, 200, 70, 20)
    place(Label("Over the edge"), top, 580, 300, 200, 30)
    cut = [f"{text!r} is cut" for text in ("Add design", "Many words in a low box", "Over the edge")]
    assert faults(top) == [*cut, "'Whole' overlaps 'Over'"]


def test_in_plots(top):
    def faults_with(*texts):
        layers = [Text(x, 0.5, text, "#000000") for x, text in texts]
        plot.set_plot(Plot("P", [[Chart(Axis("x", 0, 1), Axis("y", 0, 1), layers)]]))
        return [fault.removeprefix("in 'P': ") for fault in faults(top)]

    plot = place(PlotWidget(), top, 0, 0, 600, 400)
    assert faults_with((0.2, "one"), (0.6, "two")) == []
    assert faults_with((0.5, "one"), (0.51, "two")) == ["'one' overlaps 'two'"]
    assert faults_with((1.2, "far out")) == ["'far out' leaves the plot"]
    assert any("is shortened" in fault for fault in faults_with((0.5, "long " * 40)))
