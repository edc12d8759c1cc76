"""The experiments that exist."""

from typing import Any

from evocore.model.experiment import Experiment
from evocore.plasticity.evolution import Plasticity
from evocore.what_where.evolution import WhatWhere

_ALL: tuple[Experiment[Any], ...] = (WhatWhere(), Plasticity())
EXPERIMENTS = {experiment.name: experiment for experiment in _ALL}
