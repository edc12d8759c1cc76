"""Changes, rewinding and branches."""

import pickle
import random
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from contract.cases import outcome, small_run
from evocore import Cancelled, Change, InputError, Run, read_snapshot
from evocore.base import limits
from evocore.model.catalogue import preset

PRESET = "what-where-weights"


@pytest.fixture
def run():
    run = small_run(PRESET)
    run.advance(100)
    return run


def replayed(frame):
    """A new run that is given the frame's changes as it goes."""
    run = Run.start(frame.preset, frame.seed, frame.first_settings)
    for change in frame.changes:
        if change.step < frame.step:
            run.advance(change.step - run.step)
            run.change(**{change.name: change.value})
    run.advance(frame.step - run.step)
    return run


def test_a_change_acts_from_the_next_step(run):
    untouched = Run(run.snapshot())
    run.change(weight_mutation_rate="0,5%")
    assert run.digest == untouched.digest
    assert run.frame().changes == (Change(100, "weight_mutation_rate", 0.005),)
    run.advance()
    untouched.advance()
    assert run.digest != untouched.digest


def test_only_the_net_change_at_a_step_is_logged(run):
    before = run.settings.weight_mutation_rate
    for rate in (0.3, 0.4, before):
        run.change(weight_mutation_rate=rate)
    assert run.frame().changes == ()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"population": 50}, "needs a restart"),
        ({"weight_mutation_rate": 0.2, "selected_fraction": 2}, "selected_fraction must be a number from 0 to 1"),
        ({"weight_mutation_rate": float("nan")}, "must be a number"),
        ({"weight_mutation": 0.2}, "Did you mean 'weight_mutation_"),
        ({"epochs": 7}, "do not learn"),
    ],
)
def test_a_refused_change_leaves_the_run_alone(run, values, message):
    run.seek(40)
    before = outcome(run), run.revision
    with pytest.raises(InputError, match=message):
        run.change(**values)
    assert (outcome(run), run.revision) == before
    assert run.branches == ("main",)


def test_numpy_numbers_are_accepted(run):
    run.seek(np.int64(100))
    run.change(selected_fraction=np.float32(0.5))
    assert type(run.settings.selected_fraction) is float
    assert len(Run.start(PRESET, np.int64(1), {"population": np.int32(4)}).state["cost"]) == 4


def test_playing_on_from_the_past_repeats_history_and_its_changes(run):
    run.change(selection="none")
    run.advance(50)
    straight = Run(run.snapshot())
    straight.advance(30)
    run.seek(70)
    assert run.settings.selection == "truncation"
    for _ in range(11):
        run.advance(10)
    assert outcome(run) == outcome(straight)
    assert run.branches == ("main",)


def test_a_change_in_the_past_starts_a_branch_and_keeps_the_old_future(run):
    old = outcome(run)
    run.seek(40)
    run.change(weight_mutation_rate=0.01)
    run.change(weight_mutation_rate=0.02)
    run.advance(60)
    assert run.branches == ("main", "Weight mutation from 40")
    new = run.frame()
    assert run.digest == replayed(new).digest != old[1]
    assert np.array_equal(new.history[:41], run.frame("main").history[:41])
    run.switch("main")
    run.seek(100)
    assert outcome(run) == old


def test_an_unchanged_branch_repeats_its_parent(run):
    end = run.digest
    run.seek(33)
    run.fork()
    assert run.last_step == 33
    run.advance(67)
    assert run.digest == end


def test_a_branch_outlives_the_one_that_it_grew_from(run):
    run.seek(12)
    early = run.digest
    run.seek(50)
    run.fork("child")
    run.switch("main")
    run.delete("main")
    run.seek(12)
    assert (run.branch, run.digest) == ("child", early)
    with pytest.raises(InputError, match="only branch"):
        run.delete("child")


@pytest.mark.parametrize("name", ["", "  ", "main", " main ", "two\nlines", "x" * 201, "\ud800"])
def test_bad_branch_names_are_refused(run, name):
    run.fork("other")
    with pytest.raises(InputError):
        run.rename("other", name)
    with pytest.raises(InputError):
        run.fork(name)
    assert run.branches == ("main", "other")


def test_compared_branches_advance_together(run):
    run.seek(60)
    run.change(selected_fraction=0.5)
    run.advance_together(run.branches, 70)
    for name in run.branches:
        run.switch(name)
        assert (run.step, run.digest) == (130, replayed(run.frame()).digest)


def test_frames_and_snapshots_never_change(run):
    frame, snapshot, before = run.frame(), run.snapshot(), outcome(run)
    history = frame.history.copy()
    run.change(selection="none")
    run.advance(500)
    run.rename("main", "renamed")
    assert np.array_equal(frame.history, history)
    assert not any(array.flags.writeable for array in (frame.history, *frame.state.values()))
    Run(snapshot).advance(5)
    assert outcome(Run(snapshot)) == before


def test_only_new_work_counts_as_unsaved(run):
    run.fork("other")
    revision = run.revision
    run.switch("main")
    run.seek(5)
    run.advance(20)
    run.change()
    run.title = ""
    assert run.revision == revision
    works = (
        lambda: run.advance(100),
        lambda: run.change(selection="none"),
        lambda: run.rename("other", "new"),
        lambda: run.delete("new"),
        lambda: setattr(run, "notes", "text"),
    )
    for work in works:
        revision = run.revision
        work()
        assert run.revision > revision


def test_cancelling_keeps_the_finished_steps(run):
    with pytest.raises(Cancelled):
        run.advance(1_000_000, lambda done, total: run.crew.cancel())
    assert 100 < run.step < 1_000_000
    assert run.digest == replayed(run.frame()).digest


def test_limits_are_refused_before_any_work(run, monkeypatch):
    for steps in (-1, 1.5, True, limits.MAX_STEPS - 99):
        with pytest.raises(InputError, match=str(limits.MAX_STEPS)):
            run.advance(steps)
    with pytest.raises(InputError, match="from 0 to 100"):
        run.seek(101)
    for _ in range(limits.MAX_BRANCHES - 1):
        run.fork()
    with pytest.raises(InputError, match="at most 100 branches"):
        run.fork()
    monkeypatch.setattr("evocore.runs.room.MAX_CHANGES", 1)
    with pytest.raises(InputError, match="at most 1 changes"):
        run.change(selection="none", selected_fraction=0.5)
    assert run.step == 100


def test_whole_settings_are_checked_too():
    with pytest.raises(InputError, match="another experiment"):
        Run.start(PRESET, settings=preset("plasticity-ss").settings)
    with pytest.raises(ValueError, match="population"):
        Run.start(PRESET, settings=preset(PRESET).settings.model_copy(update={"population": 0}))


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_actions_equals_a_replay_of_its_log(run, seed, tmp_path):
    chooser = random.Random(seed)
    run.memory_budget = 500_000
    actions = (
        lambda: run.advance(chooser.randrange(30)),
        lambda: run.seek(chooser.randint(0, run.last_step)),
        lambda: run.change(weight_mutation_rate=chooser.random()),
        lambda: run.change(selection=chooser.choice(["none", "tournament", "truncation"])),
        lambda: run.switch(chooser.choice(run.branches)),
        lambda: run.delete(chooser.choice(run.branches)) if len(run.branches) > 3 else run.fork(),
        lambda: run.advance_together(run.branches, 5),
    )
    for _ in range(80):
        chooser.choice(actions)()
    run.save(tmp_path / "run.evo")
    reopened = Run.load(tmp_path / "run.evo")
    assert (reopened.branch, reopened.branches) == (run.branch, run.branches)
    for name in run.branches:
        run.switch(name)
        reopened.switch(name)
        assert outcome(reopened) == outcome(run)
        reopened.seek(chooser.randint(0, run.last_step))
        assert reopened.digest == replayed(reopened.frame()).digest


def test_a_frame_knows_the_settings_that_its_population_was_made_under():
    run = Run.start("what-where-weights", 1, {"population": 2})
    for rate in (0.2, 0.3):
        run.change(weight_mutation_rate=rate)
        run.advance(2)
    run.seek(2)
    frame = run.frame()
    assert (frame.settings.weight_mutation_rate, frame.settings_behind().weight_mutation_rate) == (0.3, 0.2)
    assert [frame.settings_behind(step).weight_mutation_rate for step in range(5)] == [0.1, 0.2, 0.2, 0.3, 0.3]


@pytest.mark.parametrize(
    "attempt",
    [
        "frame.state['x'] = 1",
        "del frame.state['cost']",
        "frame.state['cost'][0] = 0",
        "frame.state['cost'].flags.writeable = True",
        "frame.history.setflags(write=True)",
        "frame.column('error_total')[0] = 0",
        "frame.ranking.sort()",
        "frame.diverged[0] = True",
        "frame.step = 0",
        "frame.experiment.columns = ()",
        "frame.settings.population = 3",
        "run.state.update(x=1)",
        "run.seed = 2",
        "run.preset = 'plasticity-ss'",
        "run.step = 0",
        "run.weight_mutation_rate = 0",
        "run.tittle = 'x'",
        "run.snapshot().present.step = 0",
    ],
)
def test_nothing_is_altered_behind_a_runs_back(run, attempt):
    with pytest.raises((AttributeError, TypeError, ValueError)):
        exec(attempt, {"run": run, "frame": run.frame()})


def test_a_frame_is_ones_own_to_reshape_and_can_be_pickled(run):
    before, frame = outcome(run), run.frame()
    frame.state["weights"].shape = frame.history.shape = (-1,)
    assert outcome(run) == before == outcome(Run(pickle.loads(pickle.dumps(run.snapshot()))))
    assert np.array_equal(pickle.loads(pickle.dumps(run.frame())).state["cost"], run.state["cost"])


def test_an_interrupt_at_any_line_leaves_a_run_that_works_and_saves():
    start = small_run(PRESET, population=2)
    start.advance(4)
    data = start.snapshot().to_bytes()

    def work(run):
        run.advance()
        run.seek(2)
        run.change(selection="none")
        run.advance()
        run.frame()
        run.rename(run.branch, "new")
        run.delete("new")

    def interrupt_once(frame, event, _):
        place = frame.f_code, frame.f_lineno
        if event == "line" and place not in tried:
            tried.add(place)
            raise KeyboardInterrupt
        return interrupt_once if Path(frame.f_code.co_filename).parent.name == "runs" else None

    tried, finished, earlier = set(), False, sys.gettrace()
    while not finished:
        run = Run(read_snapshot(data), start.crew)
        run.memory_budget = 0
        sys.settrace(interrupt_once)
        try:
            with suppress(KeyboardInterrupt):
                work(run)
                finished = True
        finally:
            sys.settrace(earlier)
        run.advance(5)
        saved = Run(read_snapshot(run.snapshot().to_bytes()))
        assert outcome(saved) == outcome(run)
        saved.seek(saved.step - 1)  # This checks the history against a replay.
    assert len(tried) > 100
