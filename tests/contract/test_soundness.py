"""Whatever the settings allow, and whatever state a file may hold, the run stays finite."""

import random
from contextlib import suppress

import numpy as np
import pytest

from contract.cases import PRESETS, assert_healthy, other_values, outcome, small_run
from evocore import Crew, InputError, Run
from evocore.model.catalogue import descriptors, presets

QUICK_STEP_SECONDS = 0.02


def _tiny(preset):
    return presets()[preset].settings.changed({"population": 3})


def _neighbours(settings, names=None):
    """The settings with one of them at an extreme, by (name, value)."""
    found = {}
    for name, info in settings.describe().items():
        for value in other_values(info, getattr(settings, name)) if names is None or name in names else ():
            with suppress(InputError):  # Unavailable here, or at odds with another setting.
                found[name, value] = settings.changed({name: value})
    return found


def _unlocked(before, after):
    """The extremes of the settings that a change makes available, and of those that they do."""
    found = _neighbours(after, before.unavailable().keys() - after.unavailable().keys())
    still_locked = before.unavailable().keys() & after.unavailable().keys()
    for settings in list(found.values()):
        found |= _neighbours(settings, still_locked - settings.unavailable().keys())
    return found


def _cheapest_extremes(experiment):
    """Each extreme once, in the preset where it costs least, switching on what it needs."""
    candidates = {}
    for name in (name for name, preset in presets().items() if preset.experiment is experiment):
        base = _tiny(name)
        for key, near in _neighbours(base).items():
            for extreme, settings in ({key: near} | _unlocked(base, near)).items():
                candidates.setdefault(extreme, []).append((name, settings))
    return {key: min(cases, key=lambda case: experiment.step_seconds(case[1])) for key, cases in candidates.items()}


@pytest.mark.parametrize("name", descriptors())
def test_every_setting_at_each_extreme_stays_finite(name):
    experiment = descriptors()[name].experiment
    extremes = _cheapest_extremes(experiment)
    assert {setting for setting, _ in extremes} == set(experiment.settings_type.model_fields)
    for preset, settings in extremes.values():
        run = Run.start(preset, 3, settings, Crew(1))
        run.advance(5 if experiment.step_seconds(settings) < QUICK_STEP_SECONDS else 0)
        assert_healthy(run)


@pytest.mark.parametrize("preset", PRESETS)
def test_extremes_together_stay_finite(preset):
    chooser, settings, experiment = random.Random(preset), _tiny(preset), presets()[preset].experiment
    for seed in range(10):
        for _ in range(4):
            nearby = _neighbours(settings).values()
            quick = [near for near in nearby if near.population < 50 and experiment.step_seconds(near) < 0.02]
            settings = chooser.choice(quick)
        run = Run.start(preset, seed, settings, Crew(1))
        run.advance(2)
        assert_healthy(run)


@pytest.mark.parametrize("population", [2, 3, 16, 17, 33])
@pytest.mark.parametrize("preset", PRESETS)
def test_any_population_size_works(preset, population):
    run = small_run(preset, population=population)
    run.advance(2)
    assert_healthy(run)


@pytest.mark.parametrize("preset", PRESETS)
def test_unavailable_settings_have_no_effect(preset):
    settings = _tiny(preset)
    runs = [Run.start(preset, 1, settings, Crew(1))]
    for name in settings.unavailable():
        for value in other_values(settings.describe()[name], getattr(settings, name)):
            with suppress(ValueError):
                moved = settings.model_validate(settings.model_dump() | {name: value})
                if moved.unavailable().keys() >= settings.unavailable().keys():
                    runs.append(Run.start(preset, 1, moved, Crew(1)))
    for run in runs:
        run.advance(2)
        assert outcome(run)[:3] == outcome(runs[0])[:3], run.settings.differences(settings)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sweep_and_a_restart_arrive_at_the_settings_that_were_asked_for(preset):
    """A sweep hands on every value, and a restart only those that differ."""
    settings = _tiny(preset)
    for near in _neighbours(settings).values():
        assert settings.changed(near.model_dump()) == near
        assert not near.effective_differences(settings.changed(near.effective_differences(settings)))


@pytest.mark.parametrize("preset", PRESETS)
def test_live_settings_leave_the_layout_alone(preset):
    settings, experiment = _tiny(preset), presets()[preset].experiment
    live = [name for name, info in settings.describe().items() if info.live]
    for near in _neighbours(settings, live).values():
        assert repr(experiment.layout(near)) == repr(experiment.layout(settings))


@pytest.mark.parametrize("preset", PRESETS)
def test_any_state_that_fits_the_layout_is_safe_to_advance(preset):
    run, generator = small_run(preset, population=5), np.random.default_rng(0)
    for share_high in (0, 0.5, 1):
        state = {}
        for name, spec in run.experiment.layout(run.settings).items():
            kind = np.finfo if np.issubdtype(spec.dtype, np.floating) else np.iinfo
            bounds = kind(np.uint8 if spec.dtype is np.bool_ else spec.dtype)
            low = bounds.min if np.all(spec.low == -np.inf) else spec.low
            high = bounds.max if np.all(spec.high == np.inf) else spec.high
            state[name] = np.where(generator.random(spec.shape) < share_high, high, low).astype(spec.dtype)
        after, rows = run.experiment.advance(state, run.settings, run.seed, 0, 2, run.crew)
        assert np.isfinite(rows).all()
        assert all(np.isfinite(array).all() for array in after.values())


@pytest.mark.parametrize("name", descriptors())
def test_an_experiment_describes_itself(name):
    experiment = descriptors()[name].experiment
    assert experiment.headline in experiment.columns
    assert len(set(experiment.columns)) == len(experiment.columns)
    assert not {"step", "branch", "preset", "seed", "version", "digest"} & set(experiment.columns)
    own = [preset for preset in presets().values() if preset.experiment is experiment]
    assert own
    for setting, info in own[0].settings.describe().items():
        assert info.label, setting
        assert info.help, setting
        assert info.kind not in (int, float) or info.low < info.high, setting
