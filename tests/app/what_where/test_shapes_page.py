"""Drawing the shapes, with the mouse and the keyboard."""

import pytest
from PySide6.QtGui import QGuiApplication

from app.drawn import Recorder
from app.driving import built
from app.pointing import click, drag, press, target, words
from evocore.what_where.shapes import Shapes, shape_set
from evogui.theme import LIGHT
from evogui.what_where.shapes_plots import confusions_plot, outlook_plot

RUECKL = shape_set(0)
BARS = Shapes(" ".join(["111/000/000", "000/111/000", *RUECKL.split()[2:]]))


@pytest.fixture
def page(window):
    return window.show_tool("shapes")


def test_the_settings_row_opens_the_page_and_names_look_alikes(window, drive):
    drive.start("what-where-weights", population=2, shapes=BARS)
    window.controls.mark(["shapes"], [])
    row = window.controls.rows["shapes"]
    assert "1 and 2 (at 6 of 9 positions)" in row._reason.text()
    drive.click(row.editor)
    assert built(window, "shapes").isVisible()


def test_a_drawing_becomes_one_logged_change_which_the_probe_shows_only_once_it_has_acted(window, page, drive):
    grid = page.grids[0]
    drive.run_to(2)
    drag(grid, target(grid, "cell", 4), target(grid, "cell", 7))
    for cell in (9, 11, 14, 15):
        click(grid, "cell", cell)
    assert page.draft.shapes == BARS
    assert "1 or 2?" in words(page.confusions.plot)
    assert words(page.outlook.plot).count("(lowest 3)") == 2
    assert drive.settle().changes == ()
    drive.click(page.use_button)
    assert [(each.step, each.name, each.value) for each in drive.settle().changes] == [(2, "shapes", BARS)]
    assert not page.use_button.isEnabled()
    assert "still to come" in grid.plot.note
    probe = window.show_tool("probe")
    assert probe.network.shapes == RUECKL
    drive.run_to(3)
    assert probe.network.shapes == BARS
    click(probe.patterns, "pattern", 9)
    assert probe.flow.plot.title == "Shape 2 at the top left"


def test_the_keyboard_draws_and_undo_goes_back(page, drive):
    press(page.grids[0], "Down", "Return")
    assert page.draft.shapes.startswith("111/110/010 ")
    drive.click(page.sketch.undo_button)
    assert page.draft == page.running


def test_swapping_brings_a_second_row_and_a_restart_takes_both(window, page, drive):
    drive.start("what-where-fixed", population=2, hidden_units=9, shape_set=4)
    page = window.show_tool("shapes")
    assert not page.grids[1].isVisible()
    drive.type(page.swap_field, "5")
    assert drive.settle().settings.swap_every == 5
    drive.click(page.buttons[0]["Rueckl's"])
    drive.click(page.buttons[1]["Another set"])
    drive.click(page.restart_button)
    first = drive.settle().first_settings
    assert (first.goals, first.swap_every, first.hidden_units) == ((RUECKL, shape_set(2)), 5, 9)


def test_shapes_go_through_the_clipboard(page, drive):
    drive.click(page.buttons[0]["Copy"])
    drive.click(page.buttons[0]["Clear"])
    assert "33 more pairs" in words(page.confusions.plot)
    drive.click(page.buttons[0]["Paste"])
    assert page.draft.shapes == RUECKL
    QGuiApplication.clipboard().setText("hello")
    drive.click(page.buttons[0]["Paste"])
    assert "holds no shapes: shape 1 is 'hello'" in drive.notices()[-1]


def test_the_sweep_form_offers_the_runs_own_drawing(window, drive):
    drive.start("what-where-weights", population=2, shapes=BARS)
    form = window.show_tool("sweep").form
    form.varied[0].choice.setCurrentText("Shapes")
    form.varied[0].values.setText(f"{BARS.short}; set 7")
    assert form.sweep().vary == {"shapes": (BARS, shape_set(7))}


def test_two_sets_leave_every_word_whole_in_a_low_card():
    goals = [BARS, BARS]
    bars = Recorder(outlook_plot(goals, [(35.9, 14.3), (41.9, 20)], 0, LIGHT), 340, 125).texts
    assert {"What", "Where", "other What", "other Where"} <= set(bars)
    assert Recorder(confusions_plot(goals, LIGHT), 340, 125).texts.count("at 6 of 9 places") == 2


def test_a_drawing_outlasts_the_run_and_is_undone_stroke_by_stroke(window, page, drive):
    grid = page.grids[0]
    drag(grid, target(grid, "cell", 4), target(grid, "cell", 7))
    first = page.draft.shapes
    drag(grid, target(grid, "cell", 9), target(grid, "cell", 11))
    second = page.draft.shapes
    drive.start("what-where-weights", seed=2, population=2)
    window.close()
    assert "your drawing on the Shapes page" in drive.answer("Cancel")
    drive.click(page.sketch.reset_button)
    for shapes in (RUECKL, second, first):
        assert page.draft.shapes == shapes
        drive.click(page.sketch.undo_button)
    assert (page.draft.shapes, page.sketch.undo_button.isEnabled()) == (RUECKL, False)
