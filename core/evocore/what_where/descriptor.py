"""What/Where, as the catalogue finds it."""

from evocore.model.catalogue import CoreDescriptor
from evocore.what_where.heredity import WhatWhereHeredity
from evocore.what_where.individuals import INDIVIDUALS
from evocore.what_where.presets import EXPERIMENT, PRESETS
from evocore.what_where.published import PAPER
from evocore.what_where.study import STUDY

DESCRIPTOR = CoreDescriptor(
    EXPERIMENT,
    PRESETS,
    PAPER,
    STUDY,
    heredity=WhatWhereHeredity(),
    individual_errors=lambda state: state["errors"].sum(axis=1, dtype=float),
    individuals=INDIVIDUALS,
)
