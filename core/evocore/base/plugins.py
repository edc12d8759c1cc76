"""Loading what installed packages offer under an entry point. One that is broken must not take the rest with it."""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

T = TypeVar("T")

FAILURES: list[str] = []
"""A sentence for each plug-in that could not be used."""


@cache
def offered(group: str) -> list[EntryPoint]:
    """Those of evogui itself come first, so that no other package can take their names."""
    return sorted(entry_points(group=group), key=lambda point: (_package(point) != "evogui", point.name))


def load(point: EntryPoint, kind: type[T]) -> T | None:
    try:
        if isinstance(loaded := point.load(), kind):
            return loaded
        raise TypeError(f"{point.value} is no {kind.__name__}")
    except (Exception, SystemExit) as error:
        leave_out(f"The plug-in {point.name!r} of the package {_package(point)}", f"{type(error).__name__}: {error}")
        return None


def leave_out(what: str, why: str) -> None:
    FAILURES.append(f"{what} is left out. {why.rstrip('.')}.")
    logging.getLogger(__name__).warning(FAILURES[-1])


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else ""
