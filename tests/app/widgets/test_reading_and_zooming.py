from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from app.drawn import pixels_of
from app.pointing import LEFT, at, drag, press
from evogui.plots import readouts
from evogui.plots.data import Axis, Chart, Line, Plot
from evogui.plots.scales import number
from evogui.widgets.plot import PlotWidget
from evogui.widgets.view_grid import ViewGrid

PLAIN = Qt.KeyboardModifier.NoModifier


@pytest.fixture
def grid(qtbot, frame):
    shown = ViewGrid()
    qtbot.addWidget(shown)
    shown.resize(1200, 760)
    shown.show_frame(frame)
    shown.show_view("rewiring", "population")
    with qtbot.waitActive(shown):
        shown.show()
        shown.activateWindow()
    return shown


@pytest.fixture
def card(grid):
    return grid.cards["history"]


def step(card, number):
    """Half-way up the first chart."""
    y = card.current_plot().charts[0].y
    return at(card, number, (y.low + y.high) / 2)


def scroll(card, position, across=0, up=0):
    spot = QPointF(position)
    phase = Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(spot, spot, QPoint(), QPoint(across, up), Qt.MouseButton.NoButton, PLAIN, phase, False)
    QApplication.sendEvent(card, event)


def read_out(card):
    card.repaint()
    return card.reader.readout


def choose(qtbot, card, *captions):
    qtbot.mouseClick(card.curves_button, LEFT)
    opened = menu = [each for each in card.findChildren(QMenu) if each.isVisible()][-1]
    for caption in captions:
        action = next(action for action in menu.actions() if action.text() == caption)
        menu = action.menu()
    action.trigger()
    opened.close()


def test_the_pointer_reads_a_steps_values_and_the_other_time_plots_follow(grid, card, frame, qtbot):
    others = [grid.cards[key] for key in ("rewiring", "histograms")]
    before = [pixels_of(other) for other in others]
    qtbot.mouseMove(card, step(card, 17))
    qtbot.waitUntil(lambda: read_out(card) is not None)
    values = [number(frame.column(f"error_{name}")[17], 4) for name in ("what", "where", "total")]
    assert card.reader.readout.words == "generation 17; What {}; Where {}; total {}".format(*values)
    assert [(pixels_of(other) != old).any() for other, old in zip(others, before, strict=True)] == [True, False]
    qtbot.mouseMove(card, QPoint(20, 10))
    qtbot.waitUntil(lambda: read_out(card) is None)
    assert (pixels_of(others[0]) == before[0]).all()


@pytest.mark.parametrize("number", [3, 20, 39])
def test_the_readout_hides_none_of_the_values_in_the_chart_below(card, qtbot, monkeypatch, number):
    placings, beside = [], readouts._beside
    monkeypatch.setattr(
        readouts, "_beside", lambda *given: placings.append((beside(*given), given[4])) or beside(*given)
    )
    qtbot.mouseMove(card, at(card, number, 1))
    qtbot.waitUntil(lambda: read_out(card) is not None)
    box, tags = placings[-1]
    assert len(tags) == 3
    assert not any(map(box.overlaps, tags))


def test_the_keys_read_zoom_pan_and_go_to_a_step(grid, card, qtbot):
    press(card, "Left", "Left", "Left")
    assert card.accessibleDescription().startswith("generation 38; What ")
    qtbot.keyClick(card, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert [entry.label for entry in read_out(card).entries] == ["What", "Where", "Both"]
    press(card, *["Plus"] * 6)
    assert grid.time.span == (35, 39)
    press(card, *["Left"] * 5)
    assert grid.time.span == (33, 37)
    with qtbot.waitSignal(grid.time.step_chosen) as chosen:
        press(card, "Return")
    assert chosen.args == [33]
    press(card, "0", "Escape", "Return")
    assert (grid.time.span, grid.enlarged) == (None, "history")


@pytest.mark.parametrize("runs", [1, 2])
def test_every_view_and_each_of_its_charts_with_axes_is_read_by_the_keys(grid, frame, plastic_frame, qtbot, runs):
    for each in (frame, plastic_frame):
        grid.show_comparison([each] * runs)
        for view in grid.available:
            grid.enlarge(view.key)
            card = grid.cards[view.key]
            qtbot.waitUntil(lambda card=card: card.width() == grid.width())
            press(card, "Right")
            read = set()
            for _ in card.plot.charts:
                if read_out(card):
                    read.add(card.reader.keyed[0])
                qtbot.keyClick(card, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
            assert read >= {index for index, chart in enumerate(card.plot.charts) if not chart.bare}, view.key
            assert read, view.key


def test_a_drag_zooms_all_time_plots_then_pans_and_one_click_goes_back(grid, card, qtbot):
    with qtbot.assertNotEmitted(grid.time.step_chosen):
        drag(card, step(card, 10), step(card, 15), step(card, 20))
        for key in ("history", "rewiring"):
            x = grid.cards[key].current_plot().charts[0].x
            assert (x.low, x.high) == (10, 20)
        drag(card, step(card, 18), step(card, 15), step(card, 13))
        assert grid.time.span == (15, 25)
        assert read_out(card).heading == "generation 18"
        qtbot.mouseClick(card, LEFT, pos=QPoint(30, card.height() - 14))
    assert grid.time.span is None


def test_a_click_goes_to_a_step_but_a_double_click_only_shows_all(grid, card, qtbot):
    chosen = []
    grid.time.step_chosen.connect(chosen.append)
    for wanted in (12, 47):  # The run has not come to 47.
        qtbot.mouseClick(card, LEFT, pos=step(card, wanted))
    grid.time.show((5, 15))
    qtbot.mouseClick(card, LEFT, pos=step(card, 9))
    qtbot.mouseDClick(card, LEFT, pos=step(card, 9))
    assert grid.time.span is None
    grid.time.show((5, 15))
    with qtbot.waitSignal(grid.time.step_chosen):
        qtbot.mouseClick(card, LEFT, pos=step(card, 7))
    assert chosen == [12, 7]


def test_a_touchpads_small_scrolls_and_pinches_reach_single_steps_of_a_million(grid, card, frame):
    history = np.broadcast_to(frame.history[-1], (1_000_001, frame.history.shape[1]))
    grid.show_frame(replace(frame, history=history, step=1_000_000, lineage=-77))
    position = step(card, 600_000)
    about = card.pointer_at(QPointF(position)).x
    for _ in range(1000):
        scroll(card, position, up=6)
    low, high = grid.time.span
    assert high - low == 4
    assert low <= about <= high
    for _ in range(100):
        scroll(card, position, across=-6)
    assert grid.time.span == (low + 2, high + 2)
    spot, kind = QPointF(position), Qt.NativeGestureType.ZoomNativeGesture
    pinch = QNativeGestureEvent(kind, QPointingDevice.primaryPointingDevice(), 2, spot, spot, spot, -0.5, QPointF())
    QApplication.sendEvent(card, pinch)
    assert np.diff(grid.time.span) == 8
    for _ in range(40):
        scroll(card, position, up=-120)
    assert grid.time.span is None


def test_a_zoom_goes_along_with_the_present_only_if_it_held_it(grid, run):
    for span, after in (((10, 20), (10, 20)), ((40, 50), (50, 60))):
        grid.time.show(span)
        run.advance(10)
        grid.show_frame(run.frame())
        assert grid.time.span == after


def test_gestures_between_two_frames_of_a_playing_run_are_shown_once_and_never_lost(grid, run, qtbot):
    told = []
    grid.time.span_changed.connect(lambda: told.append(grid.time.span))
    run.advance(1)
    grid.show_frame(run.frame())
    for end in (30, 25, 20):
        grid.time.show((10, end))
    qtbot.waitUntil(lambda: told == [(10, 20)])


def test_the_legend_hides_curves_and_the_menu_adds_them_and_changes_axes(grid, card, run, qtbot):
    card.repaint()
    card.setFocus()
    assert card.curves_button.isVisible()
    assert not grid.cards["rewiring"].curves_button.isVisible()
    spots = (QPoint(x, y) for y in range(5, 60, 5) for x in range(5, card.width(), 10))
    what = next(spot for spot in spots if (key := card.key_at(QPointF(spot))) and key.label == "What")
    qtbot.mouseClick(card, LEFT, pos=what)
    assert [curve.name for curve in card.current_plot().curves if curve.hidden] == ["error_what", "units_what"]
    choose(qtbot, card, "Best error")
    choose(qtbot, card, "Add a statistic", "Rewired offspring")
    choose(qtbot, card, "Logarithmic axis: error")
    run.advance(1)
    grid.show_frame(run.frame())
    charts = card.current_plot().charts
    assert [chart.y.log for chart in charts] == [True, False, False]
    assert [curve.name for curve in charts[0].curves if not curve.hidden] == [
        "error_where",
        "error_total",
        "error_best",
    ]
    assert not grid.cards["rewiring"].current_plot().charts[0].y.log
    choose(qtbot, card, "Usual curves and axes")
    assert len(card.current_plot().charts) == 2


def test_a_pages_own_time_chart_joins_in(grid, card, qtbot):
    page = PlotWidget()
    qtbot.addWidget(page)
    page.reader.join(grid.time)
    steps = np.arange(41)
    page.set_plot(
        Plot("", [[Chart(Axis("step", 0, 40, time=True), Axis("y", 0, 400), [Line(steps, 10 * steps, "#000000")])]])
    )
    with qtbot.waitExposed(page):
        page.show()
    drag(page, at(page, 10, 50), at(page, 15, 50), at(page, 20, 50))
    assert card.current_plot().charts[0].x.high == 20
    corner = page.pointer_at(QPointF(at(page, 20, 200)))
    assert (corner.x, corner.y) == pytest.approx((20, 200), abs=1)
    assert at(page, 20, 200).y() < page.height() / 4
