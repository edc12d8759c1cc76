"""Which runs a reproduction consists of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from evocore.base.limits import MAX_SEED, whole_number
from evocore.model.presets import preset
from evocore.model.settings import Settings, Value
from evocore.plasticity.published import SCHEME_NAMES
from evocore.what_where.claims import DESIGNS, FIXED_WEIGHT_MUTATION_RATES, WITH_MARGIN
from evocore.what_where.published import TOTAL_BY_MUTATION_RATE

REPLICATIONS = 10
CIRCLES = 100
SINGLE_RATE_GENERATIONS = 200


@dataclass(frozen=True)
class Condition:
    name: str
    preset: str
    steps: int
    changes: Mapping[str, Value] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return preset(self.preset).settings.changed(self.changes)

    @property
    def experiment(self) -> str:
        return preset(self.preset).experiment.name

    def command(self, seed: int) -> str:
        """The command that gives the same run."""
        changes = "".join(f" --set {name}={str(value).lower()}" for name, value in self.changes.items())
        return f"evogui run {self.preset} --seed {seed} --steps {self.steps}{changes}"


@dataclass(frozen=True)
class Plan:
    """Every condition is run on the same consecutive seeds, so that comparisons are paired."""

    conditions: tuple[Condition, ...]
    first_seed: int = 1
    replications: int = REPLICATIONS
    circles: int = CIRCLES
    """How many fresh circles each evolved plasticity network is tested on."""
    reduced: str = ""
    """How it falls short of the full plan; empty for that plan itself."""

    def __post_init__(self) -> None:
        whole_number("seed", self.first_seed, 0, MAX_SEED - self.replications + 1)

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.replications)

    def description(self) -> dict[str, object]:
        """All that the results depend on."""
        return {
            "command": "reproduce",
            "quick": bool(self.reduced),
            "seed": self.first_seed,
            "replications": self.replications,
            "circles": self.circles,
            "conditions": {
                condition.name: {"steps": condition.steps, **condition.settings.model_dump()}
                for condition in self.conditions
            },
        }


def _whole(name: str, preset_name: str, **changes: Value) -> Condition:
    return Condition(name, preset_name, preset(preset_name).steps, changes)


def conditions() -> tuple[Condition, ...]:
    weights, fixed, learning = "what-where-weights", "what-where-fixed", "what-where-learning"
    hand_made = [
        Condition(name, learning, 0, {"architecture": "fixed", "design_what": what, "design_where": where})
        for name, (what, where) in DESIGNS.items()
    ]
    single_rate = {"age_dependent": False, "single_rate": True}
    return (
        _whole(weights, weights),
        *(_whole(f"{weights}-{rate}", weights, architecture_mutation_rate=rate) for rate in TOTAL_BY_MUTATION_RATE),
        _whole(fixed, fixed),
        *(_whole(f"{fixed}-{rate}", fixed, weight_mutation_rate=rate) for rate in FIXED_WEIGHT_MUTATION_RATES),
        _whole(learning, learning),
        _whole(WITH_MARGIN, learning, target_margin=0.05),
        *hand_made,
        *(_whole(f"plasticity-{key}-constant", f"plasticity-{key}", age_dependent=False) for key in SCHEME_NAMES),
        *(_whole(f"plasticity-{key}", f"plasticity-{key}") for key in SCHEME_NAMES),
        Condition("plasticity-single-rate", "plasticity-g1", SINGLE_RATE_GENERATIONS, single_rate),
    )


def full_plan(seed: int = 1) -> Plan:
    return Plan(conditions(), seed)


def quick_plan(seed: int = 1) -> Plan:
    shortened = tuple(
        replace(condition, steps=condition.steps // 2) if condition.experiment == "plasticity" else condition
        for condition in conditions()
    )
    reduced = "3 replications instead of 10; plasticity evolves half as long and is tested on 10 circles, not 100"
    return Plan(shortened, seed, replications=3, circles=10, reduced=reduced)
