"""Stopping when a statistic passes a value, and finding the best individual ever."""

import pytest

from contract.cases import outcome, outcome_after, small_run
from evocore import InputError
from evocore.model.catalogue import preset
from evocore.runs.threshold import Threshold

PRESET = "what-where-weights"
EXPERIMENT = preset(PRESET).experiment


@pytest.mark.parametrize(
    "text", ["error_where<=20.5", " error_where <= 20,5 ", "Error-Where≤2.05e1", "'error_where<=20.5'"]
)
def test_it_is_read_as_people_type_it(text):
    threshold = Threshold.parse(text, EXPERIMENT)
    assert threshold == Threshold("error_where", "<=", 20.5) == Threshold.parse(str(threshold), EXPERIMENT)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("error_where", "does not say when"),
        ("error_where=20", "does not say when"),
        ("1<error_where<20", "does not say when"),
        ("error_wher<20", "Did you mean 'error_where'"),
        ("error_where<nan", "not a number"),
    ],
)
def test_anything_else_is_refused_before_any_step(text, cause):
    run = small_run(PRESET)
    with pytest.raises(InputError, match=cause):
        run.advance(5, until=text)
    assert run.step == 0


@pytest.mark.parametrize("place", [1, 2, 57, 200])
def test_a_run_stops_at_the_first_step_that_qualifies_and_holds_none_beyond(place):
    straight, run = small_run(PRESET), small_run(PRESET)
    straight.advance(200)
    errors = straight.frame().column("error_total")
    until = f"error_total<={float(errors[place])!r}"
    first = int((errors <= errors[place]).argmax())
    run.advance(200, until=until)
    assert outcome(run) == outcome_after(PRESET, first)
    run.advance(200, until=until)
    assert (run.last_step, run.meets(until)) == (first, True)
    straight.seek(0)
    straight.advance(300, until=until)
    assert (straight.step, straight.last_step) == (first, 200)


def test_the_count_ends_a_run_that_never_qualifies():
    run = small_run(PRESET)
    run.advance(30, until="error_total<0")
    assert (run.step, run.meets("error_total<0")) == (30, False)


@pytest.mark.parametrize(("name", "settings"), [(PRESET, {"connection_cost": 1}), ("plasticity-ss", {})])
def test_the_best_ever_has_the_lowest_error_whatever_its_cost(name, settings):
    run, lowest = small_run(name, **settings), []
    for step in range(25):
        errors = run.state["errors"].reshape(len(run.state["cost"]), -1).sum(axis=1, dtype=float)
        lowest.append((errors.min(), step, errors.argmin()))
        run.advance(int(step < 24))
    run.seek(3)
    best = run.best_ever()
    assert (best.error, best.step, best.place) == min(lowest)
    assert run.step == 3
