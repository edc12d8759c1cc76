"""Whatever the settings and however little the room, every view can be drawn."""

from dataclasses import replace

import numpy as np
import pytest

from app.drawn import Recorder
from evocore import Crew, InputError, Run
from evocore.model.catalogue import preset
from evogui.theme import LIGHT, theme
from evogui.views.presentation import available_views
from evogui.views.scene import Scene

# Small and short, so that there is time for every setting.
VARIANTS = {
    "weights": ("what-where-weights", {"population": 6}),
    "learning": ("what-where-learning", {"population": 6, "epochs": 3}),
    "genes": ("what-where-learning", {"population": 6, "epochs": 3, "evolve_learning": True, "age_dependent": True}),
    "steady": ("plasticity-ss", {"population": 6}),
    "generations": ("plasticity-g1g1", {"population": 2}),
}


def draw_all(scene, width=800, height=480):
    scene = replace(scene, room=(width / 13, height / 13))
    for view in available_views(scene):
        plot = view.draw(scene)
        for chart in plot.charts:
            assert np.isfinite([chart.x.low, chart.x.high, chart.y.low, chart.y.high]).all()
            assert chart.x.low != chart.x.high
            assert chart.y.low != chart.y.high
        Recorder(plot, width, height, scene.theme)


def extremes(settings):
    for name, info in settings.describe().items():
        for value in info.extremes():
            if value != getattr(settings, name) and (name, value) not in (
                ("population", info.high),
                ("epochs", info.high),
            ):
                yield name, value


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_setting_at_each_extreme(variant):
    name, base = VARIANTS[variant]
    settings, drawn = preset(name).settings.changed(base), 0
    usual = Run.start(name, 1, base, Crew(1)).frame()
    for setting, value in extremes(settings):
        try:
            preset(name).settings.changed(base | {setting: value})
        except InputError:  # It makes no sense in this variant.
            continue
        run = Run.start(name, 1, base | {setting: value}, Crew(1))
        run.advance(3)
        draw_all(Scene([run.frame()], LIGHT))
        if isinstance(value, bool | str):
            draw_all(Scene([run.frame(), usual], LIGHT))
        drawn += 1
    assert drawn > 15


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("name", "population"), [("what-where-weights", 20_000), ("plasticity-ss", 20_000)])
def test_the_largest_population_makes_a_plot_of_bounded_size(name, population):
    small = Run.start(name, 1, {"population": 20}, Crew(1))
    small.advance(1)
    state = {
        key: np.resize(array, (population, *array.shape[1:])) if array.ndim else array
        for key, array in small.state.items()
    }
    scene = Scene(
        [replace(small.frame(), state=state, settings=small.settings.changed({"population": population}))],
        LIGHT,
        chosen=population - 1,
    )
    draw_all(scene)
    for view in available_views(scene):
        layers = [layer for chart in view.draw(scene).charts for layer in chart.layers]
        assert sum(np.size(value) for layer in layers for value in vars(layer).values()) < 25_000


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ["frame", "plastic_frame"])
def test_a_population_that_has_all_diverged(name, request):
    frame = request.getfixturevalue(name)
    state = {**frame.state, "diverged": np.ones_like(frame.state["diverged"]), "weights": 0 * frame.state["weights"]}
    draw_all(Scene([replace(frame, state=state)], LIGHT))


@pytest.mark.parametrize("size", [(1, 1), (120, 78), (200, 1500), (3000, 200)])
@pytest.mark.parametrize("runs", [1, 3, 4])
def test_any_room(frame, plastic_frame, size, runs):
    for each in (frame, plastic_frame):
        draw_all(Scene([each] * runs, theme(dark=True, projector=True)), *size)
