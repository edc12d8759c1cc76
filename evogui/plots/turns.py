"""An export waits while the screen is drawn.

Both are Python, and would otherwise pass the GIL to and fro every few microseconds, which is dearest on Windows.
"""

from threading import RLock
from time import perf_counter

SCREEN = RLock()
"""The window holds it while it paints."""
_MAKE_UP = 0.5
"""After waiting, an export works on for this share of the wait, so that a window that never rests cannot starve it."""
_working_until = 0.0


def give_way() -> None:
    """Call it every millisecond or so, holding no lock that the screen needs."""
    global _working_until
    if (asked := perf_counter()) >= _working_until:
        with SCREEN:
            now = perf_counter()
        _working_until = now + _MAKE_UP * (now - asked)
