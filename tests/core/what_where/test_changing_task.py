"""Other numbers of hidden units, and a task that changes while a population evolves."""

import numpy as np
import pytest

from evocore import Crew, InputError, Run
from evocore.model.catalogue import preset
from evocore.what_where import breeding, kernels
from evocore.what_where.inspection import Network, scored_shapes
from evocore.what_where.race import race
from evocore.what_where.shapes import Shapes, shape_set
from evocore.what_where.task import design
from reference import what_where as reference
from what_where_steps import FAITHFUL, begin, step

FIXED = preset("what-where-fixed").settings
BOTH_WAYS = pytest.mark.parametrize(
    ("name", "quick"), [("what-where-weights", {}), ("what-where-learning", {"epochs": 3})]
)


def start(name, **settings):
    return Run.start(name, 1, {"population": 5} | settings, Crew(1))


def modules(settings):
    return settings.design_what, settings.design_where


@BOTH_WAYS
@pytest.mark.parametrize("units", [2, 11, 64])
def test_a_run_of_any_size_scores_as_the_reference_does(name, quick, units):
    run = start(name, hidden_units=units, **quick)
    run.advance(2)
    network = Network.of(run.frame(), 4)
    assert run.state["architecture"].shape == (5, units)
    assert run.state["learned" if quick else "weights"].shape == (5, 44 * units + 18 if quick else 43 * units)
    assert sum(run.stats[f"units_{kind}"] for kind in ("what", "where", "both")) == pytest.approx(units)
    margin = run.settings.scored_margin
    for errors in (network.errors, reference.errors(network.parameters, network.architecture, margin=margin)):
        np.testing.assert_allclose(run.state["errors"][4], errors, rtol=1e-4)


def test_sizes_and_shapes_share_one_compilation():
    for settings in ({}, {"hidden_units": 5, "shapes": Shapes.samples()[-1], "swap_every": 1}):
        start("what-where-weights", **settings).advance()
        start("what-where-learning", epochs=1, **settings).advance()
    assert [len(each.signatures) for each in (breeding.evolve, kernels.learn, kernels.score)] == [1, 1, 1]


def test_the_usual_design_follows_the_number_of_units_and_a_users_own_stays():
    assert [modules(FIXED.changed({"hidden_units": units})) for units in ("2", 9, 64)] == [(1, 1), (7, 2), (50, 14)]
    assert FIXED.changed({"hidden_units": 2}).changed({"hidden_units": 18}) == FIXED
    own = FIXED.changed({"design_what": 5})
    assert modules(own.changed({"hidden_units": 40})) == (5, 4)
    with pytest.raises(InputError, match="must not exceed the 8 hidden units"):
        own.changed({"hidden_units": 8})


@pytest.mark.parametrize("given", [{}, {"design_what": 14, "design_where": 4}, {"design_what": 3}])
def test_a_restart_keeps_the_design_of_a_larger_network(given):
    settings = FIXED.changed({"hidden_units": 64} | given)
    assert settings.effective_differences(FIXED) == {"hidden_units": 64} | given


def test_each_of_64_units_and_the_output_biases_has_a_coin_of_its_own():
    settings, before = begin(
        population=400, selected_fraction=0.005, recombination="unit", biases=True, hidden_units=64, **FAITHFUL
    )
    after, _ = step(before, settings)
    best = before["cost"].argmin()
    from_best = np.hstack([after[name] == before[name][best] for name in ("weights", "biases")])
    units = np.array([[reference.unit(child, j) for j in range(64)] for child in from_best])
    assert (units == units[:, :, :1]).all()
    coins = np.column_stack([units[:, :, 0], from_best[:, -1]])
    assert np.abs(np.corrcoef(coins.T) - np.eye(65)).max() < 0.22


def test_designs_of_any_size_race():
    *_, standings = race([design(0, 0, 5), design(4, 1, 5)], seeds=2, settings={"epochs": 20, "shapes": "set 2"})
    assert (standings.errors[:, :, -1].sum(axis=-1) < standings.errors[:, :, 0].sum(axis=-1)).all()


@BOTH_WAYS
def test_every_generation_is_probed_on_the_shapes_that_it_was_scored_on(name, quick):
    run = start(name, swap_every=2, **quick)
    run.advance(4)
    run.change(shapes="set 5")
    run.advance(3)
    run.change(swap_every=0)
    run.advance(1)
    for generation, number in enumerate([0, 0, 1, 1, 0, 5, 1, 1, 5]):
        run.seek(generation)
        network = Network.of(run.frame(), 0)
        assert network.shapes == scored_shapes(run.frame()) == shape_set(number)
        expected = reference.errors(
            network.parameters, network.architecture, shape_set(number).grids, margin=run.settings.scored_margin
        )
        np.testing.assert_allclose(run.state["errors"][0], expected, rtol=2e-5)


def test_the_weights_of_the_tasks_decide_the_cost_but_not_the_statistics():
    plain, weighted = start("what-where-weights"), start("what-where-weights")
    weighted.change(what_weight=3, where_weight="0,5")
    for run in (plain, weighted):
        run.advance()
    assert weighted.stats == plain.stats
    np.testing.assert_allclose(weighted.state["cost"], weighted.state["errors"] @ [3, 0.5], rtol=1e-12)
