"""What a capable user would write instead. Each peer takes (weights, traits, years) and returns errors by age.

A row of traits is the four rates, momentum, decay, β, τ, the circle's x, y and radius, and the origin from which inputs
and the circle's centre count. Peers only live the lives: they are spared birth, selection and statistics.
"""

import ctypes
import os
import subprocess
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import jax
import jax.numpy as jnp
import numba
import numpy as np

from evocore.kernels.lanes import LANES

f32 = np.float32


def _split(weights):
    """As (x weights, y weights, biases, output weights), each hidden × individual, and the output bias."""
    return [*np.ascontiguousarray(weights[:, :80].reshape(-1, 20, 4).T), weights[:, 80].copy()]


def _pattern(xp, w, v, rates, traits, x, y):
    momentum, decay, _, _, cx, cy, radius, _ = traits[4:]
    hidden = 1 / (1 + xp.exp(-xp.clip(w[0] * x + w[1] * y + w[2], -30, 30)))
    output = 1 / (1 + xp.exp(-xp.clip((hidden * w[3]).sum(0) + w[4], -30, 30)))
    delta = ((x - cx) ** 2 + (y - cy) ** 2 < radius**2) - output
    back = w[3] * hidden * (1 - hidden)
    inner = rates[0] * delta
    changes = back * (inner * x), back * (inner * y), back * (rates[1] * delta), hidden * (rates[2] * delta)
    v = [momentum * old + change for old, change in zip(v, (*changes, rates[3] * delta), strict=True)]
    return [weight * (1 - decay) + step for weight, step in zip(w, v, strict=True)], v, abs(delta) > 0.2


def _rates(xp, traits, year):
    return traits[:4] * (traits[6] + (1 - traits[6]) * xp.exp(-year / traits[7]))


def with_numpy(weights, traits, years):
    w, traits, random = _split(weights), traits.T.copy(), np.random.default_rng(0)
    v, errors = [np.zeros_like(part) for part in w], np.zeros((years, len(weights)))
    for year in range(years):
        rates = _rates(np, traits, year)
        for x, y in random.random((1200, 2, len(weights)), f32) - traits[-1]:
            w, v, wrong = _pattern(np, w, v, rates, traits, x, y)
            errors[year] += wrong
    return errors.T


@partial(jax.jit, static_argnums=2)
def _jax_lives(w, traits, years):
    def year(carry, age):
        def pattern(carry, point):
            w, v, wrong = _pattern(jnp, *carry, rates, traits, *point)
            return (w, v), wrong

        rates = _rates(jnp, traits, age)
        points = jax.random.uniform(jax.random.fold_in(jax.random.key(0), age), (1200, 2, traits.shape[1])) - traits[-1]
        carry, wrong = jax.lax.scan(pattern, carry, points)
        return carry, wrong.sum(0)

    return jax.lax.scan(year, (w, [jnp.zeros_like(part) for part in w]), jnp.arange(years))[1].T


def with_jax(weights, traits, years):
    return np.asarray(_jax_lives(_split(weights), traits.T.copy(), years))


@numba.njit(fastmath=True, error_model="numpy")
def with_numba(weights, traits, years):
    errors, hidden, one = np.zeros((len(weights), years)), np.empty(20, f32), f32(1)
    for i in range(len(weights)):
        w, v = weights[i, :80].copy().reshape(20, 4).T.copy(), np.zeros((4, 20), f32)
        bias, bias_velocity = weights[i, 80], f32(0)
        ih, hb, ho, ob, momentum, decay, beta, tau, cx, cy, radius, origin = traits[i]
        keep = one - decay
        for year in range(years):
            s = f32(beta + (1 - beta) * np.exp(-year / tau))
            for _ in range(1200):
                x, y, net = f32(np.random.random()) - origin, f32(np.random.random()) - origin, bias
                for j in range(20):
                    hidden[j] = one / (one + np.exp(-min(max(w[0, j] * x + w[1, j] * y + w[2, j], f32(-30)), f32(30))))
                    net += hidden[j] * w[3, j]
                output = one / (one + np.exp(-min(max(net, f32(-30)), f32(30))))
                delta = f32((x - cx) ** 2 + (y - cy) ** 2 < radius**2) - output
                errors[i, year] += abs(delta) > 0.2
                delta *= s
                for j in range(20):
                    back = delta * w[3, j] * hidden[j] * (one - hidden[j])
                    v[0, j] = momentum * v[0, j] + ih * x * back
                    v[1, j] = momentum * v[1, j] + ih * y * back
                    v[2, j] = momentum * v[2, j] + hb * back
                    v[3, j] = momentum * v[3, j] + ho * delta * hidden[j]
                for k in range(4):
                    for j in range(20):
                        w[k, j] = w[k, j] * keep + v[k, j]
                bias_velocity = momentum * bias_velocity + ob * delta
                bias = bias * keep + bias_velocity
    return errors


def c_builds():
    """The C peer, built for numba's CPU with each vector width and block size, by name. The fastest counts."""
    folder, builds = Path(tempfile.mkdtemp()), {}
    cpu = f"-march={os.environ.get('NUMBA_CPU_NAME', 'native')} -mtune=native"
    widths = (256, 512) if LANES == 16 else (256,)
    for lanes, width in product((8, 16, 32), widths):
        program = folder / f"lives-{lanes}-{width}"
        flags = f"-Ofast {cpu} -fopenmp-simd -mprefer-vector-width={width} -DLANES={lanes} -shared -fPIC"
        subprocess.run(["cc", *flags.split(), Path(__file__).with_suffix(".c"), "-o", program, "-lm"], check=True)
        builds[f"C, {lanes} lanes, {width} bits"] = partial(_with_c, ctypes.CDLL(str(program)))
    return builds


def _with_c(library, weights, traits, years):
    errors = np.zeros((len(weights), years), f32)
    library.live(len(weights), years, *(ctypes.c_void_p(array.ctypes.data) for array in (weights, traits, errors)))
    return errors


PYTHON_PEERS = {"NumPy": with_numpy, "numba": with_numba, "JAX": with_jax}
