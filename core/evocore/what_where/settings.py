"""The settings of the What/Where experiment."""

from collections.abc import Collection, Mapping
from typing import Literal, Self

from pydantic import model_validator

from evocore.base.limits import MAX_STEPS
from evocore.model import evolving_settings as shared
from evocore.model.settings import Settings, Value, setting
from evocore.what_where.places import Places
from evocore.what_where.shapes import LAST_SET, Shapes, shape_set
from evocore.what_where.task import FEWEST_UNITS, MOST_UNITS, PAPER_UNITS, turn_at, usual_modules

_RUECKL, _FIRST_SET = shape_set(0), shape_set(1)
_MODULES = Places("modules")
_ARCHITECTURE = "architecture architecture_mutation_rate design_what design_where initial_both_share"
_INHERITED_WEIGHTS = "weight_mutation_rate weight_mutation_size duplication_rate"
_RULES_OF = {
    "placement places place_mutation_rate place_mutation_size distance_decay safe_length": ("distance",),
    "prune_below": ("distance", "pruning"),
    "growth_rate": ("pruning",),
    "sign_mutation_rate": ("signs",),
    "range_reach": ("ranges",),
}
"""The link rules to which settings belong."""


# fmt: off
class WhatWhereSettings(Settings):
    architecture_mutation_rate: float = setting(
        0.05, "Architecture mutation", "The chance that a hidden unit's What/Where/Both gene is drawn afresh.",
        low=0, high=1, log_from=1e-4, paper=0.05, live=True, place="main",
    )
    weight_mutation_rate: float = setting(
        0.1, "Weight mutation", "The chance that an inherited weight mutates.",
        low=0, high=1, log_from=1e-4, paper=0.1, live=True, place="main",
    )
    weight_mutation_size: float = setting(
        1.0, "Weight mutation size", "A mutation adds a random amount between minus and plus this.",
        low=0, high=100, log_from=1e-3, paper=1.0, live=True, place="main",
    )
    range_reach: float = setting(
        3.0, "Reach of a range",
        "Learning may take a weight this far from its gene. At 0 the weight is inherited; a long reach leaves it free.",
        low=0, high=100, log_from=1e-2, live=True, place="main",
    )
    sign_mutation_rate: float = setting(
        0.005, "Sign mutation", "The chance that a weight's inherited sign flips.",
        low=0, high=1, log_from=1e-4, live=True, place="main",
    )
    selection: shared.SelectionRule = shared.selection()
    selected_fraction: float = shared.selected_fraction(0.2)
    epochs: int = setting(
        300, "Epochs of learning", "How many times each network is taught all 81 patterns during its life.",
        low=0, high=100_000, log_from=1, live=True, place="main",
    )
    placement: Literal["genes", "hand"] = setting(
        "genes", "Places come from",
        "The units' places are inherited and mutate (genes), or every network has those that you set (hand).",
        live=True, place="main",
    )
    places: Places = setting(
        _MODULES, "Places",
        "Where the hidden units and the outputs lie when they are placed by hand: in two modules, in two rows, or "
        "wherever you drag them.",
        live=True, place="main",
    )
    distance_decay: float = setting(
        3.0, "Decay of long links",
        "After each epoch, a link to an output loses a share of its weight: this × how far it exceeds the safe length.",
        low=0, high=100, log_from=1e-2, live=True, place="main",
    )
    place_mutation_rate: float = setting(
        0.03, "Place mutation", "The chance that a unit's inherited place moves.",
        low=0, high=1, log_from=1e-3, live=True, place="main",
    )
    safe_length: float = setting(
        0.35, "Safe length", "Links up to this length do not decay. The plane is 1 by 1.",
        low=0, high=1.5, live=True,
    )
    prune_below: float = setting(
        0.05, "Prune below", "Every ten epochs, links to the outputs that are weaker than this are removed.",
        low=0, high=10, log_from=1e-2, live=True, place="main",
    )
    growth_rate: float = setting(
        0.05, "Growth", "The chance, every ten epochs, that an absent link to an output grows, with weight 0.",
        low=0, high=1, log_from=1e-3, live=True, place="main",
    )
    place_mutation_size: float = setting(
        0.25, "Place mutation size", "A place moves by up to this much, in x and in y.",
        low=0, high=1, log_from=1e-3, live=True,
    )

    population: int = shared.population(100)
    tournament_size: int = shared.tournament_size()
    weights: Literal["evolved", "learned", "baldwinian", "lamarckian"] = setting(
        "evolved", "Weights",
        "Inherited and never learned (evolved), or random at birth and then learned. Beyond the paper: inherited "
        "and then learned, with children getting the parent's weights at birth (baldwinian) or at death (lamarckian).",
        paper="evolved",
    )
    architecture: Literal["random", "design", "fixed"] = setting(
        "random", "Architecture",
        "It evolves from random genes, evolves from the design below, or stays fixed at that design.", paper="random",
    )
    design_what: int = setting(
        14, "Design: What units",
        "Hidden units of the design that feed only the What outputs. Left alone, the design keeps the proportion "
        "14 to 4 when the number of hidden units changes.",
        low=0, high=MOST_UNITS, paper=14,
    )
    design_where: int = setting(
        4, "Design: Where units", "Hidden units of the design that feed only the Where outputs. The rest feed both.",
        low=0, high=MOST_UNITS, paper=4,
    )
    initial_both_share: float = setting(
        1 / 3, "First share of Both", "The chance that a gene of the first population is Both.", low=0, high=1,
    )
    initial_range: float = setting(
        0.3, "Initial weight range", "Random weights are drawn between minus and plus this.",
        low=0, high=100, log_from=1e-3, paper=0.3,
    )
    biases: bool = setting(False, "Biases", "Hidden and output units have a bias each.", paper=False)
    shape_set: int = setting(
        0, "Shape set",
        "Each number from 1 stands for nine other five-cell shapes. 0 leaves it to the setting Shapes.",
        low=0, high=LAST_SET, live=True,
    )
    learning_rate: float = setting(
        4.0, "Learning rate", "The step size of backpropagation.", low=0, high=100, log_from=1e-3, live=True,
    )
    target_margin: float = setting(
        0.0, "Target margin", "The outputs' targets lie this far inside 0 and 1.", low=0, high=0.4, live=True,
    )
    score_targets: bool = setting(
        False, "Score against the targets",
        "Errors are measured from the targets, with their margin. Otherwise they are measured from 0 and 1.",
        formerly=False,
    )
    dark_cell: float = setting(
        0.0, "Input of a dark cell", "A lit cell's input is 1 less this. So 1 shows dark shapes on a lit retina.",
        low=0, high=1, formerly=0.0,
    )
    slope_offset: float = setting(
        0.0, "Slope offset", "Added to the outputs' slope, so that an output stuck at the wrong end can still learn.",
        low=0, high=0.25, log_from=1e-4, live=True,
    )

    link_rule: Literal["none", "distance", "signs", "ranges", "pruning"] = setting(
        "none", "Rule for links",
        "Units have places, and long links wither (distance); the genes give each weight's sign (signs) or range "
        "(ranges); or a life removes weak links and tries new ones (pruning).",
        paper="none", place="beyond",
    )
    recombination: Literal["none", "unit", "gene"] = setting(
        "none", "Recombination",
        "Each child has two parents and takes each whole hidden unit, or each single gene, from either.",
        paper="none", live=True, place="beyond",
    )
    duplication_rate: float = setting(
        0.0, "Duplication", "The chance that in a child one hidden unit, with its weights, is copied over another.",
        low=0, high=1, log_from=1e-3, paper=0.0, live=True, place="beyond",
    )
    connection_cost: float = setting(
        0.0, "Connection cost", "Added to a network's error, for selection only, per expressed link to an output.",
        low=0, high=10, log_from=1e-4, paper=0.0, live=True, place="beyond",
    )
    loss: Literal["squared", "cross-entropy"] = setting(
        "squared", "Learning minimises",
        "What backpropagation descends. Cross-entropy is divided by 6, so that the same learning rate suits it. "
        "Fitness stays the squared error.",
        paper="squared", live=True, place="beyond",
    )
    evolve_learning: bool = setting(
        False, "Evolve learning", "The learning rate and the initial weight range are genes.",
        paper=False, place="beyond",
    )
    age_dependent: bool = setting(
        False, "Age-dependent plasticity", "The evolved learning rate is scaled by an evolved s(t), with t in epochs.",
        paper=False, place="beyond",
    )
    head_start: bool = shared.head_start("beyond", "every s(t) falls")
    gene_mutation_size: float = shared.gene_mutation_size(0.15, "beyond")
    hidden_units: int = setting(
        PAPER_UNITS, "Hidden units", "How many hidden units each network has.",
        low=FEWEST_UNITS, high=MOST_UNITS, paper=PAPER_UNITS, place="beyond",
    )
    shapes: Shapes = setting(
        _RUECKL, "Shapes",
        "The nine shapes, each three rows of three cells. The paper does not show its own; those that we begin with "
        "are attributed to Rueckl.",
        live=True, place="beyond",
    )
    swap_every: int = setting(
        0, "Swap shapes every", "The shapes and the other shapes take turns of so many generations. 0 is never.",
        low=0, high=MAX_STEPS, log_from=1, paper=0, live=True, place="beyond",
    )
    other_shapes: Shapes = setting(
        _FIRST_SET, "Other shapes", "The nine shapes of every second turn. The places stay the same.",
        live=True, place="beyond",
    )
    what_weight: float = setting(
        1.0, "Weight of What", "The What error counts so many times, in selection and in learning.",
        low=0, high=10, log_from=0.01, paper=1.0, live=True, place="beyond",
    )
    where_weight: float = setting(
        1.0, "Weight of Where", "The Where error counts so many times, in selection and in learning.",
        low=0, high=10, log_from=0.01, paper=1.0, live=True, place="beyond",
    )
    # fmt: on

    @property
    def inherits_weights(self) -> bool:
        return self.weights != "learned"

    @property
    def learns(self) -> bool:
        return self.weights != "evolved"

    @property
    def rule(self) -> str:
        """The link rule in force."""
        return "none" if self.inherits_weights else self.link_rule

    @property
    def task_weights(self) -> tuple[float, float]:
        return self.what_weight, self.where_weight

    @property
    def scored_margin(self) -> float:
        return self.target_margin if self.score_targets else 0.0

    @property
    def goals(self) -> tuple[Shapes, Shapes]:
        """The shapes of the first turn and of the second."""
        return shape_set(self.shape_set) if self.shape_set else self.shapes, self.other_shapes

    def shapes_at(self, step: int) -> Shapes:
        """Those that the generation of `step` is scored on, if it is made under these settings."""
        return self.goals[turn_at(step, self.swap_every)]

    @model_validator(mode="after")
    def _design_fits(self) -> Self:
        units = self.hidden_units
        if self.architecture != "random" and self.design_what + self.design_where > units:
            raise ValueError(f"design_what and design_where together must not exceed the {units} hidden units.")
        placed = self.places.hidden_units
        if self.rule == "distance" and self.placement == "hand" and placed not in (None, units):
            raise ValueError(f"places has {placed} hidden units and the 18 outputs, but hidden_units is {units}.")
        return self

    def left_out(self) -> Collection[str]:
        others = [name for names, owners in _RULES_OF.items() if self.rule not in owners for name in names.split()]
        idle = {*_ARCHITECTURE.split(), *_INHERITED_WEIGHTS.split()} & self.unavailable().keys()
        return {*others, *(() if self.rule == "none" else idle)}

    def cautions(self) -> Mapping[str, str]:
        idle = self.unavailable()
        doubts = {name: getattr(self, name).doubts(self.scored_margin) for name in ("shapes", "other_shapes")}
        return {name: text for name, text in doubts.items() if text and name not in idle}

    def implied(self, changes: Mapping[str, object]) -> Mapping[str, Value]:
        implied: dict[str, Value] = {"shape_set": 0} if "shapes" in changes else {}
        if changes.get("places", self.places) != self.places and changes.get("link_rule", self.rule) == "distance":
            implied["placement"] = "hand"
        units, usual = changes.get("hidden_units"), usual_modules(self.hidden_units)
        untouched = self.architecture == "random" or (self.design_what, self.design_where) == usual
        if untouched and isinstance(units, int | float) and FEWEST_UNITS <= units <= MOST_UNITS:
            implied["design_what"], implied["design_where"] = usual_modules(int(units))
        return implied

    def paper_overrides(self) -> Mapping[str, Value | None]:
        overrides: dict[str, Value | None] = {}
        if self.learns:
            overrides |= {"weights": "learned", "biases": None, "initial_range": None}
        if self.architecture == "fixed":
            overrides |= {"architecture": "fixed", "architecture_mutation_rate": 0.0}
        return overrides

    def unavailable(self) -> Mapping[str, str]:
        genes_learn = self.learns and self.evolve_learning
        learning = "epochs learning_rate slope_offset loss evolve_learning age_dependent"
        placed, ranged = self.rule == "distance", self.rule == "ranges"
        fixed = self.architecture == "fixed" and not placed
        draws_genes = self.inherits_weights or ranged
        more_genes = draws_genes or genes_learn or self.rule == "signs"
        uninherited = "duplication_rate" if ranged else _INHERITED_WEIGHTS
        rules = (
            (self.loss == "cross-entropy", "slope_offset", "cross-entropy leaves the outputs no flat spot."),
            (not (genes_learn and self.age_dependent), "head_start", "it needs age_dependent."),
            (not genes_learn, "age_dependent gene_mutation_size", "it needs evolve_learning."),
            (genes_learn, "learning_rate", "with evolve_learning it is a gene."),
            (genes_learn and not draws_genes, "initial_range", "with evolve_learning it is a gene."),
            (not self.learns, learning, "these networks do not learn (weights = evolved)."),
            (not self.learns and not self.score_targets, "target_margin", "without learning, it needs score_targets."),
            (not self.inherits_weights, uninherited, "these networks inherit no weights (weights = learned)."),
            (fixed, "architecture_mutation_rate duplication_rate", "the architecture is fixed."),
            (fixed and self.rule != "pruning", "connection_cost", "the architecture is fixed."),
            (fixed and not more_genes, "recombination", "nothing is inherited."),
            (self.architecture == "random", "design_what design_where", "it needs architecture = design or fixed."),
            (self.architecture != "random", "initial_both_share", "it needs architecture = random."),
            (self.shape_set != 0, "shapes", "shape_set chooses them."),
            (self.swap_every == 0, "other_shapes", "it needs swap_every."),
            (self.inherits_weights, "link_rule", "it needs weights = learned."),
            (placed, _ARCHITECTURE, "with link_rule = distance, every network is born with all its links."),
            (self.placement == "genes", "places", "it needs placement = hand."),
            (self.placement == "hand", "place_mutation_rate place_mutation_size", "the places are set by hand."),
            *(
                (self.rule not in owners, names, f"it needs link_rule = {' or '.join(owners)}.")
                for names, owners in _RULES_OF.items()
            ),
        )
        reasons = {name: reason for applies, names, reason in rules if applies for name in names.split()}
        return shared.unavailable(self.selection) | reasons
