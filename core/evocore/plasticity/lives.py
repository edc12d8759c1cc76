"""Making networks and letting them live, from Python."""

import numpy as np

from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.plasticity.kernels import NO_TRACE, Networks, live, start_lives, stint_of
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import PER_UNIT
from evocore.plasticity.worlds.dealing import FAMILIES, World


def world_of(settings: PlasticitySettings) -> World:
    return World(
        FAMILIES.index(settings.boundary),
        settings.radius_min,
        settings.radius_max,
        settings.centre_margin,
        settings.origin,
        0 if settings.boundary == "points" else settings.input_grid,
        settings.label_noise,
        settings.change_age,
        settings.change_rate,
        (settings.points if settings.boundary == "points" else settings.painting).table,
    )


def newborn(genes: Array, lives: Array, settings: PlasticitySettings) -> Networks:
    """A network for each row of genes, at the start of the life with that key."""
    count, width = len(genes), PER_UNIT * settings.hidden_units + 1
    networks = Networks(
        genes=np.array(genes, np.float64, order="C"),
        life=np.zeros(count, np.int64),
        circle=np.zeros((count, 3), np.float32),
        weights=np.zeros((count, width), np.float32),
        velocity=np.zeros((count, width), np.float32),
        age=np.zeros(count, np.int32),
        diverged=np.zeros(count, np.bool_),
        units=np.zeros(count, np.int32),
        world=world_of(settings),
    )
    start_lives(networks, np.array(np.broadcast_to(lives, count), np.int64))
    return networks


def live_years(networks: Networks, years: int, crew: Crew, trace: Array = NO_TRACE) -> Array:
    """Age the networks in place, and return their errors: a row per network, a column per year."""
    stint = stint_of(networks, years, crew.threads, trace)
    crew.share(stint.blocks, live, networks, stint)
    return stint.errors
