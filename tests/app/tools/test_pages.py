"""What every inspector owes its user: keyboard, names, room, export, and calm in the face of extremes."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QFileDialog, QLineEdit, QWidget

from app.pointing import words
from evocore import Run
from evocore.plasticity.task import MOMENTUM
from evocore.what_where.shapes import Shapes
from evogui.what_where import bench
from evogui.widgets.keyed_plot import KeyedPlot

PRESETS = {
    "probe": "what-where-weights",
    "bench": "what-where-weights",
    "learner": "what-where-learning",
    "shapes": "what-where-weights",
    "life": "plasticity-g1",
    "evaluation": "plasticity-g1",
    "slow-motion": "plasticity-g1",
    "family": "what-where-weights",
    "descent": "what-where-weights",
    "takeover": "what-where-weights",
}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(bench, "RACE_SECONDS", 0.01)
    monkeypatch.setattr("evogui.plasticity.life_plots.OTHER_LIVES", 2)


def fill(window, drive, key):
    """Open a page and give it as much as it can show."""
    page = window.show_tool(key)
    if key == "probe":
        page.lesion(range(9))
    elif key == "bench":
        while page.add_button.isEnabled():
            drive.click(page.add_button)
        page.choose("epochs", 10)
        page.race()
    elif key == "learner":
        page.try_design(modular=False)
    elif key == "shapes":
        drive.type(page.swap_field, "20")
        page.draw(1, Shapes.samples()[-1])
    elif key == "life":
        page.try_plasticity(1e4, 0.01)
        page.try_circle(0, 1, 0)
    elif key != "evaluation":
        drive.run_to(2)
    else:
        page.set_circles(1)
        page.example.setChecked(False)
        page.switch_off.setChecked(True)
        page.evaluate()
    drive.until(lambda: not getattr(page, "busy", False))
    window.grab()
    return page


@pytest.fixture(params=PRESETS)
def page(request, window, drive):
    drive.start(PRESETS[request.param], population=2)
    return fill(window, drive, request.param)


def controls(page):
    kinds = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, KeyedPlot)
    return [each for each in page.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]


def test_tab_reaches_every_control_and_each_has_a_name(window, page, qtbot):
    reached = set()
    for _ in range(80):
        qtbot.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    assert {each for each in controls(page) if each.isEnabled()} <= reached
    assert all(each.accessibleName() for each in (*controls(page), *page.cards) if each.isVisible())


def test_it_fits_a_small_projector_beside_a_panel_in_the_dark(window, page, qtbot):
    usual = max(card.em for card in page.cards)
    window.appearance.projector = True
    window.appearance.set_colours("dark")
    qtbot.waitUntil(lambda: max(card.em for card in page.cards) > usual)
    window.show_tool("shelf")
    window.grab()
    assert (window.width(), window.height()) == (1280, 720)
    assert page.minimumSizeHint().width() <= window.workspace.pages.width()
    assert page.minimumSizeHint().height() <= window.workspace.pages.height()
    assert all(card.theme.dark for card in page.cards)


def test_the_exported_figure_says_where_it_came_from(page, drive, tmp_path):
    drive.click(page.export_button)
    drive.choose_file(tmp_path / "figure.svg")
    drive.finish_jobs()
    figure = (tmp_path / "figure.svg").read_text("utf-8")
    assert "seed 1" in figure
    assert all(plot.title in figure for row in page.figure_rows(page.theme) for plot, _ in row)


def test_every_tab_is_whole_on_a_small_screen_beside_a_panel(window, drive, qtbot):
    window.show_tool("shapes")
    tabs = window.workspace.tabs
    qtbot.waitUntil(lambda: len({tab.y() for tab in tabs}) == 1)
    window.resize(1024, 768)
    window.appearance.projector = True
    window.show_tool("shelf")
    qtbot.waitUntil(lambda: len({tab.y() for tab in tabs}) > 1)
    qtbot.waitUntil(lambda: all(tab.visibleRegion().boundingRect().size() == tab.size() for tab in tabs))
    qtbot.waitUntil(lambda: tabs[-1].parent().geometry().bottom() < window.workspace.pages.y())
    assert all(tab.width() >= tab.sizeHint().width() for tab in tabs)
    drive.click(tabs[-1])
    assert window.workspace.page == tabs[-1].objectName()


def test_an_export_dialog_opens_where_the_last_export_went(window, drive, tmp_path):
    (folder := tmp_path / "slides").mkdir()
    page = window.show_tool("shapes")
    drive.click(page.export_button)
    drive.choose_file(folder / "figure.svg")
    drive.finish_jobs()
    drive.click(window.show_tool("probe").export_button)
    assert Path(drive.dialog(QFileDialog).directory().path()) == folder
    drive.dialog(QFileDialog).reject()


def test_a_hidden_page_ignores_another_experiment_and_returns_with_its_own(window, page, drive):
    preset, key = window.session.frame.preset, window.workspace.page
    drive.start(next(other for other in PRESETS.values() if other[0] != preset[0]), population=2)
    window.appearance.set_colours("dark")
    drive.run_to(1)
    drive.start(preset, seed=9, population=3)
    assert "seed 9" in fill(window, drive, key).caption()


def open_altered(window, drive, preset, **arrays):
    snapshot = Run.start(preset, 1, {"population": 2}).snapshot()
    (branch,) = snapshot.branches
    state = {**branch.state, **{name: alter(branch.state[name]) for name, alter in arrays.items()}}
    window.session.open(snapshot.with_branch(replace(branch, checkpoints={0: state})))
    drive.settle()


def test_a_diverged_what_where_network_is_named(window, drive):
    open_altered(window, drive, "what-where-learning", learned=np.zeros_like, diverged=np.ones_like)
    assert "diverged" in words(fill(window, drive, "probe").errors.plot)


def test_diverging_lives_are_named(window, drive):
    open_altered(window, drive, "plasticity-g1", genes=lambda genes: np.where(np.arange(12) == MOMENTUM, 0.5, genes))
    assert "diverged in year 1" in words(fill(window, drive, "life").square.plot)
    assert "4 lives diverged" in words(fill(window, drive, "evaluation").scores.plot)


def test_no_card_covers_another(page):
    shown = [card for card in page.cards if card.isVisible()]
    places = [card.rect().translated(card.mapTo(page, card.rect().topLeft())) for card in shown]
    assert not any(first.intersects(second) for first, second in combinations(places, 2))
