"""Taking `.evo` files apart, and putting them together wrongly."""

import io
import json
import zipfile

import numpy as np

from contract.cases import small_run
from evocore.model.experiment import digest
from evocore.runs.snapshot.answers import Answer


def sample_run(preset="what-where-weights"):
    """Small, but with something in every part of the format."""
    run = small_run(preset, population=3)
    run.advance(2)
    run.change(selected_fraction=0.7)
    run.advance(3)
    run.seek(3)
    run.change(selection="none")
    run.advance(3)
    run.seek(5)
    run.rename(run.branch, "=drift <b>é</b>")
    run.title, run.notes = "Übung $1", "first line\r\nsecond, with β"
    run.author = "=Généré <i>1</i> $x$"
    run.answers = [
        Answer("Lab", "2", "Which wins?", "+1%", "prediction", False),
        Answer("Lab", "10", "Why, β?", "=1+1\nand <b>so</b> on"),
    ]
    return run


class Parts:
    """`manifest` is the JSON, and `members` holds the other parts as arrays or raw bytes."""

    def __init__(self, data):
        with np.load(io.BytesIO(data)) as archive:
            self.manifest = json.loads(archive["run.json"])
            self.members = {name: archive[name.removesuffix(".npy")] for name in archive.zip.namelist()}
        del self.members["run.json"]
        self._present = [name for name in self.members if "/" not in name]

    def sign(self):
        """Make the present population's digest fit, as someone who read the format's description could."""
        self.manifest["digests"][0] = digest({name.removesuffix(".npy"): self.members[name] for name in self._present})

    def to_bytes(self, compression=zipfile.ZIP_STORED):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", compression) as archive:
            for name, part in ({"run.json": json.dumps(self.manifest).encode()} | self.members).items():
                archive.writestr(name, part if isinstance(part, bytes) else npy(part))
        return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npy_header(shape, descr="<f4", fortran_order=False):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": fortran_order, "shape": shape})
    return file.getvalue()


ODD_VALUES = (
    *(None, True, -1, 0, 1, 2, 4, 7, 0.5, 20_000, 5_000_000, 2**31, 2**63, 10**30, -1e308, float("nan"), float("inf")),
    *("", " ", "main", "none", "ss", "learned", "population", "plasticity-g1", "\ud800", "a\nb", "x" * 5000, [], {}),
    *([[]], [0, 0], [[0, 0]], [1, "population", 9], {"population": 2}),
)


def corrupt_bytes(data, chooser):
    """Flip, overwrite, drop or repeat some bytes, often in the zip's directory."""
    result = bytearray(data)
    for _ in range(chooser.choice((1, 1, 2, 8))):
        place = chooser.choice((chooser.randrange(len(result)), max(0, len(result) - chooser.randint(1, 1500))))
        some = result[place : place + chooser.choice((1, 2, 4, 100))]
        flipped = bytes([some[0] ^ 1 << chooser.randrange(8)]) + some[1:]
        options = (flipped, flipped, b"\xff" * len(some), bytes(len(some)), chooser.randbytes(len(some)), some * 2, b"")
        result[place : place + len(some)] = chooser.choice(options if some != result else options[:-1])
    return bytes(result)


def corrupt_content(data, chooser):
    """A sound zip with valid checksums, in which one or two things make no sense."""
    parts = Parts(data)
    name = chooser.choice([name for name in parts.members if "/" not in name or name.startswith("history")])
    kind = chooser.randrange(4)
    if kind == 0:
        parts.members[name] = _odd_array(parts.members[name], chooser)
        parts.sign()
    elif kind == 1:
        saved = npy(parts.members[name])
        parts.members[name] = corrupt_bytes(saved[:128], chooser) + saved[128:]
    else:
        for _ in range(kind - 1):
            holder, key = chooser.choice(list(_places(parts.manifest)))
            if chooser.random() < 0.15:
                del holder[key]
            else:
                holder[key] = json.loads(json.dumps(chooser.choice(ODD_VALUES)))
    return parts.to_bytes(chooser.choice((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)))


def _odd_array(array, chooser):
    scribbled = array.copy()
    raw = scribbled.reshape(-1).view(np.uint8)
    start = chooser.randrange(array.size) * array.itemsize
    odd = chooser.choice((chooser.randbytes(8), b"\xff" * 8, b"\x7f" * 8))
    raw[start : start + array.itemsize] = list(odd[: array.itemsize])
    others = (array.T, array.ravel()[1:], array[None], array.astype(">f8"), np.array(array, order="F"))
    return scribbled if chooser.random() < 0.7 else chooser.choice(others)


def _places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from _places(value)
