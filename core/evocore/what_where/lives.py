"""Teaching and scoring tables of networks, from Python."""

import numpy as np

from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.kernels.lanes import LANES
from evocore.kernels.processor import MAX_LANES
from evocore.what_where.kernels import Teaching, learn, score
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import lit_cells


def teach(table: Array, architecture: Array, rates: Array, settings: WhatWhereSettings, key: int, crew: Crew) -> Array:
    """Train a `network_table` in place for `settings.epochs`, with a row of (rate, β, τ) for each network.

    Returns which networks diverged; their weights are set to zero.
    """
    entropy = settings.loss == "cross-entropy"
    # Teaching with zeros changes nothing but −0 into 0, which a digest sees: then all CPUs must teach the same links.
    company = MAX_LANES if np.signbit(table[table == 0]).any() else LANES
    margin, offset = settings.target_margin, settings.slope_offset
    teaching = Teaching(settings.epochs, key, margin, offset, entropy, settings.biases, company)
    crew.share(len(table) // LANES, learn, table, architecture, lit_cells(settings.shape_set), rates, teaching)
    diverged = np.asarray(~np.isfinite(table).all(axis=1))
    table[diverged] = 0
    return diverged[: len(architecture)]


def errors_of(table: Array, architecture: Array, settings: WhatWhereSettings, crew: Crew) -> Array:
    """Each network's What and Where error."""
    errors = np.empty((len(architecture), 2), np.float32)
    crew.share(len(table) // LANES, score, table, architecture, lit_cells(settings.shape_set), errors)
    return errors
