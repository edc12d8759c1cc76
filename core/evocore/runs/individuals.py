"""A population as a table, and one network as arrays. docs/exporting.md says what they hold."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evocore.base.errors import InputError
from evocore.base.files import AnyPath
from evocore.base.limits import whole_number
from evocore.base.outputs import write_output
from evocore.base.version import VERSION
from evocore.kernels.crew import Crew
from evocore.model.catalogue import descriptor
from evocore.model.experiment import Array
from evocore.model.frame import Frame
from evocore.runs.tables import labelled, write_table

NETWORK_FORMATS = ("json", "npz")


def write_population(frames: Frame | Sequence[Frame], path: AnyPath, labels: Sequence[str] | None = None) -> None:
    """A row for each individual, fittest first. Several frames follow one another. Raises `SaveError`."""
    runs = labelled(frames, labels)
    columns = [_columns(frame) for frame, _ in runs]
    names = list(dict.fromkeys(name for each in columns for name in each))  # Compared runs may have other genes.
    rows = (row for (frame, label), own in zip(runs, columns, strict=True) for row in _rows(frame, label, own, names))
    write_table(path, ["rank", "individual", *names, "step", "branch", "preset", "seed", "version"], rows)


def _columns(frame: Frame) -> dict[str, Array]:
    individuals = descriptor(frame.experiment.name).individuals
    traits = individuals.traits(frame) if individuals else {}
    return {name: np.asarray(values) for name, values in {"cost": frame.state["cost"], **traits}.items()}


def _rows(frame: Frame, label: str, columns: Mapping[str, Array], names: Sequence[str]) -> Iterator[list[object]]:
    order = frame.ranking.tolist()
    cells = [columns[name][order].tolist() if name in columns else [""] * len(order) for name in names]
    for rank, own in enumerate(zip(order, *cells, strict=True), 1):
        yield [rank, *own, frame.step, label, frame.preset, frame.seed, VERSION]


def network_arrays(frame: Frame, individual: int | None = None, crew: Crew | None = None) -> dict[str, Array]:
    """One network, by default the fittest, and where it came from. Raises `InputError`."""
    individuals = descriptor(frame.experiment.name).individuals
    if individuals is None:
        raise InputError(f"The experiment {frame.experiment.name} does not offer its networks as arrays.")
    order = frame.ranking.tolist()
    index = order[0] if individual is None else whole_number("individual", individual, 0, len(order) - 1)
    origin = {"preset": frame.preset, "seed": frame.seed, "step": frame.step, "version": VERSION}
    found = {**origin, "individual": index, "rank": order.index(index) + 1}
    own = individuals.network(frame, index, crew or Crew(1))
    return {name: np.asarray(value) for name, value in {**found, **own}.items()}


def write_network(frame: Frame, path: AnyPath, individual: int | None = None, crew: Crew | None = None) -> None:
    """`network_arrays` as `.json` or `.npz`. Raises `InputError` and `SaveError`."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in NETWORK_FORMATS:
        raise InputError(f"A network's name must end in .json or .npz, not {Path(path).name!r}.")
    arrays: dict[str, Any] = network_arrays(frame, individual, crew)
    with write_output(path) as file:
        if ending == "npz":
            np.savez(file, **arrays)
        else:
            lines = (f"{json.dumps(name)}: {json.dumps(array.tolist())}" for name, array in arrays.items())
            file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())
