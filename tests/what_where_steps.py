"""Single generations of What/Where, for tests that arrange a population and look at its children."""

from evocore.kernels.crew import Crew
from evocore.what_where.evolution import WhatWhere
from evocore.what_where.settings import WhatWhereSettings

EXPERIMENT, ONE_THREAD = WhatWhere(), Crew(1)
FAITHFUL = {"architecture_mutation_rate": 0, "weight_mutation_rate": 0}
"""Settings under which nothing mutates."""


def begin(**changes):
    """Settings, and a first state that a test may write to."""
    settings = WhatWhereSettings(**changes)
    return settings, {name: array.copy() for name, array in EXPERIMENT.begin(settings, 1, ONE_THREAD)[0].items()}


def step(state, settings, at=0, count=1):
    """The state `count` generations later, and its statistics."""
    after, rows = EXPERIMENT.advance(state, settings, 1, at, count, ONE_THREAD)
    return after, dict(zip(EXPERIMENT.columns, rows[-1], strict=True))
