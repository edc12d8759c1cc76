"""`python tests/manual/lab_dials.py` prints the lab's model answers for the steps in which students turn β and τ."""

from dataclasses import replace

import numpy as np

from evocore import Run
from evocore.plasticity.inspection import Individual
from evocore.plasticity.task import LATE_YEARS, LIFETIME
from evogui.plasticity.life import STAGED_JUMP

SEEDS, LIVES, JUMP = range(1, 21), 16, LIFETIME // 2


def errors(individual):
    return individual.other_lives(LIVES).mean(axis=0)


def late(individual):
    return errors(individual)[-LATE_YEARS:].mean()


def fittest(seed, steps, **settings):
    run = Run.start("plasticity-g1", seed, {"population": 48, **settings})
    run.advance(steps)
    return Individual.of(run.frame(), run.frame().ranking[0])


def measured(seed):
    first, evolved = fittest(seed, 0, age_dependent=False), fittest(seed, 60)
    yield "9: constant", late(first)
    for beta, tau in ((0.05, 10), (0.001, 0.1)):
        yield f"9: β {beta}, τ {tau}", late(first.with_plasticity(beta, tau))
    for name, beta in (("evolved", evolved.beta), ("1", 1)):
        steady = evolved.with_plasticity(beta, evolved.tau).with_circle(*STAGED_JUMP[0])
        changing = errors(replace(steady.with_change(JUMP), move=(JUMP, STAGED_JUMP[1])))
        yield f"11, β {name}: five years from birth", changing[:5].mean()
        yield f"11, β {name}: five years from the jump", changing[JUMP : JUMP + 5].mean()
        yield f"11, β {name}: late, steady", late(steady)
        yield f"11, β {name}: late, changing", changing[-LATE_YEARS:].mean()


if __name__ == "__main__":
    results = [dict(measured(seed)) for seed in SEEDS]
    for name in results[0]:
        print("{}: {:.3g} ({:.3g}–{:.3g})".format(name, *np.quantile([each[name] for each in results], (0.5, 0, 1))))
