"""Watching a network learn."""

from dataclasses import replace

import numpy as np
import pytest

from app.pointing import click, press
from evocore.model.experiment import digest
from evogui.what_where import learner


@pytest.fixture
def page(window, drive):
    drive.start("what-where-learning", population=3, epochs=20)
    page = window.show_tool("learner")
    drive.until(lambda: not page.busy)
    return page


def test_it_follows_the_run_and_ends_at_the_runs_own_network(page, drive):
    frame = drive.run_to(2)
    drive.until(lambda: not page.busy)
    assert np.array_equal(page.schooling.network().parameters, frame.state["learned"][frame.ranking[0]])
    assert (page.flow.plot.title.split(":")[0], page.curves.plot.note) == ("Epoch 20", "as in the run")


def test_replay_passes_every_epoch_and_the_slider_goes_to_any(page, drive, monkeypatch):
    monkeypatch.setattr(learner, "EPOCH_MS", 1)
    seen, show = [], page.flow.set_plot
    monkeypatch.setattr(page.flow, "set_plot", lambda plot: (seen.append(plot.title.split(":")[0]), show(plot)))
    drive.click(page.play_button)
    drive.until(lambda: not page.playing)
    assert list(dict.fromkeys(seen)) == [f"Epoch {epoch}" for epoch in range(21)]
    press(page.epoch_slider, "Home", "Right")
    assert seen[-1] == "Epoch 1"


def test_another_architecture_learns_from_the_same_birth_and_leaves_the_run_alone(window, page, drive):
    before, gene = digest(window.session.frame.state), page.evolved.born.architecture[3]
    click(page.flow, "unit", 3)
    drive.until(lambda: not page.busy)
    own, tried = page.lived.result, page.trying.result
    assert tried.born.architecture[3] == (gene + 1) % 3
    assert np.array_equal(own.parameters[0], tried.parameters[0])
    assert not np.array_equal(own.parameters[-1], tried.parameters[-1])
    drive.click(page.reset_button)
    assert page.schooling is own
    assert digest(drive.settle().state) == before


def test_a_life_that_cannot_be_replayed_is_not_passed_off_as_the_runs(window, page, drive):
    window.session.open(replace(window.session.snapshot, seed=99))
    drive.settle()
    window.show_tool("learner")
    drive.until(lambda: not page.busy)
    assert "not its own life" in page.curves.plot.note


@pytest.mark.parametrize("units", [2, 64])
def test_every_page_follows_a_restart_with_another_size(window, page, drive, units):
    probe, bench = window.show_tool("probe"), window.show_tool("bench")
    probe.hovered = page.hovered = 17
    drive.start("what-where-learning", population=2, epochs=2, hidden_units=units)
    assert [len(each) for each in bench.designs] == [units, units]
    for key in ("learner", "probe"):
        shown = window.show_tool(key)
        drive.until(lambda: not page.busy)
        click(shown.flow, "unit", units - 1)
    assert probe.network.lesions == {units - 1}
    assert np.flatnonzero(page.tried.born.architecture != page.evolved.born.architecture).tolist() == [units - 1]
