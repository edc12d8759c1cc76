"""What the CPU that numba compiles for can do. `NUMBA_CPU_NAME` and `NUMBA_CPU_FEATURES` choose another than this."""

from typing import NamedTuple

from evocore.kernels.numba_internals import assembly, target

MAX_LANES = 16
_PROBE = """
declare <16 x float> @llvm.fma.v16f32(<16 x float>, <16 x float>, <16 x float>)
define <16 x float> @probe(<16 x float> %a, <16 x float> %b) {
  %c = call <16 x float> @llvm.fma.v16f32(<16 x float> %a, <16 x float> %b, <16 x float> %a)
  ret <16 x float> %c
}
"""


class Processor(NamedTuple):
    lanes: int
    """The widest vector of floats of which its registers hold sixteen, since inner loops keep about that many."""
    has_fma: bool


def examine(triple: str, name: str, features: str) -> Processor:
    """Reads the code that LLVM makes, because a name implies features that are listed nowhere else."""
    code = assembly(_PROBE, triple, name, features)
    if "fmaf" in code:  # It calls the C library.
        return Processor(4, False)
    return Processor(MAX_LANES if "zmm" in code else 8, True)  # AVX-512; or AVX2, or two of NEON's 32 registers.


PROCESSOR = examine(*target())


def lacks_fma() -> bool:
    """Whether kernels must compute each fused multiply-add the long way, which gives the same bits but is slow."""
    return not PROCESSOR.has_fma
