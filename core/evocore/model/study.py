"""How one paper is reproduced: which runs it takes, what is kept of each, and which claims they put to the test."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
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

    def judged(self, replications: Replications) -> list[Claim]:
        """The `claims`, with those marked that the first populations reproduce already."""
        own = (each.name for each in self.conditions)
        first = Replications({name: [run.at_start() for run in replications[name]] for name in own})
        return [
            replace(claim, built_in=claim.evolves and at_start.verdict == "reproduced")
            for claim, at_start in zip(self.claims(replications), self.claims(first), strict=True)
        ]

    def assuming(self, changes: Mapping[str, object]) -> Self:
        """With these settings in each condition that has a use for them and does not set them. Raises `InputError`."""

        def assumed(condition: Condition) -> Condition:
            settings = condition.settings
            asked: dict[str, object] = {}
            own = {name: value for name, value in changes.items() if name not in condition.changes}
            while usable := own.keys() - asked.keys() - settings.unavailable().keys():  # One may bring in another.
                asked |= {name: own[name] for name in own if name in usable}
                settings = condition.settings.changed(asked)
            values = {name: getattr(settings, name) for name in asked}
            return replace(condition, changes={**condition.changes, **values})

        return replace(self, conditions=tuple(map(assumed, self.conditions)))

    def quick(self) -> Self:
        """It also measures the first populations, which need no precision."""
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
