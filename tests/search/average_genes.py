"""`python tests/search/average_genes.py FOLDER` tests each population's average genes in place of its individuals.

That takes away the harm of the latest mutations. `FOLDER` holds the reproduction on the reporting seeds.
"""

import sys
from itertools import pairwise

import numpy as np
from plan import REPORTING

from evocore import Crew
from evocore.model.verdicts import exceeds
from evocore.plasticity.claims import AGE_DEPENDENT, CONSTANT, EARLY_YEARS, LARGE_ERROR
from evocore.plasticity.inspection import Individual
from evocore.plasticity.presets import G1
from evocore.plasticity.task import LATE_YEARS
from evocore.studies.reproduction import Reproduction, full_plan

LIVES = 400

if __name__ == "__main__":
    found = Reproduction(full_plan(REPORTING[0]), sys.argv[1]).replications()
    measured = {}
    for name in (*CONSTANT.values(), *AGE_DEPENDENT.values()):
        averages = [(Individual(run.arrays["genes"].mean(axis=0), 0, G1.settings), run.seed) for run in found[name]]
        errors = np.array([average.other_lives(LIVES, seed, Crew(1)) for average, seed in averages])
        early, late = errors[..., :EARLY_YEARS], errors[..., -LATE_YEARS:]
        measured[name] = {"early": early.mean(axis=(1, 2)), "late": late.mean(axis=(1, 2))}
        print(f"{name}: early {early.mean():.0f}, late {late.mean():.1f}, large {(late > LARGE_ERROR).mean():.2%}")
    for conditions in (CONSTANT, AGE_DEPENDENT):
        for a, b in pairwise(conditions[scheme] for scheme in ("G1", "G1+G1", "G1+G2", "SS")):
            print(exceeds(f"early, {a} ÷ {b}", measured[a]["early"], measured[b]["early"]))
            print(exceeds(f"late, {b} ÷ {a}", measured[b]["late"], measured[a]["late"]))
