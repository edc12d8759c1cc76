"""What the user has made on a page and not yet given to the run."""

from collections import deque
from collections.abc import Callable, Mapping

from PySide6.QtGui import QKeySequence, QShortcut

from evogui.tools.page import PlotPage
from evogui.widgets.basic import Button

Edits = Mapping[str, object]
_MOST_UNDONE = 500


class Sketch:
    """New values of settings, changed stroke by stroke. It outlasts the run that it was begun on."""

    def __init__(self, page: PlotPage, new: Callable[[Edits], dict[str, object]]) -> None:
        """`new` picks the edits that the run does not have."""
        self._page, self._new = page, new
        self.values: dict[str, object] = {}
        self._earlier: deque[dict[str, object]] = deque(maxlen=_MOST_UNDONE)
        self.undo_button = Button("Undo", self._undo, help="Take back the last stroke or choice (Ctrl+Z).")
        self.reset_button = Button("Reset", lambda: self._change({}), help="Back to what the run has.")
        QShortcut(QKeySequence.StandardKey.Undo, page).activated.connect(self._undo)
        self._show({})

    def add(self, edits: Edits, same_stroke: bool = False) -> None:
        self._change(self._new({**self.values, **edits}), same_stroke)

    def drop_adopted(self) -> None:
        """Once the run has everything, there is nothing to undo."""
        left = self._new(self.values)
        if self.values and not left:
            self._earlier.clear()
        self._show(left)

    def _change(self, values: dict[str, object], same_stroke: bool = False) -> None:
        if values != self.values and not same_stroke:
            self._earlier.append(self.values)
        self._show(values)

    def _undo(self) -> None:
        if self._earlier:
            self._show(self._earlier.pop())

    def _show(self, values: dict[str, object]) -> None:
        self.values = values
        self.undo_button.setEnabled(bool(self._earlier))
        self.reset_button.setEnabled(bool(values))
        self._page.redraw()
