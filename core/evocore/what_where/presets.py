"""The starting points of the What/Where experiment."""

from evocore.model.presets import BEYOND, DESCRIBED, Preset
from evocore.what_where.evolution import WhatWhere
from evocore.what_where.settings import WhatWhereSettings

EXPERIMENT = WhatWhere()

# fmt: off
WEIGHTS = Preset(
    "what-where-weights", "What/Where: evolve everything",
    "Each network must say which of nine shapes it sees, and where. Its architecture and weights both evolve.",
    EXPERIMENT, WhatWhereSettings(), steps=10_000, pace=30, order=10,
)
FIXED = Preset(
    "what-where-fixed", "What/Where: fixed modules",
    "Each network must say what it sees, and where. Only the weights evolve, on 14 What units and 4 Where units.",
    EXPERIMENT, WhatWhereSettings(architecture="fixed", architecture_mutation_rate=0.0),
    steps=10_000, pace=30, order=20,
)
LEARNING = Preset(
    "what-where-learning", "What/Where: evolve and learn",
    "Each network learns by backpropagation to say what it sees, and where. Only its architecture evolves.",
    EXPERIMENT, WhatWhereSettings(weights="learned", biases=True, target_margin=0.05, score_targets=True),
    steps=100, pace=2, order=30,
)
CROSS_ENTROPY = Preset(
    "what-where-cross-entropy", "Beyond: a better learner",
    "Evolution plus learning, but learning minimises cross-entropy. Do modules still evolve?",
    EXPERIMENT, WhatWhereSettings(weights="learned", biases=True, loss="cross-entropy"),
    steps=50, pace=2, order=80, group=BEYOND,
)
WIRING_COST = Preset(
    "what-where-wiring-cost", "Beyond: wiring costs",
    "Learning minimises cross-entropy, and every connection has a small price. Do modules evolve?",
    EXPERIMENT, WhatWhereSettings(weights="learned", biases=True, loss="cross-entropy", connection_cost=0.001),
    steps=50, pace=2, order=90, group=BEYOND,
)
DEVELOPMENT = Preset(
    "what-where-development", "What/Where: development",
    "Units have inherited places, and long links wither during a life. Does evolution find places that make modules?",
    EXPERIMENT, WhatWhereSettings(weights="learned", biases=True, link_rule="distance"),
    steps=300, pace=4, order=92, has_example=False, group=DESCRIBED,
)
CONSTRAINTS = Preset(
    "what-where-constraints", "What/Where: inherited limits",
    "The genes give each weight's range, or its sign, and learning finds the value.",
    EXPERIMENT, WhatWhereSettings(weights="learned", biases=True, link_rule="ranges"),
    steps=100, pace=2, order=94, has_example=False, group=DESCRIBED,
)
PRUNING = Preset(
    "what-where-pruning", "What/Where: pruning and growth",
    "A life removes weak links from the inherited architecture, and tries new ones. Do modules still evolve?",
    EXPERIMENT, WhatWhereSettings(weights="learned", biases=True, link_rule="pruning", prune_below=0.3),
    steps=100, pace=2, order=96, has_example=False, group=DESCRIBED,
)
# fmt: on
PRESETS = (WEIGHTS, FIXED, LEARNING, CROSS_ENTROPY, WIRING_COST, DEVELOPMENT, CONSTRAINTS, PRUNING)
