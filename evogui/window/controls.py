"""The settings panel. Live settings go to the run at once; the others wait, in plain sight, for a restart.

A run that has not yet begun has nothing to lose, so there nothing waits.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from evocore.base.errors import InputError
from evocore.model.catalogue import preset_of
from evocore.model.presets import Preset
from evocore.model.settings import Settings, Value
from evogui.services.restarts import KEEP
from evogui.services.session import Session
from evogui.views.captions import in_words, value_text
from evogui.widgets.basic import Button, Label, column, empty, framed, row, scrolling, set_role
from evogui.window.setting_row import SettingRow

MAX_ON_SHOW = 6
FOLDS = {"more": "More settings", "beyond": "Beyond the papers"}


class Fold(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.button = Button(title, role="fold", symbol="folded")
        self.button.setCheckable(True)
        self.button.toggled.connect(self._unfold)
        self.rows = column(spacing=2)
        self._body = framed(self.rows)
        self.setLayout(column(self.button, self._body, spacing=0))
        self._body.hide()

    def _unfold(self, unfolded: bool) -> None:
        self.button.relabel(self._title, "unfolded" if unfolded else "folded")
        self._body.setVisible(unfolded)


class Controls(QFrame):
    restart_requested = Signal()
    attention_wanted = Signal()
    """A setting waits for a restart, which only the whole panel offers."""
    highlights_changed = Signal()
    rebuilt = Signal()
    refreshed = Signal()
    page_wanted = Signal(str)
    """With the name of the setting to edit there."""

    def __init__(self, session: Session, blank: Callable[[], bool]) -> None:
        """`blank` says whether the run holds nothing that a restart would lose."""
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._blank = session, blank
        self._preset: Preset | None = None
        self._running: Settings | None = None
        self._waiting: dict[str, Value] = {}
        self._hidden: set[str] = set()
        self._highlighted: tuple[str, ...] = ()
        self.rows: dict[str, SettingRow] = {}
        self.strip_rows: dict[str, SettingRow] = {}
        self._strip = row()
        self.strip = framed(self._strip)
        """The highlighted settings once more, side by side, for where the panel has no room."""
        self._fold_of: dict[str, Fold] = {}
        self._description = Label(role="muted", wrap=True)
        self._description.setContentsMargins(6, 4, 6, 6)
        self._main = column(spacing=2)
        self.folds = {place: Fold(title) for place, title in FOLDS.items()}
        self._area = scrolling(column(self._description, self._main, *self.folds.values(), None, margin=6, spacing=2))
        self._waiting_text = Label(wrap=True)
        self.restart = Button("Restart", self.restart_requested.emit, "primary")
        self.undo = Button("Undo", self._undo, help="Keep the settings that this run has.")
        self.keep = Button(KEEP, help="Restart, and evolve the new run side by side with this one.")
        answers = row(self.restart, self.undo), self.keep
        self.waiting_box = framed(column(self._waiting_text, *answers, margin=8), "notice")
        self.setLayout(column(self._area, self.waiting_box, margin=3))
        self.waiting_box.hide()
        session.run_replaced.connect(self._on_new_run)
        session.status_changed.connect(self._follow_run)

    def overrides(self) -> dict[str, Value]:
        """How the settings on show differ from the preset's: what a restart uses."""
        return self.draft().effective_differences(self._preset.settings) if self._preset else {}

    def reminder(self) -> str:
        """What is on show but not yet in force, in words. Empty if there is nothing."""
        if self._running is None or not self._waiting:
            return ""
        described = self._running.describe()
        changes = ", ".join(
            f"{described[name].label} {value_text(getattr(self._running, name))} → {value_text(value)}"
            for name, value in self._waiting.items()
        )
        return f"Not in force until a restart: {changes}."

    def mark(self, highlighted: Iterable[str], hidden: Iterable[str]) -> None:
        """Draw attention to some settings, bringing them into view, and hide others."""
        before, self._highlighted, self._hidden = self._highlighted, tuple(highlighted), set(hidden)
        if before != self._highlighted:
            self._build_strip()
        self._refresh()
        for name in self.strip_rows:
            if name in self._fold_of:
                self._fold_of[name].button.setChecked(True)
            self._area.ensureWidgetVisible(self.rows[name])

    def draft(self) -> Settings:
        """The settings on show, once there is a run."""
        assert self._running is not None
        return self._running.changed(self._waiting)

    def _on_new_run(self) -> None:
        frame = self._session.frame
        assert frame is not None
        self._waiting, self._running = {}, frame.settings
        if self._preset != preset_of(frame):
            self._build(preset_of(frame))
        self._refresh()

    def _follow_run(self) -> None:
        # While a change is on its way the run still has the old value, and the handle would jump back.
        frame = self._session.frame
        if frame and self._session.settled and frame.settings is not self._running:
            unchanged, self._running = frame.settings == self._running, frame.settings
            if not unchanged:
                self._refresh()

    def _build(self, chosen: Preset) -> None:
        self._preset = chosen
        self._description.setText(chosen.description)
        for setting_row in (*self.rows.values(), *self.strip_rows.values()):
            setting_row.blockSignals(True)  # An edit that is still on its way was meant for the old run.
        for layout in (self._main, *(fold.rows for fold in self.folds.values())):
            empty(layout)
        self.rows, self._fold_of = {}, {}
        idle, on_show = chosen.settings.unavailable(), 0
        for name, info in chosen.settings.describe().items():
            self.rows[name] = self._new_row(name)
            if info.place == "main" and on_show < MAX_ON_SHOW:
                on_show += name not in idle
                self._main.addWidget(self.rows[name])
            else:
                self._fold_of[name] = self.folds.get(info.place, self.folds["more"])
                self._fold_of[name].rows.addWidget(self.rows[name])
        for fold in self.folds.values():
            fold.setVisible(fold.rows.count() > 0)
        self._build_strip()
        self.rebuilt.emit()

    def _build_strip(self) -> None:
        empty(self._strip)
        self.strip_rows = {name: self._new_row(name) for name in self._highlighted if name in self.rows}
        for setting_row in self.strip_rows.values():
            self._strip.addWidget(setting_row, 1)
        self.highlights_changed.emit()

    def _new_row(self, name: str) -> SettingRow:
        assert self._preset is not None
        settings = self._preset.settings
        described = settings.describe()
        info = replace(described[name], help=in_words(described[name].help, described))
        setting_row = SettingRow(info, getattr(settings, name))
        setting_row.edited.connect(partial(self._edit, setting_row, name))
        setting_row.page_wanted.connect(partial(self.page_wanted.emit, name))
        return setting_row

    def _refresh(self) -> None:
        if self._running is None:
            return
        draft = self.draft()
        described, reasons, cautions = draft.describe(), draft.unavailable(), draft.cautions()
        hidden = self._hidden.union(draft.left_out())
        for name, setting_row in (*self.rows.items(), *self.strip_rows.items()):
            reason, caution = (in_words(texts.get(name, ""), described) for texts in (reasons, cautions))
            setting_row.show_setting(
                getattr(draft, name), described[name], reason, getattr(self._running, name), caution
            )
            setting_row.setVisible(name not in hidden and (not reason or name in self._fold_of))
            plain = "waiting" if name in self._waiting else "row"
            set_role(setting_row, "highlighted" if name in self._highlighted else plain)
        self._waiting_text.setText(self.reminder())
        self.waiting_box.setVisible(bool(self._waiting))
        self.refreshed.emit()

    def _edit(self, source: SettingRow, name: str, value: Value) -> None:
        assert self._running is not None
        info, waited = self._running.describe()[name], bool(self._waiting)
        at_once = self._blank() and (self._session.settled or waited)
        try:
            draft = self.draft().changed({name: value})
            if info.live and name not in self._running.unavailable():
                if value != getattr(self._running, name):
                    self._running = self._running.changed({name: value})
                    self._session.change(**{name: value})
            else:
                self._waiting = draft.effective_differences(self._running)
        except InputError as error:
            self._refresh()
            source.refuse(in_words(str(error).replace(name, info.label, 1), self._running.describe()))
        else:
            self._refresh()
            if at_once and (waited or self._waiting):
                self.restart_requested.emit()
            elif self._waiting and not self.isVisible():
                self.attention_wanted.emit()

    def _undo(self) -> None:
        self._waiting = {}
        self._refresh()
