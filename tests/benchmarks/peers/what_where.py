"""What a capable user would write instead, for both What/Where conditions.

`EVOLVERS` take (architecture, weights, generations), evolve with the paper's settings and return the last mean error.
`LEARNERS` take (architecture, networks, epochs), only teach and score, and return the mean error.
The task and the teaching are those of the presets, and like ours they pass over dark cells where they can.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numba
import numpy as np

from evocore.what_where.presets import LEARNING, WEIGHTS
from evocore.what_where.task import coded, targets

f32 = np.float32
_SHAPES, _TAUGHT = LEARNING.settings.goals[0], LEARNING.settings
RETINAS, TARGETS = coded(_SHAPES.retinas, _TAUGHT.dark_cell), targets(_TAUGHT.target_margin)
SCORED_EVOLVED, SCORED_LEARNED = targets(WEIGHTS.settings.scored_margin), targets(_TAUGHT.scored_margin)
CELLS = int(np.count_nonzero(RETINAS, axis=1).max())
LIT = np.argsort(RETINAS == 0, axis=1, kind="stable")[:, :CELLS].copy()
SEEN = np.take_along_axis(RETINAS, LIT, axis=1)
ALL_ONES, DENSE = bool((SEEN == 1).all()), CELLS == 25
FEEDS = np.repeat(np.array([[1, 0], [0, 1], [1, 1]], f32), 9, axis=1)
RATE, BIASES = f32(_TAUGHT.learning_rate), f32(_TAUGHT.biases)


def _sigmoid(xp, x):
    return 1 / (1 + xp.exp(-xp.clip(x, -30, 30)))


def _parts(xp, architecture, networks):
    mask = xp.asarray(FEEDS)[architecture]
    return networks[:, :450].reshape(-1, 25, 18), networks[:, 450:774].reshape(-1, 18, 18) * mask, mask


def _errors(xp, inner, outer, hidden_bias=0, output_bias=0, right=SCORED_EVOLVED):
    outputs = _sigmoid(xp, _sigmoid(xp, RETINAS @ inner + hidden_bias) @ outer + output_bias)
    return ((outputs - right) ** 2).sum((1, 2)) / 2


def evolve_numpy(architecture, weights, generations):
    random = np.random.default_rng(0)
    for _ in range(generations):
        errors = _errors(np, *_parts(np, architecture, weights)[:2])
        parents = np.repeat(np.argsort(errors)[:20], 5)
        architecture, weights = architecture[parents], weights[parents]
        redrawn = random.random(architecture.shape) < 0.05
        architecture[redrawn] = random.integers(3, size=redrawn.sum())
        mutated = np.cumsum(random.geometric(0.1, weights.size // 8)) - 1
        mutated = mutated[mutated < weights.size]
        weights.ravel()[mutated] += 2 * random.random(len(mutated), f32) - 1
    return errors.mean()


@partial(jax.jit, static_argnums=2)
def _evolve_jax(architecture, weights, generations):
    def generation(carry, key):
        architecture, weights = carry
        errors = _errors(jnp, *_parts(jnp, architecture, weights)[:2])
        parents = jnp.repeat(jax.lax.top_k(-errors, 20)[1], 5)
        draws = jax.random.uniform(key, (100, 18 + 774))
        genes, changes = draws[:, :18], draws[:, 18:]
        architecture = jnp.where(genes < 0.05, (genes * 60).astype(jnp.int8), architecture[parents])
        return (architecture, weights[parents] + jnp.where(changes < 0.1, changes * 20 - 1, 0)), errors.mean()

    return jax.lax.scan(generation, (architecture, weights), jax.random.split(jax.random.key(0), generations))[1][-1]


def evolve_jax(architecture, weights, generations):
    return float(_evolve_jax(architecture, weights, generations))


@numba.njit(fastmath=True, error_model="numpy", inline="always")
def _forward(inner, outer, hidden_bias, output_bias, pattern, hidden, outputs):
    for j in range(18):
        hidden[j], outputs[j] = hidden_bias[j], output_bias[j]
    for cell in range(CELLS):
        row, seen = LIT[pattern, cell], f32(1) if ALL_ONES else SEEN[pattern, cell]
        for j in range(18):
            hidden[j] += inner[row, j] * seen
    for j in range(18):
        hidden[j] = f32(1) / (f32(1) + np.exp(-hidden[j]))
    for j in range(18):
        activity = hidden[j]
        for o in range(18):
            outputs[o] += activity * outer[j, o]
    for o in range(18):
        outputs[o] = f32(1) / (f32(1) + np.exp(-outputs[o]))


@numba.njit(fastmath=True, error_model="numpy")
def _one_error(inner, outer, hidden_bias, output_bias, right):
    hidden, outputs, total = np.empty(18, f32), np.empty(18, f32), f32(0)
    for pattern in range(81):
        _forward(inner, outer, hidden_bias, output_bias, pattern, hidden, outputs)
        for o in range(18):
            total += (outputs[o] - right[pattern, o]) ** 2
    return total / 2


@numba.njit(fastmath=True, error_model="numpy")
def evolve_numba(architecture, weights, generations):
    errors, zeros = np.empty(100), np.zeros(18, f32)
    for _ in range(generations):
        for i in range(100):
            outer = weights[i, 450:].reshape(18, 18) * FEEDS[architecture[i]]
            errors[i] = _one_error(weights[i, :450].reshape(25, 18), outer, zeros, zeros, SCORED_EVOLVED)
        parents = np.repeat(np.argsort(errors)[:20], 5)
        architecture, weights = architecture[parents], weights[parents]
        for i in range(100):
            for j in range(18):
                if np.random.random() < 0.05:
                    architecture[i, j] = np.random.randint(3)
            k = np.random.geometric(0.1) - 1
            while k < 774:
                weights[i, k] += np.random.uniform(-1, 1)
                k += np.random.geometric(0.1)
    return errors.mean()


def _teach(xp, outer, mask, output_bias, hidden_net, target):
    """One pattern's changes to the hidden units' inputs, the output weights and the output biases."""
    hidden = _sigmoid(xp, hidden_net)
    outputs = _sigmoid(xp, (hidden[:, None] @ outer)[:, 0] + output_bias)
    delta = RATE * (target - outputs) * outputs * (1 - outputs)
    back = (outer @ delta[:, :, None])[:, :, 0] * hidden * (1 - hidden)
    return back, hidden[:, :, None] * delta[:, None] * mask, delta


def _cells(xp, pattern):
    """Which rows of the input weights count, and a function that multiplies by their cells."""
    seen = xp.asarray(SEEN)[pattern][:, None, None]
    return slice(None) if DENSE else xp.asarray(LIT)[pattern], lambda rows: rows if ALL_ONES else rows * seen


def _orders(epochs):
    return np.random.default_rng(0).permuted(np.tile(np.arange(81), (epochs, 1)), axis=1).ravel()


def learn_numpy(architecture, networks, epochs):
    inner, outer, mask = _parts(np, architecture, networks)
    inner, hidden_bias, output_bias = inner.swapaxes(0, 1).copy(), networks[:, 774:792].copy(), networks[:, 792:].copy()
    for pattern in _orders(epochs):
        lit, seen = _cells(np, pattern)
        net = seen(inner[lit]).sum(0) + hidden_bias
        back, change, delta = _teach(np, outer, mask, output_bias, net, TARGETS[pattern])
        inner[lit] += seen(back)
        outer += change
        if BIASES:
            hidden_bias += back
            output_bias += delta
    return _errors(np, inner.swapaxes(0, 1), outer, hidden_bias[:, None], output_bias[:, None], SCORED_LEARNED).mean()


@jax.jit
def _learn_jax(architecture, networks, orders):
    def step(carry, pattern):
        inner, outer, hidden_bias, output_bias = carry
        lit, seen = _cells(jnp, pattern)
        net = seen(inner[lit]).sum(0) + hidden_bias
        back, change, delta = _teach(jnp, outer, mask, output_bias, net, jnp.asarray(TARGETS)[pattern])
        biases = (hidden_bias + back, output_bias + delta) if BIASES else (hidden_bias, output_bias)
        return (inner.at[lit].add(seen(back)), outer + change, *biases), None

    inner, outer, mask = _parts(jnp, architecture, networks)
    start = inner.swapaxes(0, 1), outer, networks[:, 774:792], networks[:, 792:]
    inner, outer, hidden_bias, output_bias = jax.lax.scan(step, start, orders)[0]
    return _errors(jnp, inner.swapaxes(0, 1), outer, hidden_bias[:, None], output_bias[:, None], SCORED_LEARNED).mean()


def learn_jax(architecture, networks, epochs):
    return float(_learn_jax(architecture, networks, _orders(epochs)))


@numba.njit(fastmath=True, error_model="numpy")
def _learn_numba(architecture, networks, orders):
    hidden, outputs, back, total = np.empty(18, f32), np.empty(18, f32), np.empty(18, f32), 0.0
    for i in range(len(networks)):
        w, mask = networks[i].copy(), FEEDS[architecture[i]]
        inner, outer, hidden_bias, output_bias = (
            w[:450].reshape(25, 18),
            w[450:774].reshape(18, 18),
            w[774:792],
            w[792:],
        )
        outer *= mask
        for pattern in orders:
            _forward(inner, outer, hidden_bias, output_bias, pattern, hidden, outputs)
            for o in range(18):
                outputs[o] = RATE * (TARGETS[pattern, o] - outputs[o]) * outputs[o] * (f32(1) - outputs[o])
                output_bias[o] += outputs[o] * BIASES
            for j in range(18):
                blame, activity = f32(0), hidden[j]
                for o in range(18):
                    blame += outer[j, o] * outputs[o]
                    outer[j, o] += activity * outputs[o] * mask[j, o]
                back[j] = blame * activity * (f32(1) - activity)
                hidden_bias[j] += back[j] * BIASES
            for cell in range(CELLS):
                row, seen = LIT[pattern, cell], f32(1) if ALL_ONES else SEEN[pattern, cell]
                for j in range(18):
                    inner[row, j] += back[j] * seen
        total += _one_error(inner, outer, hidden_bias, output_bias, SCORED_LEARNED)
    return total / len(networks)


def learn_numba(architecture, networks, epochs):
    return _learn_numba(architecture, networks, _orders(epochs))


EVOLVERS = {"NumPy": evolve_numpy, "numba": evolve_numba, "JAX": evolve_jax}
LEARNERS = {"NumPy": learn_numpy, "numba": learn_numba, "JAX": learn_jax}
