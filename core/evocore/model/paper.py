"""What a paper reports for some settings, and how those settings depart from its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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

    def marks(self, settings: Settings) -> Mapping[str, float]:
        """`values`, or none if the paper did not run these settings."""
        return {} if self.departures(settings) else self.values
