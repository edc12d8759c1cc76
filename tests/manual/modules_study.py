"""`python tests/manual/modules_study.py sizes|recovery` gives figures of docs/extensions.md.

Each row has the mean for shared networks, that for modular ones, and the paired effect with its 95% interval.
"""

import sys

import numpy as np

from evocore import Crew, Run
from evocore.model.estimates import estimate
from evocore.what_where.race import race
from evocore.what_where.task import design, usual_modules

SEEDS = range(1, 11)
SHARED, MODULAR = {"design_what": 0, "design_where": 0}, {}
INHERITANCE = {
    "evolved": (5000, {}),
    "lamarckian": (200, {"weights": "lamarckian", "biases": True, "epochs": 10, "population": 20}),
}
"""How many generations come before the change, and at most after it; and the settings."""


def paired(name, shared, modular):
    effect = estimate(np.subtract(modular, shared))
    means = f"{np.mean(shared):.3g} | {np.mean(modular):.3g}"
    print(f"| {name} | {means} | {effect.mean:+.3g} ({effect.low:+.3g} to {effect.high:+.3g}) |", flush=True)


def sizes():
    for rate in (4, 1):
        for units in (2, 4, 6, 9, 18, 36, 64):
            designs = [design(0, 0, units), design(*usual_modules(units), units)]
            *_, last = race(designs, seeds=len(SEEDS), settings={"learning_rate": rate, "target_margin": 0})
            paired(f"rate {rate}, {units} units", *last.errors[:, :, -1].sum(axis=-1))


def recovery_of(seed, span, settings):
    """Each seed meets new shapes of its own. A recovery that never comes counts as `span` generations."""
    run = Run.start("what-where-fixed", seed, settings, Crew(1))
    run.advance(span)
    run.change(shapes=f"set {seed}")
    run.advance(span)
    found = {}
    for name in ("what", "where", "total"):
        errors = run.frame().column(f"error_{name}")
        before, after = errors[span - 19 : span + 1].mean(), errors[span + 1 :]
        found |= {f"{name} before": before, f"{name} lost": after[0] - before, f"{name} at the end": after[-20:].mean()}
        for share in (0.5, 0.9):
            taken = np.append(after <= after[0] - share * (after[0] - before), True).argmax()
            found |= {f"{name}, generations to regain {share:.0%}": taken, f"{name}, never {share:.0%}": taken == span}
    return found


def recovery():
    for kind, (span, settings) in INHERITANCE.items():
        runs = [[recovery_of(seed, span, settings | genes) for seed in SEEDS] for genes in (SHARED, MODULAR)]
        for name in runs[0][0]:
            paired(f"{kind}: {name}", *([float(run[name]) for run in each] for each in runs))


if __name__ == "__main__":
    {"sizes": sizes, "recovery": recovery}[sys.argv[1]]()
