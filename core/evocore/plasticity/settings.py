"""The settings of the plasticity experiment."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import model_validator

from evocore.model import evolving_settings as shared
from evocore.model.settings import Settings, Value, setting
from evocore.plasticity.task import LIFETIME, PATTERNS_PER_YEAR


# fmt: off
class PlasticitySettings(Settings):
    gene_mutation_rate: float = setting(
        1.0, "Gene mutation rate", "The chance that each of a child's genes mutates.",
        low=0, high=1, log_from=1e-3, live=True, place="main",
    )
    gene_mutation_size: float = shared.gene_mutation_size("main")
    selection: shared.SelectionRule = shared.selection()
    selected_fraction: float = shared.selected_fraction(0.5)
    age_dependent: bool = setting(
        True, "Age-dependent plasticity",
        "Every learning rate is scaled by s(t) = β + (1 − β)·exp(−t/τ), and β and τ evolve. The paper runs both ways.",
        paper=True, place="main",
    )

    population: int = shared.population(200)
    tournament_size: int = shared.tournament_size()
    scheme: Literal["ss", "g1", "g1g1", "g1g2"] = setting(
        "g1", "Scheme",
        "Steady state (ss); generations judged on their last year (g1); or that, and later on ever more years (g1g1) "
        "or on the time taken to learn (g1g2).",
        paper="g1",
    )
    single_rate: bool = setting(
        False, "Single learning rate", "The paper's control: all four parts of a network share one rate.", paper=False,
    )
    parent_contest: int = setting(
        1, "Parent contest", "Each parent is the fittest of this many selected networks, drawn at random.",
        low=1, high=50, live=True,
    )
    mastery_errors: int = setting(
        24, "Maximum performance",
        "A year with at most this many errors counts as maximum performance. The paper's is zero errors, but too few "
        "of our networks reach that for the second stage ever to begin.",
        low=0, high=PATTERNS_PER_YEAR, log_from=1, paper=0, live=True,
    )
    old_age: int = setting(
        30, "Old age", "Networks older than this may die of old age.", low=0, high=LIFETIME, paper=30, live=True,
    )
    old_age_deaths: float = setting(
        0.2, "Deaths of old age", "The chance that an old network dies each year.", low=0, high=1, paper=0.2, live=True,
    )
    radius_min: float = setting(0.2, "Smallest radius", "Circles are at least this large.", low=0, high=1.5)
    radius_max: float = setting(0.6, "Largest radius", "Circles are at most this large.", low=0, high=1.5)
    centre_margin: float = setting(
        0.0, "Centre margin", "Circles' centres keep this far from the edges of the square.", low=0, high=0.5,
    )
    # fmt: on

    @model_validator(mode="after")
    def _radii_in_order(self) -> Self:
        if self.radius_min > self.radius_max:
            raise ValueError("radius_min must not exceed radius_max.")
        return self

    def paper_overrides(self) -> Mapping[str, Value | None]:
        variant: dict[str, Value | None] = {"scheme": self.scheme, "age_dependent": self.age_dependent}
        if self.single_rate:
            variant |= {"scheme": "g1", "age_dependent": False}
        if self.scheme == "ss":
            variant |= {"selection": "tournament", "tournament_size": 2, "selected_fraction": 0.9}
        return variant

    def unavailable(self) -> Mapping[str, str]:
        reasons = shared.unavailable(self.selection)
        if self.selection == "none":
            reasons["parent_contest"] = "without selection, parents are drawn at random."
        if self.scheme != "ss":
            reasons |= dict.fromkeys(("old_age", "old_age_deaths"), "only the steady state (scheme = ss) has old age.")
        if self.scheme in ("ss", "g1"):
            reasons["mastery_errors"] = "only the two-stage schemes (g1g1, g1g2) use it."
        return reasons
