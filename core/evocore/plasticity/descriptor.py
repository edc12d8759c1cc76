"""Plasticity, as the catalogue finds it."""

from operator import itemgetter

from evocore.model.catalogue import CoreDescriptor
from evocore.plasticity.heredity import PlasticityHeredity
from evocore.plasticity.individuals import INDIVIDUALS
from evocore.plasticity.presets import EXPERIMENT, PRESETS
from evocore.plasticity.published import PAPER
from evocore.plasticity.study import STUDY, WITHOUT_PLASTICITY

_EXAMPLES = {f"{each.preset.title}, without s(t)": each for each in WITHOUT_PLASTICITY}
DESCRIPTOR = CoreDescriptor(
    EXPERIMENT,
    PRESETS,
    PAPER,
    STUDY,
    _EXAMPLES,
    PlasticityHeredity(),
    individual_errors=itemgetter("errors"),
    individuals=INDIVIDUALS,
    implied_statistics={"units_hidden": lambda first, _: first.hidden_units},
)
