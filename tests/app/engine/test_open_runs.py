"""Comparing, without a window."""

import pytest

from contract.cases import outcome, small_run
from evocore import InputError, Run, read_snapshot
from evocore.runs.threshold import Threshold
from evogui.engine.open_runs import OpenRuns

PRESET = "what-where-weights"


@pytest.fixture
def runs():
    """On "drift" at step 10, where it left "main", which reached 30."""
    run = small_run(PRESET)
    run.advance(30)
    run.seek(10)
    run.fork("drift")
    run.change(selection="none")
    return OpenRuns(run)


def guest(steps=5, seed=3):
    run = small_run(PRESET, seed)
    run.advance(steps)
    return run.snapshot()


def shown(runs):
    status = runs.status()
    return {label: frame.step for label, frame in zip(status.labels, status.compared, strict=True)}


def test_whoever_is_ahead_waits(runs):
    runs.compare(["main"])
    runs.invite(guest(), "guest")
    runs.advance(3)
    assert shown(runs) == {"main": 10, "drift": 10, "guest": 8}
    runs.advance(7)
    assert shown(runs) == {"main": 15, "drift": 15, "guest": 15}
    runs.seek(25)
    assert shown(runs) == {"main": 25, "drift": 15, "guest": 15}
    runs.together = False
    runs.advance(2)
    assert shown(runs) == {"main": 25, "drift": 17, "guest": 15}


def test_a_comparison_is_saved_and_comes_back(runs):
    runs.compare(["main"])
    runs.invite(guest(), "main")
    runs.advance(9)
    runs.together = False
    before = runs.status()
    reopened = OpenRuns(Run(read_snapshot(before.snapshot.to_bytes())))
    after = reopened.status()
    assert (shown(reopened), after.together) == ({"main": 14, "drift": 14, "main (2)": 14}, False)
    assert outcome(Run(after.guests["main (2)"])) == outcome(Run(guest(14)))
    assert after.revision == 0
    reopened.stop_comparing()
    assert OpenRuns(Run(read_snapshot(reopened.status().snapshot.to_bytes()))).status().compared == ()


def test_a_guest_brings_only_its_present_branch_and_any_label_can_be_saved(runs):
    runs.compare(["main"])
    runs.invite(runs.status().snapshot, "\udce9" * 300)
    ((_, saved),) = read_snapshot(runs.status().snapshot.to_bytes()).comparison.guests
    assert [branch.name for branch in saved.branches] == ["drift"]


def test_a_comparison_follows_renaming_and_deleting(runs):
    runs.compare(["main"])
    runs.rename("main", " first ")
    assert runs.status().labels == ("first", "drift")
    runs.delete("first")
    assert runs.status().labels == ()


def test_what_cannot_be_compared_is_refused_and_changes_nothing(runs):
    with pytest.raises(InputError, match="cannot be compared"):
        runs.invite(small_run("plasticity-ss").snapshot(), "other")
    for _ in range(3):
        runs.invite(guest(), "guest")
    for more in (lambda: runs.invite(guest(), "guest"), lambda: runs.compare(["main"])):
        with pytest.raises(InputError, match="At most 4"):
            more()
    runs.dismiss("guest (2)")
    assert runs.status().labels == ("drift", "guest", "guest (3)")


def test_nobody_goes_past_the_step_at_which_the_present_branch_meets_a_threshold(runs):
    runs.run.switch("main")
    runs.run.seek(10)
    runs.compare(["drift"])
    runs.invite(guest(), "guest")
    errors = runs.run.frame().column("error_total")
    step = int(errors.argmin())
    threshold = Threshold("error_total", "<=", errors[step])
    assert not runs.advance(2, threshold)
    assert runs.advance(100, threshold)
    assert shown(runs) == {"main": step, "drift": step, "guest": step}
