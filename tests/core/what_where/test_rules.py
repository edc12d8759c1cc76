"""The paper's rules of What/Where evolution: who breeds, and what mutates."""

import numpy as np
import pytest

from evocore.model.selection import DIVERGED_COST
from reference import what_where as reference
from what_where_steps import FAITHFUL, begin, step


@pytest.mark.parametrize(
    ("count", "fraction", "children"),
    [(100, 0.2, [5] * 20), (2, 0.2, [2]), (3, 1, [1, 1, 1]), (22, 0.2, [6, 6, 5, 5]), (37, 0, [37])],
)
def test_the_best_share_the_children_evenly_and_get_any_odd_ones(count, fraction, children):
    settings, before = begin(population=count, selected_fraction=fraction, **FAITHFUL)
    after, _ = step(before, settings)
    by_rank = np.bincount(after["parent"], minlength=count)[np.argsort(before["cost"])]
    assert by_rank.tolist() == children + [0] * (count - len(children))
    for name in ("architecture", "weights", "errors"):  # Unexpressed weights included.
        np.testing.assert_array_equal(after[name], before[name][after["parent"]])
    np.testing.assert_array_equal(after["parent_errors"], after["errors"])


@pytest.mark.parametrize(("selection", "mean_rank"), [("truncation", 100), ("tournament", 253), ("none", 500)])
def test_the_rule_decides_how_fit_the_parents_are(selection, mean_rank):
    """When losers of pairs drop out until a fifth is left, the mean rank tends to 1 − (5/4)(1 − ln 5 / 4) = 0.253."""
    settings, before = begin(population=1000, selection=selection)
    parents, children = np.unique(step(before, settings)[0]["parent"], return_counts=True)
    assert children.tolist() == [5] * 200
    assert np.argsort(np.argsort(before["cost"]))[parents].mean() == pytest.approx(mean_rank, rel=0.15)


def test_the_first_population_is_drawn_as_the_paper_says():
    _, first = begin(population=1000)
    assert first["weights"].shape == (1000, 774)
    np.testing.assert_allclose(np.quantile(first["weights"], [0, 0.25, 0.5, 1]), [-0.3, -0.15, 0, 0.3], atol=0.002)
    np.testing.assert_allclose(np.bincount(first["architecture"].ravel()) / 18_000, 1 / 3, atol=0.015)
    assert len(np.unique(first["weights"], axis=0)) == 1000


def test_the_first_share_of_both_leaves_what_and_where_equal():
    _, first = begin(population=1000, initial_both_share=0.1)
    np.testing.assert_allclose(np.bincount(first["architecture"].ravel()) / 18_000, [0.45, 0.45, 0.1], atol=0.015)


@pytest.mark.parametrize(("rate", "size"), [(0.1, 1), (0.003, 5), (1, 0.25)])
def test_so_many_weights_mutate_by_a_uniform_amount_expressed_or_not(rate, size):
    settings, before = begin(population=1000, weight_mutation_rate=rate, weight_mutation_size=size)
    after, _ = step(before, settings)
    change = after["weights"] - before["weights"][after["parent"]]
    mutated = change != 0
    spread = np.sqrt(rate * (1 - rate))
    assert mutated.mean() == pytest.approx(rate, abs=4 * spread / 774_000**0.5 + 1e-5)
    assert np.abs(mutated.mean(axis=0) - rate).max() < 6 * spread / 1000**0.5 + 2e-3  # No gene is favoured or spared.
    np.testing.assert_allclose(
        np.quantile(change[mutated] / size, np.linspace(0, 1, 5)), np.linspace(-1, 1, 5), atol=0.07
    )
    assert np.abs(change).max() <= size * 1.0001
    unexpressed = ~np.array([reference.expressed(genes).ravel() for genes in after["architecture"]])
    assert mutated[:, 450:][unexpressed].mean() == pytest.approx(rate, rel=0.25)


def test_mutations_are_independent_between_genes_children_and_generations():
    settings, before = begin(population=500)
    before["weights"][:] = 0
    first, second = (step(before, settings, at=at)[0]["weights"] != 0 for at in (0, 1))
    pairs = [(first, second), (first[1:], first[:-1]), *((first[:, gap:], first[:, :-gap]) for gap in (1, 2, 16, 18))]
    assert [(one & other).mean() for one, other in pairs] == pytest.approx([0.01] * 6, abs=0.0008)


@pytest.mark.parametrize("rate", [0.05, 1])
def test_an_architecture_gene_is_redrawn_and_may_come_out_the_same(rate):
    settings, before = begin(population=1000, architecture_mutation_rate=rate)
    before["architecture"][:] = reference.WHERE
    after, _ = step(before, settings)
    shares = np.bincount(after["architecture"].ravel()) / 18_000
    np.testing.assert_allclose(shares, [rate / 3, 1 - 2 * rate / 3, rate / 3], atol=0.015 * rate**0.5)
    np.testing.assert_array_equal(after["rewired"], (after["architecture"] != reference.WHERE).any(axis=1))


@pytest.mark.parametrize(("architecture", "stays"), [("fixed", True), ("design", False)])
def test_a_design_is_where_evolution_starts_or_stays(architecture, stays):
    settings, before = begin(architecture=architecture, design_what=10, design_where=5)
    assert all(np.bincount(genes).tolist() == [10, 5, 3] for genes in before["architecture"])
    assert (step(before, settings)[0]["architecture"] == before["architecture"]).all() == stays


@pytest.mark.parametrize("biases", [False, True])
@pytest.mark.parametrize("steps", [1, 2, 25])
def test_the_errors_and_statistics_describe_the_population(biases, steps):
    settings, before = begin(population=21, biases=biases)
    after, row = step(before, settings, count=steps)
    networks = np.hstack([after["weights"], after["biases"] if biases else np.zeros((21, 36))])
    errors = np.array([reference.errors(*each) for each in zip(networks, after["architecture"], strict=True)])
    np.testing.assert_allclose(after["errors"], errors, rtol=2e-5)
    totals, units = errors.sum(axis=1), np.bincount(after["architecture"].ravel(), minlength=3) / 21
    np.testing.assert_allclose(after["cost"], totals, rtol=2e-5)
    expected = {
        **{"error_what": errors[:, 0].mean(), "error_where": errors[:, 1].mean(), "error_total": totals.mean()},
        **{"error_best": totals.min(), "units_what": units[0], "units_where": units[1], "units_both": units[2]},
        **{"rewired": after["rewired"].sum(), "rewired_error_sum": totals[after["rewired"]].sum(), "diverged": 0},
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=2e-5)


def test_learners_inherit_their_architecture_but_are_born_with_new_weights():
    settings, before = begin(weights="learned", biases=True, epochs=0, initial_range=0.5, architecture_mutation_rate=0)
    after, _ = step(before, settings)
    np.testing.assert_array_equal(after["architecture"], before["architecture"][after["parent"]])
    assert len(np.unique(np.vstack([before["learned"], after["learned"]]), axis=0)) == 200
    np.testing.assert_allclose(np.abs(after["learned"]).max(axis=0), 0.5, atol=0.06)


def test_a_learners_fitness_is_its_error_at_the_end_of_life():
    settings, before = begin(weights="learned", population=5, epochs=20, target_margin=0.1)
    after, _ = step(before, settings)
    errors = [reference.errors(*each).sum() for each in zip(after["learned"], after["architecture"], strict=True)]
    np.testing.assert_allclose(after["cost"], errors, rtol=2e-5)
    assert after["cost"].max() < 81


@pytest.mark.parametrize("selection", ["truncation", "tournament", "none"])
def test_the_diverged_are_counted_ranked_last_and_never_parents(selection):
    changes = {"weights": "baldwinian", "loss": "cross-entropy", "epochs": 1, "selection": selection} | FAITHFUL
    settings, before = begin(population=20, selected_fraction=1, **changes)
    before["weights"][5:, 450:] = 3e38 * (-1) ** np.arange(324) * np.random.default_rng(1).choice([-1, 1], (15, 324))
    hit, row = step(before, settings)
    np.testing.assert_array_equal(hit["diverged"], hit["parent"] >= 5)
    assert row["diverged"] == 15
    np.testing.assert_array_equal(hit["cost"] == DIVERGED_COST, hit["diverged"])
    assert hit["errors"][hit["diverged"]].min() > hit["errors"][~hit["diverged"]].max()
    assert all(np.isfinite(array).all() for array in (*hit.values(), list(row.values())))
    after, row = step(hit, settings, at=1)
    assert not hit["diverged"][after["parent"]].any()
    assert row["diverged"] == 0
