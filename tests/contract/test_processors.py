"""The pinned bits come out at every width of a block, and without FMA."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from contract.pins import FILE
from evocore.kernels.lanes import LANES

_SCRIPT = """
import json, sys
from evocore.kernels import processor
processor.PROCESSOR = processor.PROCESSOR._replace(lanes=int(sys.argv[1]))  # LLVM splits or joins the vectors.
from contract.pins import FILE, computed
from evocore import Run
from evocore.kernels.lanes import LANES
zeros = Run.start("what-where-learning", 1, {"population": 37, "epochs": 2, "initial_range": 0, "target_margin": 0})
zeros.advance(12)
known = json.loads(FILE.read_text("utf-8"))["pins"]
pins = {name: computed(known[name]) for name in sys.argv[2:]}
print(json.dumps({"lanes": LANES, "zeros": zeros.digest, "pins": pins}))
"""
_SIGNED_ZEROS = "8343904cc88ac210771b91b1ab9cd7782b9b2c6a66d873af4c3f9ba34d0c86ab"
_QUICK = ("remedies", "changing-task", "evolved-learning", "changing-lessons", "plasticity-ss", "moons", "half-planes")
"""Enough without FMA, where all is slow to compile and to run, and at this CPU's width, which other tests hold."""


@pytest.mark.parametrize(("lanes", "cpu"), [(4, "generic"), (8, None), (16, None)])
@pytest.mark.timeout(900)
def test_every_width_gives_the_pinned_digests(lanes, cpu):
    environment = os.environ | ({"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ""} if cpu else {})
    known = json.loads(FILE.read_text("utf-8"))["pins"]
    pins = {name: known[name]["digests"] for name in (_QUICK if cpu or lanes == LANES else known)}
    command = [sys.executable, "-c", _SCRIPT, str(lanes), *pins]
    output = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[1])
    assert json.loads(output) == {"lanes": lanes, "zeros": _SIGNED_ZEROS, "pins": pins}
