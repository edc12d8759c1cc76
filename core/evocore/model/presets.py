"""Named starting points, read from `evodata/presets`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from evocore.base.errors import unknown_name
from evocore.model.catalogue import EXPERIMENTS
from evocore.model.experiment import Experiment
from evocore.model.settings import Settings


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    description: str
    experiment: Experiment[Any]
    settings: Settings
    steps: int
    """The length of the whole experiment."""
    pace: float
    """Steps a second at which a person can follow it."""
    order: int


def read_preset(name: str, text: str) -> Preset:
    fields = tomllib.loads(text)
    experiment = EXPERIMENTS[fields.pop("experiment")]
    settings = experiment.settings_type(**fields.pop("settings", {}))
    return Preset(name, experiment=experiment, settings=settings, **fields)


@cache
def presets() -> dict[str, Preset]:
    """All presets by name, in teaching order."""
    found = [
        read_preset(file.name.removesuffix(".toml"), file.read_text("utf-8"))
        for file in (files("evodata") / "presets").iterdir()
        if file.name.endswith(".toml")
    ]
    return {found_preset.name: found_preset for found_preset in sorted(found, key=lambda each: each.order)}


def preset(name: str) -> Preset:
    if name not in presets():
        raise unknown_name("preset", name, presets())
    return presets()[name]
