import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from app.drawn import layers_of, pixels_of
from evocore import Crew, InputError, Run
from evogui.plots.data import Text
from evogui.theme import theme
from evogui.widgets.view_grid import ViewGrid

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
OPENING = ["network", "population", "histograms", "history"]


@pytest.fixture
def grid(qtbot, frame):
    shown = ViewGrid()
    qtbot.addWidget(shown)
    shown.resize(1200, 760)
    shown.show_frame(frame)
    with qtbot.waitActive(shown):
        shown.show()
        shown.activateWindow()
    return shown


def spot(grid, key, x, y, chart=None):
    grid.grab()
    return grid.cards[key].position_of(float(x), float(y), chart).toPoint()


def visible(grid):
    return {key for key, card in grid.cards.items() if card.isVisible()}


def test_the_selection_follows_the_fittest_until_a_row_is_clicked(grid, run, qtbot):
    run.advance(1)
    grid.show_frame(run.frame())
    assert grid.selected == run.frame().ranking[0]
    chosen = run.frame().ranking[59]
    with qtbot.waitSignal(grid.selection_changed) as changed, qtbot.waitSignal(grid.picked) as picked:
        qtbot.mouseClick(grid.cards["population"], LEFT, pos=spot(grid, "population", 9, 60))
    assert changed.args == [chosen]
    assert (picked.args[0], picked.args[1].id) == ("population", chosen)
    network = grid.cards["network"].current_plot()
    assert network.note == "rank 60 of 100"
    assert f"What error {run.state['errors'][chosen, 0]:.1f}" in [
        text.text for text in layers_of(network.charts[0], Text)
    ]
    run.advance(1)
    grid.show_frame(run.frame())
    assert grid.selected == chosen


def test_a_bar_selects_its_worst_member_and_a_blank_spot_the_fittest_again(grid, frame, qtbot):
    totals, card = frame.state["errors"].sum(axis=1), grid.cards["histograms"]
    bars = card.current_plot().charts[2].targets[0].where
    qtbot.mouseClick(card, LEFT, pos=spot(grid, "histograms", (bars.left[-1] + bars.right[-1]) / 2, 30, "total"))
    assert grid.selected == totals.argmax()
    qtbot.mouseClick(card, LEFT, pos=spot(grid, "histograms", 1, 30, "total"))
    assert grid.selected == totals.argmin()


def test_a_click_on_a_curve_selects_its_individual(grid, plastic_frame, qtbot):
    grid.show_frame(plastic_frame)
    grid.enlarge("plasticity")
    grid.grab()
    curves = grid.cards["plasticity"].current_plot().charts[0].targets[0]
    heights = curves.where.y[:, 8]
    loneliest = np.sort(np.abs(np.log(heights / heights[:, None])))[:, 1].argmax()
    position = spot(grid, "plasticity", curves.where.x[8], heights[loneliest])
    with qtbot.waitSignal(grid.picked):
        qtbot.mouseClick(grid.cards["plasticity"], LEFT, pos=position)
    assert grid.selected == curves.ids[loneliest]


def test_another_run_drops_the_selection(grid):
    grid.select(99)
    small = Run.start("what-where-weights", settings={"population": 2}, crew=Crew(1)).frame()
    grid.show_frame(small)
    assert grid.selected == small.ranking[0]
    with pytest.raises(InputError, match="no individual 2"):
        grid.select(2)


def test_the_keys_walk_the_ranking(grid, frame, qtbot):
    card = grid.cards["history"]
    card.setFocus()
    ranks = []
    for key in (Key.Key_Up, Key.Key_Down, Key.Key_PageDown, Key.Key_End, Key.Key_Down, Key.Key_Up, Key.Key_Home):
        qtbot.keyClick(card, key)
        ranks.append(frame.ranking.tolist().index(grid.selected))
    assert ranks == [0, 1, 11, 99, 99, 98, 0]


def test_the_pointer_and_the_keys_pick_out_a_unit_in_both_views(grid, qtbot):
    card, population = grid.cards["network"], grid.cards["population"]
    card.setFocus()
    units, plain = card.current_plot().charts[0].targets[0], pixels_of(population)

    def picked_out():
        return [text.text for text in layers_of(card.current_plot().charts[0], Text) if "excited" in text.text]

    qtbot.keyClick(card, Key.Key_Right)
    qtbot.keyClick(card, Key.Key_Right)
    assert picked_out() == [f"unit {units.ids[1] + 1} is excited ■"]
    assert (pixels_of(population) != plain).any()
    grid.cards["history"].setFocus()
    assert picked_out() == []
    assert (pixels_of(population) == plain).all()
    qtbot.mouseMove(card, spot(grid, "network", units.where.x[7], units.where.y[7]))
    qtbot.waitUntil(lambda: picked_out() == [f"unit {units.ids[7] + 1} is excited ■"])


def test_any_view_is_enlarged_alone_by_key_or_button(grid, qtbot):
    card = grid.cards["histograms"]
    card.setFocus()
    qtbot.keyClick(card, Key.Key_Return)
    qtbot.waitUntil(lambda: card.size() == grid.size())
    assert visible(grid) == {"histograms"}
    qtbot.keyClick(card, Key.Key_Return)
    assert visible(grid) == set(OPENING)
    assert card.hasFocus()
    qtbot.mouseClick(grid.cards["network"].enlarge_button, LEFT)
    assert grid.shown == ["network"]
    grid.enlarge("linkage")
    assert visible(grid) == {"linkage"}
    assert grid.cards["linkage"].hasFocus()
    with pytest.raises(InputError, match="Did you mean 'network'"):
        grid.enlarge("netwrok")


def test_a_cards_menu_swaps_in_another_view_which_stays_as_the_run_goes_on(grid, run, qtbot):
    qtbot.mouseClick(grid.cards["population"].swap_button, LEFT)
    menu = grid.findChild(QMenu)
    action = next(action for action in menu.actions() if action.text() == "Genetic linkage")
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    run.advance(1)
    grid.show_frame(run.frame())
    assert grid.shown == ["network", "linkage", "histograms", "history"]
    assert visible(grid) == set(grid.shown)


def test_a_projector_gets_fewer_panels_and_larger_type(grid):
    usual = grid.cards["network"].em
    grid.set_theme(theme(dark=False, projector=True))
    assert visible(grid) == {"network", "histograms", "history"}
    assert grid.cards["network"].em == grid.cards["history"].em > 1.4 * usual


def test_learning_genes_are_shown_only_when_they_evolve(grid):
    assert "learning" not in grid.cards
    settings = {"population": 4, "epochs": 2, "evolve_learning": True}
    grid.show_frame(Run.start("what-where-learning", settings=settings, crew=Crew(1)).frame())
    assert grid.shown == ["network", "learning", "histograms", "history"]


def test_a_comparison_puts_networks_side_by_side_under_a_legend(grid, frame, qtbot):
    grid.show_comparison([frame] * 4, ["<b>one</b>", "two", "three", "four"])
    qtbot.waitUntil(lambda: grid.cards["network"].width() == grid.width())
    assert grid.legend.isVisible()
    assert grid.legend.keys[0].label == "<b>one</b>: same settings"
    assert [chart.title for chart in grid.cards["network"].current_plot().charts] == list("ABCD")
    grid.show_frame(frame)
    assert not grid.legend.isVisible()
    assert grid.shown == OPENING


def test_what_is_on_screen_depends_on_the_frame_and_not_on_earlier_ones(grid, run):
    run.seek(12)
    grid.show_frame(run.frame())
    before = pixels_of(grid)
    for step in (40, 0, 12):
        run.seek(step)
        grid.show_frame(run.frame())
        after = pixels_of(grid)
        assert (after == before).all() == (step == 12)


def test_the_grid_comes_up_without_the_slow_imports():
    code = "import sys, evogui.widgets.view_grid; print(*{'matplotlib', 'pyqtgraph'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip() == ""
