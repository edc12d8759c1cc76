"""Named starting points, and departures from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from evocore.model.experiment import Experiment
from evocore.model.settings import Settings, Value

BEYOND, DESCRIBED = "Beyond the papers", "Systems that the papers describe"
"""Groups of presets."""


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
    order: int = 1000
    """Its place in the menu."""
    has_example: bool = True
    """A precomputed run of it is shipped."""
    group: str = ""
    """Its heading in the menu; by default the title of its experiment."""


@dataclass(frozen=True)
class Condition:
    """A run that is fully described but for its seed."""

    name: str
    preset: Preset
    steps: int
    changes: Mapping[str, Value] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return self.preset.settings.changed(self.changes)

    def command(self, seed: int) -> str:
        """The command that gives the same run."""
        return f"evogui run {self.preset.name} --seed {seed} --steps {self.steps}{set_options(self.changes)}"


def set_options(changes: Mapping[str, Value]) -> str:
    return "".join(f" --set {name}={_typed(value)}" for name, value in changes.items())


def _typed(value: Value) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f'"{text}"' if " " in text else text


def whole(name: str, preset: Preset, **changes: Value) -> Condition:
    """The preset's whole length."""
    return Condition(name, preset, preset.steps, changes)
