"""The settings that go beyond the paper."""

import numpy as np
import pytest

from evocore.base.errors import InputError
from evocore.kernels.streams import TEACHING, stream_key
from evocore.model.catalogue import preset
from reference import what_where as reference
from what_where_steps import FAITHFUL, begin, step

RATE, RANGE, BETA, TAU = range(4)


def born(state):
    return np.hstack([state["weights"], state["biases"]])


def units(networks):
    """Individual × hidden unit × that unit's parameters."""
    return np.array([[reference.unit(network, j) for j in range(18)] for network in networks])


def children_of_two(recombination):
    """For each child, which parameters and which architecture genes came from the best of two parents."""
    settings, before = begin(
        population=400, selected_fraction=0.005, recombination=recombination, biases=True, **FAITHFUL
    )
    best, second = np.argsort(before["cost"])[:2]
    before["architecture"][:] = reference.BOTH
    before["architecture"][best], before["architecture"][second] = reference.WHAT, reference.WHERE
    after, _ = step(before, settings)
    from_best, from_second = born(after) == born(before)[best], born(after) == born(before)[second]
    assert (from_best | from_second).all()
    assert (after["architecture"] != reference.BOTH).all()
    return from_best, after["architecture"] == reference.WHAT


def test_recombination_by_unit_keeps_each_unit_whole_with_its_architecture_gene():
    from_best, genes_from_best = children_of_two("unit")
    assert (units(from_best) == genes_from_best[:, :, None]).all()
    assert (from_best[:, 792:] == from_best[:, 792:793]).all()
    coins = np.hstack([genes_from_best, from_best[:, 792:793]])
    np.testing.assert_allclose(coins.mean(axis=0), 0.5, atol=0.1)
    assert np.abs(np.corrcoef(coins.T) - np.eye(19)).max() < 0.2


def test_recombination_by_gene_tosses_a_coin_for_every_gene():
    coins = np.hstack(children_of_two("gene"))
    np.testing.assert_allclose(coins.mean(axis=0), 0.5, atol=0.11)
    assert np.abs(np.corrcoef(coins.T) - np.eye(828)).max() < 0.28


def test_a_mate_is_any_other_of_the_selected():
    settings, before = begin(population=200, selected_fraction=0.02, recombination="gene", **FAITHFUL)
    before["weights"][:] = np.arange(200)[:, None]
    couples = {tuple(np.unique(weights)) for weights in step(before, settings)[0]["weights"]}
    selected = np.argsort(before["cost"])[:4]
    assert couples == {(one, other) for one in selected for other in selected if one < other}


def test_a_lone_parent_has_copies_of_itself():
    settings, before = begin(population=2, recombination="unit", **FAITHFUL)
    assert (step(before, settings)[0]["weights"] == before["weights"][before["cost"].argmin()]).all()


@pytest.mark.parametrize("rate", [0.3, 1])
def test_duplication_copies_one_whole_unit_over_another(rate):
    settings, before = begin(population=400, duplication_rate=rate, biases=True, **FAITHFUL)
    after, _ = step(before, settings)
    parents, children = units(born(before))[after["parent"]], units(born(after))
    overwritten = (parents != children).any(axis=2)
    assert overwritten.sum(axis=1).max() == 1
    assert overwritten.sum() / 400 == pytest.approx(rate, abs=0.07 * (rate < 1))
    genes, sources = before["architecture"][after["parent"]], set()
    for child, target in np.argwhere(overwritten):
        (source,) = np.flatnonzero((parents[child] == children[child, target]).all(axis=1))
        genes[child, target] = genes[child, source]
        sources.add(source)
    np.testing.assert_array_equal(after["architecture"], genes)
    np.testing.assert_array_equal(after["biases"][:, 18:], before["biases"][after["parent"], 18:])
    assert len(sources) == overwritten.any(axis=0).sum() == 18


@pytest.mark.parametrize("weights", ["baldwinian", "lamarckian"])
def test_children_get_the_weights_of_birth_or_of_death_and_learn_on_from_them(weights):
    settings, state = begin(weights=weights, population=7, selected_fraction=0.5, epochs=2, biases=True, **FAITHFUL)
    before, _ = step(state, settings)
    after, _ = step(state, settings, count=2)
    bequest = before["learned"] if weights == "lamarckian" else born(before)
    np.testing.assert_array_equal(born(after), bequest[after["parent"]])
    key, rates = stream_key(1, TEACHING, 2, 0), (settings.learning_rate, 1, 1)
    expected = reference.learn(born(after)[6], after["architecture"][6], rates, settings, key)
    np.testing.assert_allclose(after["learned"][6], expected, atol=2e-4)
    assert after["cost"][6] == pytest.approx(reference.errors(expected, after["architecture"][6]).sum(), rel=1e-4)


@pytest.mark.parametrize("age_dependent", [False, True])
def test_each_network_learns_at_its_own_evolved_rate_and_plasticity(age_dependent):
    changes = {"evolve_learning": True, "age_dependent": age_dependent, "epochs": 4, "biases": True}
    settings, before = begin(weights="baldwinian", population=5, selected_fraction=1, **changes)
    after, row = step(before, settings)
    values = 10 ** after["genes"]
    assert (values[:, BETA] != 1).tolist() == [age_dependent] * 5
    for i in range(5):
        rates, key = values[i, (RATE, BETA, TAU)], stream_key(1, TEACHING, 1, 0)
        expected = reference.learn(born(after)[i], after["architecture"][i], rates, settings, key)
        np.testing.assert_allclose(after["learned"][i], expected, atol=5e-4)
    assert row["learning_rate"] == pytest.approx(10 ** after["genes"][:, RATE].mean())


def test_learning_genes_are_inherited_with_a_gaussian_step_and_set_the_range_of_first_weights():
    changes = {"evolve_learning": True, "age_dependent": True, "gene_mutation_size": 0.1}
    settings, before = begin(weights="learned", population=500, epochs=0, **changes)
    after, _ = step(before, settings)
    np.testing.assert_allclose((after["genes"] - before["genes"][after["parent"]]).std(axis=0), 0.1, rtol=0.12)
    np.testing.assert_allclose(np.abs(after["learned"]).max(axis=1), 10 ** after["genes"][:, RANGE], rtol=0.02)


def test_with_recombination_a_learning_gene_lies_between_the_parents():
    changes = {"evolve_learning": True, "gene_mutation_size": 0, "recombination": "unit", "selected_fraction": 0.02}
    settings, before = begin(weights="learned", epochs=0, **changes)
    low, high = np.sort(before["genes"][np.argsort(before["cost"])[:2], RATE])
    rates = step(before, settings)[0]["genes"][:, RATE]
    assert ((low < rates) & (rates < high)).all()


def test_connections_cost_fitness_but_are_no_error():
    (_, free), (settings, taxed) = begin(), begin(connection_cost=0.5)
    links = np.array([reference.expressed(genes).sum() for genes in taxed["architecture"]])
    np.testing.assert_array_equal(taxed["errors"], free["errors"])
    np.testing.assert_allclose(taxed["cost"], free["cost"] + 0.5 * links)
    assert step(taxed, settings, count=30)[1]["units_both"] < 1.5


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("what-where-weights", {"loss": "cross-entropy"}),
        ("what-where-weights", {"evolve_learning": True}),
        ("what-where-weights", {"age_dependent": True}),
        ("what-where-learning", {"age_dependent": True}),
        ("what-where-learning", {"duplication_rate": 0.1}),
        ("what-where-learning", {"evolve_learning": True, "learning_rate": 1.5}),
        ("what-where-learning", {"loss": "cross-entropy", "slope_offset": 0.1}),
        ("what-where-learning", {"architecture": "fixed", "recombination": "gene"}),
        ("what-where-fixed", {"duplication_rate": 0.1}),
        ("what-where-fixed", {"connection_cost": 0.1}),
    ],
)
def test_a_senseless_combination_is_refused_by_name(name, changes):
    with pytest.raises(InputError, match=f"^{list(changes)[-1]} cannot be set here"):
        preset(name).settings.changed(changes)
