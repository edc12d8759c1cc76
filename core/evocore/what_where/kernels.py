"""Scoring and backpropagation of 25-H-18 networks, a block of `LANES` at a time.

`networks` is a table from `network_table`: its spare rows and columns let whole tiles move into the lanes.
The shapes and the number of hidden units are data, so one compilation serves them all.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evocore.kernels.board import NOTHING, claim, release
from evocore.kernels.compiling import Array, allocating, helper, inlined, kernel
from evocore.kernels.lanes import (
    LANES,
    Bank,
    Lanes,
    bank,
    floats,
    fma,
    fma_exact,
    fma_gated,
    load,
    registers,
    store,
    transpose,
)
from evocore.kernels.maths import SIGMOID_SCALE, clamped, sigmoid_of_clamped, slope
from evocore.kernels.streams import draw, shuffle_into
from evocore.model.genes import plasticity
from evocore.what_where.shapes import CELLS, USUAL_LIT, Shapes
from evocore.what_where.task import (
    BOTH,
    CHOICES,
    INPUTS,
    OUTPUTS,
    PARAMETERS_PER_UNIT,
    PATTERNS,
    SIDE,
    WEIGHTS_PER_UNIT,
    coded,
    targets,
)

EPOCHS_PER_LEG = 25
_BATCH = 3
"""Scoring takes so many patterns at a time, so that one task's weights are used again while still in the cache."""
# Cross-entropy cancels an output's slope y(1 − y). Its average takes its place, so that one rate suits both losses.
_MEAN_SLOPE = 1 / 6


class Patterns(NamedTuple):
    """The 81 patterns."""

    lit: Array
    """`Shapes.lit`."""
    inputs: Array
    grey: bool
    """A dark cell's input is not 0, so every cell counts and `lit` is of no use."""
    targets: Array
    """(pattern, task, choice)"""


@lru_cache
def patterns_of(shapes: Shapes, dark_cell: float, margin: float) -> Patterns:
    right = targets(margin).reshape(PATTERNS, 2, CHOICES)
    return Patterns(shapes.lit, coded(shapes.retinas, dark_cell), dark_cell != 0, right)


class Teaching(NamedTuple):
    """What is the same for all learners. `key` gives each epoch's order of patterns."""

    first_epoch: int
    epochs: int
    key: int
    slope_offset: float
    cross_entropy: bool
    biases: bool
    task_weights: tuple[float, float]
    company: int
    """A link is taught, with zeros where it is not expressed, if any of so many neighbouring networks expresses it."""


class Block(NamedTuple):
    """A kernel's working memory: `LANES` networks, one in each lane."""

    units: int
    width: int
    w: Bank
    """A row of the table, and after its `width` a zero for each unit: the weights from a cell that is not there."""
    hidden: Bank
    """The units' activities for each pattern of a batch, which begin `at` a multiple of `units`."""
    outputs: Bank
    """Likewise the outputs of both tasks."""
    blame: Bank
    expressed: Bank
    """1 where a unit feeds a task, task by task."""
    feeders: Array
    """For each task, the units that its company expresses, and in the last place their count."""


def network_table(count: int, columns: int) -> Array:
    """Zeros. It is aligned, or vectors would straddle two cache lines; a plain copy loses that."""
    width = -(-columns // LANES) * LANES
    size = -(-count // LANES) * LANES * width
    memory = np.zeros(size + LANES, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LANES
    return memory[start : start + size].reshape(-1, width)


@helper
def _enter(networks: Array, architecture: Array, number: int, company: int, block: Block) -> None:
    """Bring the block of this number into the lanes."""
    units, width, w, _, _, _, expressed, feeders = block
    first = number * LANES
    for k in range(0, width, LANES):
        for lane in range(LANES):
            w[k + lane] = load(networks, (first + lane) * width + k)
        transpose(w, k)
    start = first - first % company
    for task in range(2):
        count = 0
        for j in range(units):
            w[width + j] = expressed[task * units + j] = floats(0.0)
            needed = False
            for i in range(start, min(start + company, len(architecture))):
                feeds = (architecture[i, j] == task) | (architecture[i, j] == BOTH)
                if first <= i < first + LANES:
                    expressed[task * units + j, i - first] = feeds
                needed |= feeds
            feeders[task, count] = j
            count += needed
        feeders[task, units] = count


@inlined
def _row(block: Block, lit: Array, pattern: int, place: int) -> int:
    """Where the weights from one of a pattern's lit cells begin."""
    start: int = lit[pattern, place] * block.units if place < lit[pattern, CELLS] else block.width
    return start


@inlined
def _sum_cells(block: Block, lit: Array, pattern: int, at: int) -> None:
    """The hidden units' inputs, to which only the lit cells contribute."""
    units, w, count = block.units, block.w, lit[pattern, CELLS]
    a, b, c = _row(block, lit, pattern, 0), _row(block, lit, pattern, 1), _row(block, lit, pattern, 2)
    d, e, bias = _row(block, lit, pattern, 3), _row(block, lit, pattern, 4), WEIGHTS_PER_UNIT * units
    more = (lit[pattern, 5], lit[pattern, 6], lit[pattern, 7], lit[pattern, 8])
    for j in range(units):
        total = ((w[a + j] + w[b + j]) + (w[c + j] + w[d + j]) + (w[e + j] + w[bias + j])) * SIGMOID_SCALE
        for place in range(CELLS - USUAL_LIT):  # Only a loop of constant length is unrolled.
            if USUAL_LIT + place >= count:
                break
            total = fma(w[more[place] * units + j], SIGMOID_SCALE, total)
        block.hidden[at + j] = clamped(total)


@inlined
def _sum_retina(block: Block, inputs: Array, pattern: int, at: int) -> None:
    """The same from all cells, a line of the retina at a time."""
    units, w, hidden, seen = block.units, block.w, block.hidden, registers()
    for j in range(units):
        hidden[at + j] = w[WEIGHTS_PER_UNIT * units + j]
    for first in range(0, INPUTS, SIDE):
        for cell in range(SIDE):
            seen[cell] = floats(inputs[pattern, first + cell])
        for j in range(units):
            total = hidden[at + j]
            for cell in range(SIDE):
                total = fma_gated(w[(first + cell) * units + j], seen[cell], total)
            hidden[at + j] = total
    for j in range(units):
        hidden[at + j] = clamped(hidden[at + j] * SIGMOID_SCALE)


@inlined
def _sum_links(block: Block, task: int, at: int, to: int) -> None:
    """The inputs of a task's outputs."""
    units, _, w, hidden, outputs, _, expressed, feeders = block
    totals = registers()
    for o in range(CHOICES):
        totals[o] = w[PARAMETERS_PER_UNIT * units + task * CHOICES + o]
    for place in range(feeders[task, units]):
        j = feeders[task, place]
        activity = hidden[at + j] * expressed[task * units + j]
        for o in range(CHOICES):
            totals[o] = fma_gated(w[INPUTS * units + j * OUTPUTS + task * CHOICES + o], activity, totals[o])
    for o in range(CHOICES):
        outputs[to + o] = clamped(totals[o] * SIGMOID_SCALE)


@inlined
def _answer(block: Block, patterns: Patterns, first: int, batch: int) -> None:
    """Fill `hidden` and `outputs` for so many patterns. Short loops that each do one thing overlap best."""
    for k in range(batch):
        if patterns.grey:
            _sum_retina(block, patterns.inputs, first + k, k * block.units)
        else:
            _sum_cells(block, patterns.lit, first + k, k * block.units)
    for k in range(batch * block.units):
        block.hidden[k] = sigmoid_of_clamped(block.hidden[k])
    for task in range(2):
        for k in range(batch):
            _sum_links(block, task, k * block.units, k * OUTPUTS + task * CHOICES)
    for k in range(batch * OUTPUTS):
        block.outputs[k] = sigmoid_of_clamped(block.outputs[k])


@allocating
def _block_for(networks: Array, architecture: Array) -> Block:
    units, width = architecture.shape[1], networks.shape[1]
    w, hidden, outputs = bank(width + units), bank(_BATCH * units), bank(_BATCH * OUTPUTS)
    return Block(units, width, w, hidden, outputs, bank(units), bank(2 * units), np.empty((2, units + 1), np.int64))


@allocating
def score_block(networks: Array, architecture: Array, number: int, patterns: Patterns, errors: Array) -> None:
    """Half the summed squared error of each task."""
    block, totals = _block_for(networks, architecture), bank(2)
    _enter(networks, architecture, number, LANES, block)
    totals[0] = totals[1] = floats(0.0)
    for first in range(0, PATTERNS, _BATCH):
        _answer(block, patterns, first, _BATCH)
        for k in range(_BATCH):
            for task in range(2):
                total = floats(0.0)
                for o in range(CHOICES):
                    miss = patterns.targets[first + k, task, o] - block.outputs[k * OUTPUTS + task * CHOICES + o]
                    total = fma(miss, miss, total)
                totals[task] = totals[task] + total
    for lane in range(min(LANES, len(errors) - number * LANES)):
        for task in range(2):
            errors[number * LANES + lane, task] = totals[task, lane] / 2


@kernel
def score(board: Array, networks: Array, architecture: Array, patterns: Patterns, errors: Array) -> None:
    while True:
        number, leg = claim(board, len(networks) // LANES, 1)
        if number == NOTHING:
            return
        score_block(networks, architecture, number, patterns, errors)
        release(board, number, leg)


@inlined
def _rates_at(epoch: int, rates: Array, number: int, rate: Bank) -> None:
    rate[0] = floats(0.0)
    for lane in range(min(LANES, len(rates) - number * LANES)):
        i = number * LANES + lane
        rate[0, lane] = rates[i, 0] * (1.0 if rates[i, 1] == 1 else plasticity(rates[i, 1], rates[i, 2], epoch))


@inlined
def _find_steps(block: Block, task: int, targets: Array, pattern: int, rate: Lanes, teaching: Teaching) -> None:
    """Turn each output into its step, which its bias takes at once."""
    weighted = rate * teaching.task_weights[task]
    slope_rate = weighted * (0.0 if teaching.cross_entropy else 1.0)
    flat_rate = weighted * (_MEAN_SLOPE if teaching.cross_entropy else teaching.slope_offset)
    for o in range(CHOICES):
        y, k = block.outputs[task * CHOICES + o], PARAMETERS_PER_UNIT * block.units + task * CHOICES + o
        miss = targets[pattern, task, o] - y
        block.outputs[task * CHOICES + o] = step = miss * fma(slope(y), slope_rate, flat_rate)
        block.w[k] = fma_exact(step, 1.0 if teaching.biases else 0.0, block.w[k])


@inlined
def _leave(networks: Array, number: int, block: Block) -> None:
    for k in range(0, block.width, LANES):
        transpose(block.w, k)
        for lane in range(LANES):
            store(networks, (number * LANES + lane) * block.width + k, block.w[k + lane])


@inlined
def any_weight(block: Block, k: int, weight: Lanes) -> Lanes:
    return weight


@inlined
def no_upkeep(block: Block, epoch: int) -> None:
    pass


def learning_kernel(
    allowed: Callable[[Block, int, Lanes], Lanes] = any_weight,
    upkeep: Callable[[Block, int], None] = no_upkeep,
    outputs_only: bool = False,
) -> Callable[..., None]:
    """Online backpropagation under a rule for links. A rule is two helpers, and costs the other kernels nothing.

    `allowed(block, k, weight)` is what link `k` becomes when a pattern would make it `weight`, and
    `upkeep(block, epoch)` may change any link after each epoch. What they need to know of a network, such as each
    link's bounds, goes in further columns of its row of the table: these come into `block.w`, and go back with it.
    With `outputs_only`, `allowed` is not asked about the links from the retina.
    """
    allowed_from_cell = any_weight if outputs_only else allowed

    @inlined
    def learn_outputs(block: Block, task: int) -> None:
        units, _, w, hidden, outputs, blame, expressed, feeders = block
        steps = registers()
        for o in range(CHOICES):
            steps[o] = outputs[task * CHOICES + o]
        for feeder in range(feeders[task, units]):
            j = feeders[task, feeder]
            feeds = expressed[task * units + j]
            activity, total = hidden[j] * feeds, floats(0.0)
            links = INPUTS * units + j * OUTPUTS + task * CHOICES
            for first in range(0, CHOICES, 3):  # One at a time, LLVM copies each weight to a second register.
                for o in range(first, first + 3):
                    total = fma(w[links + o], steps[o], total)
                for o in range(first, first + 3):
                    w[links + o] = allowed(block, links + o, fma(activity, steps[o], w[links + o]))
            blame[j] = fma_exact(total, feeds, blame[j])

    @inlined
    def learn_cells(block: Block, lit: Array, pattern: int, biases: bool) -> None:
        units, _, w, hidden, _, blame, _, _ = block
        a, b, c, d, count = lit[pattern, 0], lit[pattern, 1], lit[pattern, 2], lit[pattern, 3], lit[pattern, CELLS]
        cells = (a, b, c, d, lit[pattern, 4], lit[pattern, 5], lit[pattern, 6], lit[pattern, 7], lit[pattern, 8])
        for j in range(units):
            step, bias = blame[j] * slope(hidden[j]), WEIGHTS_PER_UNIT * units + j
            for place in range(CELLS):  # As in `_sum_cells`.
                if place >= count:
                    break
                k = cells[place] * units + j
                w[k] = allowed_from_cell(block, k, w[k] + step)
            w[bias] = fma_exact(step, 1.0 if biases else 0.0, w[bias])

    @inlined
    def learn_retina(block: Block, inputs: Array, pattern: int, biases: bool) -> None:
        units, _, w, hidden, _, blame, _, _ = block
        for j in range(units):
            blame[j], bias = blame[j] * slope(hidden[j]), WEIGHTS_PER_UNIT * units + j
            w[bias] = fma_exact(blame[j], 1.0 if biases else 0.0, w[bias])
        seen = registers()
        for first in range(0, INPUTS, SIDE):
            for cell in range(SIDE):
                seen[cell] = floats(inputs[pattern, first + cell])
            for j in range(units):
                step = blame[j]
                for cell in range(SIDE):
                    k = (first + cell) * units + j
                    w[k] = allowed_from_cell(block, k, fma(step, seen[cell], w[k]))

    @kernel
    def learn(
        board: Array, networks: Array, architecture: Array, patterns: Patterns, rates: Array, teaching: Teaching
    ) -> None:
        """In place. `rates` has a row per network: the learning rate, β and τ."""
        block, rate, order = _block_for(networks, architecture), bank(1), np.empty(PATTERNS, np.int64)
        while True:
            number, leg = claim(board, len(networks) // LANES, -(-teaching.epochs // EPOCHS_PER_LEG))
            if number == NOTHING:
                return
            _enter(networks, architecture, number, teaching.company, block)
            start = teaching.first_epoch + leg * EPOCHS_PER_LEG
            for epoch in range(start, min(teaching.first_epoch + teaching.epochs, start + EPOCHS_PER_LEG)):
                _rates_at(epoch, rates, number, rate)
                shuffle_into(order, draw(teaching.key, epoch))
                for place in range(PATTERNS):
                    _answer(block, patterns, order[place], 1)
                    for j in range(block.units):
                        block.blame[j] = floats(0.0)
                    for task in range(2):
                        _find_steps(block, task, patterns.targets, order[place], rate[0], teaching)
                    for task in range(2):
                        learn_outputs(block, task)
                    if patterns.grey:
                        learn_retina(block, patterns.inputs, order[place], teaching.biases)
                    else:
                        learn_cells(block, patterns.lit, order[place], teaching.biases)
                upkeep(block, epoch)
            _leave(networks, number, block)
            release(board, number, leg)

    return learn


learn = learning_kernel()
