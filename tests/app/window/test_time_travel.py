"""The timeline, branches and comparisons."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from evocore import Run
from evocore.model.experiment import digest

RATE = "weight_mutation_rate"
SMALL = {"population": 10}


def headless(steps, change_at=None, seed=1):
    run = Run.start("what-where-weights", seed, SMALL)
    if change_at is not None:
        run.advance(change_at)
        run.change(**{RATE: 0.01})
    run.advance(steps - run.step)
    return run


@pytest.fixture(autouse=True)
def _small(drive):
    drive.start("what-where-weights", **SMALL)


@pytest.fixture
def forked(window, drive):
    """`main` has reached step 60; the present branch left it at 20 and has reached 40. Gives that branch's name."""
    drive.run_to(60)
    window.session.seek(20)
    drive.settle()
    drive.type(window.controls.rows[RATE].editor, "0.01")
    return drive.run_to(40).branch


def compared(window):
    return [(frame.step, digest(frame.state)) for frame in window.session.status.compared]


def test_a_drag_shows_a_checkpoint_at_once_and_settles_on_the_exact_step(window, drive, qtbot):
    window.session.step(3000)
    drive.settle()
    stored = set(window.session.snapshot.branches[0].checkpoints)
    track = window.timeline.track
    window.timeline._rest.setInterval(10**6)  # The hand is still moving.
    qtbot.mousePress(track, Qt.MouseButton.LeftButton, pos=track.point(3000).toPoint())
    qtbot.mouseMove(track, track.point(1234).toPoint())
    wanted = track.value()
    assert wanted not in stored
    assert drive.settle().step == min(stored, key=lambda step: (abs(step - wanted), step))
    qtbot.mouseRelease(track, Qt.MouseButton.LeftButton, pos=track.point(1234).toPoint())
    drive.settle()
    assert window.views.frame.step == track.value() == wanted
    assert digest(window.views.frame.state) == headless(wanted).digest
    assert window.timeline.position.text() == f"Generation {wanted} of 3000"


def test_a_handle_that_rests_settles_without_being_let_go(window, drive, qtbot):
    window.session.step(3000)
    drive.settle()
    track = window.timeline.track
    qtbot.mousePress(track, Qt.MouseButton.LeftButton, pos=track.point(1234).toPoint())
    drive.until(lambda: window.session.frame.step == track.value() < 3000)
    qtbot.mouseRelease(track, Qt.MouseButton.LeftButton)


def test_playing_on_from_the_past_repeats_history(window, drive, qtbot):
    end = drive.run_to(30)
    window.session.mark_saved()
    qtbot.keyClick(window.timeline.track, Qt.Key.Key_Home)
    assert drive.settle().step == 0
    assert digest(drive.run_to(30).state) == digest(end.state)
    assert (window.session.branches, window.session.unsaved) == (("main",), False)


def test_a_change_in_the_past_starts_a_branch_and_keeps_the_old_future(window, drive, forked):
    assert digest(window.session.frame.state) == headless(40, change_at=20).digest
    assert forked in window.timeline.branch.accessibleName()
    drive.choose("Branch", "main")
    frame = drive.settle()
    assert (frame.last_step, frame.changes, window.controls.rows[RATE].editor.text()) == (60, (), "0.1")


def test_branches_are_made_renamed_and_deleted(window, drive):
    drive.choose("Branch", "New branch from here…")
    drive.reply("<b>R&D</b>")
    drive.settle()
    assert window.timeline.branch.text().strip() == "<b>R&&D</b>"
    drive.choose("Branch", "Rename this branch…")
    drive.reply("main")
    assert "already a branch" in drive.answer("OK")
    drive.choose("Branch", "Rename this branch…")
    drive.reply("slow")
    drive.settle()
    assert window.session.branches == ("main", "slow")
    drive.choose("Branch", "Delete this branch…")
    drive.answer("Delete")
    assert (drive.settle().branch, window.session.branches) == ("main", ("main",))


def test_compared_branches_meet_at_one_step_and_move_together(window, drive, forked):
    drive.choose("Compare", "main")
    drive.settle()
    assert window.session.status.labels == ("main", forked)
    assert window.views.legend.isVisible()
    assert compared(window) == [(40, headless(40).digest), (40, headless(40, 20).digest)]
    drive.run_to(80)
    assert compared(window) == [(80, headless(80).digest), (80, headless(80, 20).digest)]
    window.session.seek(33)
    drive.settle()
    assert compared(window) == [(33, headless(33).digest), (33, headless(33, 20).digest)]
    drive.choose("Compare", "Advance together")
    drive.click(window.transport.step)
    drive.settle()
    assert [step for step, _ in compared(window)] == [33, 34]
    drive.choose("Compare", "Stop comparing")
    drive.settle()
    assert not window.views.legend.isVisible()


def test_a_comparison_follows_renaming_and_deleting(window, drive, forked):
    window.session.compare(["main"])
    window.session.rename("main", "paper")
    drive.settle()
    assert window.session.status.labels == ("paper", forked)
    window.session.delete(forked)
    drive.settle()
    assert window.session.status.compared == ()


def test_an_opened_snapshot_waits_for_the_run_to_catch_up(window, drive, tmp_path):
    headless(10, seed=2).save(tmp_path / "theirs.evo")
    drive.choose("Compare", "With a snapshot file…")
    drive.choose_file(tmp_path / "theirs.evo")
    drive.run_to(5)
    assert window.session.status.labels == ("main", "theirs")
    assert [step for step, _ in compared(window)] == [5, 10]
    drive.run_to(15)
    assert compared(window) == [(15, headless(15).digest), (15, headless(15, seed=2).digest)]
    drive.choose("Compare", "theirs")
    drive.settle()
    assert window.session.status.compared == ()


def test_a_fifth_run_and_another_experiment_are_refused(window, drive):
    window.session.compare_with(Run.start("plasticity-ss", 1, SMALL).snapshot(), "other")
    assert "cannot be compared" in drive.answer("OK")
    for _ in range(4):
        window.session.compare_with(headless(1).snapshot(), "twin")
    assert "At most 4" in drive.answer("OK")
    assert window.session.status.labels == ("main", "twin", "twin (2)", "twin (3)")


def test_history_from_other_arithmetic_offers_only_its_checkpoints(window, drive):
    snapshot = headless(50).snapshot()
    window.session.open(snapshot.with_branch(replace(snapshot.present, replay_from=50)))
    drive.settle()
    window.timeline.track.setValue(10)
    assert drive.settle().step == window.timeline.track.value() == 0
    assert drive.dialogs() == []
    assert "only its stored" in drive.notices()[-1]  # A slow opening has a notice before it.


def test_the_offer_to_compare_a_new_branch_goes_with_its_run(window, drive):
    drive.run_to(10)
    window.session.seek(5)
    window.session.change(selection="none")
    drive.settle()
    assert "new branch" in drive.notices()[0]
    drive.start("what-where-fixed")
    assert drive.notices() == []


def test_a_short_run_has_most_of_the_timeline(window, drive):
    drive.run_to(40)
    track = window.timeline.track
    assert track.point(40).x() > track.width() / 2
