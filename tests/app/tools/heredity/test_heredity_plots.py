"""What the heredity plots say, and that they can be drawn for runs of every shape."""

import numpy as np
import pytest

from app.drawn import Recorder, layers_of
from app.pointing import words
from evocore import Crew, Run
from evocore.runs.heredity.descent import family_tree
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.takeover import takeover
from evocore.runs.heredity.turnover import family, turnover
from evogui.plots.data import Band, Marks, Rule
from evogui.theme import LIGHT, channels
from evogui.tools.heredity.descent_plots import Crown, line_plot
from evogui.tools.heredity.family_plots import changes_plot, errors_plot, relatives_plot, standing
from evogui.tools.heredity.film import Film
from evogui.tools.heredity.film_plot import film_plot
from evogui.tools.heredity.takeover_plot import Shares, muller_plot
from evogui.views.gene_colours import Palette
from evogui.views.presentation import presentation_of, view_named
from evogui.views.scene import Scene
from evogui.widgets.plot import PlotWidget

LEARNING = {"epochs": 1, "evolve_learning": True, "age_dependent": True, "weights": "lamarckian"}
RUNS = [
    ("what-where-weights", 0, {"population": 2, "hidden_units": 2}),
    ("what-where-weights", 3, {"population": 300, "selection": "tournament", "recombination": "gene"}),
    ("what-where-fixed", 3, {"population": 5, "selection": "none", "selected_fraction": 1, "hidden_units": 64}),
    ("what-where-learning", 2, {"population": 4, **LEARNING}),
    ("plasticity-ss", 5, {"population": 6, "old_age": 0, "old_age_deaths": 1}),
    ("plasticity-ss", 2, {"population": 3, "selected_fraction": 1}),
    ("plasticity-size", 1, {"population": 3}),
    ("plasticity-g1", 1, {"population": 3, "single_rate": True, "gene_mutation_rate": 0}),
]


def ran(preset, steps, settings):
    run = Run.start(preset, 1, settings, Crew(1))
    run.advance(steps)
    return run, Replay(run.snapshot()), Palette(run.experiment, LIGHT)


@pytest.mark.parametrize("case", RUNS)
def test_everything_can_be_drawn_and_every_target_described(case, prepared_app, qtbot):
    run, replay, palette = ran(*case)
    frame, crew = run.frame(), run.crew
    film, tree = Film(turnover(replay, max(run.step, 1), crew)), family_tree(replay, 1, crew)
    plots = [
        film_plot(film, moment, palette) for moment in (0, *np.arange(0.4, len(film.acts)).tolist(), len(film.acts))
    ]
    for found in (family(replay, step, 1, crew) for step in (0, run.step)):
        plots += [changes_plot(found, palette, 30), errors_plot(found, palette), relatives_plot(found, LIGHT)]
    plots += [line_plot(frame, tree, tree.line(1), palette, span) for span in (None, (1, 5), (20, 30))]
    plots.append(Crown(tree, 1).plot(frame, LIGHT))
    for genes in (None, replay.genes[0]) if replay.genes[0].kinds else (None,):
        shares = takeover(replay, 0, run.step + 1, genes, crew)
        plots.append(muller_plot(Shares(genes, shares, shares, False, replay.population), frame, LIGHT))
    card = PlotWidget()
    qtbot.addWidget(card)
    card.resize(640, 400)
    for plot in plots:
        card.set_plot(plot)
        card.grab()
        for targets in (targets for chart in plot.charts for targets in chart.targets):
            where = targets.where
            tips = [targets.tip(at) for at in range(np.size(where.x if isinstance(where, Marks) else where.left))]
            assert all(tip and "nan" not in tip for tip in tips)
        for chart in (chart for chart in plot.charts if chart.tells):
            corners = [(x, y) for x in (chart.x.low, chart.x.high) for y in (chart.y.low, chart.y.high)]
            assert not any("nan" in chart.tells(*corner) for corner in corners)


def test_the_film_says_why_each_one_died():
    run, replay, palette = ran(
        "plasticity-ss", 6, {"population": 20, "old_age": 3, "old_age_deaths": 0.5, "head_start": True}
    )
    told = turnover(replay, 6, run.crew)
    film = Film(told)
    loser, winner = told.contests[1]
    assert f"Lost contest 2, to rank {film.rank[winner] + 1};" in film.describe_old(loser)
    assert "died of old age" in film.describe_old(told.died_of_age[0])
    marks = [layer for layer in film_plot(film, 3, palette).charts[1].layers if isinstance(layer, Marks)]
    drawn = {each.shape: set(film.ranking[np.asarray(each.x).astype(int) - 1]) for each in marks}
    assert drawn == {"cross": set(told.contests[:, 0]), "triangle": set(told.died_of_age)}
    texts = Recorder(film_plot(film, 1.3, palette), 1200, 700).texts
    loser = told.contests[0, 0]
    assert any(text.startswith(f"Rank {film.rank[loser] + 1} (age {told.ages[loser]}) loses") for text in texts)
    assert {"rank 1", "20", f"age {told.ages[film.ranking[0]]}"} <= set(texts)
    assert all(name in " ".join(texts) for name in told.genes[0].names)
    assert f"rank {film.rank[loser] + 1} of 20 in year 5, lost contest 1" in standing(
        family(replay, 5, loser, run.crew)
    )
    assert standing(family(replay, 5, told.died_of_age[0], run.crew)).endswith("died of old age")


def test_a_child_that_differs_without_mutations_is_explained():
    run, replay, palette = ran("what-where-learning", 1, {"population": 4, "epochs": 1})
    assert "its own luck" in words(errors_plot(family(replay, 1, 0, run.crew), palette))


def test_descent_flags_changes_and_reads_out_genes():
    run, _, palette = ran("what-where-weights", 3, {"population": 5})
    run.change(selection="none")
    run.advance(3)
    tree = family_tree(Replay(run.snapshot()), 1, run.crew)
    errors, architecture, _ = line_plot(run.frame(), tree, tree.line(1), palette, None).charts
    assert layers_of(errors, Rule, value=3, label="Selection → none")
    kinds = [("What", "Where", "Both")[gene] for gene in run.frame().state["architecture"][1]]
    assert [architecture.tells(6, unit + 1).split(": ")[1] for unit in range(18)] == kinds


def test_takeover_zooms_reads_out_and_keeps_neighbours_apart():
    run, replay, _ = ran("what-where-weights", 30, {"selection": "none"})
    found = takeover(replay, 0, 30, None, run.crew)
    (chart,) = muller_plot(Shares(None, found, None, True, 100), run.frame(), LIGHT, (20, 30)).charts
    assert (chart.x.time, chart.x.low, chart.x.high) == (True, 20, 30)
    alive = [band for band in layers_of(chart, Band) if band.x[-1] == 30 and band.high[-1] > band.low[-1]]
    assert len(alive) > 1
    for band, clan in zip(alive, np.flatnonzero(found.counts[-1]), strict=True):
        said = chart.tells(30, (band.low[-1] + band.high[-1]) / 2)
        assert said == f"Rank {found.ranks[clan] + 1}: {found.counts[-1, clan]}% in generation 30"
    assert np.linalg.norm(np.diff([channels(band.colour) for band in alive], axis=0), axis=1).min() > 60


@pytest.mark.parametrize(("preset", "rule"), [("what-where-weights", "tournament"), ("plasticity-size", "truncation")])
def test_the_population_view_marks_those_whose_children_the_next_step_brings(preset, rule):
    run, _, _ = ran(preset, 2, {"population": 20, "selection": rule})
    frame = run.frame()
    view = view_named("population", presentation_of(run.experiment).views)
    (marks,) = (layer for layer in view.draw(Scene([frame], LIGHT)).charts[0].layers if is_gutter(layer))
    ranks = [rank for top, end in zip(marks.bottom, marks.top, strict=True) for rank in range(int(top), int(end))]
    run.advance()
    told = turnover(Replay(run.snapshot()), 3, run.crew)
    assert set(frame.ranking[ranks]) == {
        parent for place in np.flatnonzero(told.born) for parent in told.parents_of(place)
    }


def is_gutter(layer):
    return np.max(getattr(layer, "right", 1)) < 0.5
