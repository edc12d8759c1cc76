"""An export gives way to the screen."""

from concurrent.futures import ThreadPoolExecutor, wait

from evogui.plots import figure
from evogui.plots.data import Axis, Chart, Line, Plot
from evogui.plots.sheet import Sheet
from evogui.theme import LIGHT
from evogui.widgets import plot

PLOT = Plot("Rising", [[Chart(Axis("x", 0, 1), Axis("y", 0, 1), [Line([0, 1], [0, 1], LIGHT.accent)])]])


def test_a_figure_waits_for_a_paint_that_is_under_way(window, qtbot, monkeypatch):
    def slow_paint(*arguments):
        if not seen:
            export = pool.submit(figure.sheet_pixels, sheet, 20)
            seen.append((export, wait([export], 0.3).not_done))
        return draw(*arguments)

    sheet, seen, draw = Sheet([[PLOT]], LIGHT), [], plot.draw_contents
    expected = figure.sheet_pixels(sheet, 20)
    monkeypatch.setattr(plot, "draw_contents", slow_paint)
    with ThreadPoolExecutor(1) as pool:
        window.session.step()
        qtbot.waitUntil(lambda: bool(seen), timeout=200_000)
    ((export, waiting),) = seen
    assert waiting == {export}
    assert (export.result() == expected).all()
