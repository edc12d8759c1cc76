"""Watching links wither, and dragging units."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.pointing import at, click, drag, press, target
from evocore.model.experiment import digest
from evogui.plots.data import Crowd, Line
from evogui.what_where.links.plane import OUTPUT

SMALL = {"population": 3, "epochs": 20}


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def page(window, drive):
    drive.start("what-where-development", **SMALL)
    window.views.cards["plane"].repaint()
    click(window.views.cards["plane"], "unit", 0)
    assert window.workspace.page == "development"
    page = window.show_tool("development")
    drive.until(lambda: not page.busy)
    return page


def strokes(card, colour=None):
    crowds = [layer for layer in card.plot.charts[0].layers if isinstance(layer, Crowd)]
    return sum(len(each.y) for each in crowds if colour in (None, each.colour))


def test_links_wither_from_all_of_them_to_the_runs_own(window, page):
    frame = window.session.frame
    assert strokes(page.plane) == frame.state["links"][frame.ranking[0]].sum()
    press(page.epoch_slider, "Home")
    assert strokes(page.plane) == 18 * 18
    page.show_moment(10)
    assert strokes(page.plane, page.theme.danger) == 18 * 18 - page.schooling.links[10].sum() > 0
    page.point_at(3)
    assert strokes(page.plane, page.theme.danger) == 18 - page.schooling.links[10, 3].sum()
    assert strokes(page.plane) - strokes(page.plane, page.theme.danger) == page.schooling.links[10].sum()


@pytest.mark.parametrize(("kind", "unit"), [("unit", 3), (OUTPUT, 30)])
def test_a_dragged_unit_lives_again_elsewhere_and_leaves_the_run_alone(window, page, drive, kind, unit):
    before, places = digest(window.session.frame.state), page.places
    drag(page.plane, target(page.plane, kind, unit), at(page.plane, 0.5, 0.5), at(page.plane, 1.03, 0.25))
    drive.until(lambda: not page.busy)
    assert page.places[unit] == pytest.approx([1, 0.25], abs=0.01)
    assert np.flatnonzero(np.abs(page.places - places).max(axis=1) > 0.001).tolist() == [unit]
    assert np.array_equal(page.schooling.born.places, page.places)
    assert not np.array_equal(page.schooling.links[-1], page.lived.result.links[-1])
    dashed = [each.y[-1] for each in page.withering.plot.charts[0].layers if isinstance(each, Line) and each.dashed]
    assert dashed == page.lived.result.links[-1].sum(axis=(0, 2)).tolist()
    drive.click(page.reset_button)
    assert np.array_equal(page.places, places)
    assert digest(drive.settle().state) == before


def test_the_keyboard_moves_a_unit(page):
    press(page.plane, "Right")
    unit = page.plane.ring.id
    x, y = page.places[unit]
    QTest.keyClick(page.plane, Qt.Key.Key_Up if y < 0.5 else Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert page.places[unit] == pytest.approx([x, y + (0.025 if y < 0.5 else -0.025)], abs=0.001)


def test_places_that_are_used_reach_every_network_and_can_evolve_again(window, page, drive):
    assert not page.evolve_button.isEnabled()
    drive.click(page.rows_button)
    drive.click(page.use_button)
    frame = drive.run_to(1)
    assert np.all(frame.state["places"] == page.places)
    assert frame.settings.places == "rows"
    drive.click(page.evolve_button)
    assert drive.settle().settings.placement == "genes"


def test_trails_run_from_the_first_mean_places_to_the_present_ones(window, page, drive):
    first = window.session.frame.state["places"].mean(axis=0)
    last = drive.run_to(4).state["places"].mean(axis=0)
    drive.until(lambda: not page.busy)
    crowds = [layer for layer in page.drift.plot.charts[0].layers if isinstance(layer, Crowd)]
    for ends, column, places in ((crowds[:3], 0, first), (crowds[-3:], -1, last)):
        assert sorted(np.concatenate([each.x[:, column] for each in ends])) == pytest.approx(sorted(places[:, 0]))


def test_it_follows_a_restart_and_closes_where_units_have_no_places(window, page, drive, tmp_path):
    page.hovered = 35
    drive.start("what-where-development", hidden_units=2, **SMALL)
    drive.until(lambda: not page.busy)
    assert len(page.places) == 20
    page.export_to(tmp_path / "plane.svg")
    drive.finish_jobs()
    assert "Over evolution" in (tmp_path / "plane.svg").read_text("utf-8")
    drive.start("what-where-pruning", **SMALL)
    assert window.workspace.page is None
    assert "development" not in [tool.key for tool in window.workspace.offered()]


@pytest.mark.parametrize(
    ("preset", "shown", "absent"),
    [
        ("development", "distance_decay", {"growth_rate", "range_reach", "architecture", "weight_mutation_rate"}),
        ("constraints", "range_reach", {"places", "sign_mutation_rate", "prune_below"}),
        ("pruning", "growth_rate", {"places", "safe_length", "duplication_rate"}),
        ("learning", "epochs", {"places", "safe_length", "growth_rate", "range_reach", "sign_mutation_rate"}),
    ],
)
def test_a_preset_shows_its_own_settings_and_no_other_rules(window, drive, preset, shown, absent):
    drive.start(f"what-where-{preset}", **SMALL)
    rows = window.controls.rows
    assert rows[shown].isVisible()
    assert sum(row.isVisible() for row in rows.values()) <= 6
    for fold in window.controls.folds.values():
        fold.button.setChecked(True)
    assert not {name for name in absent if rows[name].isVisible()}


@pytest.mark.parametrize("preset", ["development", "constraints", "pruning"])
def test_every_page_shows_it(window, drive, preset):
    drive.start(f"what-where-{preset}", **SMALL)
    drive.run_to(2)
    for tool in window.workspace.offered():
        if tool.place == "page":
            shown = window.show_tool(tool.key)
            drive.finish_jobs()
            shown.repaint()
    assert drive.dialogs() == []
    learner = window.show_tool("learner")
    drive.until(lambda: not learner.busy)
    assert learner.curves.plot.note == "as in the run"


def test_dragged_places_outlast_the_run_until_they_are_reset(window, page, drive):
    page.plane.nudged.emit(0, 0.1, 0.1)
    dragged = page.places.tolist()
    drive.start("what-where-development", seed=2, **SMALL)
    window.close()
    assert "your places on the Development page" in drive.answer("Cancel")
    assert page.places.tolist() != dragged
    drive.click(page.yours_button)
    assert page.places.tolist() == dragged
    drive.click(page.reset_button)
    window.close()
    drive.until(window.isHidden)
