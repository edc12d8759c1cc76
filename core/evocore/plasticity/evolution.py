"""The plasticity experiment: learning parameters evolve under one of four schemes."""

from collections.abc import Mapping

import numpy as np

from evocore.kernels.crew import Crew
from evocore.model.experiment import ArraySpec, Rows, State, blank_state
from evocore.model.selection import DIVERGED_COST, selection_of
from evocore.plasticity.breeding import COLUMNS, SCHEMES, PlasticityRules, Record, evolve
from evocore.plasticity.kernels import Networks, stint_of
from evocore.plasticity.lives import circles_of
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import GENE_RANGES, GENES, LIFETIME, NOT_LIVED, PARAMETERS, PATTERNS_PER_YEAR


def rules_of(settings: PlasticitySettings) -> PlasticityRules:
    return PlasticityRules(
        SCHEMES.index(settings.scheme),
        selection_of(settings),
        circles_of(settings),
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
        return max(settings.population, 16) * _years_per_step(settings) * PATTERNS_PER_YEAR * 6e-9

    def layout(self, settings: PlasticitySettings) -> Mapping[str, ArraySpec]:
        n = settings.population
        return {
            "genes": ArraySpec((n, len(GENES)), np.float64, GENE_RANGES[:, 2], GENE_RANGES[:, 3]),
            "life": ArraySpec((n,), np.int64),
            "circle": ArraySpec((n, 3), np.float32, 0, 1.5),
            "weights": ArraySpec((n, PARAMETERS), np.float32),
            "velocity": ArraySpec((n, PARAMETERS), np.float32),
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
        networks = Networks(*(arrays[name] for name in Networks._fields))
        record = Record(*(arrays[name] for name in Record._fields))
        stint = stint_of(settings.population, _years_per_step(settings), crew.threads)
        rows = np.empty((count, len(COLUMNS)))
        crew.share_rounds(stint.blocks, count, evolve, networks, record, rules_of(settings), seed, step, stint, rows)
        return arrays, rows
