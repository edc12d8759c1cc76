"""The settings of the plasticity experiment."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal, Self

from pydantic import model_validator

from evocore.model import evolving_settings as shared
from evocore.model.settings import SettingInfo, Settings, Value, setting
from evocore.plasticity.task import LIFETIME, MOST_UNITS, PAPER_UNITS, PATTERNS_PER_YEAR
from evocore.plasticity.worlds.painting import HEART, Painting
from evocore.plasticity.worlds.points import MOONS, Points

WORLD = (
    *("boundary", "painting", "points", "radius_min", "radius_max", "centre_margin"),
    *("input_grid", "label_noise", "change_age", "change_rate"),
)
"""The settings that say what there is to learn."""


# fmt: off
class PlasticitySettings(Settings):
    gene_mutation_rate: float = setting(
        1.0, "Gene mutation rate", "The chance that each of a child's genes mutates.",
        low=0, high=1, log_from=1e-3, live=True, place="main",
    )
    gene_mutation_size: float = shared.gene_mutation_size(0.3, "main")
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
        12, "Maximum performance",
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
    radius_min: float = setting(0.3, "Smallest radius", "Circles are at least this large.", low=0, high=1.5)
    radius_max: float = setting(0.5, "Largest radius", "Circles are at most this large.", low=0, high=1.5)
    centre_margin: float = setting(
        0.25, "Centre margin", "Circles' centres keep this far from the edges of the square.", low=0, high=0.5,
    )
    centred: bool = setting(
        True, "Centred inputs", "A network sees the unit square from −0.5 to 0.5, and otherwise from 0 to 1.",
        formerly=False,
    )
    head_start: bool = shared.head_start("more", "every s(t) falls, and momentum and decay are negligible")
    hidden_units: int = setting(
        PAPER_UNITS, "Hidden units", "How many hidden units each network has; with evolve_size, the most allowed.",
        low=1, high=MOST_UNITS, paper=PAPER_UNITS,
    )

    boundary: Literal["circle", "half-plane", "ring", "checkerboard", "painted", "points"] = setting(
        "circle", "Boundary",
        "What each life has to learn: a random circle, half-plane, ring or checkerboard, your painting, or your "
        "table of points. The radii also size rings and a checkerboard's squares.",
        paper="circle", live=True, place="beyond",
    )
    painting: Painting = setting(
        Painting(HEART), "Painting", "The cells of the square that are inside. Giving one sets boundary to painted.",
        live=True, place="beyond",
    )
    points: Points = setting(
        Points(MOONS), "Points", "The table from which patterns are drawn. Giving one sets boundary to points.",
        live=True, place="beyond",
    )
    input_grid: int = setting(
        0, "Grid of inputs",
        "Patterns come from a grid of so many points a side, so that a boundary has room to pass between them. 0 is "
        "the paper's continuous square.",
        low=0, high=1000, log_from=1, paper=0, live=True, place="beyond",
    )
    label_noise: float = setting(
        0.0, "Label noise",
        "The chance that a pattern is taught with the wrong label. Errors are still counted against the true one.",
        low=0, high=0.5, log_from=1e-3, paper=0.0, live=True, place="beyond",
    )
    change_age: int = setting(
        0, "World changes at age",
        "At this age a network's boundary is drawn anew; a painting's or a table's labels are swapped. 0 is never.",
        low=0, high=LIFETIME - 1, paper=0, live=True, place="beyond",
    )
    change_rate: float = setting(
        0.0, "Yearly chance of change", "The chance that the world changes so in each year of a life.",
        low=0, high=1, log_from=1e-3, paper=0.0, live=True, place="beyond",
    )
    evolve_size: bool = setting(
        False, "Evolve the size",
        "The number of hidden units is a gene, which is inherited and mutates like the others. The paper mentions it.",
        paper=False, place="beyond",
    )
    first_units: int = setting(
        4, "First size", "The first networks have from one to this many hidden units, within the most allowed.",
        low=1, high=MOST_UNITS, place="beyond",
    )
    # fmt: on

    @model_validator(mode="after")
    def _radii_in_order(self) -> Self:
        if self.radius_min > self.radius_max:
            raise ValueError("radius_min must not exceed radius_max.")
        return self

    @property
    def origin(self) -> float:
        """Where in the unit square a network's inputs are zero, in x and in y."""
        return 0.5 * self.centred

    def describe(self) -> Mapping[str, SettingInfo]:
        described = dict(super().describe())
        if self.evolve_size:
            described["hidden_units"] = replace(described["hidden_units"], label="Most hidden units", place="main")
            described["first_units"] = replace(described["first_units"], place="more")
            described["age_dependent"] = replace(described["age_dependent"], place="more")
        return described

    def implied(self, changes: Mapping[str, object]) -> Mapping[str, Value]:
        if "points" in changes:
            return {"boundary": "points"}
        return {"boundary": "painted"} if "painting" in changes else {}

    def paper_overrides(self) -> Mapping[str, Value | None]:
        variant: dict[str, Value | None] = {"scheme": self.scheme, "age_dependent": self.age_dependent}
        if self.single_rate:
            variant |= {"scheme": "g1", "age_dependent": False}
        if self.scheme == "ss":
            variant |= {"selection": "tournament", "tournament_size": 2, "selected_fraction": 0.9}
        if self.evolve_size:
            variant |= {"evolve_size": True, "hidden_units": None}
        return variant

    def left_out(self) -> Collection[str]:
        return {"old_age", "old_age_deaths", "mastery_errors"} & self.unavailable().keys() if self.evolve_size else ()

    def unavailable(self) -> Mapping[str, str]:
        reasons = shared.unavailable(self.selection)
        if self.selection == "none":
            reasons["parent_contest"] = "without selection, parents are drawn at random."
        if self.scheme != "ss":
            reasons |= dict.fromkeys(("old_age", "old_age_deaths"), "only the steady state (scheme = ss) has old age.")
        if self.scheme in ("ss", "g1"):
            reasons["mastery_errors"] = "only the two-stage schemes (g1g1, g1g2) use it."
        if self.boundary != "painted":
            reasons["painting"] = "it needs boundary = painted."
        if self.boundary != "points":
            reasons["points"] = "it needs boundary = points."
        else:
            reasons["input_grid"] = "the table has its own points."
        if not self.evolve_size:
            reasons["first_units"] = "it needs evolve_size."
        return reasons
