"""Random use of the real window leaves no crash, hang, stale frame or thread, and no state that its log cannot give.

For a long session: EVOGUI_RANDOM_MINUTES=20 EVOGUI_RANDOM_SEED=2 pytest -s tests/app/test_random_actions.py -k what
"""

import os
from itertools import pairwise
from time import monotonic

import numpy as np
import pytest

from app.driving import wrapped_layout_items
from app.random_user import RandomUser
from evocore import Crew, Run
from evocore.kernels.cache import cache_folder
from evocore.model.catalogue import descriptors, presets
from evocore.model.experiment import digest
from evogui.views.captions import value_text
from evogui.widgets.fields import NumberField

MINUTES = float(os.environ.get("EVOGUI_RANDOM_MINUTES", "0"))
SEED = os.environ.get("EVOGUI_RANDOM_SEED", "1")
ROUND = (
    *("play", "step", "change", "rewind", "inspect") * 2,
    *("change", "change_speed", "branch", "compare", "use_views", "sweep", "save", "open", "use_any_menu"),
    *(
        "answer_notice",
        "resize",
        "type_seed",
        "ask_other_seeds",
        "keep_and_compare",
        "play_until",
        "go_to_best",
        "export",
        "collect",
        "sign",
    ),
)
REPLAY_SECONDS = 3
"""A longer history, such as that of a precomputed example, is replayed from a checkpoint on."""


def replayed(frame, checkpoints):
    """The state and the last statistics that the log gives, by the experiment alone."""
    experiment, crew = frame.experiment, Crew(1)

    def settings_at(step):
        logged = {change.name: change.value for change in frame.changes if change.step <= step}
        return frame.first_settings.model_copy(update=logged)

    stops = sorted({0, frame.step, *(change.step for change in frame.changes if change.step < frame.step)})

    def seconds_from(start):
        return sum(max(0, b - max(a, start)) * experiment.step_seconds(settings_at(a)) for a, b in pairwise(stops))

    start = min(step for step in checkpoints if seconds_from(step) < REPLAY_SECONDS)
    state, rows = checkpoints[start], frame.history[start : start + 1]
    if start == 0:
        state, rows = experiment.begin(frame.first_settings, frame.seed, crew)
    for step, end in pairwise([start, *(stop for stop in stops if stop > start)]):
        state, more = experiment.advance(state, settings_at(step), frame.seed, step, end - step, crew)
        rows = np.vstack([rows, more])
    assert settings_at(frame.step) == frame.settings
    return state, rows


def assert_is_its_log(frame, snapshot):
    checkpoints = next(branch.checkpoints for branch in snapshot.branches if branch.name == frame.branch)
    state, rows = replayed(frame, checkpoints)
    assert digest(state) == digest(frame.state)
    np.testing.assert_allclose(frame.history[: frame.step + 1][-len(rows) :], rows, rtol=1e-5)


def come_to_rest(user):
    """Work that is merely long is stopped, as a user would. After that the window must answer."""
    session, written = user.session, []
    user.window.jobs.on_disk("", lambda: None, written.append)  # What was to follow a save has then begun.
    user.until(lambda: written)
    user.leave_fields()
    while session.playing or not session.settled or user.dialogs():
        session.pause()
        user.linger(2, unless=lambda: session.settled)
        if not session.settled:
            session.stop_waiting()
        user.settle()
        user.answer_dialogs()


def assert_nothing_stale(window):
    status, frame = window.session.status, window.session.frame
    drawn, due = window.views.frame, (status.compared or [frame])[0]
    assert (drawn.branch, drawn.step, drawn.changes) == (due.branch, due.step, due.changes)
    assert digest(drawn.state) == digest(due.state)
    assert window.timeline.position.text().split()[1] == str(frame.step)
    assert (window.timeline.track.value(), window.timeline.track.maximum()) == (frame.step, frame.last_step)
    assert window.timeline.branch.accessibleName().endswith(frame.branch)
    assert window.transport.play.accessibleName() == "Play"
    assert window.timeline.seeds.isChecked() == window.other_seeds.shown
    assert all(other.first_settings == due.first_settings for other in window.views.other_seeds)
    assert window.transport.seed.text() == str(frame.seed)
    # A setting without effect may have been carried along by one that waits for a restart.
    idle = frame.settings.unavailable() if window.controls.reminder() else {}
    for name, row in window.controls.rows.items():
        if isinstance(row.editor, NumberField) and name not in idle and not row.timing.text().startswith("still"):
            assert row.editor.text() == value_text(getattr(frame.settings, name)), name


@pytest.fixture
def documents(tmp_path, monkeypatch):
    """A home of its own, so that a random click writes nowhere else. It holds one file that is no snapshot."""
    monkeypatch.setenv("EVOGUI_CACHE", str(cache_folder()))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "damaged.evo").write_bytes(b"PK and then nothing")
    return tmp_path


@pytest.mark.timeout(600 + 60 * MINUTES)
@pytest.mark.parametrize("experiment", descriptors())
def test_random_actions(documents, open_window, qtbot, experiment):
    user = RandomUser(open_window(), qtbot, f"{experiment} {SEED}", documents)
    window, session = user.window, user.session
    first = next(name for name, preset in presets().items() if preset.experiment.name == experiment)
    user.start(first, population=20)
    user.run_to(20)
    wrapped = wrapped_layout_items()
    deck, rounds, end = list(ROUND), 0, monotonic() + 60 * MINUTES
    with qtbot.capture_exceptions() as uncaught:
        while rounds < 2 or monotonic() < end:
            for name in user.shuffled(deck):
                user.do(getattr(user, name))
                if uncaught:
                    raise uncaught[0][1]
            come_to_rest(user)
            assert_nothing_stale(window)
            assert wrapped_layout_items() <= wrapped
            assert_is_its_log(session.frame, session.snapshot)
            deck, rounds = [*ROUND, "switch_experiment"], rounds + 1
    assert not uncaught

    user.step()
    user.play()
    session.describe("Work of my own", "")
    user.settle()
    window.close()
    user.save_all_that_is_asked_about()
    saved = Run.load(window.document.path)
    assert saved.digest == digest(session.frame.state)
    assert_is_its_log(saved.frame(), saved.snapshot())
