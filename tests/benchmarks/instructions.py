"""Holds every contestant to AVX2, which most laptops have, on a machine that has more.

Each library chooses its instructions as it loads, so the variables only act on a new process.
"""

import os

import numpy as np

AVX2 = "x86-64-v3"


def numpy_extensions():
    simd = np.show_config("dicts")["SIMD Extensions"]
    return simd["baseline"] + simd.get("found", [])


def beyond_avx2(extensions):
    return [name for name in extensions if name.startswith("AVX512") or name == "X86_V4"]


def numba_for(cpu):
    return {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ""}


def held_to_avx2(extensions):
    """The variables, on a machine where NumPy finds these extensions. The C is built for `NUMBA_CPU_NAME`."""
    wider = beyond_avx2(extensions)
    # XLA hands some operations to YNNPACK, which heeds no limit; so it is off where it could go further.
    xla = "--xla_cpu_max_isa=AVX2" + (" --xla_cpu_experimental_ynn_fusion_type=" if wider else "")
    # Where there is nothing wider, numba and the C are tuned for this very CPU, as they are for its owner.
    return (numba_for(AVX2) if wider else {}) | {
        "XLA_FLAGS": f"{os.environ.get('XLA_FLAGS', '')} {xla}".strip(),
        "ONEDNN_MAX_CPU_ISA": "AVX2",
        "NPY_DISABLE_CPU_FEATURES": " ".join(wider),
        "OPENBLAS_CORETYPE": "Haswell",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512CD,-AVX512BW,-AVX512DQ,-AVX512VL",
    }
