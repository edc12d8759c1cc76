"""What the user has made on a page and not yet given to the run."""

from collections import deque
from collections.abc import Mapping

_MOST_UNDONE = 500


class Sketch:
    """New values of settings, changed stroke by stroke. It outlasts the run that it was begun on."""

    def __init__(self) -> None:
        self.values: dict[str, object] = {}
        self.earlier: deque[dict[str, object]] = deque(maxlen=_MOST_UNDONE)

    def change(self, values: Mapping[str, object], same_stroke: bool = False) -> None:
        """`values` take the place of all that it held."""
        if values != self.values and not same_stroke:
            self.earlier.append(self.values)
        self.values = dict(values)

    def undo(self) -> None:
        if self.earlier:
            self.values = self.earlier.pop()

    def hand_over(self, left: Mapping[str, object]) -> None:
        """The run has all but `left`. Once it has everything, there is nothing to undo."""
        if self.values and not left:
            self.earlier.clear()
        self.values = dict(left)
