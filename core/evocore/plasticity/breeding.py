"""Who dies and who breeds under the four schemes, and how a population is judged."""

from typing import NamedTuple

import numpy as np

from evocore.kernels.board import INTERVAL, NOTHING, claim_in_rounds, release
from evocore.kernels.compiling import Array, allocating, helper, kernel
from evocore.kernels.streams import BREEDING, LIFE, below, draw, stream, uniform
from evocore.model.genes import draw_genes, geometric_mean, inherit_genes
from evocore.model.heredity import SURVIVOR
from evocore.model.selection import DIVERGED_COST, DRIFT, Selection, other_than, select
from evocore.plasticity.kernels import Networks, Stint, be_born, live_leg
from evocore.plasticity.task import BETA, ETA, GENES, LIFETIME, NOT_LIVED, PATTERNS_PER_YEAR, SIZE, TAU

SCHEMES = ("ss", "g1", "g1g1", "g1g2")
SS, G1, G1G1, G1G2 = range(4)
_SUMMARY = ("error_mean", "error_median", "error_best", "over_100", "stage", "window", "age_mean", "diverged")
COLUMNS = (*_SUMMARY, *GENES, "units_hidden")
_FIRST_GENE_COLUMN = len(_SUMMARY)
_OLD_AGE, _MOTHER, _FATHER, _GENES = range(4)  # The streams of one place in the population.


class PlasticityRules(NamedTuple):
    scheme: int
    selection: Selection
    gene_ranges: Array
    parent_contest: int
    mutation_rate: float
    mutation_size: float
    age_dependent: bool
    single_rate: bool
    mastery_errors: int
    old_age: int
    old_age_deaths: float


class Record(NamedTuple):
    """How the networks did, and how they are judged."""

    errors: Array
    errors_by_age: Array
    cost: Array
    stage: Array
    window: Array


@allocating
def _match(cost: Array, age: Array, rules: PlasticityRules, seed: int, step: int) -> Array:
    """Who survives into `step`, and the parents of those who take the other places."""
    parents = np.zeros((len(cost), 2), np.int32)
    selected = select(cost, rules.selection, seed, step)
    for i in selected:
        parents[i, 0], parents[i, 1] = i, SURVIVOR
    contest = 1 if rules.selection.rule == DRIFT else rules.parent_contest
    for i in range(len(cost)):
        key = stream(seed, BREEDING, step, i)
        old = rules.scheme == SS and age[i] > rules.old_age
        if parents[i, 1] != SURVIVOR or (old and uniform(key, _OLD_AGE) < rules.old_age_deaths):
            first = _parent(selected, cost, contest, -1, draw(key, _MOTHER))
            second = _parent(selected, cost, contest, first, draw(key, _FATHER))
            parents[i, 0], parents[i, 1] = selected[first], selected[second]
    return parents


@kernel
def match(cost: Array, age: Array, rules: PlasticityRules, seed: int, step: int) -> Array:
    return _match(cost, age, rules, seed, step)


@allocating
def _renew(networks: Networks, record: Record, rules: PlasticityRules, seed: int, step: int) -> None:
    """Turn the population of the step before into the one that is to live at `step`. Survivors keep their places."""
    genes = networks.genes
    before = genes.copy()
    parents = _match(record.cost, networks.age, rules, seed, step)
    if step > 0:
        _raise_the_bar(record, rules)
    for i in range(len(genes)):
        key = stream(seed, BREEDING, step, i)
        if step == 0 or parents[i, 1] != SURVIVOR:
            if step == 0:
                draw_genes(genes[i], rules.gene_ranges, draw(key, _GENES))
            else:
                mother, father = before[parents[i, 0]], before[parents[i, 1]]
                rate, size = rules.mutation_rate, rules.mutation_size
                inherit_genes(genes[i], mother, father, rules.gene_ranges, rate, size, draw(key, _GENES))
            if rules.single_rate:
                genes[i, ETA + 1] = genes[i, ETA + 2] = genes[i, ETA + 3] = genes[i, ETA]
            if not rules.age_dependent:
                genes[i, BETA] = genes[i, TAU] = 0  # β = 1 makes s(t) = 1.
        elif rules.scheme == SS:
            continue
        be_born(networks, i, stream(seed, LIFE, step, i))
        for age in range(LIFETIME):
            record.errors_by_age[i, age] = NOT_LIVED


@helper
def _parent(selected: Array, cost: Array, contest: int, taken: int, key: int) -> int:
    """The place in `selected` of the fittest of some drawn at random, leaving out the place `taken`."""
    best = -1
    for k in range(contest):
        place = below(key, k, len(selected)) if taken < 0 else other_than(taken, len(selected), key, k)
        if best < 0 or cost[selected[place]] < cost[selected[best]]:
            best = place
    return best


@helper
def _window_mean(record: Record, i: int) -> float:
    window = record.window[()]
    total = 0.0
    for age in range(LIFETIME - window, LIFETIME):
        total += record.errors_by_age[i, age]
    return float(total / window)


@helper
def _raise_the_bar(record: Record, rules: PlasticityRules) -> None:
    """Stage 2 begins once half reach maximum performance within their life.

    Under G1+G1 the window then grows by a year whenever half have reached it by the window's first year.
    """
    if rules.scheme < G1G1:
        return
    masters = 0
    for i in range(len(record.cost)):
        masters += bool(int(_time_to_master(record, i, rules.mastery_errors)) <= LIFETIME + 1 - record.window[()])
    if 2 * masters >= len(record.cost):
        record.stage[()] = 2
        if rules.scheme == G1G1:
            record.window[()] = min(record.window[()] + 1, LIFETIME)


@helper
def _time_to_master(record: Record, i: int, mastery_errors: int) -> float:
    """In years, with that year's errors as a fraction to settle ties; 61 and the last year's for those who never do."""
    age = 0
    while age < LIFETIME and record.errors_by_age[i, age] > mastery_errors:
        age += 1
    return float(age + 1 + record.errors_by_age[i, min(age, LIFETIME - 1)] / (PATTERNS_PER_YEAR + 1))


@allocating
def _judge(networks: Networks, record: Record, rules: PlasticityRules, lived: Array, row: Array) -> None:
    """Record the years just lived, and write the costs and the step's statistics."""
    count, years = lived.shape
    tally = np.zeros(PATTERNS_PER_YEAR + 1, np.int64)
    total = ages = units = diverged = over_100 = 0
    for i in range(count):
        for year in range(years):
            age = networks.age[i] - years + year
            if 0 <= age < LIFETIME:
                record.errors_by_age[i, age] = lived[i, year]
        errors = record.errors[i] = lived[i, years - 1]
        if networks.diverged[i]:
            record.cost[i] = DIVERGED_COST
        elif rules.scheme == SS:
            record.cost[i] = errors
        elif rules.scheme == G1G2 and record.stage[()] == 2:
            record.cost[i] = _time_to_master(record, i, rules.mastery_errors)
        else:
            record.cost[i] = _window_mean(record, i)
        tally[errors] += 1
        total += errors
        over_100 += errors > 100
        ages += networks.age[i]
        units += networks.units[i]
        diverged += networks.diverged[i]
    row[0] = total / count
    row[1] = (_nth_lowest(tally, (count - 1) // 2) + _nth_lowest(tally, count // 2)) / 2
    row[2], row[3] = _nth_lowest(tally, 0), over_100 / count
    row[4], row[5], row[6], row[7] = record.stage[()], record.window[()], ages / count, diverged
    for gene in range(SIZE):
        row[_FIRST_GENE_COLUMN + gene] = geometric_mean(networks.genes, gene)
    row[_FIRST_GENE_COLUMN + SIZE] = units / count


@kernel
def evolve(
    board: Array,
    networks: Networks,
    record: Record,
    rules: PlasticityRules,
    seed: int,
    step: int,
    stint: Stint,
    rows: Array,
) -> None:
    """A step for each of `rows`, in one call, since a year of SS is too short to return to Python for."""
    while True:
        task, leg = claim_in_rounds(board, stint.blocks, stint.legs, len(rows))
        if task == NOTHING:
            return
        if task == INTERVAL:
            if leg > 0:
                _judge(networks, record, rules, stint.errors, rows[leg - 1])
            if leg < len(rows):
                _renew(networks, record, rules, seed, step + leg + 1)
        else:
            live_leg(networks, stint, task, leg % stint.legs)
        release(board, task, leg)


@helper
def _nth_lowest(tally: Array, n: int) -> int:
    value = 0
    while n >= tally[value]:
        n -= tally[value]
        value += 1
    return value
