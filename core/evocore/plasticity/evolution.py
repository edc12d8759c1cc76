"""The plasticity experiment: learning parameters evolve under one of four schemes."""

from collections.abc import Mapping

import numpy as np

from evocore.kernels.crew import Crew
from evocore.kernels.maths import log
from evocore.model.experiment import Array, ArraySpec, Rows, State, blank_state
from evocore.model.genes import with_first_ranges
from evocore.model.selection import DIVERGED_COST, selection_of
from evocore.plasticity.breeding import COLUMNS, SCHEMES, PlasticityRules, Record, evolve
from evocore.plasticity.kernels import Networks, stint_of
from evocore.plasticity.lives import world_of
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import (
    GENE_RANGES,
    HEAD_START,
    LIFETIME,
    NOT_LIVED,
    PAPER_UNITS,
    PATTERNS_PER_YEAR,
    PER_UNIT,
)


def gene_ranges(settings: PlasticitySettings) -> Array:
    ranges = with_first_ranges(GENE_RANGES, HEAD_START if settings.head_start else {})
    if not settings.evolve_size:
        return ranges
    first, most = min(settings.first_units, settings.hidden_units), settings.hidden_units
    first_gene, last_gene = ((log(units) - log(1)) / log(10) for units in (first, most))
    return np.vstack([ranges, [0, first_gene, 0, last_gene]])


def units_in(state: State) -> Array:
    """Each network's number of hidden units, which a state holds only where that is a gene."""
    count, width = state["weights"].shape
    return state["units"] if "units" in state else np.full(count, width // PER_UNIT, np.int32)


def rules_of(settings: PlasticitySettings) -> PlasticityRules:
    return PlasticityRules(
        SCHEMES.index(settings.scheme),
        selection_of(settings),
        gene_ranges(settings),
        settings.parent_contest,
        settings.gene_mutation_rate,
        settings.gene_mutation_size,
        settings.age_dependent,
        settings.single_rate,
        settings.mastery_errors,
        settings.old_age,
        settings.old_age_deaths,
    )


def _years_per_step(settings: PlasticitySettings) -> int:
    return 1 if settings.scheme == "ss" else LIFETIME


class Plasticity:
    __slots__ = ()  # Every frame refers to the one instance, so nothing may be set on it.

    name = "plasticity"
    title = "Age-dependent plasticity"
    citation = (
        "Bullinaria, J. A. (2005). Evolved age dependent plasticity improves neural network performance. "
        "Fifth International Conference on Hybrid Intelligent Systems."
    )
    settings_type = PlasticitySettings
    columns: tuple[str, ...] = COLUMNS
    headline = "error_mean"

    def step_name(self, settings: PlasticitySettings) -> str:
        return "year" if settings.scheme == "ss" else "generation"

    def step_seconds(self, settings: PlasticitySettings) -> float:
        size = (settings.hidden_units + 6) / (PAPER_UNITS + 6)
        return max(settings.population, 16) * _years_per_step(settings) * PATTERNS_PER_YEAR * 6e-9 * size

    def layout(self, settings: PlasticitySettings) -> Mapping[str, ArraySpec]:
        n, width, ranges = settings.population, PER_UNIT * settings.hidden_units + 1, gene_ranges(settings)
        sizes = {"units": ArraySpec((n,), np.int32, 1, settings.hidden_units)} if settings.evolve_size else {}
        return sizes | {
            "genes": ArraySpec((n, len(ranges)), np.float64, ranges[:, 2], ranges[:, 3]),
            "life": ArraySpec((n,), np.int64),
            "circle": ArraySpec((n, 3), np.float32, np.array([0, 0, -1.5]), 1.5),
            "weights": ArraySpec((n, width), np.float32),
            "velocity": ArraySpec((n, width), np.float32),
            "age": ArraySpec((n,), np.int32, 1, 2**30),
            "diverged": ArraySpec((n,), np.bool_, 0, 1),
            "errors": ArraySpec((n,), np.int32, 0, PATTERNS_PER_YEAR),
            "errors_by_age": ArraySpec((n, LIFETIME), np.int16, NOT_LIVED, PATTERNS_PER_YEAR),
            "cost": ArraySpec((n,), np.float64, 0, DIVERGED_COST),
            "stage": ArraySpec((), np.int32, 1, 2),
            "window": ArraySpec((), np.int32, 1, LIFETIME),
        }

    def begin(self, settings: PlasticitySettings, seed: int, crew: Crew) -> tuple[State, Rows]:
        one = np.array(1, np.int32)
        return self.advance(
            blank_state(self.layout(settings)) | {"stage": one, "window": one}, settings, seed, -1, 1, crew
        )

    def advance(
        self, state: State, settings: PlasticitySettings, seed: int, step: int, count: int, crew: Crew
    ) -> tuple[State, Rows]:
        arrays = {name: np.array(array, order="C") for name, array in state.items()}
        own = {name: arrays[name] for name in Networks._fields if name not in ("units", "world")}
        networks = Networks(**own, units=units_in(arrays), world=world_of(settings))
        record = Record(*(arrays[name] for name in Record._fields))
        stint = stint_of(networks, _years_per_step(settings), crew.threads)
        rows = np.empty((count, len(COLUMNS)))
        crew.share_rounds(stint.blocks, count, evolve, networks, record, rules_of(settings), seed, step, stint, rows)
        return arrays, rows
