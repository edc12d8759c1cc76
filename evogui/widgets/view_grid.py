"""The linked views of a run, or of compared runs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QVBoxLayout, QWidget

from evocore.base.errors import InputError
from evocore.model.frame import Frame
from evogui.plots.data import Pointer
from evogui.theme import Theme, theme
from evogui.views.captions import comparison_legend
from evogui.views.presentation import available_views, opening_views, view_named, wants_row
from evogui.views.scene import INDIVIDUAL, UNIT, Choices, Scene, View
from evogui.views.time_charts import whole_span
from evogui.widgets.exploring.time_link import TimeLink
from evogui.widgets.plot import LegendWidget
from evogui.widgets.view_card import ViewCard

_GAP = 8
_Key = Qt.Key
_RANK_STEPS = {_Key.Key_Up: -1, _Key.Key_Down: 1, _Key.Key_PageUp: -10, _Key.Key_PageDown: 10, _Key.Key_End: 10**9}


class ViewGrid(QWidget):
    """Give it frames as often as you like: only the latest is drawn, at the next paint."""

    selection_changed = Signal(int)
    """The index of the individual that was chosen, or that is the fittest again."""
    picked = Signal(str, object)
    """The key of a view, and the `Pointer` of a click on one of its targets."""
    layout_changed = Signal()
    """`available`, `shown` or `enlarged` has changed."""
    explanation_wanted = Signal(str)
    """The button of the view with this key was pressed."""
    entered = Signal(str)
    """The view with this key was given the keyboard, by a click or by Tab."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.available: list[View] = []
        self.enlarged: str | None = None
        self.cards: dict[str, ViewCard] = {}
        self.legend = LegendWidget(self)
        self.other_seeds: Sequence[Frame] = ()
        self.time = TimeLink(self)
        self.choices: dict[str, Choices] = {}
        """By the view's key."""
        self._theme = theme(dark=False)
        self._scene: Scene | None = None
        self._labels: Sequence[str] | None = None
        self._opening: list[View] = []
        self._slots: list[View] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(_GAP)
        column.addWidget(self.legend)
        column.addLayout(self._grid, 1)
        self.legend.hide()

    @property
    def frame(self) -> Frame | None:
        """The one on show; in a comparison the first, to which the selection belongs."""
        return self._scene.frame if self._scene else None

    @property
    def selected(self) -> int:
        return self._scene.selected if self._scene else 0

    @property
    def selection(self) -> tuple[Frame, int]:
        """The selected individual and its frame, once there is a run."""
        assert self._scene is not None
        return self._scene.frame, self._scene.selected

    @property
    def shown(self) -> list[str]:
        return [self.enlarged] if self.enlarged else [view.key for view in self._slots]

    @property
    def attended(self) -> str:
        """The key of the view that has the keyboard, or else the pointer, or else of the first on show."""
        focus = self.window().focusWidget()
        cards = [self.cards[key] for key in self.shown]
        return max(cards, key=lambda card: (focus in (card, *card.buttons), card.underMouse())).view.key

    def show_frame(self, frame: Frame) -> None:
        self.show_comparison([frame])

    def show_comparison(self, frames: Sequence[Frame], labels: Sequence[str] | None = None) -> None:
        """Up to four runs of one experiment. Raises `InputError`."""
        self.other_seeds = [each for each in self.other_seeds if each.experiment.name == frames[0].experiment.name]
        before, scene = self._scene, Scene(tuple(frames), self._theme, other_seeds=self.other_seeds)
        if before and _identity(before.frame) == _identity(scene.frame):
            scene = replace(scene, chosen=before.chosen, hovered=before.hovered)
        else:
            self.time.show_all()
        if before and before.frame.experiment.name != scene.frame.experiment.name:
            self.choices = {}
        self.time.follow(scene.frame.step, max(frame.last_step for frame in frames), whole_span(scene)[1])
        self._show_legend(scene, labels)
        self._show(scene)

    def show_other_seeds(self, frames: Sequence[Frame]) -> None:
        """Their range becomes a band behind the run in every time plot, until this is called with none."""
        self.other_seeds = tuple(frames)
        if self._scene:
            self.show_comparison(self._scene.frames, self._labels)

    def set_theme(self, new: Theme) -> None:
        self._theme = new
        if self._scene:
            scene = replace(self._scene, theme=new)
            self._show_legend(scene, self._labels)
            self._show(scene)

    def select(self, index: int | None) -> None:
        """None goes back to following the fittest."""
        if self._scene is None or index == self._scene.chosen:
            return
        if index is not None and not 0 <= index < len(self._scene.frame.ranking):
            raise InputError(f"There is no individual {index} in a population of {len(self._scene.frame.ranking)}.")
        self._show(replace(self._scene, chosen=index))
        self.selection_changed.emit(self.selected)

    def choose(self, key: str, choices: Choices) -> None:
        """Set a view's curves and axes."""
        self.choices = {**self.choices, key: choices}
        if self._scene:
            self._show(self._scene)

    def show_as_usual(self) -> None:
        """Follow the fittest, over all steps, with every view's own curves and axes."""
        self.select(None)
        self.time.show_all()
        for key in self.choices:
            self.choose(key, Choices())

    def enlarge(self, key: str | None) -> None:
        """Show any available view alone, or with None the grid again. Raises `InputError`."""
        if key != self.enlarged:
            self.enlarged = key and view_named(key, self.available).key
            self._arrange()

    def show_view(self, key: str, instead_of: str | None = None) -> None:
        """Put a view on screen in the place of another; by default, of the least important. Raises `InputError`."""
        view = view_named(key, self.available)
        if self.enlarged:
            self.enlarge(key)
        elif instead_of or view not in self._slots:
            old = (
                view_named(instead_of, self._slots) if instead_of else min(self._slots, key=lambda each: each.priority)
            )
            self._slots = [view if each is old else old if each is view else each for each in self._slots]
            self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        scene, card, key = self._scene, self._focused(), _Key(event.key())
        if not (scene and card and self._takes(event)):
            super().keyPressEvent(event)
        elif key in _RANK_STEPS:
            ranking = scene.frame.ranking
            self.select(int(ranking[np.clip(scene.rank + _RANK_STEPS[key], 0, len(ranking) - 1)]))
        elif key == _Key.Key_Home:
            self.select(None)
        else:
            self._toggle(card.view.key)

    def _focused(self) -> ViewCard | None:
        return next((card for card in self.cards.values() if card is self.focusWidget()), None)

    def _takes(self, event: QKeyEvent) -> bool:
        card, key = self._focused(), event.key()
        if card is None or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        return key in (*_RANK_STEPS, _Key.Key_Home, _Key.Key_Return, _Key.Key_Enter)

    def _show_legend(self, scene: Scene, labels: Sequence[str] | None) -> None:
        self.legend.show_keys(comparison_legend(scene.frames, labels, scene.theme), scene.theme)
        self.legend.setVisible(scene.comparing)
        self._labels = labels

    def _show(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        available, opening = available_views(scene), opening_views(scene)
        if available != self.available:
            self._make_cards(available)
            self._opening = []
        for key, card in self.cards.items():
            card.show_scene(replace(scene, choices=self.choices[key]) if key in self.choices else scene)
        if opening != self._opening or not before or before.comparing != scene.comparing:
            self._opening = self._slots = opening
            self._arrange()

    def _make_cards(self, views: list[View]) -> None:
        for card in self.cards.values():
            self._grid.removeWidget(card)
            card.hide()
            card.deleteLater()
        self.available, self.cards = views, {view.key: ViewCard(view, self, self.time) for view in views}
        self.enlarged = self.enlarged if self.enlarged in self.cards else None
        for key, card in self.cards.items():
            card.clicked.connect(partial(self._click, key))
            card.hovered.connect(self._hover)
            card.chose.connect(partial(self.choose, key))
            card.entered.connect(partial(self.entered.emit, key))
            card.explain_button.clicked.connect(partial(self._ask_to_explain, key))
            card.enlarge_button.clicked.connect(partial(self._toggle, key))
            card.swap_button.clicked.connect(partial(self._offer_views, key))

    def _arrange(self) -> None:
        assert self._scene is not None
        shown = [self.cards[key] for key in self.shown]
        had_focus = any(
            card.isAncestorOf(focus) for card in self.cards.values() if (focus := self.window().focusWidget())
        )
        for card in self.cards.values():
            self._grid.removeWidget(card)
            card.set_enlarged(card.view.key == self.enlarged)
        for card, cell in zip(shown, _cells(len(shown), wants_row(self._scene, shown[0].view)), strict=True):
            self._grid.addWidget(card, *cell)
            card.show()
        if had_focus and not any(card.hasFocus() for card in shown):
            shown[0].setFocus()
        for card in self.cards.values():
            card.setVisible(card in shown)
        for half in range(2):
            self._grid.setRowStretch(half, 1)
            self._grid.setColumnStretch(half, 1)
        stops = [widget for card in shown for widget in (card, *card.buttons)]
        for first, second in pairwise([self, *stops]):
            QWidget.setTabOrder(first, second)
        self.layout_changed.emit()

    def _toggle(self, key: str) -> None:
        self.enlarge(None if self.enlarged else key)

    def _ask_to_explain(self, key: str) -> None:
        self.explanation_wanted.emit(key)

    def _click(self, key: str, pointer: Pointer) -> None:
        if pointer.kind == INDIVIDUAL and self._scene and pointer.id < len(self._scene.frame.ranking):
            self.select(pointer.id)
        if pointer.kind:
            self.picked.emit(key, pointer)
        else:
            self.select(None)

    def _hover(self, pointer: Pointer | None) -> None:
        unit = pointer if pointer and pointer.kind == UNIT else None
        if self._scene and not _same(unit, self._scene.hovered):
            self._show(replace(self._scene, hovered=unit))

    def _offer_views(self, key: str) -> None:
        menu, button = QMenu(self), self.cards[key].swap_button
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for view in self.available:
            action = menu.addAction(view.name, partial(self.show_view, view.key, key))
            action.setCheckable(True)
            action.setChecked(view.key == key)
        menu.addSeparator()
        menu.addAction("Follow the fittest\tHome", partial(self.select, None))
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))


def _identity(frame: Frame) -> object:
    """While this stays the same, so does the selection."""
    return frame.preset, frame.seed, frame.settings.population


def _same(first: Pointer | None, second: Pointer | None) -> bool:
    return (first and (first.chart, first.id)) == (second and (second.chart, second.id))


def _cells(count: int, first_is_wide: bool) -> list[tuple[int, int, int, int]]:
    """The row, column, height and width of each card, on a grid of two by two."""
    if count == 3:
        return (
            [(0, 0, 1, 2), (1, 0, 1, 1), (1, 1, 1, 1)] if first_is_wide else [(0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1)]
        )
    if count == 4:
        return [(row, column, 1, 1) for row in range(2) for column in range(2)]
    return [(0, column, 2, 2 // count) for column in range(count)]
