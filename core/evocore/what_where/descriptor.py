"""What/Where, as the catalogue finds it."""

from collections.abc import Mapping

from evocore.model.catalogue import CoreDescriptor
from evocore.model.experiment import Array
from evocore.what_where.heredity import WhatWhereHeredity
from evocore.what_where.individuals import INDIVIDUALS
from evocore.what_where.presets import EXPERIMENT, PRESETS
from evocore.what_where.published import PAPER
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.study import STUDY
from evocore.what_where.task import CHOICES


def _modularity(first: WhatWhereSettings, recorded: Mapping[str, Array]) -> Array:
    """In files that lack it, links follow the genes."""
    return 1 - recorded["units_both"] / first.hidden_units


DESCRIPTOR = CoreDescriptor(
    EXPERIMENT,
    PRESETS,
    PAPER,
    STUDY,
    heredity=WhatWhereHeredity(),
    individual_errors=lambda state: state["errors"].sum(axis=1, dtype=float),
    individuals=INDIVIDUALS,
    implied_statistics={
        "links": lambda first, recorded: CHOICES * (first.hidden_units + recorded["units_both"]),
        "modularity": _modularity,
        "modularity_at_birth": _modularity,
    },
)
