"""That each view shows the numbers that it claims to."""

from dataclasses import replace

import numpy as np
import pytest

from app.drawn import Recorder, layers_of, plot_of, with_state
from evocore import Crew, InputError, Run
from evocore.plasticity import inspection
from evocore.plasticity.inspection import Boundary, Circle, net_input
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import BETA, NOT_LIVED, TAU
from evocore.what_where.inspection import Network
from evocore.what_where.task import design
from evogui.plasticity.boundary import boundary_chart
from evogui.plasticity.network import with_unit_lines
from evogui.plasticity.views import errors_by_age
from evogui.plots.data import Area, Crowd, Image, Line, Marks, Text
from evogui.theme import LIGHT, channels
from evogui.views.captions import caption, comparison_legend, differences
from evogui.views.s_curves import MOST_CURVES, trail_steps
from evogui.what_where import kinds
from evogui.what_where.network import network_chart
from evogui.what_where.offspring import group_errors


def links_to_outputs(chart, colour):
    """The x of the hidden unit at the foot of each link."""
    return np.concatenate([crowd.x[:, 0] for crowd in layers_of(chart, Crowd, colour=colour)])


def test_the_network_shows_each_unit_by_kind_and_only_expressed_links(frame):
    architecture = np.random.default_rng(3).permutation(design(9, 6))
    chart = network_chart(replace(Network.of(frame, 0), architecture=architecture), LIGHT)
    what, where, both = (
        layers_of(chart, Marks, colour=colour, shape=shape, data_sized=True)[0].x
        for colour, shape in zip(kinds.colours(LIGHT), kinds.SHAPES, strict=True)
    )
    assert (len(what), len(where), len(both)) == (9, 6, 3)
    assert what.max() < both.min() < both.max() < where.min()
    for colour, own in ((kinds.colours(LIGHT)[0], what), (kinds.colours(LIGHT)[1], where)):
        assert sorted(links_to_outputs(chart, colour)) == sorted([*own, *both] * 9)
    units = chart.targets[0]
    assert np.array_equal(np.sort(units.where.x[architecture[units.ids] == 1]), np.sort(where))


def test_hovering_makes_only_that_units_links_bold(frame):
    network = Network.of(frame, 0)
    assert not any(crowd.width for crowd in network_chart(network, LIGHT).layers if isinstance(crowd, Crowd))
    chart = network_chart(network, LIGHT, hovered=4)
    feet = np.concatenate([crowd.x[:, 0] for crowd in layers_of(chart, Crowd, alpha=0.85)])
    units = chart.targets[0]
    assert set(feet) == set(units.where.x[units.ids == 4])
    assert len(feet) == 25 + 9 * network.expressed[4].sum()


def test_a_probed_network_rings_its_answers_and_a_lesioned_unit_sends_nothing(frame):
    network, retina = Network.of(frame, 0).lesioned([2]), frame.settings.shapes.retinas[40]
    chart = network_chart(network, LIGHT, retina=retina)
    (cross,) = layers_of(chart, Marks, shape="cross")
    assert not {
        *links_to_outputs(chart, kinds.colours(LIGHT)[0]),
        *links_to_outputs(chart, kinds.colours(LIGHT)[1]),
    } & set(cross.x)
    outputs = chart.targets[2].where
    ringed = [
        np.argmax((outputs.left < ring.x) & (ring.x < outputs.right))
        for ring in layers_of(chart, Marks, outline=LIGHT.text)
    ]
    assert ringed == (network.activity(retina)[1].argmax(axis=1) + np.array([0, 9])).tolist()


def test_the_population_is_its_genes_sorted_by_fitness(frame):
    (image,) = layers_of(plot_of("population", frame).charts[0], Image)
    palette = np.array([channels(LIGHT.faded(colour, 0.88)) for colour in kinds.colours(LIGHT)])
    assert np.array_equal(
        image.pixels, palette[frame.state["architecture"][np.argsort(frame.state["cost"], kind="stable")]]
    )


def test_the_cost_of_rewiring_is_the_mean_error_of_each_group(frame):
    totals, rewired, row = frame.state["errors"].sum(axis=1), frame.state["rewired"], frame.history[-1:]
    assert 0 < rewired.sum() < len(rewired)
    assert group_errors(True, frame, row) == pytest.approx([totals[rewired].mean()])
    assert group_errors(False, frame, row) == pytest.approx([totals[~rewired].mean()])


def test_linkage_shows_each_offspring_against_its_own_parent(run):
    parents = run.state["errors"]
    run.advance(1)
    changes = run.state["errors"] - parents[run.state["parent"]]
    (chart,) = plot_of("linkage", run.frame()).charts
    dots = chart.targets[0]
    assert np.allclose(np.column_stack([dots.where.x, dots.where.y]), changes[dots.ids].clip(chart.x.low, chart.x.high))
    share = ((changes[:, 0] < 0) & (changes[:, 1] > 0)).mean()
    assert f"only What better {share:.0%}" in [text.text for text in layers_of(chart, Text)]


def test_founders_are_not_shown_as_offspring(run):
    run.seek(0)
    assert len(plot_of("linkage", run.frame()).charts[0].targets[0].ids) == 0


def s_of(beta, tau, ages):
    return beta + (1 - beta) * np.exp(-ages / tau)


def test_s_shows_every_individual_the_mean_and_a_fading_trail(plastic_frame):
    (chart,) = plot_of("plasticity", plastic_frame).charts
    (crowd,), (*trail, _, mean) = layers_of(chart, Crowd), layers_of(chart, Line)
    genes = plastic_frame.state["genes"][chart.targets[0].ids]
    assert sorted(chart.targets[0].ids) == list(range(16))
    assert np.allclose(crowd.y, s_of(10 ** genes[:, [BETA]], 10 ** genes[:, [TAU]], crowd.x))
    assert np.allclose(mean.y, s_of(10 ** genes[:, BETA].mean(), 10 ** genes[:, TAU].mean(), mean.x))
    assert np.allclose(trail[0].y, s_of(plastic_frame.column("beta")[0], plastic_frame.column("tau")[0], trail[0].x))
    paleness = [sum(channels(line.colour)) for line in trail]
    assert len(trail) == 6
    assert paleness == sorted(set(paleness), reverse=True)


def test_the_trail_stays_short_and_keeps_its_curves_as_the_run_grows():
    for step in (1, 13, 700, 100_000):
        assert 1 <= len(trail_steps(step)) <= 12
        assert set(trail_steps(step + 1)) <= {*trail_steps(step), step}


def test_a_rising_s_stays_on_the_chart(plastic_frame):
    history = plastic_frame.history.copy()
    history[:, plastic_frame.experiment.columns.index("beta")] = 37
    (chart,) = plot_of("plasticity", replace(plastic_frame, history=history)).charts
    assert 30 < layers_of(chart, Line)[-1].y.max() < chart.y.high <= 100


def test_s_says_when_it_is_off():
    run = Run.start("plasticity-ss", settings={"age_dependent": False, "population": 4}, crew=Crew(1))
    plot = plot_of("plasticity", run.frame())
    assert [set(line.y) for line in layers_of(plot.charts[0], Line)] == [{1}]
    assert "Age-dependent plasticity is off:" in Recorder(plot).texts


def test_s_says_when_it_draws_only_some_of_the_population(plastic_frame):
    state = plastic_frame.state
    plot = plot_of(
        "plasticity", with_state(plastic_frame, genes=np.tile(state["genes"], (50, 1)), cost=np.arange(800.0))
    )
    assert f"{MOST_CURVES} of 800 drawn" in plot.note


def test_errors_by_age_leave_out_the_years_not_yet_lived(plastic_frame):
    table = np.random.default_rng(2).integers(0, 300, (16, 60)).astype(np.int16)
    table[np.arange(60) >= np.arange(1, 49, 3)[:, None]] = NOT_LIVED
    means, low, high = errors_by_age(with_state(plastic_frame, errors_by_age=table))
    lived = np.where(table == NOT_LIVED, np.nan, table)[:, :46]
    assert np.allclose(means[:46], np.nanmean(lived, axis=0))
    for band, share in ((low, 0.1), (high, 0.9)):
        assert (np.nanquantile(lived, share, axis=0, method="lower") <= band[:46]).all()
        assert (band[:46] <= np.nanquantile(lived, share, axis=0, method="higher")).all()
    assert np.isnan([means[46:], low[46:], high[46:]]).all()


TRUTH = Boundary(PlasticitySettings(centred=False), Circle(0.3, 0.6, 0.2))


def test_the_boundary_is_where_the_network_says_one_half():
    weights = np.zeros(81)
    weights[:4], weights[-1] = (8, 4, -5, 20), -10
    chart = boundary_chart(weights, TRUTH, LIGHT)
    (line,), (circle,) = layers_of(chart, Line, colour=LIGHT.accent), layers_of(chart, Line, dashed=True)
    assert np.allclose(8 * line.x + 4 * line.y, 5, atol=0.01)
    assert np.allclose(np.hypot(circle.x - 0.3, circle.y - 0.6), 0.2)
    sure = layers_of(chart, Area)[-1]
    assert net_input(weights, sure.x, sure.y, TRUTH.settings.origin).min() == pytest.approx(np.log(4), abs=0.02)


def test_the_boundary_and_the_units_lines_of_a_centred_network_are_drawn_where_they_lie():
    weights = np.zeros(81)
    weights[:4], weights[-1] = (8, 4, 1, 20), -10
    chart = boundary_chart(weights, Boundary(PlasticitySettings(centred=True), TRUTH.circle), LIGHT)
    (line,) = layers_of(chart, Line, colour=LIGHT.accent)
    assert np.allclose(8 * line.x + 4 * line.y, 5, atol=0.01)
    unit = with_unit_lines(chart, *inspection.layers_of(weights, 1), 0.5, LIGHT).targets[-1].where
    assert np.allclose(8 * unit.x + 4 * unit.y, 5)


def test_an_inside_in_two_pieces_is_filled_as_two_pieces():
    weights = np.zeros(81)
    weights[:8], weights[-1] = (-40, 0, 10, 20, 40, 0, -30, 20), -10
    sure = layers_of(boundary_chart(weights, TRUTH, LIGHT), Area)[-1]
    area = (sure.x @ np.roll(sure.y, -1) - sure.y @ np.roll(sure.x, -1)) / 2
    assert area == pytest.approx(2 * 0.243, abs=0.005)


def test_silent_units_keep_their_links(frame):
    network = Network.of(frame, 0)
    retinas = (None, np.full(25, -1e3), np.full(25, 1e3))
    charts = [network_chart(network, LIGHT, retina=retina) for retina in retinas]
    colour = LIGHT.line(kinds.colours(LIGHT)[0])
    assert len({sum(len(links.y) for links in layers_of(chart, Crowd, colour=colour)) for chart in charts}) == 1


def test_the_legend_names_just_what_differs(run):
    first = run.frame()
    run.seek(25)
    run.change(architecture_mutation_rate=0.2, selection="none")
    run.advance(15)
    labels = [key.label for key in comparison_legend([first, run.frame()], ["old", "new"], LIGHT)]
    assert labels == [
        "old: architecture mutation 0.01, selection truncation",
        "new: architecture mutation 0.2, selection none",
    ]
    labels = [key.label for key in comparison_legend([first, replace(first, seed=7)], ["a", "b"], LIGHT)]
    assert labels == ["a: seed 1", "b: seed 7"]
    earlier = replace(first, changes=(replace(first.changes[0], step=5),))
    assert "not before" in comparison_legend([first, earlier], None, LIGHT)[0].label


def test_the_legend_does_not_credit_the_curves_to_a_value_that_is_yet_to_act(run):
    first = run.frame()
    run.change(selected_fraction=0.5)
    assert differences([first, run.frame()]) == ["selected fraction 0.2", "selected fraction 0.2 (0.5 from here on)"]


def test_the_caption_says_how_to_make_the_run_again():
    run = Run.start("what-where-weights", 9, {"population": 12}, Crew(1))
    run.advance(3)
    run.change(selected_fraction=0.12345)
    run.advance(1)
    assert "what-where-weights, seed 9, generation 4; population = 12; selected_fraction = 0.12345 from 3." in caption(
        run.frame()
    )


def test_only_up_to_four_runs_of_one_experiment_can_be_compared(frame, plastic_frame):
    with pytest.raises(InputError, match="different experiments"):
        plot_of("history", frame, plastic_frame)
    with pytest.raises(InputError, match="1 to 4"):
        plot_of("history", *[frame] * 5)


def test_captions_leave_out_the_design_that_another_size_implies():
    frames = [Run.start("what-where-weights", 1, {"population": 2, "hidden_units": units}).frame() for units in (5, 9)]
    assert differences(frames) == ["hidden units 5", "hidden units 9"]
    assert "design" not in caption(frames)


def test_rising_curves_of_a_first_population_are_in_view_whichever_way_their_mean_leans():
    frames = [Run.start("plasticity-g1", seed, {"population": 32}, Crew(1)).frame() for seed in range(1, 7)]
    assert {frame.stats["beta"] > 1 for frame in frames} == {True, False}
    assert all(plot_of("plasticity", frame).charts[0].y.high >= 2 for frame in frames)
