"""The worker's order, cancelling and playing, without a window."""

import time
from threading import Event

import pytest

from contract.cases import outcome, outcome_after, small_run
from evocore import InputError, Run
from evocore.runs.threshold import Threshold
from evogui.engine.worker import Motion, Request, Worker

PRESET = "what-where-weights"


@pytest.fixture
def worker():
    worker = Worker(threads=1)
    snapshot = small_run(PRESET).snapshot()
    finish(worker, Request(lambda: worker.replace(Run(snapshot, worker.crew)), "replace"))
    yield worker
    worker.close()


def wait_for(worker, work):
    """The status, and every outcome up to that of `work`."""
    outcomes = {}
    while work not in outcomes:
        time.sleep(0.002)
        news = worker.news()
        outcomes |= news.outcomes
    return news.status, outcomes


def finish(worker, request):
    worker.submit(request)
    return wait_for(worker, request)


def play(worker, motion):
    worker.submit(Request(lambda: worker.move(motion)))
    return motion


def held(worker):
    """Keeps the worker busy until the event is set."""
    gate = Event()
    worker.submit(Request(gate.wait))
    return gate


def test_requests_are_served_in_order_and_an_error_stops_only_its_own(worker):
    requests = [
        Request(lambda: worker.runs.advance(5)),
        Request(lambda: worker.runs.run.change(population=3)),
        Request(lambda: worker.runs.seek(2)),
    ]
    for request in requests:
        worker.submit(request)
    status, outcomes = wait_for(worker, requests[-1])
    assert list(outcomes) == requests
    assert [type(error) for error in outcomes.values()] == [type(None), InputError, type(None)]
    assert (status.frame.step, status.frame.last_step) == (2, 5)


def test_playing_with_interruptions_equals_a_straight_run(worker):
    motion = play(worker, Motion(until=600))
    for _ in range(30):
        time.sleep(0.001)
        worker.submit(Request(lambda: None))
    status, _ = wait_for(worker, motion)
    assert outcome(Run(status.snapshot)) == outcome_after(PRESET, 600)
    assert not worker.news().playing


def test_playing_stops_at_the_first_step_that_meets_a_threshold(worker):
    straight = small_run(PRESET)
    straight.advance(400)
    errors = straight.frame().column("error_where")
    step = int(errors.argmin())
    status, _ = wait_for(worker, play(worker, Motion(threshold=Threshold("error_where", "<=", errors[step]))))
    assert outcome(Run(status.snapshot)) == outcome_after(PRESET, step)


def test_a_speed_holds_playing_back_until_it_is_lifted(worker):
    worker.set_speed(0.001)
    motion = play(worker, Motion(until=50))
    time.sleep(0.1)
    assert finish(worker, Request(lambda: None))[0].frame.step <= 1
    worker.set_speed(None)
    assert wait_for(worker, motion)[0].frame.step == 50


def test_abandoning_drops_the_latest_requests_of_a_kind_and_no_others(worker):
    gate, done = held(worker), []
    for kind in ("seek", "quick", "seek", "step"):
        worker.submit(Request(lambda kind=kind: done.append(kind), kind))
    worker.abandon("seek", "step")
    gate.set()
    finish(worker, Request(lambda: None))
    assert done == ["seek", "quick"]


def test_abandoning_cancels_the_request_in_hand_and_keeps_its_steps(worker):
    moved = Event()
    endless = Request(lambda: worker.runs.run.advance(4_000_000, lambda *_: moved.set()), "step")
    worker.submit(endless)
    moved.wait()
    assert worker.news().serving is endless
    worker.abandon("step")
    status, outcomes = finish(worker, Request(lambda: None))
    assert endless not in outcomes
    assert 0 < status.frame.step < 4_000_000


def test_what_was_meant_for_a_run_that_never_came_does_not_happen_to_the_old_one(worker):
    gate, before = held(worker), worker.news().status
    worker.submit(failing := Request(lambda: Run.start("no such preset"), "replace"))
    worker.submit(Request(lambda: worker.runs.advance(5)))
    gate.set()
    assert isinstance(wait_for(worker, failing)[1][failing], InputError)
    status, _ = finish(worker, Request(lambda: None))
    assert (status.serial, status.frame.step) == (before.serial, 0)
