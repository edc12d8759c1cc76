"""The width of a block follows the CPU that numba compiles for."""

import os
import platform
import subprocess
import sys

import pytest
from llvmlite import binding

from evocore.kernels.processor import examine

X86, ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("triple", "name", "features", "lanes", "has_fma"),
    [
        (X86, "skylake-avx512", "", 16, True),
        (X86, "tigerlake", "", 16, True),
        (X86, "tigerlake", "-avx512f", 8, True),
        (X86, "alderlake", "", 8, True),
        (X86, "generic", "+avx2,+fma", 8, True),
        (X86, "haswell", "-fma", 4, False),
        (X86, "goldmont-plus", "", 4, False),
        (ARM, "generic", "", 8, True),
        ("arm64-apple-darwin", "apple-m1", "", 8, True),
    ],
)
def test_a_name_and_its_features_both_count(triple, name, features, lanes, has_fma):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        binding.Target.from_triple(triple)
    except RuntimeError:
        pytest.skip(f"This llvmlite cannot compile for {triple}.")
    assert examine(triple, name, features) == (lanes, has_fma)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="It names an x86 CPU.")
def test_numbas_own_variables_choose_the_width():
    environment = os.environ | {"NUMBA_CPU_NAME": "x86-64-v4", "NUMBA_CPU_FEATURES": ""}
    script = "from evocore.kernels.lanes import LANES; print(LANES)"
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [b"16"]
