"""Birth, learning and evaluation of the circle networks, against the float64 reference."""

import numpy as np
import pytest

from evocore.base.errors import Cancelled, InputError
from evocore.examples import open_example
from evocore.kernels.crew import Crew
from evocore.kernels.streams import EVALUATION, stream_key
from evocore.plasticity.evaluation import evaluate
from evocore.plasticity.lives import live_years, newborn
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import GENES
from evocore.what_where.settings import WhatWhereSettings
from reference import plasticity as reference

# Every value differs, so that a gene which acts in the wrong place shows.
GENTLE = {
    **{"eta_ih": 0.1, "eta_hb": 0.03, "eta_ho": 0.05, "eta_ob": 0.01},
    **{"range_ih": 8, "range_hb": 4, "range_ho": 1, "range_ob": 0.5},
    **{"momentum": 1e-10, "decay": 1e-14, "beta": 1, "tau": 1},
}
EVOLVED = GENTLE | {
    **{"eta_ih": 1.2e-3, "eta_hb": 8e-4, "eta_ho": 1200, "eta_ob": 300, "range_ih": 20, "range_hb": 10},
    **{"momentum": 1e-4, "decay": 1e-9, "beta": 0.01, "tau": 9.5},
}
EVOLVED_CONSTANT = EVOLVED | {"eta_ih": 3e-5, "eta_hb": 2e-5, "eta_ho": 5e4, "eta_ob": 1e4, "beta": 1}
EXPLOSIVE = GENTLE | {"momentum": 3}
COUNT = 19  # A full block of lanes and part of another.
ONE_THREAD = Crew(1)


def genes_of(*traits):
    return np.log10([[each[name] for name in GENES] for each in traits])


def born(*traits, **settings):
    lives = [stream_key(7, 0, 0, i) for i in range(len(traits))]
    return newborn(genes_of(*traits), np.array(lives), PlasticitySettings(**settings))


def one_year_both_ways(traits, age, **world):
    """From the kernel's state at `age`: the networks and errors a year on, the reference's, and the first weights."""
    networks = born(*[traits] * COUNT, **world)
    networks.genes[:, :8] += np.random.default_rng(1).uniform(-0.1, 0.1, (COUNT, 8))  # No two lanes are alike.
    if age:
        live_years(networks, age, ONE_THREAD)
    start, plain = networks.weights.copy(), dict(zip(GENES, 10**networks.genes.T, strict=True))
    velocity, ages = networks.velocity.copy(), networks.age.copy()
    errors = live_years(networks, 1, ONE_THREAD)[:, 0]
    settings = PlasticitySettings(**world)
    expected = reference.live_year(start, velocity, plain, networks.circle, networks.life, ages, settings)
    return networks, errors, expected, start


def disagreement(weights, expected, start):
    """For each network, its worst part's distance from the reference as a share of what that part learned."""
    shares = []
    for part in ("ih", "hb", "ho", "ob"):
        off, learned, size = (
            np.linalg.norm(array[:, part == reference.parts(start.shape[1] // 4)], axis=1)
            for array in (weights - expected, expected - start, expected)
        )
        shares.append(off / (learned + 0.01 * size))  # Rounding grows with a weight's size, not with its change.
    return np.max(shares, axis=0)


@pytest.mark.parametrize(
    ("changes", "age"),
    [
        pytest.param({}, 0, id="newborn"),
        pytest.param({"momentum": 0.8}, 1, id="momentum carried over from last year"),
        pytest.param({"decay": 1e-3}, 1, id="largest decay"),
        pytest.param({"decay": 1e-3, "momentum": 0.9}, 0, id="decay with momentum"),
        pytest.param({"decay": 1e-6}, 2, id="small decay"),
        pytest.param({"beta": 0.1, "tau": 4}, 3, id="falling s(t)"),
        pytest.param({"beta": 3, "tau": 2}, 2, id="rising s(t)"),
    ],
)
def test_a_year_of_gentle_learning_matches_the_reference(changes, age):
    networks, errors, (weights, velocity, expected_errors), start = one_year_both_ways(GENTLE | changes, age)
    # A velocity is the last change of a weight, so momentum carries that weight's rounding on.
    carried = 1 / (1 - (GENTLE | changes)["momentum"])
    rounding = 4 * carried * np.spacing(np.abs(networks.weights).max(axis=1))
    assert disagreement(networks.weights, weights, start).max() < 2e-4 * carried
    assert (np.abs(networks.velocity - velocity).max(axis=1) < 3e-4 * np.abs(velocity).max(axis=1) + rounding).all()
    assert np.abs(errors - expected_errors).sum() <= 2  # An output may lie within rounding of the tolerance.
    assert (networks.age == age + 1).all()


@pytest.mark.parametrize(
    ("traits", "age"),
    [
        pytest.param(EVOLVED, 0, id="newborn"),
        pytest.param(EVOLVED, 5, id="young"),
        pytest.param(EVOLVED, 40, id="old"),
        pytest.param(EVOLVED | {"momentum": 0.5}, 30, id="momentum acts on saturated patterns too"),
        pytest.param(EVOLVED | {"decay": 1e-5}, 30, id="decay acts on saturated patterns too"),
        pytest.param(EVOLVED_CONSTANT, 30, id="without s(t)"),
    ],
)
def test_a_year_with_evolved_genes_matches_the_reference(traits, age):
    """Such steps are so large that rounding can send a life another way, so a few networks are let off."""
    networks, errors, (weights, _, expected_errors), start = one_year_both_ways(traits, age)
    agrees = (disagreement(networks.weights, weights, start) < 3e-3) & (errors == expected_errors)
    assert agrees.sum() >= 12
    assert errors.mean() == pytest.approx(expected_errors.mean(), rel=0.05)


@pytest.mark.parametrize(
    "world",
    [
        *({"hidden_units": units} for units in (1, 5, 6, 7, 64)),
        *({"boundary": family} for family in ("half-plane", "ring", "checkerboard", "painted", "points")),
        {"boundary": "painted", "painting": "011/001", "change_age": 1},
        {"boundary": "points", "change_rate": 0.5, "label_noise": 0.1},
        {"label_noise": 0.05, "change_age": 1},
        *({"centred": centred, "input_grid": grid} for centred, grid in ((False, 0), (True, 21), (False, 4))),
        *({"centred": centred, "boundary": "points"} for centred in (False, True)),
    ],
    ids=str,
)
def test_a_year_at_another_size_or_in_another_world_matches_the_reference(world):
    traits = GENTLE | {"momentum": 0.3, "decay": 1e-6}
    networks, errors, (weights, _, expected_errors), start = one_year_both_ways(traits, 1, **world)
    assert disagreement(networks.weights, weights, start).max() < 1e-3
    assert np.abs(errors - expected_errors).sum() <= 2


def test_a_network_whose_size_is_a_gene_lives_exactly_as_one_built_at_that_size():
    sizes = [1, 40, 20, 3, 7, 20, 20, 39, 6, 20, 12]
    genes = genes_of(*[EVOLVED | {"momentum": 0.3}] * len(sizes))
    settings = PlasticitySettings(evolve_size=True, hidden_units=40)
    mixed = newborn(np.column_stack([genes, np.log10(sizes)]), np.arange(len(sizes)), settings)
    errors = live_years(mixed, 12, ONE_THREAD)
    assert mixed.units.tolist() == sizes
    for i, units in enumerate(sizes):
        built = newborn(genes[:1], np.array([i]), PlasticitySettings(hidden_units=units))
        assert live_years(built, 12, ONE_THREAD)[0].tolist() == errors[i].tolist()
        assert mixed.weights[i].tolist() == [*built.weights[0, :-1], *[0] * 4 * (40 - units), built.weights[0, -1]]


def circles_by_year(years, **world):
    """For each of some networks: its circle at birth, and in each year."""
    networks = born(*[GENTLE] * 200, hidden_units=1, **world)
    met = [networks.circle.copy()]
    for _ in range(years):
        live_years(networks, 1, ONE_THREAD)
        met.append(networks.circle.copy())
    return np.stack(met, axis=1)


def test_the_world_changes_at_its_set_age_and_at_no_other():
    circles = circles_by_year(6, change_age=3, radius_min=0.1, radius_max=0.2)
    assert (np.diff(circles, axis=1).any(axis=2) == [0, 0, 0, 1, 0, 0]).all()
    assert 0.1 <= circles[..., 2].min() < circles[..., 2].max() <= 0.2
    assert abs(np.corrcoef(circles[:, 0, 0], circles[:, -1, 0])[0, 1]) < 0.2


def test_the_world_changes_at_random_as_often_as_it_is_told_to():
    changed = np.diff(circles_by_year(21, change_rate=0.25), axis=1).any(axis=2)
    assert not changed[:, 0].any()
    assert changed[:, 1:].mean() == pytest.approx(0.25, abs=0.025)
    assert len(np.unique(changed, axis=0)) > 190


def test_each_change_swaps_the_labels_of_a_painting():
    circles = circles_by_year(4, boundary="painted", change_rate=1, radius_min=0, radius_max=0)
    assert (np.signbit(circles[..., 2]) == [0, 0, 1, 0, 1]).all()


@pytest.mark.parametrize("decay", [1e-9, 1e-8, 1e-6, 1e-4])
def test_decay_counts_even_far_below_the_resolution_of_float32(decay):
    still = dict.fromkeys(("eta_ih", "eta_hb", "eta_ho", "eta_ob"), 1e-20)
    networks = born(GENTLE | still | {"decay": decay})
    start = networks.weights.copy()
    live_years(networks, 60, ONE_THREAD)
    assert np.log(networks.weights / start).mean() == pytest.approx(72_000 * np.log1p(-decay), rel=0.01)


def test_a_life_depends_on_neither_its_neighbours_nor_how_its_years_are_batched():
    crowd = born(*[GENTLE | {"momentum": 0.5, "decay": 1e-5}, EVOLVED, EXPLOSIVE, EVOLVED_CONSTANT] * 9)
    with Crew(3) as crew:
        together = live_years(crowd, 23, crew)
    for i in (0, 1, 17, 35):
        alone = newborn(crowd.genes[i : i + 1], crowd.life[i : i + 1], PlasticitySettings())
        yearly = [live_years(alone, 1, ONE_THREAD)[0, 0] for _ in range(23)]
        assert yearly == together[i].tolist()
        np.testing.assert_array_equal(alone.weights[0], crowd.weights[i])


def assert_rest_changes_no_bit(genes, settings, years):
    """A block skips learning only while all its networks are at rest, and one that cannot saturate never is."""
    restless = GENTLE | dict.fromkeys(("eta_ho", "eta_ob", "range_ho", "range_ob"), 1e-10)
    mixed = np.repeat(genes, 2, axis=0)
    mixed[1::2, : len(GENES)] = genes_of(restless)
    lives = np.arange(len(genes))
    alike, disturbed = newborn(genes, lives, settings), newborn(mixed, lives.repeat(2), settings)
    assert live_years(alike, years, ONE_THREAD).tolist() == live_years(disturbed, years, ONE_THREAD)[::2].tolist()
    assert alike.weights.tobytes() == disturbed.weights[::2].tobytes()
    assert alike.velocity.tobytes() == disturbed.velocity[::2].tobytes()


@pytest.mark.parametrize("name", ["plasticity-g1", "plasticity-g1-constant", "plasticity-ss"])
def test_skipping_saturated_patterns_is_exact_in_evolved_populations(name):
    run = open_example(name)
    assert_rest_changes_no_bit(run.state["genes"][:16], run.settings, 60)


@pytest.mark.parametrize(
    "changes",
    [
        *({f"eta_{part}": rate} for part in ("ih", "hb", "ho", "ob") for rate in (1e6, 1e10)),
        *({f"range_{part}": 1e-10, f"eta_{part}": 1e-3} for part in ("ih", "hb", "ho", "ob")),
        *({"momentum": momentum} for momentum in (0.3, 0.9, 1.03)),
        *({"decay": decay} for decay in (1e-5, 4e-4, 1e-3)),
    ],
    ids=str,
)
@pytest.mark.parametrize("radius", [0, 0.1])
def test_skipping_saturated_patterns_is_exact_with_extreme_genes(changes, radius):
    """With a radius of 0 every answer is the same, so that nearly all patterns saturate."""
    genes = np.column_stack([genes_of(*[EVOLVED | changes] * 16), np.log10([20] * 8 + [1, 5, 9, 20] * 2)])
    settings = PlasticitySettings(evolve_size=True, hidden_units=20, radius_min=radius, radius_max=radius)
    assert_rest_changes_no_bit(genes, settings, 4)


def test_a_network_that_overflows_is_marked_stays_finite_and_gets_everything_wrong():
    networks = born(GENTLE, EXPLOSIVE, GENTLE | {"momentum": 1.03})
    errors = live_years(networks, 25, ONE_THREAD)
    assert networks.diverged.tolist() == [False, True, True]
    assert (errors[1] == 1200).all()
    assert errors[2, 0] < errors[2, 5:].min() == 1200
    assert np.isfinite([networks.weights, networks.velocity]).all()


def test_first_weights_fill_their_own_ranges_evenly_and_independently():
    networks = born(*[GENTLE] * 2000)
    shares = networks.weights / np.array([GENTLE[f"range_{part}"] for part in reference.PARTS])
    assert np.abs(shares).max() <= 1
    np.testing.assert_allclose(shares.std(axis=0), 3**-0.5, rtol=0.05)
    assert np.abs(shares.mean(axis=0)).max() < 0.06
    drawn = np.hstack([shares, networks.circle])
    assert np.abs(np.corrcoef(drawn.T) - np.eye(84)).max() < 0.11
    assert not networks.velocity.any()


def test_circles_fill_the_ranges_that_the_settings_give():
    circles = born(*[GENTLE] * 2000, radius_min=0.1, radius_max=0.3, centre_margin=0.25).circle
    quartiles = np.quantile(circles, [0, 0.5, 1], axis=0).T
    np.testing.assert_allclose(quartiles, [[0.25, 0.5, 0.75], [0.25, 0.5, 0.75], [0.1, 0.2, 0.3]], atol=0.015)


def test_evaluation_sums_up_a_fresh_life_for_every_individual_and_circle():
    genes, settings, circles = genes_of(EVOLVED, GENTLE, EXPLOSIVE), PlasticitySettings(population=3), 180
    lives = [stream_key(5, EVALUATION, circle, i) for circle in range(circles) for i in range(3)]
    errors = live_years(newborn(np.tile(genes, (circles, 1)), np.array(lives), settings), 60, ONE_THREAD)
    reports = []
    result = evaluate({"genes": genes}, settings, 5, circles, ONE_THREAD, lambda *report: reports.append(report))
    np.testing.assert_allclose(result.mean_by_age, errors.mean(axis=0))
    np.testing.assert_allclose(result.variance_by_age, errors.var(axis=0))
    assert result.late_mean == pytest.approx(errors[:, 50:].mean())
    assert result.late_over_100 == pytest.approx((errors[:, 50:] > 100).mean())
    assert result.diverged == circles
    assert len(reports) > 1
    assert reports[-1] == (540, 540)


def test_evaluation_can_be_cancelled():
    crew, state = Crew(1), {"genes": genes_of(EVOLVED, EVOLVED)}
    with pytest.raises(Cancelled):
        evaluate(state, PlasticitySettings(population=2), 1, 100_000, crew, lambda *_: crew.cancel())


@pytest.mark.parametrize(
    ("settings", "circles", "cause"),
    [
        (WhatWhereSettings(), 1, "plasticity"),
        (PlasticitySettings(), 0, "circles"),
        (PlasticitySettings(), 10**9, "circles"),
    ],
)
def test_a_senseless_evaluation_is_refused(settings, circles, cause):
    with pytest.raises(InputError, match=cause):
        evaluate({}, settings, 1, circles)
