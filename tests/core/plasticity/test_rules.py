"""Who dies, who breeds and what a child inherits under the four schemes."""

import numpy as np
import pytest

from evocore.kernels.crew import Crew
from evocore.model.selection import DIVERGED_COST
from evocore.plasticity.evolution import Plasticity
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import GENE_RANGES, GENES

EXPERIMENT, ONE_THREAD = Plasticity(), Crew(1)
STEADY = {"scheme": "ss", "selection": "tournament", "selected_fraction": 0.9}
MOMENTUM = GENES.index("momentum")


def begin(seed=1, **changes):
    """Settings, and a first state that a test may write to."""
    settings = PlasticitySettings(**{"parent_contest": 1} | changes)
    return settings, {name: array.copy() for name, array in EXPERIMENT.begin(settings, seed, ONE_THREAD)[0].items()}


def step(state, settings, seed=1, at=0):
    after, rows = EXPERIMENT.advance(state, settings, seed, at, 1, ONE_THREAD)
    return after, dict(zip(EXPERIMENT.columns, rows[0], strict=True))


def survived(before, after):
    return (before["genes"] == after["genes"]).all(axis=1)


def ranked(state):
    """Make the costs distinct, and return each individual's rank."""
    ranks = np.random.default_rng(0).permutation(len(state["cost"]))
    state["cost"][:] = ranks
    return ranks


def with_pedigrees(state, first, second):
    """Give the `first` individuals genes of -4, the `second` of -3.5 and everyone else of -9, but for β and τ."""
    state["genes"][:, :10] = -9
    state["genes"][first, :10], state["genes"][second, :10] = -4, -3.5


@pytest.mark.parametrize("scheme", ["g1", "g1g1", "g1g2"])
@pytest.mark.parametrize("count", [2, 3, 13])
def test_the_worse_half_is_replaced_and_everyone_starts_a_new_life(scheme, count):
    settings, before = begin(scheme=scheme, population=count)
    ranks = ranked(before)
    after, _ = step(before, settings)
    np.testing.assert_array_equal(survived(before, after), ranks < count // 2)
    assert (after["age"] == 60).all()
    assert len({*before["life"], *after["life"]}) == 2 * count
    assert (after["circle"] != before["circle"]).all()


@pytest.mark.parametrize("selection", ["truncation", "tournament", "none"])
@pytest.mark.parametrize(("count", "fraction", "spared"), [(2, 0.9, 1), (7, 0.5, 3), (37, 0, 1), (37, 1, 37)])
def test_every_rule_spares_the_selected_fraction(selection, count, fraction, spared):
    settings, before = begin(scheme="ss", selection=selection, population=count, selected_fraction=fraction)
    assert survived(before, step(before, settings)[0]).sum() == spared


def test_in_the_steady_state_a_tenth_lose_a_comparison_and_the_rest_live_on():
    settings, before = begin(population=1000, **STEADY)
    ranks = ranked(before)
    after, _ = step(before, settings)
    kept = survived(before, after)
    assert kept.sum() == 900
    assert ranks[~kept].mean() == pytest.approx(660, abs=60)  # The worse of two lies two thirds of the way down.
    np.testing.assert_array_equal(after["age"], np.where(kept, 2, 1))
    np.testing.assert_array_equal((after["circle"] == before["circle"]).all(axis=1), kept)
    np.testing.assert_array_equal(after["cost"], np.where(after["diverged"], DIVERGED_COST, after["errors"]))
    assert (after["errors_by_age"][~kept, 1:] == -1).all()
    np.testing.assert_array_equal(after["errors_by_age"][kept, :2].T, [before["errors"][kept], after["errors"][kept]])


def test_a_steady_state_survivor_goes_on_with_the_very_life_that_it_would_have_had():
    changes = {"population": 5, "selected_fraction": 1, "old_age_deaths": 0}
    settings, young = begin(scheme="ss", **changes)
    old, _ = EXPERIMENT.advance(young, settings, 1, 0, 59, ONE_THREAD)
    _, generational = begin(scheme="g1", population=5)
    for name in ("weights", "errors_by_age"):
        np.testing.assert_array_equal(old[name], generational[name])


def test_a_fifth_of_those_over_thirty_die_each_year():
    settings, before = begin(population=2000, **STEADY | {"selected_fraction": 1})
    before["age"][:] = np.tile([30, 31, 31, 75], 500)
    died = ~survived(before, step(before, settings)[0])
    assert not died[before["age"] == 30].any()
    assert died[before["age"] == 31].mean() == pytest.approx(0.2, abs=0.045)
    assert died[before["age"] == 75].mean() == pytest.approx(0.2, abs=0.06)


def test_a_parent_that_dies_of_old_age_is_not_stood_in_for_by_the_newborn_in_its_place():
    changes = {"selected_fraction": 1, "old_age": 0, "old_age_deaths": 1, "gene_mutation_rate": 0}
    settings, before = begin(scheme="ss", population=1000, **changes)
    last_born = step(before, settings)[0]["genes"][700:]
    assert (last_born.var(axis=0) / before["genes"].var(axis=0)).mean() == pytest.approx(2 / 3, abs=0.05)


def test_whether_a_gene_mutates_does_not_depend_on_where_between_the_parents_it_fell():
    changes = {"selected_fraction": 0.005, "gene_mutation_rate": 0.5, "gene_mutation_size": 3}
    settings, before = begin(scheme="ss", population=400, **changes)
    ranks = ranked(before)
    with_pedigrees(before, ranks == 0, ranks == 1)
    before["genes"][ranks == 1, :10] = -3.99
    genes = step(before, settings)[0]["genes"][ranks > 1, :10]
    unmutated = genes[(genes >= -4) & (genes <= -3.99)]
    np.testing.assert_allclose(np.quantile(unmutated + 4, [0.25, 0.5, 0.75]), [0.0025, 0.005, 0.0075], atol=5e-4)


def test_a_child_takes_each_gene_from_anywhere_between_two_different_selected_parents():
    settings, before = begin(scheme="ss", population=400, selected_fraction=0.005, gene_mutation_rate=0)
    ranks = ranked(before)
    with_pedigrees(before, ranks == 0, ranks == 1)
    children = step(before, settings)[0]["genes"][ranks > 1, :10]
    np.testing.assert_allclose(np.quantile(children, [0, 0.25, 0.5, 0.75, 1]), np.linspace(-4, -3.5, 5), atol=0.02)
    assert ((children > -4) & (children < -3.5)).all()
    assert np.abs(np.corrcoef(children.T) - np.eye(10)).max() < 0.2


@pytest.mark.parametrize(
    ("selection", "contest", "share"), [("truncation", 1, 0.5), ("truncation", 2, 0.75), ("none", 1, 0.5)]
)
def test_parents_are_drawn_evenly_unless_they_hold_a_contest(selection, contest, share):
    changes = {"selection": selection, "parent_contest": contest, "gene_mutation_rate": 0}
    settings, before = begin(scheme="ss", population=1000, **changes)
    ranks = ranked(before)
    fitter = ranks < (500 if selection == "none" else 250)
    with_pedigrees(before, ~fitter, fitter)
    after, _ = step(before, settings)
    assert (after["genes"][after["age"] == 1, :10].mean() + 4) / 0.5 == pytest.approx(share, abs=0.05)


@pytest.mark.parametrize(("rate", "size"), [(1, 0.15), (0.25, 0.05)])
def test_so_many_genes_take_a_gaussian_step_of_that_size(rate, size):
    settings, before = begin(scheme="ss", population=1000, gene_mutation_rate=rate, gene_mutation_size=size)
    before["genes"][:] = parent = GENE_RANGES[:, :2].mean(axis=1)
    after, _ = step(before, settings)
    steps = after["genes"][after["age"] == 1] - parent
    np.testing.assert_allclose((steps != 0).mean(axis=0), rate, atol=0.07)
    assert steps[steps != 0].std() == pytest.approx(size, rel=0.06)
    assert abs(steps.mean()) < 0.05 * size


def test_genes_begin_in_their_first_ranges_and_never_mutate_past_their_limits():
    settings, before = begin(scheme="ss", population=400, gene_mutation_size=3)
    np.testing.assert_allclose(np.quantile(before["genes"], [0, 1], axis=0).T, GENE_RANGES[:, :2], atol=0.08)
    for limit in GENE_RANGES[:, 2:].T:
        before["genes"][:] = limit
        after, row = step(before, settings)
        assert ((GENE_RANGES[:, 2] <= after["genes"]) & (after["genes"] <= GENE_RANGES[:, 3])).all()
        assert np.isfinite(list(row.values())).all()


def test_the_controls_keep_one_rate_and_a_flat_plasticity():
    settings, before = begin(scheme="ss", population=20, single_rate=True, age_dependent=False)
    after, row = step(before, settings)
    assert (after["genes"][:, :4] == after["genes"][:, :1]).all()
    assert len(set(after["genes"][:, 0])) == 20
    assert (after["genes"][:, GENES.index("beta")] == 0).all()
    assert row["beta"] == 1


@pytest.mark.parametrize("selection", ["truncation", "tournament", "none"])
def test_the_diverged_are_counted_ranked_last_and_never_parents(selection):
    settings, before = begin(scheme="ss", population=40, selection=selection, selected_fraction=1, gene_mutation_rate=0)
    doomed = np.arange(40) % 4 > 0
    before["genes"][doomed, MOMENTUM] = 0.5
    hit, row = step(before, settings)
    assert row["diverged"] == 30
    np.testing.assert_array_equal(hit["cost"] == DIVERGED_COST, doomed)
    assert all(np.isfinite(array).all() for array in (*hit.values(), list(row.values())))
    after, row = step(hit, settings, at=1)
    assert row["diverged"] == 0
    assert after["genes"][:, MOMENTUM].max() <= before["genes"][~doomed, MOMENTUM].max()


def test_a_population_that_has_wholly_diverged_still_goes_on():
    settings, state = begin(population=3, gene_mutation_rate=0)
    state["genes"][:, MOMENTUM] = 0.5
    state, rows = EXPERIMENT.advance(state, settings, 1, 0, 2, ONE_THREAD)
    assert state["diverged"].all()
    assert np.isfinite(rows).all()


def with_masters(state, masters, year):
    """So many had exactly 12 errors in that year of life and in no other; the rest always had one more."""
    state["errors_by_age"][:] = 13
    state["errors_by_age"][:masters, year - 1] = 12


@pytest.mark.parametrize("year", [20, 60])
@pytest.mark.parametrize(
    ("scheme", "masters", "stage", "window"),
    [("g1", 6, 1, 1), ("g1g1", 2, 1, 1), ("g1g1", 3, 2, 2), ("g1g2", 2, 1, 1), ("g1g2", 3, 2, 1)],
)
def test_the_second_stage_begins_once_half_reach_maximum_performance(scheme, masters, stage, window, year):
    settings, before = begin(scheme=scheme, population=6, mastery_errors=12)
    with_masters(before, masters, year)
    after, row = step(before, settings)
    assert (after["stage"], after["window"]) == (row["stage"], row["window"]) == (stage, window)
    if stage == 1:
        np.testing.assert_array_equal(after["cost"], after["errors_by_age"][:, 59])


@pytest.mark.parametrize(("window", "year", "grown"), [(5, 56, 6), (5, 57, 5), (60, 1, 60)])
def test_the_window_grows_while_half_reach_maximum_performance_by_its_first_year(window, year, grown):
    settings, before = begin(scheme="g1g1", population=6, mastery_errors=12)
    before["stage"][()], before["window"][()] = 2, window
    with_masters(before, 3, year)
    after, _ = step(before, settings)
    assert (after["stage"], after["window"]) == (2, grown)
    np.testing.assert_allclose(after["cost"], after["errors_by_age"][:, -grown:].mean(axis=1))


def test_the_second_stage_of_g1g2_ranks_by_the_first_year_at_maximum_performance():
    settings, before = begin(scheme="g1g2", population=32, mastery_errors=120, head_start=True)
    before["stage"][()] = 2
    before["errors_by_age"][:] = 500
    after, _ = step(before, settings)
    mastered = after["errors_by_age"] <= 120
    years = np.where(mastered.any(axis=1), mastered.argmax(axis=1) + 1, 61)
    assert after["stage"] == 2
    assert years.min() < years.max() == 61
    np.testing.assert_array_equal(np.floor(after["cost"]), years)
    assert (np.diff(after["errors"][years == 61][np.argsort(after["cost"][years == 61])]) >= 0).all()


@pytest.mark.parametrize("count", [7, 30])
def test_the_statistics_describe_the_population(count):
    settings, before = begin(population=count, **STEADY)
    after, row = step(before, settings)
    errors = after["errors"]
    expected = dict(zip(GENES, 10 ** after["genes"].mean(axis=0), strict=True)) | {
        **{"error_mean": errors.mean(), "error_median": np.median(errors), "error_best": errors.min()},
        **{"over_100": (errors > 100).mean(), "age_mean": after["age"].mean()},
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=0, rel=1e-9)


def test_as_many_first_curves_rise_as_fall():
    _, first = begin(scheme="ss", population=1000)
    assert (first["genes"][:, GENES.index("beta")] > 0).mean() == pytest.approx(0.5, abs=0.05)
