"""Racing hand-made What/Where architectures."""

import numpy as np
import pytest

from evocore import Cancelled, Crew, InputError, Run
from evocore.what_where.race import design_settings, learning_settings, race
from evocore.what_where.shapes import shape_set
from evocore.what_where.task import WHAT, WORST_ERROR, design

SHARED, SPLIT = design(0, 0), design(14, 4)


def finish(designs, **options):
    *_, standings = race(designs, **options)
    assert standings.finished
    return standings


def test_split_modules_learn_what_better_than_a_shared_layer():
    standings = finish([SHARED, SPLIT], seeds=16)
    shared, split = standings.errors[:, :, -1, WHAT].mean(axis=1)
    assert split < shared < standings.errors[0, :, 0, WHAT].mean()
    assert standings.wins()[1] > standings.wins()[0]


def test_designs_share_their_seeds_so_twins_tie_and_nobody_wins():
    standings = finish([SPLIT, SPLIT], seeds=3, settings={"epochs": 12})
    assert np.array_equal(*standings.errors)
    assert len(np.unique(standings.errors[0, :, -1, WHAT])) == 3
    assert standings.wins().tolist() == [0, 0]


def test_a_learner_is_the_same_whoever_races_beside_it_on_any_number_of_threads():
    alone = finish([SPLIT], seeds=1, settings={"epochs": 12})
    with Crew(2) as crew:
        crowded = finish([SHARED, SPLIT], seeds=20, settings={"epochs": 12}, crew=crew)
    assert np.array_equal(alone.errors[0, 0], crowded.errors[1, 0])
    assert not np.array_equal(alone.errors, finish([SPLIT], seeds=1, seed=2, settings={"epochs": 12}).errors)


@pytest.mark.parametrize("epochs", [0, 1, 7, 250])
def test_earlier_standings_are_the_start_of_later_ones(epochs):
    laps = list(race([SPLIT], 2, settings={"epochs": epochs}))
    assert [lap.finished for lap in laps] == [False] * min(epochs, 100) + [True]
    middle = laps[len(laps) // 2]
    assert np.array_equal(laps[-1].until(middle.epochs[-1] + 0.5).errors, middle.errors)


def test_extreme_learning_stays_finite():
    wild = {"epochs": 30, "learning_rate": 100, "initial_range": 100, "loss": "cross-entropy"}
    errors = finish([SHARED, design(18, 0)], seeds=2, settings=wild).errors
    assert ((errors >= 0) & (errors <= WORST_ERROR)).all()


def test_a_race_can_be_cancelled():
    crew = Crew(1)
    laps = race([SPLIT], crew=crew)
    next(laps)
    crew.cancel()
    with pytest.raises(Cancelled):
        next(laps)


@pytest.mark.parametrize(
    ("designs", "options", "message"),
    [
        ([], {}, "number of designs"),
        ([SPLIT[:1]], {}, "2 to 64 genes"),
        ([SPLIT, SPLIT[:-1]], {}, "same number of genes"),
        ([SPLIT + 2], {}, "2 to 64 genes"),
        ([SPLIT], {"seeds": 0}, "seeds must be"),
        ([SPLIT], {"settings": {"epochs": -1}}, "epochs must be"),
        ([SPLIT], {"settings": {"selection": "none"}}, "not selection"),
    ],
)
def test_a_bad_race_is_refused_before_it_starts(designs, options, message):
    with pytest.raises(InputError, match=message):
        race(designs, **options)


def test_a_design_founds_a_population():
    genes = np.random.default_rng(0).permutation(design(9, 2))
    stats = Run.start("what-where-weights", 1, {"population": 4, **design_settings(genes)}).stats
    assert (stats["units_what"], stats["units_where"], stats["units_both"]) == (9, 2, 7)


def test_a_race_takes_over_how_a_run_learns_only_if_it_does():
    learning = Run.start("what-where-learning", 1, {"population": 2, "epochs": 3, "shape_set": 2}).frame()
    assert finish([SPLIT], settings=learning_settings(learning)).total_epochs == 3
    evolving = Run.start("what-where-weights", 1, {"population": 2, "shape_set": 2}).frame()
    assert learning_settings(evolving) == {"shapes": shape_set(2)}
