"""Where a run comes from: a preset's name, a settings file or a snapshot."""

import os
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

from evocore.base.errors import InputError, unknown_name
from evocore.base.files import AnyPath, read_text
from evocore.base.limits import MAX_SETTINGS_BYTES
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset, preset_of, presets
from evocore.model.presets import Preset
from evocore.runs.run import DEFAULT_SEED as DEFAULT_SEED
from evocore.runs.run import Run

_OPTIONS = ("seed", "steps", "threads")


class _Written(float):
    """A number that remembers its spelling: to TOML `10.000` is ten, and its writer may mean ten thousand."""

    def __init__(self, text: str) -> None:
        self.text = text.replace("_", "")


def open_source(
    source: AnyPath, seed: int | None = None, settings: Mapping[str, object] | None = None, crew: Crew | None = None
) -> Run:
    """A new run, or a snapshot's run with `settings` changed from its present step on. Raises `InputError`."""
    if not is_snapshot(source):
        chosen, overrides = read_recipe(source)
        return Run.start(chosen, DEFAULT_SEED if seed is None else seed, {**overrides, **(settings or {})}, crew)
    run = Run.load(source, crew)
    if seed not in (None, run.seed):
        raise InputError(f"{source} continues with its own seed, {run.seed}. Another seed needs a new run.")
    run.change(**(settings or {}))
    return run


def is_snapshot(source: AnyPath) -> bool:
    path = Path(source)
    if source in presets():
        return False
    return path.suffix.lower() == ".evo" or (os.path.isfile(path) and zipfile.is_zipfile(path))  # noqa: PTH113


def read_recipe(source: AnyPath) -> tuple[Preset, dict[str, object]]:
    """A preset and the settings that differ from it. Of a snapshot, those in force at its present step."""
    if is_snapshot(source):
        run = Run.load(source)
        return preset_of(run), {**run.settings.effective_differences(preset_of(run).settings)}
    name = os.fspath(source)
    if source in presets():
        return preset(name), {}
    if not os.path.exists(name) and not Path(name).suffix and Path(name).name == name:  # noqa: PTH110
        raise unknown_name("preset", name, presets())
    return _read_settings_file(source)


def _read_settings_file(path: AnyPath) -> tuple[Preset, dict[str, object]]:
    text = read_text(path, MAX_SETTINGS_BYTES).replace("\u00a0", " ")  # As pasted from a handout.
    try:
        values = tomllib.loads(text + "\n", parse_float=_Written)  # The last line too must end, to be numbered.
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Write one setting a line, with words in straight quotes and "
            'numbers with a point: selection = "tournament" or selected_fraction = 0.05'
        ) from None
    for key, value in values.items():
        if isinstance(value, dict):
            raise InputError(f"{path}: settings are top-level keys, so remove the heading [{key}].")
        if key in _OPTIONS:
            raise InputError(f"{path}: {key} is not a setting. Give it on the command line, as --{key}.")
    name = values.pop("preset", None)
    if not isinstance(name, str):
        raise InputError(f'{path} must name its preset at the top, like preset = "{next(iter(presets()))}".')
    try:
        described = preset(name).settings.describe()
        for key, value in values.items():
            if isinstance(value, _Written):
                values[key] = value.text if key in described and described[key].kind is int else float(value)
        settings = preset(name).settings.changed(values, Path(path).parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return preset(name), {key: getattr(settings, key) for key in values}
