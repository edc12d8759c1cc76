"""Plasticity networks, for other programs."""

import numpy as np
from numpy.typing import ArrayLike

from evocore.kernels.crew import Crew
from evocore.model.frame import Frame
from evocore.model.individuals import Individuals
from evocore.plasticity.evolution import units_in
from evocore.plasticity.inspection import Individual, layers_of
from evocore.plasticity.task import DECAY, ETA, GENES, HB, HO, IH, MOMENTUM, OB, SIZE


def _traits(frame: Frame) -> dict[str, ArrayLike]:
    state = frame.state
    return {
        **{name: state[name] for name in ("errors", "age", "diverged")},
        **dict(zip(GENES, 10 ** state["genes"].T[:SIZE], strict=True)),
        **dict(zip(("circle_x", "circle_y", "circle_radius"), state["circle"].T, strict=True)),
        "units_hidden": units_in(state),
    }


def _network(frame: Frame, index: int, crew: Crew) -> dict[str, ArrayLike]:
    """Its errors were made while it learned, so the whole of its last year goes with it."""
    individual = Individual.of(frame, index)
    year, genes, units = individual.last_year(crew), 10**individual.genes, units_in(frame.state)[index]
    rates = genes[ETA:] * individual.plasticity([individual.age - 1])[0]
    hidden, output = layers_of(frame.state["weights"][index], units)
    arrays = {name: frame.state[name][index] for name in ("errors", "diverged", "age", "circle")}
    arrays |= {"hidden": hidden, "output": output, "momentum": genes[MOMENTUM], "decay": genes[DECAY]}
    for name, row in (("start", year.weights), ("velocity", year.velocity)):
        arrays[f"hidden_{name}"], arrays[f"output_{name}"] = layers_of(row, units)
    return {
        **arrays,
        "hidden_rates": rates[[IH, IH, HB], None],
        "output_rates": rates[[HO] * (len(output) - 1) + [OB], None],
        "origin": individual.settings.origin,
        "inputs": year.points - individual.settings.origin,
        "targets": year.taught.astype(np.int8)[:, None],
        "truths": year.inside.astype(np.int8)[:, None],
    }


INDIVIDUALS = Individuals(_traits, _network)
