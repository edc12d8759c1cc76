"""The starting points of the plasticity experiment."""

from evocore.model.presets import DESCRIBED, Preset
from evocore.plasticity.evolution import Plasticity
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import MOST_EVOLVED_UNITS

EXPERIMENT = Plasticity()

# fmt: off
SS = Preset(
    "plasticity-ss", "Plasticity: steady state (SS)",
    "Each network learns which points lie inside its circle. All ages compete, year by year.",
    EXPERIMENT, PlasticitySettings(scheme="ss", selection="tournament", selected_fraction=0.9),
    steps=18_000, pace=100, order=40,
)
G1 = Preset(
    "plasticity-g1", "Plasticity: final error (G1)",
    "Each network has 60 years to learn which points lie inside its circle, and is judged on its last.",
    EXPERIMENT, PlasticitySettings(), steps=200, pace=5, order=50,
)
G1G1 = Preset(
    "plasticity-g1g1", "Plasticity: longer window (G1+G1)",
    "Each network learns its circle. Once half master theirs, all are judged on ever more of their last years.",
    EXPERIMENT, PlasticitySettings(scheme="g1g1"), steps=200, pace=5, order=60,
)
G1G2 = Preset(
    "plasticity-g1g2", "Plasticity: time to learn (G1+G2)",
    "Each network learns its circle. Once half master theirs, all are judged on how soon they do.",
    EXPERIMENT, PlasticitySettings(scheme="g1g2"), steps=200, pace=5, order=70,
)
SIZE = Preset(
    "plasticity-size", "Plasticity: evolving size",
    "Each network learns its circle at constant rates. The number of hidden units is a gene, and starts small.",
    EXPERIMENT, PlasticitySettings(evolve_size=True, hidden_units=MOST_EVOLVED_UNITS, age_dependent=False),
    steps=200, pace=5, order=140, has_example=False, group=DESCRIBED,
)
# fmt: on
PRESETS = (SS, G1, G1G1, G1G2, SIZE)
