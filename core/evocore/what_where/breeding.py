"""How one generation of What/Where networks gives rise to the next, and how it is judged."""

from typing import NamedTuple

import numpy as np

from evocore.kernels.board import INTERVAL, NOTHING, claim_in_rounds, release
from evocore.kernels.compiling import Array, helper, kernel
from evocore.kernels.lanes import LANES, floats, fma, lane_numbers, load, store, where
from evocore.kernels.maths import exp10
from evocore.kernels.streams import BREEDING, LIFE, below, draw, stream, uniform, words
from evocore.model.genes import draw_genes, geometric_mean, inherit_genes
from evocore.model.heredity import ONE_PARENT
from evocore.model.selection import DIVERGED_COST, Selection, other_than, select
from evocore.what_where.kernels import Patterns, score_block
from evocore.what_where.task import (
    BOTH,
    CHOICES,
    INPUTS,
    OUTPUTS,
    PARAMETERS_PER_UNIT,
    WEIGHTS_PER_UNIT,
    WHAT,
    WHERE,
    turn_at,
)

RECOMBINATIONS = ("none", "unit", "gene")
ASEXUAL, BY_UNIT, BY_GENE = range(3)
RATE, RANGE, BETA, TAU = range(4)
GENE_RANGES = np.array([(-1, 1, -4, 3), (-1, 0.5, -4, 2), (-1, 1, -8, 2), (0.5, 2.5, -2, 5)], np.float64)
HEAD_START = {BETA: (-2, 0)}
COLUMNS = (
    *("error_what", "error_where", "error_total", "error_best", "units_what", "units_where", "units_both"),
    *("diverged", "rewired", "rewired_error_sum", "learning_rate", "initial_range", "beta", "tau"),
    *("links", "modularity", "modularity_at_birth"),
)
_FIRST_GENE_COLUMN, _LINKS_COLUMN = COLUMNS.index("learning_rate"), COLUMNS.index("links")
_MATE, _CROSSING, _DUPLICATION, _ARCHITECTURE, _WEIGHTS, _GENES, LINK_GENES = range(7)  # The streams of one child.


class WhatWhereRules(NamedTuple):
    selection: Selection
    architecture_mutation_rate: float
    weight_mutation_rate: float
    weight_mutation_size: float
    gene_mutation_size: float
    recombination: int
    duplication_rate: float
    connection_cost: float
    initial_both_share: float
    initial_range: float
    learning_rate: float
    parameters: int
    """How many of a row's columns are in use: with or without the biases."""
    inherits_weights: bool
    evolve_learning: bool
    age_dependent: bool
    task_weights: tuple[float, float]
    swap_every: int


class Population(NamedTuple):
    architecture: Array
    networks: Array
    """At birth, as a `network_table`."""
    genes: Array
    errors: Array
    cost: Array
    diverged: Array
    parent: Array
    parent_errors: Array
    rewired: Array


class Pages(NamedTuple):
    """Where `evolve` keeps a diary, with a page for each generation. An array without pages is left alone."""

    parents: Array
    architecture: Array
    errors: Array

    @staticmethod
    def blank() -> "Pages":
        return Pages(*(np.zeros((0, 0, 0), kind) for kind in (np.int32, np.int8, np.float32)))


@kernel
def found(first: Population, rules: WhatWhereRules, gene_ranges: Array, seed: int, random_architecture: bool) -> None:
    """Draw the first population."""
    units = first.architecture.shape[1]
    for i in range(len(first.cost)):
        key = stream(seed, BREEDING, 0, i)
        first.parent[i] = -1
        for j in range(units if random_architecture else 0):
            both = uniform(draw(key, _ARCHITECTURE), j) < rules.initial_both_share
            first.architecture[i, j] = BOTH if both else below(draw(key, _ARCHITECTURE), units + j, 2)
        if rules.evolve_learning:
            draw_genes(first.genes[i], gene_ranges, draw(key, _GENES))
        _finish_birth(first, i, rules, stream(seed, LIFE, 0, i), True)


@helper
def _finish_birth(population: Population, i: int, rules: WhatWhereRules, life: int, random_weights: bool) -> None:
    genes = population.genes
    if not rules.age_dependent:
        genes[i, BETA] = genes[i, TAU] = 0  # β = 1 makes s(t) = 1.
    if random_weights:
        reach = exp10(genes[i, RANGE]) if _range_evolves(rules) else rules.initial_range
        for k in range(rules.parameters):
            population.networks[i, k] = reach * (2 * uniform(life, k) - 1)


@kernel
def bear_again(alone: Population, rules: WhatWhereRules, seed: int, step: int, i: int) -> None:
    """Give a population of one the random weights that individual `i` of `step` was born with."""
    _finish_birth(alone, 0, rules, stream(seed, LIFE, step, i), True)


@helper
def _range_evolves(rules: WhatWhereRules) -> bool:
    return rules.evolve_learning and not rules.inherits_weights


@helper
def _parents(selected: Array, recombination: int, key: int, i: int) -> tuple[int, int]:
    """Those of child `i`. The selected take turns, so under truncation the best get any odd children."""
    place = i % len(selected)
    mate = ONE_PARENT if recombination == ASEXUAL else selected[other_than(place, len(selected), key, _MATE)]
    return selected[place], mate


@helper
def _list_parents(selected: Array, recombination: int, seed: int, step: int, parents: Array) -> None:
    for i in range(len(parents)):
        parents[i, 0], parents[i, 1] = _parents(selected, recombination, stream(seed, BREEDING, step, i), i)


@kernel
def match(cost: Array, selection: Selection, recombination: int, seed: int, step: int) -> Array:
    """The parents of each child that is born at `step`."""
    parents = np.empty((len(cost), 2), np.int32)
    _list_parents(select(cost, selection, seed, step), recombination, seed, step, parents)
    return parents


@helper
def _note(table: Array, pages: Array, page: int) -> None:
    for i in range(pages.shape[1]):
        for k in range(pages.shape[2]):
            pages[page, i, k] = table[i, k]


@helper
def _breed(
    old: Population,
    new: Population,
    selected: Array,
    rules: WhatWhereRules,
    seed: int,
    step: int,
    start: int,
    stop: int,
) -> None:
    """The children from `start` to `stop`."""
    units, width = old.architecture.shape[1], old.networks.shape[1]
    for i in range(start, stop):
        key = stream(seed, BREEDING, step, i)
        mother, mate = _parents(selected, rules.recombination, key, i)
        father = mother if mate == ONE_PARENT else mate
        for j in range(units):
            new.architecture[i, j] = old.architecture[mother, j]
        duplicates = uniform(draw(key, _DUPLICATION), 0) < rules.duplication_rate
        reshaped = duplicates or rules.recombination != ASEXUAL
        for k in range(0, width if reshaped else 0, LANES):  # Otherwise the mutation does the copying.
            store(new.networks, i * width + k, load(old.networks, mother * width + k))
        if rules.recombination != ASEXUAL:
            _cross(old, new, father, i, rules, draw(key, _CROSSING))
        if duplicates:
            _duplicate_unit(new.architecture[i], new.networks[i], draw(key, _DUPLICATION))
        redraws, rewired = draw(key, _ARCHITECTURE), False
        for j in range(units):
            if uniform(redraws, j) < rules.architecture_mutation_rate:
                new.architecture[i, j] = below(redraws, units + j, 3)
            rewired |= new.architecture[i, j] != old.architecture[mother, j]
        if rules.inherits_weights:
            source, row = (new.networks, i) if reshaped else (old.networks, mother)
            _mutate_weights(source, row, new.networks, i, rules, draw(key, _WEIGHTS))
        if rules.evolve_learning:
            size = rules.gene_mutation_size
            inherit_genes(new.genes[i], old.genes[mother], old.genes[father], GENE_RANGES, 1.0, size, draw(key, _GENES))
        _finish_birth(new, i, rules, stream(seed, LIFE, step, i), not rules.inherits_weights)
        new.parent[i], new.rewired[i], new.diverged[i] = mother, rewired, False
        for task in range(2):
            new.parent_errors[i, task] = old.errors[mother, task]


@helper
def _unit_coins(crossing: int) -> int:
    """A bit for each hidden unit, which is set if it is the father's."""
    return draw(crossing, 0)


@kernel
def paternal_units(seed: int, step: int, count: int, units: int) -> Array:
    """Which architecture genes each child of `step` takes from its father, if it has one."""
    paternal = np.zeros((count, units), np.bool_)
    for i in range(count):
        coins = _unit_coins(draw(stream(seed, BREEDING, step, i), _CROSSING))
        for j in range(units):
            paternal[i, j] = coins >> j & 1
    return paternal


@helper
def _cross(old: Population, new: Population, father: int, i: int, rules: WhatWhereRules, key: int) -> None:
    """Give the mother's copy a random half from the father. The output biases count as one more unit."""
    units, width = old.architecture.shape[1], old.networks.shape[1]
    coins, by_unit = _unit_coins(key), rules.recombination == BY_UNIT
    for j in range(units):
        if coins >> j & 1:
            new.architecture[i, j] = old.architecture[father, j]
            if by_unit:
                _copy_unit(old.networks[father], j, new.networks[i], j, units)
    if by_unit and (coins >> units if units < 64 else draw(key, 2)) & 1:  # 64 units use up all the coins.
        for k in range(PARAMETERS_PER_UNIT * units, PARAMETERS_PER_UNIT * units + OUTPUTS):
            new.networks[i, k] = old.networks[father, k]
    genes = draw(key, 1)
    for k in range(0, 0 if by_unit else rules.parameters, LANES):
        mothers, fathers = load(new.networks, i * width + k), load(old.networks, father * width + k)
        maternal = words(genes, genes >> 32, lane_numbers() + k) & 1 < 1
        store(new.networks, i * width + k, where(maternal, mothers, fathers))


@helper
def _duplicate_unit(architecture: Array, network: Array, key: int) -> None:
    source = below(key, 1, len(architecture))
    target = other_than(source, len(architecture), key, 2)
    architecture[target] = architecture[source]
    _copy_unit(network, source, network, target, len(architecture))


@helper
def _copy_unit(giver: Array, source: int, taker: Array, target: int, units: int) -> None:
    for cell in range(INPUTS):
        taker[cell * units + target] = giver[cell * units + source]
    for output in range(OUTPUTS):
        taker[INPUTS * units + target * OUTPUTS + output] = giver[INPUTS * units + source * OUTPUTS + output]
    taker[WEIGHTS_PER_UNIT * units + target] = giver[WEIGHTS_PER_UNIT * units + source]


@helper
def _mutate_weights(source: Array, row: int, networks: Array, i: int, rules: WhatWhereRules, key: int) -> None:
    """One draw a gene does both jobs: a draw that falls below the threshold is still uniform below it."""
    threshold = int(rules.weight_mutation_rate * 2**31 + 0.5)
    size, scale = rules.weight_mutation_size, 2 * rules.weight_mutation_size / max(threshold, 1)
    width, gene = networks.shape[1], lane_numbers()
    for k in range(0, rules.parameters, LANES):
        drawn = words(key, key >> 32, gene) >> 1
        change = where(drawn < threshold, fma(floats(drawn), scale, scale / 2 - size), 0.0)
        store(networks, i * width + k, load(source, row * width + k) + change)
        gene = gene + LANES
    for k in range(rules.parameters, -(-rules.parameters // LANES) * LANES):  # The last vector went too far.
        networks[i, k] = 0


@helper
def _judge(population: Population, rules: WhatWhereRules, row: Array) -> None:
    """Write the costs, and the step's statistics in the order of `COLUMNS`."""
    count, units = population.architecture.shape
    what_sum = where_sum = rewired_sum = 0.0
    best = np.inf
    what_units = where_units = diverged = rewired = 0
    for i in range(count):
        what_error, where_error = float(population.errors[i, WHAT]), float(population.errors[i, WHERE])
        total, links = np.float64(what_error) + where_error, 0
        for j in range(units):
            gene = population.architecture[i, j]
            what_units += gene == WHAT
            where_units += gene == WHERE
            links += CHOICES * (1 + (gene == BOTH))
        weighted = rules.task_weights[WHAT] * what_error + rules.task_weights[WHERE] * where_error
        population.cost[i] = DIVERGED_COST if population.diverged[i] else weighted + rules.connection_cost * links
        what_sum, where_sum, best = what_sum + what_error, where_sum + where_error, min(best, total)
        diverged += population.diverged[i]
        rewired += population.rewired[i]
        rewired_sum += total * population.rewired[i]
    row[0], row[1], row[2], row[3] = what_sum / count, where_sum / count, (what_sum + where_sum) / count, best
    row[4], row[5], row[6] = (
        what_units / count,
        where_units / count,
        (count * units - what_units - where_units) / count,
    )
    row[_LINKS_COLUMN] = CHOICES * (units + row[6])
    row[_LINKS_COLUMN + 1] = row[_LINKS_COLUMN + 2] = 1 - row[6] / units  # What `modularity` gives for whole units.
    row[7], row[8], row[9] = diverged, rewired, rewired_sum
    for gene in range(len(GENE_RANGES)):
        row[_FIRST_GENE_COLUMN + gene] = geometric_mean(population.genes, gene)
    if not rules.evolve_learning:
        row[_FIRST_GENE_COLUMN + RATE] = rules.learning_rate
    if not _range_evolves(rules):
        row[_FIRST_GENE_COLUMN + RANGE] = rules.initial_range


@kernel
def breed(old: Population, new: Population, rules: WhatWhereRules, seed: int, step: int) -> None:
    _breed(old, new, select(old.cost, rules.selection, seed, step), rules, seed, step, 0, len(old.cost))


@kernel
def judge(population: Population, rules: WhatWhereRules, row: Array) -> None:
    _judge(population, rules, row)


@kernel
def evolve(
    board: Array,
    even: Population,
    odd: Population,
    selected: Array,
    rules: WhatWhereRules,
    goals: tuple[Patterns, Patterns],
    seed: int,
    step: int,
    rows: Array,
    pages: Pages,
) -> None:
    """Many generations without learning in one call, since each is too short to return to Python for.

    The two populations take turns, so the last is in `odd` after an odd number. The threads share `selected`,
    which has room for everyone and then for their number. `goals` are the patterns of each turn.
    """
    count = len(even.cost)
    while True:
        task, done = claim_in_rounds(board, len(even.networks) // LANES, 1, len(rows))
        if task == NOTHING:
            return
        old, new = (odd, even) if done % 2 else (even, odd)
        if task == INTERVAL:
            if done:
                _judge(old, rules, rows[done - 1])
                _note(old.architecture, pages.architecture, done - 1)
                _note(old.errors, pages.errors, done - 1)
            chosen = select(old.cost, rules.selection, seed, step + done + 1)
            selected[count] = len(chosen)
            for place in range(len(chosen)):
                selected[place] = chosen[place]
            if done < len(pages.parents):
                _list_parents(chosen, rules.recombination, seed, step + done + 1, pages.parents[done])
        else:  # Scoring a block straight after its birth finds it still in the cache.
            parents, first = selected[: selected[count]], task * LANES
            _breed(old, new, parents, rules, seed, step + done + 1, first, min(first + LANES, count))
            patterns = goals[turn_at(step + done + 1, rules.swap_every)]
            score_block(new.networks, new.architecture, task, patterns, new.errors)
        release(board, task, done)
