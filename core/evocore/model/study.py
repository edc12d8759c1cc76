"""How one paper is reproduced: which runs it takes, what is kept of each, and which claims they put to the test."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Experiment, Progress, SettingsT
from evocore.model.frame import Frame
from evocore.model.presets import Condition
from evocore.model.replications import Replications
from evocore.model.verdicts import Claim


@dataclass(frozen=True)
class Study(ABC, Generic[SettingsT]):
    conditions: tuple[Condition, ...]
    reduced: str = ""
    """How it falls short of the full study, if it does."""

    @property
    def experiment(self) -> Experiment[Any]:
        return self.conditions[0].preset.experiment

    @abstractmethod
    def claims(self, replications: Replications) -> list[Claim]: ...

    def quick(self) -> Self:
        return self

    def measure(self, frame: Frame[SettingsT], crew: Crew, progress: Progress) -> Mapping[str, Array]:
        """What claims and figures need of a finished run, beside its statistics."""
        return {}

    def measuring_steps(self, settings: SettingsT) -> int:
        """About how many steps could be taken in the time that `measure` takes."""
        return 0

    def common_start(self, settings: SettingsT) -> SettingsT | None:
        """Conditions that get equal settings here agree in every bit until `has_parted`, and run that far only once."""
        return None

    def has_parted(self, stats: Mapping[str, float]) -> bool:
        """Asked of the last condition of those with a common start."""
        return True
