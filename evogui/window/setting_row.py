"""The control for one setting, built from its description alone."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFrame, QWidget

from evocore.model.settings import SettingInfo, Value, allowed
from evocore.model.text import TextValue
from evogui.views.captions import value_text
from evogui.widgets.basic import Button, Choice, Label, column, row, tip
from evogui.widgets.drafts import Draft, Drafts
from evogui.widgets.fields import NumberField
from evogui.widgets.slider import Slider, nearest_stop, setting_stops
from evogui.widgets.timers import timer

REST_MS = 300
"""A handle must rest this long before its value counts, or one drag would log dozens of changes."""


class SettingRow(QFrame):
    edited = Signal(object)
    page_wanted = Signal()
    """Text is edited on a page of its own."""

    def __init__(self, info: SettingInfo, preset_value: Value) -> None:
        super().__init__()
        self.setProperty("role", "row")
        self._info, self._preset_value = info, preset_value
        self._reference = preset_value
        self._stops: list[float] = []
        self._rest = timer(self, REST_MS, self._send_slider, once=True)
        self._moved = False
        self._moving = Draft(self, self._send_slider, self._send_slider)
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self.slider: Slider | None = None
        self.editor = self._make_editor()
        self.editor.setAccessibleName(info.label)
        self.editor.setAccessibleDescription(info.help)
        self.reset = Button("", self._go_back, "link")
        self.timing = Label(role="small")
        self._reason = Label(role="small", wrap=True)
        self._label = Label(info.label, wrap=True)
        self._heading = row(self._label, self.editor, spacing=4)
        self._heading.setStretch(0, 1)
        layout = column(self._heading, margin=4, spacing=1)
        if self.slider:
            layout.addWidget(self.slider)
        layout.addLayout(row(self.reset, None, self.timing))
        layout.addWidget(self._reason)
        layout.addWidget(self.problem)
        self.setLayout(layout)
        limits = f"\nIt takes {allowed(info)}." if self.slider else ""
        self.setToolTip(tip(info.help + limits + ("" if info.live else "\nChanging it needs a restart.")))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The editor moves below a label that would have no room for its longest word."""
        word = max(map(self._label.fontMetrics().horizontalAdvance, self._info.label.split()))
        beside = word + self.editor.sizeHint().width() + 12 <= self.contentsRect().width()
        self._heading.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)

    def _make_editor(self) -> QWidget:
        if self._info.choices:
            choice = Choice()
            choice.addItems(self._info.choices)
            choice.textActivated.connect(self.edited.emit)
            return choice
        if issubclass(self._info.kind, TextValue):
            return Button("", self.page_wanted.emit)
        if self._info.kind is bool:
            box = QCheckBox()
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(lambda: self.edited.emit(box.isChecked()))
            return box
        field = NumberField(self._info.label, whole=self._info.kind is int, digits=6, problem=self.problem)
        field.control = self
        field.entered.connect(self.edited)
        self.slider = Slider(f"{self._info.label} slider")
        self.slider.valueChanged.connect(partial(self._move, field))
        self.slider.sliderReleased.connect(self._send_slider)
        return field

    def _move(self, field: NumberField, stop: int) -> None:
        field.abandon()
        field.show_number(self._stops[stop])
        self._moved = True
        self._rest.start()
        Drafts.of(self).hand_in(self._moving)

    def _send_slider(self) -> bool:
        if self._stop_moving() and self.slider:
            self.edited.emit(self._stops[self.slider.value()])
        return True

    def _stop_moving(self) -> bool:
        """Whether the handle had moved."""
        moved, self._moved = self._moved, False
        self._rest.stop()
        Drafts.of(self).withdraw(self._moving)
        return moved

    def _go_back(self) -> None:
        self._stop_moving()
        if isinstance(self.editor, NumberField):
            self.editor.abandon()
        if self.reset.hasFocus():
            self.editor.setFocus()
        self.edited.emit(self._reference)

    def refuse(self, reason: str) -> None:
        """The value that was just `edited` will not do."""
        if isinstance(self.editor, NumberField):
            self.editor.refuse(reason)
        self.problem.setText(reason)
        self.problem.show()

    def show_setting(self, value: Value, info: SettingInfo, unavailable: str, running: Value, caution: str) -> None:
        """`unavailable` is the reason, if any; the run keeps the `running` value until a restart."""
        self._reference = self._preset_value if info.paper is None else info.paper
        source = "our assumption" if info.paper is None else "paper's value"
        away = value != self._reference
        self.reset.relabel(f"↺ {source}: {value_text(self._reference)}" if away else source)
        self.reset.setAccessibleName(f"{info.label}: back to {source}, {value_text(self._reference)}")
        self.reset.setEnabled(away)
        waiting = value != running and not unavailable
        self.timing.setText(f"still {value_text(running)}" if waiting else "" if info.live else "needs restart")
        if self.editor.property("role") != "wrong":
            self.problem.hide()
        self._reason.setText(f"Unavailable: {unavailable}" if unavailable else caution)
        self._reason.setVisible(bool(unavailable or caution))
        for part in (self.reset, self.timing, self.slider):
            if part:
                part.setVisible(not unavailable)
        self.editor.setEnabled(not unavailable)
        self._label.setEnabled(not unavailable)
        if isinstance(self.editor, Choice):
            self.editor.setCurrentText(str(value))
        elif isinstance(self.editor, Button):
            self.editor.relabel(f"{value_text(value)}…")
            self.editor.setAccessibleName(f"{info.label}: {value_text(value)}")
        elif isinstance(self.editor, QCheckBox):
            self.editor.setChecked(bool(value))
        elif isinstance(self.editor, NumberField) and self.slider and not self._moved:
            self._stops = setting_stops(info, float(self._reference))
            self.slider.marks = [] if info.paper is None else [nearest_stop(self._stops, float(info.paper))]
            self.slider.show_value(nearest_stop(self._stops, float(value)), len(self._stops) - 1)
            self.editor.show_number(value)
