"""Teaching and scoring tables of networks, from Python."""

import numpy as np

from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.kernels.lanes import LANES
from evocore.kernels.processor import MAX_LANES
from evocore.what_where.kernels import Teaching, network_table, patterns_of, score
from evocore.what_where.links.constraints import Ranges, Signs
from evocore.what_where.links.rewiring import Development, Pruning
from evocore.what_where.links.rule import LinkRule
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.shapes import Shapes

_RULES = {"none": LinkRule(), "distance": Development(), "signs": Signs(), "ranges": Ranges(), "pruning": Pruning()}


def link_rule(settings: WhatWhereSettings) -> LinkRule:
    return _RULES[settings.rule]


def teach(
    table: Array,
    architecture: Array,
    rates: Array,
    settings: WhatWhereSettings,
    shapes: Shapes,
    epochs: range,
    key: int,
    crew: Crew,
) -> Array:
    """Train a link rule's table in place through these epochs of a life, with a row of (rate, β, τ) for each network.

    Returns which networks diverged; their weights are set to zero.
    """
    # Teaching with zeros changes nothing but −0 into 0, which a digest sees: then all CPUs must teach the same links.
    signed, count = np.signbit(table[table == 0]).any(), len(rates)
    # Otherwise like architectures share a block, which then has fewer links to teach.
    company, order = (MAX_LANES, np.arange(count)) if signed else (LANES, np.lexsort(architecture[:count].T))
    teaching = Teaching(
        epochs.start,
        len(epochs),
        key,
        settings.slope_offset,
        settings.loss == "cross-entropy",
        settings.biases,
        settings.task_weights,
        company,
    )
    learn, seated = link_rule(settings).kernel(), network_table(*table.shape)
    np.take(table, order, axis=0, out=seated[:count], mode="clip")  # Any other mode makes one more copy.
    designs = np.vstack([architecture[order], architecture[count:]])  # Any further ones are only company.
    patterns = patterns_of(shapes, settings.dark_cell, settings.target_margin)
    crew.share(len(table) // LANES, learn, seated, designs, patterns, rates[order], teaching)
    table[order] = seated[:count]
    diverged = np.asarray(~np.isfinite(table).all(axis=1))
    table[diverged] = 0
    return diverged[: len(architecture)]


def errors_of(table: Array, architecture: Array, settings: WhatWhereSettings, shapes: Shapes, crew: Crew) -> Array:
    """Each network's What and Where error."""
    errors = np.empty((len(architecture), 2), np.float32)
    patterns = patterns_of(shapes, settings.dark_cell, settings.scored_margin)
    crew.share(len(table) // LANES, score, table, architecture, patterns, errors)
    return errors
