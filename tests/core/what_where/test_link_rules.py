"""Development, inherited limits and pruning, against the float64 reference and against the papers' own presets."""

import numpy as np
import pytest

from evocore import Crew, InputError, Run
from evocore.what_where.evolution import networks
from evocore.what_where.inspection import Network
from evocore.what_where.learner import Learner
from evocore.what_where.links.rule import GROWTH
from evocore.what_where.places import Places
from reference import what_where as reference

DEVELOPMENT, CONSTRAINTS, PRUNING = (f"what-where-{name}" for name in ("development", "constraints", "pruning"))


def started(preset, steps=1, **settings):
    run = Run.start(preset, 5, {"population": 11, "epochs": 21} | settings, Crew(1))
    run.advance(steps)
    return run


def taught(learner, born, **rule):
    return reference.learn(born, learner.born.architecture, learner.rates, learner.settings, learner.key, **rule)


@pytest.mark.parametrize("units", [5, 18])
@pytest.mark.parametrize("preset", [DEVELOPMENT, PRUNING])
def test_rewiring_matches_the_reference(preset, units):
    more = {"growth_rate": 0.4, "prune_below": 0.15} if preset == PRUNING else {}
    run = started(preset, hidden_units=units, learning_rate=0.5, **more)
    learner, settings, history = Learner.of(run.frame(), 9), run.settings, []
    low, high = map(int, (1 + learner.dice.throw(GROWTH, 2)[0]).view(np.uint32))

    def upkeep(outgoing, links, epoch):
        if preset == DEVELOPMENT:
            reference.decay(outgoing, run.state["places"][9], settings)
        elif epoch % 10 == 0:
            reference.grow(links, epoch, settings.growth_rate, high << 32 | low)
        if epoch % 10 == 9:
            reference.prune(outgoing, links, settings.prune_below)
        history.append(links.copy())

    born = learner.born.parameters.copy()
    reference.parts(born)[1][~reference.expressed(learner.born.architecture)] = 0
    expected = taught(learner, born, upkeep=upkeep)
    np.testing.assert_allclose(run.state["learned"][9], expected, atol=2e-4)
    np.testing.assert_array_equal(learner.replay().links[1:].reshape(21, units, 18), history)
    assert history[9].sum() < history[8].sum()
    assert (history[10].sum() > history[9].sum()) == (preset == PRUNING)
    np.testing.assert_allclose(run.state["errors"][9], reference.errors(expected, np.full(units, 2)), rtol=1e-3)


@pytest.mark.parametrize(
    "changes", [{"link_rule": "signs"}, {"range_reach": 0.2}, {"range_reach": 0.6, "biases": False}]
)
def test_limited_learning_matches_the_reference(changes):
    run = started(CONSTRAINTS, epochs=4, **changes)
    learner = Learner.of(run.frame(), 9)
    born = learner.born.parameters.copy()
    if "signs" in run.state:
        excites = run.state["signs"][9] == 1
        limits = np.where(excites, 0, -np.inf), np.where(excites, np.inf, 0)
        born[:774] = np.where(excites, 1, -1) * np.abs(born[:774])
    else:
        limits = run.state["centres"][9] - run.settings.range_reach, run.state["centres"][9] + run.settings.range_reach
        born[:774] = born[:774].clip(*limits)
    learned = run.state["learned"][9]
    np.testing.assert_allclose(learned, taught(learner, born, limits=limits), atol=2e-3)
    assert np.all((limits[0] <= learned[:774]) & (learned[:774] <= limits[1]))
    assert np.mean((learned[:774] == limits[0]) | (learned[:774] == limits[1])) > 0.01


@pytest.mark.parametrize(
    ("preset", "idle", "plain"),
    [
        (CONSTRAINTS, {"range_reach": 100}, {}),
        (PRUNING, {"prune_below": 0, "growth_rate": 0}, {}),
        (
            DEVELOPMENT,
            {"prune_below": 0, "safe_length": 1.5},
            {"architecture": "fixed", "design_what": 0, "design_where": 0},
        ),
    ],
)
def test_a_rule_that_never_bites_gives_the_papers_learning(preset, idle, plain):
    ruled, free = started(preset, 3, **idle), started("what-where-learning", 3, target_margin=0, **plain)
    np.testing.assert_array_equal(ruled.state["errors"], free.state["errors"])
    np.testing.assert_allclose(ruled.frame().history, free.frame().history, atol=1e-12)


def test_a_range_without_reach_is_an_inherited_weight():
    run = started(CONSTRAINTS, range_reach=0)
    np.testing.assert_array_equal(networks(run.state)[:, :774], run.state["centres"])


@pytest.mark.parametrize(
    ("preset", "changes"), [(DEVELOPMENT, {}), (PRUNING, {}), (CONSTRAINTS, {}), (CONSTRAINTS, {"link_rule": "signs"})]
)
def test_a_replayed_life_ends_as_the_runs_own_network(preset, changes):
    run = started(preset, evolve_learning=True, **changes)
    replayed, scored = Learner.of(run.frame(), 10).replay().network(), Network.of(run.frame(), 10)
    for part in ("parameters", "architecture", "links"):
        np.testing.assert_array_equal(getattr(replayed, part), getattr(scored, part))
    np.testing.assert_allclose(scored.errors, run.state["errors"][10], rtol=1e-4)


@pytest.mark.parametrize(
    ("preset", "array", "changes", "share"),
    [
        (DEVELOPMENT, "places", {"place_mutation_rate": 0.3}, 0.3),
        (CONSTRAINTS, "centres", {}, 0.1),
        (CONSTRAINTS, "signs", {"link_rule": "signs", "sign_mutation_rate": 0.02}, 0.02),
    ],
)
def test_genes_mutate_at_their_rate(preset, array, changes, share):
    run = started(preset, 0, population=100, epochs=0, **changes)
    before = run.state[array]
    run.advance()
    assert np.mean(run.state[array] != before[run.state["parent"]]) == pytest.approx(share, rel=0.1)


def test_a_units_genes_cross_together_with_its_architecture_gene():
    frozen = {"architecture_mutation_rate": 0, "weight_mutation_rate": 0}
    run = started(CONSTRAINTS, 0, epochs=0, recombination="unit", selected_fraction=1, **frozen)

    def units():
        weights = np.pad(run.state["centres"], ((0, 0), (0, 36)))
        return {
            (genes[j], *reference.unit(own, j))
            for own, genes in zip(weights, run.state["architecture"], strict=True)
            for j in range(18)
        }

    before = units()
    run.advance()
    assert units() <= before


@pytest.mark.parametrize("steps", [0, 40])
def test_unselected_places_are_uniform_and_hold_no_modules(steps):
    places = started(
        DEVELOPMENT, steps, population=200, epochs=0, selection="none", selected_fraction=1, place_mutation_rate=1
    ).state["places"]
    for group in np.split(places, [18, 27], axis=1):
        assert np.histogram(group, 5, (0, 1))[0] / group.size == pytest.approx([0.2] * 5, abs=0.03)


def test_places_set_by_hand_act_at_once_and_can_then_evolve():
    run = started(DEVELOPMENT, epochs=0)
    own = Places.of(np.random.default_rng(1).random((36, 2)))
    tried = Learner.of(run.frame(), 0).with_places(own)
    run.change(places=own)
    run.advance()
    assert run.settings.placement == "hand"
    assert np.all(run.state["places"] == tried.born.places)
    run.change(placement="genes")
    run.advance()
    assert 0.9 < np.mean(run.state["places"] == own.points(18)) < 1


def test_a_wiring_cost_is_paid_for_the_links_that_a_life_ends_with():
    run = started(PRUNING, connection_cost=0.5)
    expected = run.state["errors"].sum(axis=1) + 0.5 * run.state["links"].sum(axis=(1, 2, 3))
    np.testing.assert_allclose(run.state["cost"], expected, rtol=1e-6)


def test_places_have_one_spelling():
    typed = "\n".join(["0,25 / 1.000", "-0/0.12345"] * 10) + "\r\n"
    assert Places(typed) == " ".join(["0.25/1 0/0.123"] * 10)
    assert Places.of(Places(typed).points(2)) == Places(typed)
    assert Places(" Rows ") == "rows"


@pytest.mark.parametrize("units", [2, 18, 64])
def test_the_layout_of_modules_has_short_links_within_a_module_and_long_ones_between(units):
    points = Places("modules").points(units)
    lengths = np.linalg.norm(points[:units, None] - points[None, units:], axis=-1).reshape(units, 2, 9)
    assert len(np.unique(points, axis=0)) == units + 18
    assert lengths.max(axis=2).min(axis=1).max() < 0.41 < 0.5 < lengths.min(axis=2).max(axis=1).min()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"places": "0.1/0.1 " * 20}, "places has 2 hidden units"),
        ({"places": "0.1/0.1 " * 35 + "0.1/1.5"}, "'0.1/1.5' lies outside"),
        ({"places": "0.1/0.1 " * 35 + "0.1"}, "'0.1' is not a place"),
        ({"places": "0.1/0.1 " * 35 + "nan/0"}, "'nan/0'"),
        ({"places": "circle"}, "modules, rows"),
        ({"growth_rate": 0.5}, "link_rule = pruning"),
        ({"architecture": "fixed"}, "born with all its links"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        started(DEVELOPMENT, **changes)
