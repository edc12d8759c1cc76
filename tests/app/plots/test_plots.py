"""The plotting layer: scales, picking, and the screen against the figure writer."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt

from app.drawn import Recorder, pixels_of
from evogui.plots.canvas import Box
from evogui.plots.data import Area, Axis, Band, Bars, Chart, Crowd, Image, Key, Line, Marks, Plot, Rule, Targets, Text
from evogui.plots.figure import sheet_pixels
from evogui.plots.placing import Placed
from evogui.plots.scales import number, ticks
from evogui.plots.sheet import Sheet
from evogui.theme import DARK, LIGHT, channels
from evogui.what_where import kinds
from evogui.widgets.plot import PlotWidget

TEN = Axis("", 0, 10)
RED = "#ff0000"


def bare(*layers, **details):
    return Plot("", [[Chart(TEN, TEN, layers, bare=True, **details)]])


@pytest.fixture
def widget(qtbot):
    shown = PlotWidget()
    qtbot.addWidget(shown)
    shown.resize(400, 300)
    shown.type_size = 12
    return shown


def red(pixels):
    return (pixels[..., 0] > 200) & (pixels[..., 1] < 110)


@pytest.mark.parametrize(
    ("value", "text"), [(0.8, "0.8"), (-2.5, "−2.5"), (12345, "12,345"), (1e-7, "10⁻⁷"), (2.5e9, "2.5×10⁹"), (0, "0")]
)
def test_numbers_are_written_as_they_are(value, text):
    assert number(value) == text


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.floats(-12, 6), st.floats(0.01, 12), st.floats(0, 12), st.sampled_from(["plain", "log", "root"]))
def test_ticks_are_few_distinct_and_on_the_axis(start, decades, most, scale):
    low, high = 10**start, 10 ** (start + decades)
    axis = Axis("", 0, round(high) + 2, root=True) if scale == "root" else Axis("", low, high, log=scale == "log")
    values = [value for value, _ in ticks(axis, most)]
    assert values == sorted(set(values))
    assert len(values) <= most + 4
    assert all(axis.low - 1e-6 * axis.high <= value <= axis.high * (1 + 1e-6) for value in values)


@pytest.mark.parametrize(
    "axis", [TEN, Axis("", 10, 0), Axis("", 0.01, 100, log=True), Axis("", 0, 9, root=True), Axis("", -4, 9, root=True)]
)
def test_the_pointer_reads_back_the_value_that_was_drawn(axis):
    placed = Placed(Chart(axis, axis), Box(30, 20, 330, 220), 12)
    pointer = placed.pointer(*placed.points(2.0, 7.0))
    assert (pointer.x, pointer.y) == pytest.approx((2, 7))


@pytest.mark.parametrize(
    "layer",
    [
        Bars([1, 6], [3, 9], 0, [4, 8], RED),
        Band([0, 3, 5, 7, 10], [1, 2, np.nan, 2, 1], [4, 6, np.nan, 7, 9], RED, 1.0),
        Area([1, 9, 9, 1, 1, 3, 3, 6, 6, 3, 1], [1, 1, 9, 9, 1, 3, 6, 6, 3, 3, 1], RED),
        Marks([2, 7, 40], [3, 8, 5], RED, "diamond", 5),
        Line([1, 4, np.nan, 6, 9], [2, 8, np.nan, 8, 2], RED, 9),
        Line(np.linspace(0, 10, 60), 5 + 3 * np.sin(np.linspace(0, 6, 60)), RED, 9),
        Crowd([1, 5, 9], [[1, 3, 1], [6, 9, 6]], RED, 1.0, 9),
        Image(np.array([[[255, 0, 0], [0, 0, 255]], [[0, 0, 255], [0, 0, 255]]], np.uint8), 2, 8, 2, 8),
    ],
    ids=lambda layer: type(layer).__name__,
)
def test_the_screen_and_a_figure_show_the_same_picture(widget, layer):
    widget.set_plot(bare(layer))
    screen = red(pixels_of(widget))
    # A page has a margin of 0.4 em round its plots.
    page = red(sheet_pixels(Sheet([[bare(layer)]], LIGHT, size=(410, 310), em=12), 72))[5:-5, 5:-5]
    assert (screen & page).sum() > 0.8 * (screen | page).sum() > 500


def test_the_kept_backdrop_never_goes_stale(widget, qtbot):
    chart = Chart(TEN, TEN, [Line([0, 10], [0, 10], RED)])
    plots = [
        Plot("Title", [[chart]]),
        Plot("Title", [[replace(chart, y=Axis("", 0, 5000))]]),
        Plot("Title", [[replace(chart, still=[Bars(1, 2, 1, 2, RED)])]]),
        Plot("Title", [[replace(chart, still=[Bars(5, 6, 1, 2, RED)])]]),
        Plot("Title", [[replace(chart, note="a note")]]),
        Plot("Title", [[chart]], [Key("a key", RED)]),
        Plot("A title so long that it fills the line", [[chart]], [Key("a key", RED)]),
    ]
    for plot, theme in [(plot, LIGHT) for plot in plots] + [(plots[-1], DARK)]:
        fresh = PlotWidget()
        qtbot.addWidget(fresh)
        fresh.resize(widget.size())
        fresh.type_size = 12
        for each in (widget, fresh):
            each.set_plot(plot)
            each.set_theme(theme)
        assert (pixels_of(widget) == pixels_of(fresh)).all()


def test_a_click_picks_the_nearest_curve_and_nothing_far_from_any(widget, qtbot):
    curves = Crowd([0, 10], [[1, 1], [2, 9]], RED)
    widget.set_plot(bare(curves, targets=[Targets("curve", curves, [70, 71])]))
    widget.grab()
    picks = []
    widget.clicked.connect(picks.append)
    for point in ((5, 5.6), (8, 1.1), (2, 8)):
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=widget.position_of(*point).toPoint())
    assert [(pick.kind, pick.id) for pick in picks] == [("curve", 71), ("curve", 70), ("", -1)]


def test_the_later_rule_keeps_its_label_when_there_is_no_room_for_all():
    rules = [Rule(5, RED, f"a long label, number {index}") for index in range(12)]
    labels = [text for text in Recorder(Plot("", [[Chart(TEN, TEN, rules)]])).texts if "label" in text]
    assert "a long label, number 11" in labels
    assert "a long label, number 0" not in labels


def test_an_optional_label_is_whole_and_clear_of_lines_or_else_absent():
    def drawn(*others, width=800):
        rule = Rule(5, RED, "Weight mutation → 0.02", optional=True)
        return [
            text
            for text in Recorder(Plot("", [[Chart(TEN, TEN, [*others, rule], title="t")]]), width).texts
            if "0.02" in text
        ]

    assert drawn() == drawn(Rule(5.5, RED)) == ["Weight mutation → 0.02"]
    assert drawn(Rule(4.5, RED), Rule(5.5, RED)) == drawn(width=120) == []
    assert drawn(Line(np.linspace(0, 10, 100), np.arange(100) % 2 * 10, RED)) == []


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_the_three_kinds_are_three_greys(theme):
    greys = sorted(np.dot(channels(colour), (0.2126, 0.7152, 0.0722)) for colour in kinds.colours(theme))
    assert np.diff(greys).min() > 20


def test_words_shrink_before_they_are_cut_and_a_note_is_whole_or_gone():
    chart = Chart(Axis("twenty-four letters long", 0, 1), TEN, [Text(0.5, 5, "twenty-four letters, too", RED)])
    plot = Plot("A title of thirty-two letters, ..", [[chart]], note="a note that has no room at all")
    texts = Recorder(plot, width=230).texts
    assert {plot.title, chart.x.label, "twenty-four letters, too"} <= set(texts)
    assert not [text for text in texts if "…" in text or text.startswith("a note")]


def test_the_legend_leaves_a_long_note_its_room():
    plot = replace(
        bare(), title="Errors", legend=[Key("a key that is fairly long", RED)], note="a long note, 12.5 " * 4
    )
    assert plot.note in Recorder(plot, width=640).texts


@pytest.mark.parametrize("x", [0, 10])
def test_marks_that_give_way_do_not_hide_each_other(x, widget):
    def seen(*colours):
        widget.set_plot(bare(*(Marks(x, 5, colour, size=1.2, gives_way=True) for colour in colours)))
        return red(pixels_of(widget)).sum()

    assert seen(RED, "#0000ff", "#0000ff") > 0.9 * seen(RED) > 0
