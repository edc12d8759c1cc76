"""Opening the window. Qt is imported only once it is known that it can start."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from evocore.base.files import AnyPath
from evocore.base.limits import MAX_SEED, MAX_STEPS, whole_number
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset as find_preset
from evocore.model.catalogue import presets
from evocore.model.experiment import Experiment
from evocore.runs.authors import personal_seed
from evocore.runs.run import Run
from evocore.runs.snapshot.reading import read_snapshot
from evocore.runs.sources import DEFAULT_SEED, is_snapshot, read_recipe
from evogui.display import prepare_display
from evogui.services.preferences import read_preferences
from evogui.services.stamp import Stamp

_Beginning = tuple[Experiment[Any], Callable[[Crew], Run]]


def launch(
    snapshot: AnyPath | None = None,
    preset: str | None = None,
    seed: int | None = None,
    play: bool = False,
    projector: bool = False,
    steps: int | None = None,
    screenshot: AnyPath | None = None,
    manual: str | None = None,
) -> int:
    """Show the window until it is closed, and return the exit status. Raises `InputError` or `SaveError`.

    With `steps`, it takes that many flat out. With `screenshot`, it then writes a picture of itself and closes.
    With `manual`, that page of it is shown too, and is what the picture is of.
    """
    saved_in = Stamp(Path(snapshot)) if snapshot is not None and is_snapshot(snapshot) else None
    experiment, make_run = _restorer(Path(snapshot)) if snapshot and saved_in else _starter(snapshot, preset, seed)
    steps = whole_number("steps", steps or 0, 0, MAX_STEPS)
    if manual is not None:
        from evogui.window.help.manual import place_named  # Markdown is slow to import.

        place_named(manual)
    prepare_display(screen_needed=screenshot is None)
    from evogui.window.opening import Opening, show_window

    return show_window(Opening(experiment, make_run, saved_in, play, projector, steps, screenshot, seed, manual))


def _restorer(path: Path) -> _Beginning:
    snapshot = read_snapshot(path)
    return snapshot.experiment, lambda crew: Run(snapshot, crew)


def _starter(settings_file: AnyPath | None, preset: str | None, seed: int | None) -> _Beginning:
    chosen = find_preset(next(iter(presets())) if preset is None else preset)
    chosen, settings = (chosen, {}) if settings_file is None else read_recipe(settings_file)
    usual = personal_seed(name) if (name := read_preferences().name) else DEFAULT_SEED
    checked_seed = whole_number("seed", usual if seed is None else seed, 0, MAX_SEED)
    return chosen.experiment, lambda crew: Run.start(chosen, checked_seed, settings, crew)
