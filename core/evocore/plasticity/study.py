"""The runs that reproduce Bullinaria (2005)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Progress
from evocore.model.frame import Frame
from evocore.model.presets import Condition, whole
from evocore.model.replications import Replications
from evocore.model.study import Study
from evocore.model.verdicts import Claim
from evocore.plasticity import presets
from evocore.plasticity.claims import SINGLE, SIZE, SIZE_DRIFT, claims
from evocore.plasticity.evaluation import evaluate
from evocore.plasticity.presets import G1, G1G1, G1G2, SS
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import LIFETIME


@dataclass(frozen=True)
class PlasticityStudy(Study[PlasticitySettings]):
    circles: int = 100
    """How many fresh circles each evolved network is tested on."""

    def claims(self, replications: Replications) -> list[Claim]:
        return claims(replications)

    def quick(self) -> Self:
        halved = tuple(replace(each, steps=each.steps // 2) for each in self.conditions)
        circles = min(self.circles, 10)
        reduced = f"plasticity evolves half as long and is tested on {circles} circles, not {self.circles}"
        return replace(self, conditions=halved, circles=circles, reduced=reduced)

    def measure(self, frame: Frame[PlasticitySettings], crew: Crew, progress: Progress) -> Mapping[str, Array]:
        if frame.settings.evolve_size:  # Its claim needs only the statistics.
            return {}
        tested = evaluate(frame.state, frame.settings, frame.seed, self.circles, crew, progress)
        return {name: frame.state[name] for name in ("genes", "errors_by_age", "circle")} | tested.curves

    def measuring_steps(self, settings: PlasticitySettings) -> int:
        return 0 if settings.evolve_size else self.circles * (LIFETIME if settings.scheme == "ss" else 1)

    def common_start(self, settings: PlasticitySettings) -> PlasticitySettings | None:
        return None if settings.scheme == "ss" else settings.changed({"scheme": "g1"})

    def has_parted(self, stats: Mapping[str, float]) -> bool:
        return stats["stage"] == 2


_SCHEMES = (SS, G1, G1G1, G1G2)
WITHOUT_PLASTICITY = [whole(f"{each.name}-constant", each, age_dependent=False) for each in _SCHEMES]
STUDY = PlasticityStudy(
    (
        *WITHOUT_PLASTICITY,
        *(whole(each.name, each) for each in _SCHEMES),
        Condition(SINGLE, G1, 200, {"age_dependent": False, "single_rate": True}),
        Condition(SIZE, presets.SIZE, 200, {"population": 48}),
        Condition(SIZE_DRIFT, presets.SIZE, 200, {"population": 48, "selection": "none"}),
    )
)
