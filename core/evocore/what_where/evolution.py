"""The What/Where experiment: architectures evolve, and weights either evolve with them or are learned."""

import math
from collections.abc import Mapping

import numpy as np

from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.kernels.lanes import LANES
from evocore.kernels.streams import TEACHING, stream_key
from evocore.model.experiment import ArraySpec, Rows, State, blank_state
from evocore.model.genes import plain_values, with_first_ranges
from evocore.model.selection import DIVERGED_COST, selection_of
from evocore.what_where.breeding import (
    BETA,
    COLUMNS,
    GENE_RANGES,
    HEAD_START,
    RATE,
    RECOMBINATIONS,
    TAU,
    Pages,
    Population,
    WhatWhereRules,
    bear_again,
    breed,
    evolve,
    found,
    judge,
    match,
)
from evocore.what_where.kernels import network_table, patterns_of
from evocore.what_where.links.rule import Dice
from evocore.what_where.lives import errors_of, link_rule, teach
from evocore.what_where.modularity import modularity, unit_kinds
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import BOTH, PAPER_UNITS, PATTERNS, WEIGHTS_PER_UNIT, WORST_ERROR, design, parameter_count


def networks(state: State) -> Array:
    """The networks as they were scored, a row of parameters each."""
    count, units = state["architecture"].shape
    return state["learned"] if "learned" in state else _inherited(state)[:count, : parameter_count(units)]


def newborn(state: State, index: int, settings: WhatWhereSettings, seed: int, step: int) -> tuple[Array, Array]:
    """One individual of the state of `step`, before it learned: its parameters, and its genes as a table of one row."""
    alone = _population({name: array[index : index + 1] for name, array in state.items()})
    if not settings.inherits_weights:
        bear_again(alone, rules_of(settings), seed, step, index)
    return alone.networks[0, : parameter_count(settings.hidden_units)], alone.genes


def rates_of(genes: Array, settings: WhatWhereSettings) -> Array:
    """A row of the learning rate, β and τ for each row of genes."""
    rates = np.ascontiguousarray(plain_values(genes)[:, (RATE, BETA, TAU)])
    if not (settings.learns and settings.evolve_learning):
        rates[:, 0] = settings.learning_rate
    return rates


def _columns(units: int) -> dict[str, slice]:
    """Where each array of a state lies in a row of parameters."""
    weights, parameters = WEIGHTS_PER_UNIT * units, parameter_count(units)
    return {"weights": slice(0, weights), "biases": slice(weights, parameters), "learned": slice(0, parameters)}


def _inherited(state: State) -> Array:
    count, units = state["architecture"].shape
    table = network_table(count, parameter_count(units))
    for name in state.keys() & {"weights", "biases"}:
        table[:count, _columns(units)[name]] = state[name]
    return table


def rules_of(settings: WhatWhereSettings) -> WhatWhereRules:
    off = settings.unavailable()
    genes_learn = settings.learns and settings.evolve_learning
    return WhatWhereRules(
        selection_of(settings),
        0.0 if "architecture_mutation_rate" in off else settings.architecture_mutation_rate,
        settings.weight_mutation_rate,
        settings.weight_mutation_size,
        settings.gene_mutation_size,
        RECOMBINATIONS.index(settings.recombination),
        0.0 if "duplication_rate" in off else settings.duplication_rate,
        0.0 if "connection_cost" in off else settings.connection_cost,
        settings.initial_both_share,
        settings.initial_range,
        settings.learning_rate if settings.learns else 0.0,
        _columns(settings.hidden_units)["biases" if settings.biases else "weights"].stop,
        settings.inherits_weights,
        genes_learn,
        genes_learn and settings.age_dependent,
        settings.task_weights,
        settings.swap_every,
    )


def _population(state: State) -> Population:
    """A copy for kernels to work on."""
    arrays = {"genes": np.zeros((len(state["cost"]), len(GENE_RANGES))), **state}
    copies = {name: np.array(arrays[name], order="C") for name in Population._fields if name != "networks"}
    return Population(networks=_inherited(state), **copies)


def _blank_like(population: Population) -> Population:
    arrays = {name: np.zeros_like(array) for name, array in population._asdict().items() if name != "networks"}
    return Population(networks=network_table(*population.networks.shape), **arrays)


class WhatWhere:
    __slots__ = ()  # Every frame refers to the one instance, so nothing may be set on it.

    name = "what-where"
    title = "What and Where"
    citation = (
        "Di Ferdinando, A., Calabretta, R. & Parisi, D. (2001). Evolving modular architectures for neural networks. "
        "In R. French & J. Sougné (Eds.), Proceedings of the Sixth Neural Computation and Psychology Workshop: "
        "Evolution, Learning, and Development, 253–262. Springer."
    )
    settings_type = WhatWhereSettings
    columns: tuple[str, ...] = COLUMNS
    headline = "error_total"

    def step_name(self, settings: WhatWhereSettings) -> str:
        return "generation"

    def step_seconds(self, settings: WhatWhereSettings) -> float:
        epochs = settings.epochs + 3.0 if settings.learns else 0
        epochs *= 1.0 if settings.rule == "none" else 1.8
        size = (settings.hidden_units + 6) / (PAPER_UNITS + 6)  # The outputs cost as much as six hidden units.
        return max(settings.population, 16) * PATTERNS * size * (14e-9 + epochs * 27e-9)

    def layout(self, settings: WhatWhereSettings) -> Mapping[str, ArraySpec]:
        n, units = settings.population, settings.hidden_units
        widths = {name: columns.stop - columns.start for name, columns in _columns(units).items()}
        layout = {
            "architecture": ArraySpec((n, units), np.int8, 0, BOTH),
            "errors": ArraySpec((n, 2), np.float32, 0, WORST_ERROR),
            "cost": ArraySpec((n,), np.float64, 0, DIVERGED_COST),
            "diverged": ArraySpec((n,), np.bool_, 0, 1),
            "parent": ArraySpec((n,), np.int32, -1, n - 1),
            "parent_errors": ArraySpec((n, 2), np.float32, 0, WORST_ERROR),
            "rewired": ArraySpec((n,), np.bool_, 0, 1),
        }
        if settings.inherits_weights:
            layout["weights"] = ArraySpec((n, widths["weights"]), np.float32)
            if settings.biases:
                layout["biases"] = ArraySpec((n, widths["biases"]), np.float32)
        if settings.learns:
            layout["learned"] = ArraySpec((n, widths["learned"]), np.float32)
            if settings.evolve_learning:
                layout["genes"] = ArraySpec((n, len(GENE_RANGES)), np.float64, GENE_RANGES[:, 2], GENE_RANGES[:, 3])
        return {**layout, **link_rule(settings).layout(settings)}

    def begin(self, settings: WhatWhereSettings, seed: int, crew: Crew) -> tuple[State, Rows]:
        first, rules = _population(blank_state(self.layout(settings))), rules_of(settings)
        placed = settings.rule == "distance"
        if placed:
            first.architecture[:] = BOTH
        elif settings.architecture != "random":
            first.architecture[:] = design(settings.design_what, settings.design_where, settings.hidden_units)
        ranges = with_first_ranges(GENE_RANGES, HEAD_START if settings.head_start else {})
        found(first, rules, ranges, seed, settings.architecture == "random" and not placed)
        rows, dice = np.empty((1, len(COLUMNS))), Dice(seed, 0, settings.population)
        scored, more = _live(first, link_rule(settings).first_genes(settings, dice), settings, dice, crew)
        _judge(first, more, rules, rows[0])
        return self._state(first, scored, settings, more), rows

    def advance(
        self,
        state: State,
        settings: WhatWhereSettings,
        seed: int,
        step: int,
        count: int,
        crew: Crew,
        pages: Pages | None = None,
    ) -> tuple[State, Rows]:
        old, rules, rows = _population(state), rules_of(settings), np.empty((count, len(COLUMNS)))
        new = _blank_like(old)
        if not settings.learns:
            selected = np.empty(settings.population + 1, np.int64)
            goals = tuple(patterns_of(each, settings.dark_cell, settings.scored_margin) for each in settings.goals)
            blocks, pages = len(old.networks) // LANES, pages or Pages.blank()
            crew.share_rounds(blocks, count, evolve, old, new, selected, rules, goals, seed, step, rows, pages)
            last = new if count % 2 else old
            return self._state(last, last.networks, settings, {}), rows
        scored, everyone = networks(state), (slice(settings.population), _columns(settings.hidden_units)["learned"])
        more = state
        for next_step, row in enumerate(rows, step + 1):
            if settings.weights == "lamarckian":
                old.networks[everyone] = scored[everyone]
            breed(old, new, rules, seed, next_step)
            parents = match(old.cost, rules.selection, rules.recombination, seed, next_step)
            dice = Dice(seed, next_step, settings.population)
            genes = link_rule(settings).next_genes(more, parents, settings, dice)
            scored, more = _live(new, genes, settings, dice, crew)
            _judge(new, more, rules, row)
            old, new = new, old
        return self._state(old, scored, settings, more), rows

    def _state(self, population: Population, scored: Array, settings: WhatWhereSettings, more: State) -> State:
        arrays = {**population._asdict(), **more} | {
            name: (scored if name == "learned" else population.networks)[: settings.population, columns]
            for name, columns in _columns(settings.hidden_units).items()
        }
        return {name: np.ascontiguousarray(arrays[name]) for name in self.layout(settings)}


def _live(
    population: Population, genes: State, settings: WhatWhereSettings, dice: Dice, crew: Crew
) -> tuple[Array, State]:
    """Fill in the errors, after any learning. Returns the table that was scored, and the link rule's arrays."""
    table, shapes, rule = population.networks, settings.shapes_at(dice.step), link_rule(settings)
    taught = rule.taught(population.architecture)
    if settings.learns:
        table = rule.table(table, population.architecture, genes, settings, dice)
        rates, epochs = rates_of(population.genes, settings), range(settings.epochs)
        key = stream_key(dice.seed, TEACHING, dice.step, 0)
        population.diverged[:] = teach(table, taught, rates, settings, shapes, epochs, key, crew)
    population.errors[:] = errors_of(table, taught, settings, shapes, crew)
    population.errors[population.diverged] = WORST_ERROR
    links = rule.links(table, taught)
    return table, genes if links is None else {**genes, "links": links}


def _judge(population: Population, more: State, rules: WhatWhereRules, row: Array) -> None:
    """Where a life changes links, those that it ends with are paid for and counted."""
    if "links" not in more:
        judge(population, rules, row)
        return
    judge(population, rules._replace(connection_cost=0.0), row)
    links, count = more["links"], len(population.cost)
    counts = links.reshape(count, -1).sum(axis=1)
    population.cost[~population.diverged] += rules.connection_cost * counts[~population.diverged]
    first = COLUMNS.index("units_what")
    row[first : first + 3] = np.bincount(unit_kinds(links).ravel(), minlength=3) / count
    row[COLUMNS.index("links")] = counts.sum() / count
    row[COLUMNS.index("modularity")] = math.fsum(modularity(links)) / count
