"""What a paper reports for some settings, and how those settings depart from its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic

from evocore.model.experiment import SettingsT
from evocore.model.settings import Settings, Value


@dataclass(frozen=True)
class Published:
    """The paper's experiment that is nearest to some settings."""

    source: str
    """Where in the paper it is."""
    finding: str
    values: Mapping[str, float] = field(default_factory=dict)
    """Final values, by the name of the statistic."""
    varied: tuple[str, ...] = ()
    """Settings that the paper itself changed for this experiment, to just these values."""
    steps: int | None = None
    """How long it ran, if the paper says."""
    words: Mapping[str, str] = field(default_factory=dict)
    """What it says of a statistic for which it gives no number."""

    def departures(self, settings: Settings) -> dict[str, Value]:
        """The paper's value of each setting that it states and that has another value here."""
        ignored = {*self.varied, *settings.unavailable()}
        return {
            name: info.paper
            for name, info in settings.describe().items()
            if info.paper is not None and name not in ignored and getattr(settings, name) != info.paper
        }


@dataclass(frozen=True, eq=False)
class Paper(Generic[SettingsT]):
    published: Callable[[SettingsT], Published]
    measures: Mapping[str, str]
    """The statistics that it speaks of, each with its name in words."""

    def marks(self, settings: SettingsT) -> Mapping[str, float]:
        """Its final values by statistic; none if it did not run these settings."""
        nearest = self.published(settings)
        return {} if nearest.departures(settings) else nearest.values
