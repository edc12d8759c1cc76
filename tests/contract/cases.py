"""Small runs of any preset, and what a healthy one looks like. Other processes import this too."""

import numpy as np

from evocore import Crew, Run
from evocore.model.catalogue import presets

PRESETS = list(presets())
POPULATION = 19
"""More than one block of lanes, and not a whole number of them."""


def small_run(preset, seed=7, threads=1, **settings):
    return Run.start(preset, seed, {"population": POPULATION} | settings, Crew(threads))


def outcome(run):
    """Everything that two equal runs must share, bit for bit."""
    frame = run.frame()
    return run.step, run.digest, frame.history.tobytes(), frame.changes, run.settings.model_dump()


def outcome_after(preset, steps, threads=1, **settings):
    run = small_run(preset, threads=threads, **settings)
    run.advance(steps)
    return outcome(run)


def continued(path, steps):
    run = Run.load(path)
    run.advance(steps)
    return outcome(run)


def other_values(info, value):
    """The extremes of a setting, or all of its choices, without `value`."""
    return [other for other in info.extremes() if other != value]


def a_live_change(run):
    """A gentle change to the first live number that has an effect."""
    settings = run.settings
    for name, info in settings.describe().items():
        if info.live and info.kind is float and name not in settings.unavailable() and getattr(settings, name):
            return {name: (getattr(settings, name) + info.low) / 2}
    raise AssertionError("Every experiment needs a live setting for the window's sliders.")


def assert_healthy(run):
    """The state fits its layout, so it can be saved and opened, and the statistics can be drawn."""
    layout = run.experiment.layout(run.settings)
    assert run.state.keys() == layout.keys()
    assert run.state["cost"].shape == (run.settings.population,)
    for name, spec in layout.items():
        array = run.state[name]
        assert (array.shape, array.dtype) == (spec.shape, spec.dtype), name
        assert np.isfinite(array).all(), (name, run.settings)
        assert np.all((spec.low <= array) & (array <= spec.high)), (name, run.settings)
    history = run.frame().history
    assert history.shape == (run.last_step + 1, len(run.experiment.columns))
    assert (np.abs(history) < 1e100).all(), run.settings
