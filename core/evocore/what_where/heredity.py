"""What a What/Where network inherits, and from whom."""

from collections.abc import Sequence

import numpy as np

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Rows, State
from evocore.model.heredity import Diary, Genes, Heredity, Kind, Measure
from evocore.model.selection import Selection, selection_of
from evocore.what_where.breeding import BETA, RANGE, RATE, TAU, Pages, match
from evocore.what_where.evolution import WhatWhere, rules_of
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import INPUTS, OUTPUTS, WEIGHTS_PER_UNIT, WHAT, WHERE

_KINDS = tuple(Kind(name, f"units_{name.lower()}") for name in ("What", "Where", "Both"))
_SIGNS = Kind("inhibitory", "inhibitory"), Kind("excitatory", "excitatory")
_EXPERIMENT = WhatWhere()


class WhatWhereHeredity(Heredity[WhatWhereSettings]):
    mutation_settings = (
        *("architecture_mutation_rate", "weight_mutation_rate", "gene_mutation_size", "duplication_rate"),
        *("place_mutation_rate", "sign_mutation_rate"),
    )

    def genes(self, settings: WhatWhereSettings) -> Sequence[Genes]:
        sizes = {name: spec.shape[-1] for name, spec in _EXPERIMENT.layout(settings).items()}
        units = sizes["architecture"]
        found = [Genes("Architecture", "architecture", np.arange(units), "hidden unit", kinds=_KINDS)]
        inward, outward = np.split(np.arange(WEIGHTS_PER_UNIT * units), [INPUTS * units])
        by_unit = np.vstack([inward.reshape(-1, units), outward.reshape(units, -1).T])
        if "places" in sizes:
            found = [Genes("Coordinates", "places", np.arange(2 * (units + OUTPUTS)).reshape(-1, 2).T, "unit")]
        if "signs" in sizes:
            found.append(Genes("Signs", "signs", by_unit, "hidden unit", kinds=_SIGNS))
        if "centres" in sizes:
            found.append(Genes("Centres", "centres", by_unit, "hidden unit"))
        if "genes" in sizes:
            names = {RATE: "learning rate"}
            names |= {} if settings.inherits_weights else {RANGE: "initial range"}
            names |= {BETA: "β", TAU: "τ"} if settings.age_dependent else {}
            places, labels = np.array(list(names)), list(names.values())
            found.append(Genes("Learning genes", "genes", places, names=labels, logarithmic=True, blended=True))
        if "weights" in sizes:
            source = "learned" if settings.weights == "lamarckian" else ""
            found.append(Genes("Weights", "weights", by_unit, "hidden unit", passed_on=source))
            if "biases" in sizes:
                places, start = np.arange(sizes["biases"]), sizes["weights"]
                found.append(Genes("Biases", "biases", places, "bias", passed_on=source, passed_on_from=start))
        return found

    def measures(self, settings: WhatWhereSettings) -> Sequence[Measure]:
        return Measure("What error", "errors", WHAT, "error_what"), Measure(
            "Where error", "errors", WHERE, "error_where"
        )

    def selection(self, settings: WhatWhereSettings) -> Selection:
        return selection_of(settings)

    def parents(self, state: State, settings: WhatWhereSettings, seed: int, step: int) -> Array:
        rules = rules_of(settings)
        return match(np.array(state["cost"]), rules.selection, rules.recombination, seed, step + 1)

    def advance_with_diary(
        self, state: State, settings: WhatWhereSettings, seed: int, step: int, crew: Crew, diary: Diary
    ) -> tuple[State, Rows] | None:
        if settings.learns or not diary.arrays.keys() <= set(Pages._fields):
            return None
        pages = Pages.blank()._replace(parents=diary.parents, **diary.arrays)
        return _EXPERIMENT.advance(state, settings, seed, step, len(diary.parents), crew, pages)
