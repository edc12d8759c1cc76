"""The probe, worked with the mouse and the keyboard."""

import numpy as np
import pytest

from app.pointing import click, drag, press, target, words
from evocore.model.experiment import digest
from evocore.what_where.shapes import shape_set
from evocore.what_where.task import WHAT, WHERE


@pytest.fixture
def probe(window, drive):
    drive.start("what-where-learning", population=4, architecture="design")
    return window.show_tool("probe")


def test_it_opens_on_the_selected_network_and_the_rank_slider_selects_another(window, drive):
    frame = window.session.frame
    window.views.select(int(frame.ranking[6]))
    probe = window.show_tool("probe")
    assert probe.picker.readout.text() == "Rank 7 of 100, generation 0"
    assert probe.network.errors == pytest.approx(frame.state["errors"][frame.ranking[6]], rel=1e-4)
    press(probe.picker.rank, "End")
    assert window.views.selected == probe.picker.index == frame.ranking[-1]


def test_clicks_choose_the_shape_and_the_place(probe):
    click(probe.flow, "output", 2)
    click(probe.flow, "output", 9 + 8)
    assert np.array_equal(probe.retina, shape_set(0).retinas[2 * 9 + 8])
    assert "Shape 3 at the bottom right" in words(probe.flow.plot)
    assert "Where: right" in words(probe.flow.plot)
    click(probe.patterns, "pattern", 45)
    assert probe.flow.plot.title == "Shape 6 at the top left"


def test_a_stroke_draws_on_the_retina_and_a_drawn_pattern_is_recognised(probe, drive):
    drive.click(probe.clear_button)
    drag(probe.flow, *(target(probe.flow, "cell", cell) for cell in (0, 1, 2, 3)))
    assert np.flatnonzero(probe.retina).tolist() == [0, 1, 2, 3]
    assert probe.flow.plot.title == "Your drawing"
    for cell in (3, 6, 11):
        click(probe.flow, "cell", cell)
    assert probe.flow.plot.title == "Shape 1 at the top left"


def test_hovering_a_unit_tells_what_its_lesion_would_cost(probe, qtbot):
    qtbot.mouseMove(probe.flow, target(probe.flow, "unit", 16))
    assert probe.hovered == 16
    assert probe.flow.plot.note.startswith("lesioning unit 17: What +0.0, Where +")


def test_lesions_part_the_two_errors_and_never_touch_the_run(window, probe, drive):
    before = digest(window.session.frame.state)
    click(probe.flow, "unit", 3)
    assert probe.network.lesions == {3}
    drive.click(probe.module_buttons[WHAT])
    assert probe.network.lesions == set(range(14))
    assert probe.network.errors[WHERE] == probe.intact.errors[WHERE]
    assert "unharmed" in words(probe.errors.plot)
    assert f"What: 72 wrong | Where: {probe.intact.failures[WHERE].sum()} wrong" in words(probe.patterns.plot)
    click(probe.flow, "module", WHERE)
    drive.click(probe.module_buttons[WHAT])
    assert probe.network.lesions == set(range(14, 18))
    assert [button.isChecked() for button in probe.module_buttons] == [False, True, False]
    drive.click(probe.heal_button)
    assert not probe.network.lesions
    assert digest(drive.settle().state) == before
    assert not window.session.unsaved


def test_the_keyboard_reaches_units_retina_and_patterns(probe):
    press(probe.flow, "Right", "Right", "Return")
    assert probe.hovered == 2
    assert probe.network.lesions == {2}
    assert probe.flow.accessibleDescription()
    press(probe.flow, *["Right"] * 6, "Down", "Return")
    assert probe.flow.plot.title == "Your drawing"
    press(probe.patterns, "Down", "Right", "Return")
    assert probe.pattern == 10
    assert probe.hovered is None


def test_it_follows_the_run_until_a_lesion_holds_the_network(window, drive):
    probe = window.show_tool("probe")
    drive.run_to(2)
    assert probe.picker.frame.step == 2
    click(probe.flow, "unit", 0)
    drive.run_to(4)
    assert (probe.picker.frame.step, probe.network.lesions) == (2, {0})
    press(probe.picker.follow, "Space")
    assert (probe.picker.frame.step, probe.network.lesions) == (4, set())
    assert not window.session.playing


def test_a_new_run_or_a_new_selection_lets_go_of_the_held_network(window, probe, drive):
    probe.lesion([1])
    window.show_tool("bench")
    assert window.show_tool("probe").network.lesions == {1}
    window.show_views()
    window.views.select(int(window.session.frame.ranking[2]))
    assert not window.show_tool("probe").network.lesions
    probe.lesion([1])
    drive.start("what-where-weights", population=2, shape_set=3)
    assert not probe.network.lesions
    assert np.array_equal(probe.retina, shape_set(3).retinas[probe.pattern])
