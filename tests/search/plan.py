"""The search over what the papers leave unstated. This file was committed before any trial ran, and stays as it is.

A trial is one point of a scrambled Sobol sequence over all of a paper's ranges at once. It runs every condition that
the claims need, on one calibration seed of its own. It meets a claim if every measure is within the claim's tolerance,
or on its side of the bound.

Only the guiding claims are looked at until the defaults are committed. Each of their checks is regressed on the
assumptions, and the defaults are the round values that are predicted to meet most of them. Where values tie, the
quicker or plainer wins. Candidates may be tried again on `SECOND_LOOK`. A default must also make a good lecture:

- Under 5% of circles are trivial, which is to have less than 1% of the square on one side.
- No two shapes can be confused.
- No preset takes longer to compute than it did, by more than half.

All claims are then judged once, by the unchanged rules, on `REPORTING`. No setting has been tried on those seeds.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from evocore.model.presets import Condition
from evocore.plasticity import claims as plasticity_claims
from evocore.plasticity.study import STUDY as PLASTICITY
from evocore.plasticity.task import LIFETIME
from evocore.what_where import claims as what_where_claims
from evocore.what_where.shapes import Shapes
from evocore.what_where.study import STUDY as WHAT_WHERE

FIRST_TRIAL_SEED = 2001
SECOND_LOOK = range(3001, 3021)
REPORTING = range(5001, 5011)


@dataclass(frozen=True)
class Span:
    low: float
    high: float
    log: bool = False
    whole: bool = False

    def at(self, share):
        value = self.low * (self.high / self.low) ** share if self.log else self.low + share * (self.high - self.low)
        return round(value) if self.whole else float(f"{value:.3g}")


class OneOf(tuple):
    def at(self, share):
        return self[int(share * len(self))]


@dataclass(frozen=True)
class Search:
    ranges: dict
    guiding: frozenset
    study: Callable
    """Of a trial's values and its seed."""


def _shapes(cells, seed):
    """Nine at random, with so many cells on average. Each touches all four sides, so that none can be confused."""
    random, chosen = np.random.default_rng(seed), []
    more = round(9 * (cells % 1))
    for size, count in ((math.floor(cells), 9 - more), (math.floor(cells) + 1, more)):
        grids = [np.isin(range(9), lit).reshape(3, 3) for lit in combinations(range(9), size)]
        spanning = [grid for grid in grids if grid[[0, 2]].any(axis=1).all() and grid[:, [0, 2]].any(axis=0).all()]
        chosen += [spanning[place] for place in random.permutation(len(spanning))[:count]]
    return Shapes.of(chosen)


def _what_where(values, seed):
    task = {"shapes": values.get("shapes") or _shapes(values["cells"], seed), "dark_cell": values["dark_cell"]}
    targets = {"target_margin": values["target_margin"], "score_targets": values["scoring"] != "0 and 1"}
    learning = task | targets | {name: values[name] for name in ("learning_rate", "epochs", "biases")}
    evolving = task | (targets if values["scoring"] == "targets always" else {"score_targets": False})
    needed = {what_where_claims.FIXED, what_where_claims.LEARNING, *what_where_claims.BY_MUTATION_RATE.values()}

    def tried(condition):
        if not condition.settings.learns:
            return replace(condition, changes={**condition.changes, **evolving})
        steps = condition.steps and values["generations"]
        return replace(condition, steps=steps, changes={**condition.changes, **learning})

    kept = [each for each in WHAT_WHERE.conditions if each.name in needed or not each.steps]
    return replace(WHAT_WHERE, conditions=tuple(map(tried, kept)))


def _plasticity(values, _seed):
    """Populations are a quarter of the paper's, and are tested on 20 circles: a whole trial would take ten minutes."""

    def tried(condition):
        scheme, changes = condition.settings.scheme, {"population": 48} | values
        steps = changes.pop("generations") * (LIFETIME if scheme == "ss" else 1)
        if scheme in ("ss", "g1"):
            del changes["mastery_errors"]
        if condition.name in (plasticity_claims.SIZE, plasticity_claims.SIZE_DRIFT):
            changes["population"] //= 2
        return Condition(condition.name, condition.preset, steps, {**condition.changes, **changes})

    return replace(PLASTICITY, conditions=tuple(map(tried, PLASTICITY.conditions)), circles=20)


SEARCHES = {
    "what-where": Search(
        {
            "cells": Span(4, 8),
            "dark_cell": OneOf((0.0, 0.1, 0.25, 1.0)),
            "target_margin": Span(0, 0.12),
            "scoring": OneOf(("0 and 1", "targets after learning", "targets always")),
            "learning_rate": Span(0.5, 8, log=True),
            "epochs": Span(100, 600, log=True, whole=True),
            "biases": OneOf((False, True)),
            "generations": Span(25, 100, log=True, whole=True),
        },
        frozenset({"table-1-tasks", "table-1-modular", "mutation-values"})
        | {"table-2-units", "table-2-errors", "hand-made-modular"},
        _what_where,
    ),
    "plasticity": Search(
        {
            "centred": OneOf((False, True)),
            "gene_mutation_size": Span(0.05, 0.4, log=True),
            "generations": Span(80, 400, log=True, whole=True),
            "radius_max": Span(0.35, 1),
            "radius_min": Span(0, 0.3),
            "centre_margin": Span(0, 0.4),
            "gene_mutation_rate": Span(0.2, 1),
            # The paper's is zero, which we cannot reach. The default may only come nearer to that.
            "mastery_errors": Span(6, 24, log=True, whole=True),
        },
        frozenset({"single-rate", "momentum", "decay", "zero-errors", "speed-order", "g1-best", "single-rate-safe"})
        | {"errors-fall", "tail-shrinks", "start-changes", "g1-best-with-plasticity"},
        _plasticity,
    ),
}
