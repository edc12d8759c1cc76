"""The heredity pages, worked with the mouse and the keyboard."""

import threading
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.drawn import layers_of
from app.pointing import click, press, target, words
from evocore import Crew
from evocore.model import catalogue
from evocore.runs.heredity import takeover
from evocore.runs.run import Run
from evogui.plots.data import Crowd
from evogui.tools.heredity.entries import PAGES
from evogui.tools.lessons.reading import parse_lesson


@pytest.fixture
def show(window, drive):
    def opened(key):
        page = window.show_tool(key)
        drive.finish_jobs()
        window.grab()
        return page

    return opened


def test_every_page_serves_both_experiments_and_leaves_the_run_alone(window, drive, show):
    for preset in ("what-where-weights", "plasticity-ss"):
        drive.start(preset, population=9)
        drive.run_to(12)
        before = window.session.status
        for tool in PAGES:
            assert show(tool.key).found.frame.preset == preset
        assert window.session.status is before


def test_the_film_plays_act_by_act_and_next_takes_a_step(window, drive, show):
    drive.run_to(3)
    page = show("slow-motion")
    with patch("evogui.tools.heredity.slow_motion.monotonic", count().__next__):
        drive.click(page.act_buttons[1])
        drive.until(lambda: not page.playing)
    assert page.screen_card.plot.title == "2. The cut: the best 20 of 100 are selected"
    drive.click(page.next_button)
    drive.until(lambda: page.playing and not page.busy)
    assert page.found.result.told.step == window.session.frame.step == 4
    drive.click(page.play_button)
    assert not page.playing
    press(page.slider, "End")
    assert page.screen_card.plot.title.startswith("5. Testing")


def test_a_click_in_the_film_opens_the_family_and_the_walk_leaves_the_run_where_it_is(window, drive, show):
    frame = drive.run_to(5)
    click(show("slow-motion").screen_card, "new", 7)
    assert window.workspace.page == "family"
    page = show("family")
    assert page.found.result.own[:2] == (5, 7)
    press(page.relatives, "Return")
    drive.finish_jobs()
    assert page.found.result.own[:2] == (4, frame.state["parent"][7])
    for button, step in ((page.up_button, 3), (page.down_button, 4), (page.down_button, 5)):
        drive.click(button)
        drive.finish_jobs()
        assert page.found.result.own.step == step
    assert page.found.result.own.place == 7
    assert not page.down_button.isEnabled()
    assert window.session.frame.step == 5


def test_a_swap_of_shapes_is_named_where_children_are_set_against_parents(drive, show):
    drive.start("what-where-weights", population=10, swap_every=3)
    for step in (3, 4):
        drive.run_to(step)
        for plot in (show("slow-motion").screen_card.plot, show("family").errors.plot):
            assert ("Shapes swapped" in words(plot)) == (step == 3)


def test_the_film_reads_out_only_whom_one_points_at_and_a_loser_is_told_why(drive, show):
    loser = int(drive.run_to(2).ranking[20])
    drive.run_to(3)
    card = show("slow-motion").screen_card
    press(card)
    assert card.reader.readout is None
    QTest.keyRelease(card, Qt.Key.Key_Tab)
    card.repaint()
    assert card.reader.readout.tip.startswith("Rank 1:")
    QTest.mouseMove(card, target(card, "old", loser))
    (frame,) = layers_of(card.plot.charts[0], Crowd)
    assert (frame.x.min(), frame.x.max()) == (20.5, 21.5)
    click(card, "old", loser)
    assert show("family").picker.readout.text() == "Visiting: rank 21 of 100 in generation 2, below the cut"


def test_the_line_follows_the_selection_rewinds_and_branches(window, drive, show):
    def agrees():
        drive.finish_jobs()
        places = Run(window.session.snapshot, Crew(1)).ancestry(window.views.selected)
        return np.array_equal(page.found.result.line.places, places)

    drive.run_to(30)
    page = show("descent")
    assert agrees()
    click(page.crown, "individual", 42)
    assert window.views.selected == 42
    assert agrees()
    window.session.seek(20)
    assert agrees()
    window.session.change(selection="none")
    window.session.step(10)
    assert agrees()


def test_nothing_is_replayed_while_the_run_plays(window, drive, show):
    drive.run_to(3)
    page = show("descent")
    window.session.play()
    drive.until(lambda: window.session.frame.step > 6)
    assert (page.found.frame.step, page.busy, page.update_button.isVisible()) == (3, False, True)
    window.session.pause()
    drive.finish_jobs()
    assert page.found.frame.step == window.session.frame.step


def test_a_replay_can_be_cancelled_and_started_again(window, drive, monkeypatch):
    drive.run_to(10)
    held, descend = threading.Event(), takeover._Census.descend
    monkeypatch.setattr(takeover._Census, "descend", lambda *given: held.wait(60) and descend(*given))
    page = window.show_tool("takeover")
    drive.until(drive.notices)
    drive.click(window.notices.showing()[0].findChild(type(page.update_button)))
    held.set()
    drive.finish_jobs()
    assert "cancelled" in words(page.muller.plot)
    drive.click(page.update_button)
    drive.finish_jobs()
    assert "under pure drift" in words(page.muller.plot)


def test_takeover_asks_for_steps_and_keeps_a_finished_sweep(window, drive, show):
    page = show("takeover")
    assert "Run on past generation 0" in words(page.muller.plot)
    drive.run_to(80)
    found = show("takeover").found
    assert found.result.real.fixed < 20 < found.result.real.steps[-1] < 80
    drive.run_to(81)
    assert show("takeover").found is found
    drive.type(page.first_field, "70")
    drive.click(page.drift, page.drift.rect().topLeft() + page.drift.rect().center() / 8)
    press(page.clans, "Down")
    drive.finish_jobs()
    assert (page.muller.plot.title, len(page.muller.plot.charts)) == ("Architecture from generation 70", 1)


def test_lessons_can_name_the_pages_and_set_them_going():
    steps = ["preset: plasticity-g1\npage: family", "page: descent", "demo: slow-motion", "demo: sweep-and-drift"]
    lesson = parse_lesson("# Heredity\n\n" + "".join(f"## Step\n\n```\n{each}\n```\n\nLook.\n\n" for each in steps))
    assert [step.opening.look.page for step in lesson.steps] == ["family", "descent", "slow-motion", "takeover"]


def test_an_experiment_without_heredity_has_no_such_pages(window, drive, show, monkeypatch):
    show("descent")
    bare = replace(catalogue.descriptor("plasticity"), heredity=None)
    monkeypatch.setitem(catalogue.descriptors(), "plasticity", bare)
    drive.start("plasticity-ss", population=2)
    assert window.workspace.page is None
    assert not set(PAGES) & set(window.workspace.offered())


def test_news_that_comes_before_a_new_run_is_drawn_replays_nothing_of_the_old_one(window, drive, show):
    window.session.fork("only in the old run")
    drive.run_to(2)
    page = show("family")
    window.session.run_replaced.connect(window.session.mark_unsaved)
    drive.start("what-where-fixed", population=9)
    drive.run_to(2)
    drive.finish_jobs()
    assert page.found.frame.preset == "what-where-fixed"
