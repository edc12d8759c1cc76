"""One 25-H-18 network as a row: input×hidden, hidden×output (What first), hidden biases, output biases."""

import numpy as np

from reference import streams
from reference.maths import cross_entropy, plasticity, sigmoid

WHAT, WHERE, BOTH = 0, 1, 2
SHAPES = """
    111  101  010  001  110  101  010  101  011
    010  110  111  001  010  010  101  111  000
    010  100  010  111  011  101  101  000  111
"""


def task(shapes=None, dark_cell=0.0, margin=0.0):
    """The 81 retinas and their 81 targets."""
    if shapes is None:
        shapes = [[list(map(int, row)) for row in SHAPES.split()[shape::9]] for shape in range(9)]
    retinas, targets = np.zeros((81, 5, 5)), np.zeros((81, 18))
    for shape in range(9):
        for position in range(9):
            pattern, top, left = 9 * shape + position, position // 3, position % 3
            retinas[pattern, top : top + 3, left : left + 3] = shapes[shape]
            targets[pattern, [shape, 9 + position]] = 1
    return np.where(retinas, 1 - dark_cell, dark_cell).reshape(81, 25), np.where(targets, 1 - margin, margin)


def parts(network):
    """Views of the input weights, output weights, hidden biases and output biases."""
    units = (len(network) - 18) // 44
    incoming, outgoing, hidden_bias, output_bias = np.split(
        network[: 44 * units + 18], np.multiply([25, 43, 44], units)
    )
    return incoming.reshape(25, units), outgoing.reshape(units, 18), hidden_bias, output_bias


def unit(network, j):
    """All that belongs to one hidden unit."""
    incoming, outgoing, hidden_bias, _ = parts(network)
    return np.concatenate([incoming[:, j], outgoing[j], hidden_bias[j : j + 1]])


def expressed(architecture):
    """Which hidden×output links exist."""
    return np.repeat(np.stack([architecture != WHERE, architecture != WHAT], axis=1), 9, axis=1)


def forward(network, links, retinas):
    """The hidden activities and the outputs' net inputs."""
    incoming, outgoing, hidden_bias, output_bias = parts(network)
    hidden = sigmoid(retinas @ incoming + hidden_bias)
    return hidden, hidden @ (outgoing * links) + output_bias


def errors(network, architecture, shapes=None, dark_cell=0.0, margin=0.0):
    """Half the summed squared error of What, and of Where."""
    retinas, targets = task(shapes, dark_cell, margin)
    squares = (sigmoid(forward(np.float64(network), expressed(architecture), retinas)[1]) - targets) ** 2
    return np.array([squares[:, :9].sum(), squares[:, 9:].sum()]) / 2


def loss(network, links, retina, target, entropy):
    net = forward(network, links, retina)[1]
    return np.sum(cross_entropy(net, target) / 6 if entropy else (sigmoid(net) - target) ** 2 / 2)


def gradient(network, links, retina, target, entropy, slope_offset=0.0, task_weights=(1, 1)):
    """Of `loss`, as long as there is no slope offset and both tasks count once."""
    hidden, net = forward(network, links, retina)
    output = sigmoid(net)
    excess = (output - target) * (1 / 6 if entropy else output * (1 - output) + slope_offset)
    excess = excess * np.repeat(task_weights, 9)
    blame = (parts(network)[1] * links) @ excess * hidden * (1 - hidden)
    return np.concatenate([np.outer(retina, blame).ravel(), (np.outer(hidden, excess) * links).ravel(), blame, excess])


def learn(network, architecture, rates, settings, key, shapes=None, limits=(-np.inf, np.inf), upkeep=None):
    """The network after online backpropagation. `rates` is the learning rate, β and τ; `key` gives the orders.

    The weights stay within `limits`. After each epoch, `upkeep(outgoing, links, epoch)` may change the first two.
    """
    network, links, (rate, beta, tau) = np.array(network, np.float64), expressed(architecture), rates
    retinas, targets = task(shapes, settings.dark_cell, settings.target_margin)
    entropy, plastic = settings.loss == "cross-entropy", slice(None if settings.biases else 43 * len(architecture))
    weights = settings.what_weight, settings.where_weight
    for epoch in range(settings.epochs):
        for pattern in streams.permutation(streams.draw(key, epoch), 81):
            slope = gradient(
                network, links, retinas[pattern], targets[pattern], entropy, settings.slope_offset, weights
            )
            network[plastic] -= rate * plasticity(beta, tau, epoch) * slope[plastic]
            network[: 43 * len(architecture)] = network[: 43 * len(architecture)].clip(*limits)
        if upkeep:
            upkeep(parts(network)[1], links, epoch)
    return network


def prune(outgoing, links, weakest):
    for j, sizes in enumerate(np.abs(outgoing)):
        links[j, (sizes < weakest) & (sizes < sizes.max())] = False
    outgoing[~links] = 0


def grow(links, epoch, chance, key):
    numbers = streams.words(key, (epoch + 1) * links.size)[-links.size :] // 256 / 2**24
    links |= numbers.reshape(links.shape) < chance


def decay(outgoing, places, settings):
    for j, o in np.ndindex(outgoing.shape):
        excess = np.hypot(*(places[j] - places[len(outgoing) + o])) - settings.safe_length
        outgoing[j, o] *= max(0, 1 - settings.distance_decay * max(0, excess))
