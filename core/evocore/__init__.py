"""Evolving neural networks, exactly repeatably. docs/python.md is the guide.

>>> run = Run.start("what-where-weights", seed=1)
>>> run.advance(1000)
>>> run.save("thousand.evo")
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evocore.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The API loads on first use: it brings in numba, which help and refusals must not wait for."""
        if name.startswith("_") and name not in ("__all__", "__version__"):  # PySide6 probes every module.
            raise AttributeError(f"module 'evocore' has no attribute {name!r}")
        if find_spec(f"evocore.{name}"):  # `from evocore import errors` asks here first.
            return import_module(f"evocore.{name}")
        return getattr(import_module("evocore.api"), name)
