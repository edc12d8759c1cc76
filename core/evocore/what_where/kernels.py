"""Scoring and backpropagation of 25-18-18 networks, a block of `LANES` at a time.

`networks` is a table from `network_table`: its spare rows and columns let whole tiles move into the lanes.
"""

from typing import NamedTuple

import numpy as np

from evocore.kernels.board import NOTHING, claim, release
from evocore.kernels.compiling import Array, allocating, helper, inlined, kernel
from evocore.kernels.lanes import LANES, Bank, Lanes, bank, floats, fma, load, registers, store, transpose
from evocore.kernels.maths import SIGMOID_SCALE, scaled_sigmoid
from evocore.kernels.streams import draw, shuffle_into
from evocore.model.genes import plasticity
from evocore.what_where.task import (
    BOTH,
    CHOICES,
    HIDDEN,
    HIDDEN_BIAS,
    LIT,
    OUTPUT_BIAS,
    OUTPUTS,
    PARAMETERS,
    PATTERNS,
    TO_OUTPUT,
    targets,
)

WIDTH = -(-PARAMETERS // LANES) * LANES
EPOCHS_PER_LEG = 25
# Cross-entropy cancels an output's slope y(1 − y). Its average takes its place, so that one rate suits both losses.
_MEAN_SLOPE = 1 / 6
_TARGETS = targets().reshape(PATTERNS, 2, CHOICES).astype(np.float32)


class Teaching(NamedTuple):
    """What is the same for all learners. `key` gives each epoch's order of patterns."""

    epochs: int
    key: int
    target_margin: float
    slope_offset: float
    cross_entropy: bool
    biases: bool
    company: int
    """A link is taught, with zeros where it is not expressed, if any of so many neighbouring networks expresses it."""


def network_table(count: int) -> Array:
    """Zeros. It is aligned, or vectors would straddle two cache lines; a plain copy loses that."""
    size = -(-count // LANES) * LANES * WIDTH
    memory = np.zeros(size + LANES, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LANES
    return memory[start : start + size].reshape(-1, WIDTH)


@helper
def _enter(
    networks: Array, architecture: Array, block: int, company: int, w: Bank, expressed: Bank, feeders: Array
) -> None:
    """Bring a block into the lanes. `feeders` gets each task's units that its company expresses, then their count."""
    first = block * LANES
    for k in range(0, WIDTH, LANES):
        for lane in range(LANES):
            w[k + lane] = load(networks, (first + lane) * WIDTH + k)
        transpose(w, k)
    start = first - first % company
    for task in range(2):
        count = 0
        for j in range(HIDDEN):
            expressed[task * HIDDEN + j] = floats(0.0)
            needed = False
            for i in range(start, min(start + company, len(architecture))):
                feeds = (architecture[i, j] == task) | (architecture[i, j] == BOTH)
                if first <= i < first + LANES:
                    expressed[task * HIDDEN + j, i - first] = feeds
                needed |= feeds
            feeders[task, count] = j
            count += needed
        feeders[task, HIDDEN] = count


@inlined
def _see(w: Bank, lit: Array, pattern: int, hidden: Bank) -> None:
    """Only the five lit cells of the retina contribute."""
    a, b, c = lit[pattern, 0] * HIDDEN, lit[pattern, 1] * HIDDEN, lit[pattern, 2] * HIDDEN
    d, e = lit[pattern, 3] * HIDDEN, lit[pattern, 4] * HIDDEN
    for j in range(HIDDEN):
        hidden[j] = ((w[a + j] + w[b + j]) + (w[c + j] + w[d + j]) + (w[e + j] + w[HIDDEN_BIAS + j])) * SIGMOID_SCALE
    for j in range(HIDDEN):
        hidden[j] = scaled_sigmoid(hidden[j])


@inlined
def _answer(w: Bank, hidden: Bank, expressed: Bank, feeders: Array, task: int, outputs: Bank) -> None:
    for o in range(CHOICES):
        outputs[o] = w[OUTPUT_BIAS + task * CHOICES + o]
    for place in range(feeders[task, HIDDEN]):
        j = feeders[task, place]
        activity = hidden[j] * expressed[task * HIDDEN + j]
        for o in range(CHOICES):
            outputs[o] = fma(w[TO_OUTPUT + j * OUTPUTS + task * CHOICES + o], activity, outputs[o])
    for o in range(CHOICES):
        outputs[o] = scaled_sigmoid(outputs[o] * SIGMOID_SCALE)


@allocating
def score_block(networks: Array, architecture: Array, block: int, lit: Array, errors: Array) -> None:
    """Half the summed squared error of each task."""
    w, hidden, expressed, totals = bank(WIDTH), bank(HIDDEN), bank(2 * HIDDEN), bank(2)
    feeders, outputs = np.empty((2, HIDDEN + 1), np.int64), registers()
    _enter(networks, architecture, block, LANES, w, expressed, feeders)
    totals[0] = totals[1] = floats(0.0)
    for pattern in range(PATTERNS):
        _see(w, lit, pattern, hidden)
        for task in range(2):
            _answer(w, hidden, expressed, feeders, task, outputs)
            total = floats(0.0)
            for o in range(CHOICES):
                miss = _TARGETS[pattern, task, o] - outputs[o]
                total = fma(miss, miss, total)
            totals[task] = totals[task] + total
    for lane in range(min(LANES, len(errors) - block * LANES)):
        for task in range(2):
            errors[block * LANES + lane, task] = totals[task, lane] / 2


@kernel
def score(board: Array, networks: Array, architecture: Array, lit: Array, errors: Array) -> None:
    while True:
        block, leg = claim(board, len(networks) // LANES, 1)
        if block == NOTHING:
            return
        score_block(networks, architecture, block, lit, errors)
        release(board, block, leg)


@kernel
def learn(board: Array, networks: Array, architecture: Array, lit: Array, rates: Array, teaching: Teaching) -> None:
    """Online backpropagation, in place. `rates` has a row per network: the learning rate, β and τ."""
    w, hidden, blame, expressed, rate = bank(WIDTH), bank(HIDDEN), bank(HIDDEN), bank(2 * HIDDEN), bank(1)
    feeders, order = np.empty((2, HIDDEN + 1), np.int64), np.zeros(PATTERNS, np.int64)
    while True:
        block, leg = claim(board, len(networks) // LANES, -(-teaching.epochs // EPOCHS_PER_LEG))
        if block == NOTHING:
            return
        first = block * LANES
        _enter(networks, architecture, block, teaching.company, w, expressed, feeders)
        for epoch in range(leg * EPOCHS_PER_LEG, min(teaching.epochs, (leg + 1) * EPOCHS_PER_LEG)):
            rate[0] = floats(0.0)
            for lane in range(min(LANES, len(rates) - first)):
                i = first + lane
                rate[0, lane] = rates[i, 0] * (1.0 if rates[i, 1] == 1 else plasticity(rates[i, 1], rates[i, 2], epoch))
            shuffle_into(order, draw(teaching.key, epoch))
            _learn_epoch(w, hidden, blame, expressed, feeders, lit, order, rate[0], teaching)
        for k in range(0, WIDTH, LANES):
            transpose(w, k)
            for lane in range(LANES):
                store(networks, (first + lane) * WIDTH + k, w[k + lane])
        release(board, block, leg)


@inlined
def _learn_epoch(
    w: Bank,
    hidden: Bank,
    blame: Bank,
    expressed: Bank,
    feeders: Array,
    lit: Array,
    order: Array,
    rate: Lanes,
    teaching: Teaching,
) -> None:
    outputs = registers()
    margin, span = np.float32(teaching.target_margin), np.float32(1 - 2 * teaching.target_margin)
    slope_rate = rate * (0.0 if teaching.cross_entropy else 1.0)
    flat_rate = rate * (_MEAN_SLOPE if teaching.cross_entropy else teaching.slope_offset)
    biased = floats(1.0 if teaching.biases else 0.0)
    for place in range(PATTERNS):
        pattern = order[place]
        _see(w, lit, pattern, hidden)
        for j in range(HIDDEN):
            blame[j] = floats(0.0)
        for task in range(2):
            _answer(w, hidden, expressed, feeders, task, outputs)
            for o in range(CHOICES):
                y, k = outputs[o], OUTPUT_BIAS + task * CHOICES + o
                miss = (margin + span * _TARGETS[pattern, task, o]) - y
                outputs[o] = miss * fma(fma(y, y * -1.0, y), slope_rate, flat_rate)
                w[k] = fma(outputs[o], biased, w[k])
            for feeder in range(feeders[task, HIDDEN]):
                j = feeders[task, feeder]
                feeds = expressed[task * HIDDEN + j]
                activity, total = hidden[j] * feeds, floats(0.0)
                for o in range(CHOICES):
                    k = TO_OUTPUT + j * OUTPUTS + task * CHOICES + o
                    weight = w[k]
                    total = fma(weight, outputs[o], total)
                    w[k] = fma(activity, outputs[o], weight)
                blame[j] = fma(total, feeds, blame[j])
        rows = (lit[pattern, 0], lit[pattern, 1], lit[pattern, 2], lit[pattern, 3], lit[pattern, 4])
        for j in range(HIDDEN):
            step = blame[j] * fma(hidden[j], hidden[j] * -1.0, hidden[j])
            for cell in range(LIT):
                w[rows[cell] * HIDDEN + j] = w[rows[cell] * HIDDEN + j] + step
            w[HIDDEN_BIAS + j] = fma(step, biased, w[HIDDEN_BIAS + j])
