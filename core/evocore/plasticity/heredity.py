"""What a plasticity network inherits, and from whom."""

from collections.abc import Sequence

import numpy as np

from evocore.model.experiment import Array, State
from evocore.model.heredity import Genes, Heredity, Measure
from evocore.model.selection import Selection, selection_of
from evocore.plasticity.breeding import match
from evocore.plasticity.evolution import rules_of
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import BETA, ETA, GENES, SIZE, TAU

_SYMBOLS = {"eta": "η", "beta": "β", "tau": "τ"}


def _label(gene: str) -> str:
    stem, _, part = gene.partition("_")
    return f"{_SYMBOLS.get(stem, stem)} {part.upper()}".strip()


class PlasticityHeredity(Heredity[PlasticitySettings]):
    mutation_settings = ("gene_mutation_rate",)

    def genes(self, settings: PlasticitySettings) -> Sequence[Genes]:
        names = dict(enumerate(map(_label, GENES)))
        if settings.single_rate:
            names = {ETA: "η"} | {place: name for place, name in names.items() if not ETA <= place < ETA + 4}
        if not settings.age_dependent:
            del names[BETA], names[TAU]
        places, labels = np.array(list(names)), list(names.values())
        learning = Genes("Learning genes", "genes", places, names=labels, logarithmic=True, blended=True)
        size = Genes("Size", "genes", np.array([SIZE]), names=["hidden units"], logarithmic=True, blended=True)
        return [size, learning] if settings.evolve_size else [learning]

    def measures(self, settings: PlasticitySettings) -> Sequence[Measure]:
        return [Measure("Errors in the last year", "errors", statistic="error_mean")]

    def selection(self, settings: PlasticitySettings) -> Selection:
        return selection_of(settings)

    def parents(self, state: State, settings: PlasticitySettings, seed: int, step: int) -> Array:
        return match(np.array(state["cost"]), np.array(state["age"]), rules_of(settings), seed, step + 1)

    def ages(self, state: State, settings: PlasticitySettings) -> Array | None:
        return state["age"] if settings.scheme == "ss" else None
