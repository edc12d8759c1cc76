"""What/Where networks, for other programs."""

import numpy as np
from numpy.typing import ArrayLike

from evocore.kernels.crew import Crew
from evocore.model.frame import Frame
from evocore.model.individuals import Individuals
from evocore.what_where.breeding import BETA, RANGE, RATE, TAU
from evocore.what_where.inspection import Network
from evocore.what_where.modularity import grown_kinds, inherited_links, modularity
from evocore.what_where.places import Places
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import BOTH, WHAT, WHERE, coded, targets

_KINDS = {WHAT: "what", WHERE: "where", BOTH: "both"}
_GENES = {"learning_rate": RATE, "initial_range": RANGE, "beta": BETA, "tau": TAU}


def _traits(frame: Frame) -> dict[str, ArrayLike]:
    state, settings = frame.state, frame.narrowed(WhatWhereSettings).settings
    what, where = state["errors"].astype(np.float64).T
    traits = {"error_what": what, "error_where": where, "error_total": what + where}
    traits |= {f"units_{name}": (grown_kinds(state) == kind).sum(axis=1) for kind, name in _KINDS.items()}
    links = state["links"] if "links" in state else inherited_links(state["architecture"])
    traits |= {"links": links.sum(axis=(1, 2, 3)), "modularity": modularity(links)}
    if "genes" in state:
        used = _GENES if settings.age_dependent else list(_GENES)[:2]
        traits |= {name: 10 ** state["genes"][:, _GENES[name]] for name in used}
    architectures = [" ".join(_KINDS[kind] for kind in row) for row in state["architecture"].tolist()]
    return {
        **traits,
        **{name: state[name] for name in ("parent", "rewired", "diverged")},
        "architecture": architectures,
        **({"places": [str(Places.of(each)) for each in state["places"]]} if "places" in state else {}),
    }


def _network(frame: Frame, individual: int, _: Crew) -> dict[str, ArrayLike]:
    network = Network.of(frame, individual)
    units = network.units
    incoming, outgoing = network.receptive_fields.reshape(units, -1).T, network.outgoing.reshape(units, -1)
    hidden_biases, output_biases = np.split(network.parameters[incoming.size + outgoing.size :], [units])
    return {
        "errors": frame.state["errors"][individual],
        "diverged": network.diverged,
        "architecture": [_KINDS[kind] for kind in network.architecture.tolist()],
        "hidden": np.vstack([incoming, hidden_biases]),
        "output": np.vstack([outgoing, output_biases]),
        "inputs": coded(network.shapes.retinas, network.dark_cell),
        "targets": targets(network.scored_margin),
        "links": network.links.reshape(units, -1),
        **{name: frame.state[name][individual] for name in ("places", "signs", "centres") if name in frame.state},
    }


INDIVIDUALS = Individuals(_traits, _network)
