"""Bullinaria's networks, a row each: (x weight, y weight, bias, output weight) for each unit, then the output bias."""

import numpy as np

from reference import streams
from reference.maths import cross_entropy, plasticity, sigmoid

YEAR = 1200


def parts(units):
    """Which part of the network each column belongs to."""
    return np.array(["ih", "ih", "hb", "ho"] * units + ["ob"])


PARTS = parts(20)


def patterns(life, age):
    """A year's points: the two halves of each word pick a cell of a 65,536 × 65,536 grid."""
    cells = np.divmod(streams.words(streams.draw(life, 2 + int(age)), YEAR), 2**16)
    return (np.stack(cells, axis=1) + 0.5) / 2**16


def inside(circles, points):
    return np.linalg.norm(points - circles[:, :2], axis=1) < circles[:, 2]


def lessons(life, age, circle, settings=None):
    """A year's points, their true labels, and the labels that are taught."""
    points, year, family = patterns(life, age), streams.draw(life, 2 + int(age)), settings and settings.boundary
    if settings and settings.input_grid and family != "points":
        points = (np.floor(points * settings.input_grid) + 0.5) / settings.input_grid
    offsets, radius = points - circle[:2], abs(circle[2])
    distance = np.linalg.norm(offsets, axis=1)
    if family == "half-plane":
        truth = distance < np.linalg.norm(points - 0.5, axis=1)
    elif family == "ring":
        truth = (radius / 2 <= distance) & (distance < radius)
    elif family == "checkerboard":
        truth = np.floor(offsets / max(radius, 0.02)).sum(axis=1) % 2 == 0
        truth |= (offsets == 0).any(axis=1)  # An edge is inside.
    elif family == "painted":
        rows = settings.painting.split("/")
        cells = [rows[int((1 - y) * len(rows))][int(x * len(rows[0]))] for x, y in points]
        truth = (np.array(cells) == "1") ^ np.signbit(circle[2])
    elif family == "points":
        table = settings.points.table
        chosen = table[(streams.words(year, YEAR) / 2**32 * len(table)).astype(int)].astype(float)
        points, truth = chosen[:, :2], (chosen[:, 2] > 0) ^ np.signbit(circle[2])
    else:
        truth = distance < radius
    noise = settings.label_noise if settings else 0
    return points, truth, truth ^ (streams.words(streams.draw(year, 2), YEAR) / 2**32 < noise)


def forward(weights, points):
    """The hidden activities and the output's net input, each network at its own point."""
    from_x, from_y, bias, outgoing = (weights[:, role:-1:4] for role in range(4))
    hidden = sigmoid(from_x * points[:, :1] + from_y * points[:, 1:] + bias)
    return hidden, (hidden * outgoing).sum(axis=1) + weights[:, -1]


def loss(weights, points, targets):
    return cross_entropy(forward(weights, points)[1], targets)


def gradient(weights, points, targets):
    """Of `loss`, and with it each output's distance from its target."""
    hidden, net = forward(weights, points)
    excess = (sigmoid(net) - targets)[:, None]
    blame = excess * weights[:, 3:-1:4] * hidden * (1 - hidden)
    units = np.stack([blame * points[:, :1], blame * points[:, 1:], blame, excess * hidden], axis=2)
    return np.hstack([units.reshape(len(weights), -1), excess]), np.abs(excess[:, 0])


def live_year(weights, velocity, traits, circles, lives, ages, settings=None):
    """The weights, momentum terms and count of errors a year later. `traits` has plain values by the genes' names."""
    weights, velocity, circles = (np.array(array, np.float64) for array in (weights, velocity, circles))
    scale = plasticity(traits["beta"], traits["tau"], ages)
    rates = np.stack([scale * traits[f"eta_{part}"] for part in parts(weights.shape[1] // 4)], axis=1)
    momentum, decay = traits["momentum"][:, None], traits["decay"][:, None]
    errors = np.zeros(len(weights), int)
    years = [lessons(*each, settings) for each in zip(lives, ages, circles, strict=True)]
    for points, truth, taught in zip(*(np.stack(column, axis=1) for column in zip(*years, strict=True)), strict=True):
        slope, miss = gradient(weights, points - (0.5 if settings and settings.centred else 0), taught)
        errors += np.where(truth == taught, miss, 1 - miss) > 0.2
        velocity = momentum * velocity - rates * slope
        weights = (1 - decay) * weights + velocity
    return weights, velocity, errors
