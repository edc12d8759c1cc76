"""The window: it builds the parts, wires them together, and is their `Host`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow

from evocore.base.outputs import SNAPSHOT_ENDING, holds_snapshot
from evocore.base.plugins import FAILURES
from evocore.model.catalogue import preset_of
from evocore.model.settings import Settings
from evogui.plots.data import Pointer
from evogui.plots.turns import SCREEN
from evogui.services.appearance import Appearance
from evogui.services.autosave import Autosave
from evogui.services.document import Document
from evogui.services.host import ToolWidget
from evogui.services.jobs import Jobs
from evogui.services.other_seeds import OtherSeeds
from evogui.services.restarts import Restarts
from evogui.services.session import Session
from evogui.services.shelf import Shelf
from evogui.services.worksheet import Worksheet
from evogui.theme import Theme
from evogui.widgets import dialogs
from evogui.widgets.basic import column, framed
from evogui.widgets.drafts import Drafts
from evogui.widgets.icons import resource
from evogui.widgets.tab_order import tab_in_reading_order
from evogui.widgets.view_grid import ViewGrid
from evogui.window.branches import Branches
from evogui.window.busy_notice import BusyNotice
from evogui.window.controls import Controls
from evogui.window.menus import Menus
from evogui.window.timeline import Timeline
from evogui.window.tools import CLASS
from evogui.window.transport import Transport
from evogui.window.workspace import Workspace


class MainWindow(QMainWindow):
    """It has no run until its `session` is given one."""

    closing = Signal()

    def __init__(self, threads: int | None = None) -> None:
        super().__init__()
        self._closed = False
        self.appearance = Appearance(self)
        self.session = Session(self, threads)
        self.drafts = Drafts(self, self.session.catch_up, self._only_stops)
        self.views = ViewGrid()
        self.controls = Controls(self.session, self._is_blank)
        self.workspace = Workspace(self.controls, self)
        self.notices = self.workspace.notices
        self.session.run_replaced.connect(self.notices.hush)  # Before anyone speaks of the new run.
        self.jobs = Jobs(self, self.notices)
        self.worksheet = Worksheet(self, self.session, self.notices)
        self.document = Document(self, self.session, self.jobs, self.notices, self.worksheet)
        self.autosave = Autosave(self.session, self.document, self.jobs, self.notices)
        self.shelf = Shelf(self.session, self.jobs, self.views)
        self.other_seeds = OtherSeeds(self.session, self.jobs, self.views)
        self.restarts = Restarts(self.session, self.document, self.shelf, self.notices, self.controls.overrides)
        self.branches = Branches(self, self.session, self.document, self.notices, self.other_seeds)
        self._waiting = BusyNotice(self.session, self.notices, self.workspace.welcome)
        self.transport = Transport(self.session)
        self.timeline = Timeline(self.session)
        self._centre = framed(column(self.transport, self.workspace, self.timeline, spacing=0))
        self.setCentralWidget(self._centre)
        self.menus = Menus(self, self, self.workspace, self.transport, self.timeline, self.branches, self.restarts)
        self._connect()
        self.setWindowIcon(QIcon(resource("icon.svg")))
        self.setAcceptDrops(True)
        self.appearance.apply()
        self._show_title()
        self.setFocus()

    def _connect(self) -> None:
        session, transport = self.session, self.transport
        self.closing.connect(self.menus.help.close_manual)
        session.frame_changed.connect(self._show_frame)
        session.status_changed.connect(self._show_title)
        session.failed.connect(self.show_error)
        self.jobs.failed.connect(self.show_error)
        self.document.renamed.connect(self._show_title)
        self.worksheet.changed.connect(self._show_title)
        self.document.saved.connect(lambda news: self.notices.say(f"{news} {self.controls.reminder()}".strip()))
        self.appearance.changed.connect(self._show_theme)
        self.controls.restart_requested.connect(self.restarts.restart)
        self.controls.keep.clicked.connect(self.restarts.keep_and_compare)
        self.controls.page_wanted.connect(self._open_editor)
        self.controls.attention_wanted.connect(lambda: self.workspace.show_controls(True))
        self.workspace.changed.connect(self._name_broken_plugins)
        self.workspace.changed.connect(lambda: transport.settings.setChecked(self.workspace.controls_shown))
        transport.settings.clicked.connect(self.workspace.show_controls)
        transport.preset_chosen.connect(self.choose_preset)
        transport.seed_chosen.connect(lambda seed: self.restarts.restart(seed, self.drafts.hold()))
        transport.restart.clicked.connect(lambda: self.restarts.restart())
        transport.new_seed.clicked.connect(self.restarts.reseed)
        transport.projector.clicked.connect(self.appearance.set_projector)
        self.timeline.freeze.clicked.connect(lambda: self.shelf.freeze())
        self.timeline.seeds.clicked.connect(self.other_seeds.show)
        self.other_seeds.changed.connect(lambda: self.timeline.seeds.setChecked(self.other_seeds.shown))
        self.shelf.frozen.connect(self._announce_frozen)
        self.views.picked.connect(self._open_on_pick)
        self.views.time.step_chosen.connect(session.seek)

    def choose_preset(self, name: str) -> None:
        self.document.start(name, self.worksheet.next_seed())

    def open_file(self, path: Path) -> None:
        tool = next((tool for tool in self.workspace.offered() if path.suffix.lower() in tool.opens_files), None)
        if tool:
            self.show_tool(tool.key).open_file(path)
        else:
            self.document.open(path)

    def open_dropped(self, paths: list[Path]) -> None:
        first = paths[0]
        late = self.workspace.page == CLASS.key and first.suffix.lower() in (SNAPSHOT_ENDING, ".zip")
        if late or len(paths) > 1 or first.is_dir() or (first.suffix.lower() == ".zip" and not holds_snapshot(first)):
            if self.session.frame:
                self.show_tool(CLASS.key).open_files(paths)
            else:  # No page is built before there is a run.
                self.session.when_settled(lambda: self.show_tool(CLASS.key).open_files(paths))
        else:
            self.open_file(first)

    def show_tool(self, key: str) -> ToolWidget:
        return self.workspace.show_tool(key)

    def show_views(self) -> None:
        self.workspace.show_views()

    def show_error(self, error: Exception) -> None:
        dialogs.show_error(self, error)

    def settings_on_show(self) -> Settings:
        return self.controls.draft()

    def watch_settings(self, changed: Callable[[], object]) -> None:
        self.controls.refreshed.connect(changed)
        self.worksheet.changed.connect(changed)

    def mark_settings(self, highlighted: Iterable[str], hidden: Iterable[str]) -> None:
        self.controls.mark(highlighted, hidden)

    def hide_explanation(self) -> None:
        self.workspace.explainer.put_away()

    def mask_seed(self, masked: bool) -> None:
        self.transport.mask_seed(masked)

    def close_without_asking(self, keep_autosave: bool = False) -> None:
        """The window goes at once; then it waits for its threads."""
        if not self._closed:
            self._closed = True
            self.hide()
            if keep_autosave:
                self.document.check_source()
            self.closing.emit()
            self.session.close()
            self.jobs.close()
            self.autosave.close(keep_autosave)

    def prepare_for_logout(self) -> None:
        """The user may yet call the logout off, so the window stays. If not, it may be killed without another word."""
        if not self._closed:
            self.session.pause()
            self.session.catch_up()
            self.document.check_source()
            self.autosave.store()
            self.jobs.wait_for_disk()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with SCREEN:  # Every widget that has changed is painted in here.
            return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closed:
            self.drafts.before(lambda: self.document.close(self.close_without_asking))
        event.setAccepted(self._closed)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and not self._closed:
            self.document.look_at_disk()

    def focusNextPrevChild(self, next: bool) -> bool:
        tab_in_reading_order(self._centre)
        return super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space and Esc are no shortcuts, so that a control with the keyboard has the first claim to them."""
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.session.toggle()
        elif event.key() == Qt.Key.Key_Escape:
            self._go_back()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped_files(event):
            self.drafts.before(lambda: self.open_dropped(paths))

    def _only_stops(self, target: QObject, event: QEvent) -> bool:
        """Whether a click or key on `target` is one that halts the run or other work."""
        focused = self.focusWidget() if isinstance(event, QKeyEvent) else target
        if isinstance(focused, QAbstractButton):
            return focused.accessibleName() in ("Pause", "Stop", "Cancel")
        return self.session.playing and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space

    def _is_blank(self) -> bool:
        return self.document.blank

    def _go_back(self) -> None:
        if not self.workspace.explainer.isHidden():
            self.workspace.explainer.put_away()
        elif self.workspace.page or (self.workspace.welcome.staying and self.session.frame):
            self.show_views()
        elif self.views.enlarged:
            self.views.enlarge(None)
        elif self.appearance.projector:
            self.appearance.set_projector(False)

    def _open_on_pick(self, view: str, pointer: Pointer) -> None:
        for tool in self.workspace.offered():
            if tool.opens_on and tool.opens_on == pointer.chart:
                self.show_tool(tool.key).open_on(pointer)

    def _open_editor(self, setting: str) -> None:
        tool = next((tool for tool in self.workspace.offered() if setting in tool.edits), None)
        if tool:
            self.show_tool(tool.key)
        else:
            self.notices.say(f"{setting} has no page of its own. Give it in a settings file.")

    def _name_broken_plugins(self) -> None:
        while FAILURES:
            self.notices.offer(FAILURES.pop(0), {})

    def _announce_frozen(self, name: str) -> None:
        if self.workspace.panel != "shelf":
            self.notices.say(f"“{name}” is on the shelf.", {"Show the shelf": lambda: self.show_tool("shelf")})

    def _show_frame(self) -> None:
        status = self.session.status
        assert status is not None
        if status.compared:
            self.views.show_comparison(status.compared, status.labels)
        else:
            self.views.show_frame(status.frame)

    def _show_theme(self, theme: Theme) -> None:
        self.views.set_theme(theme)
        self.workspace.welcome.set_theme(theme)
        self.transport.projector.setChecked(self.appearance.projector)
        self.workspace.set_projector(self.appearance.projector)
        self.transport.fit()
        self.timeline.fit()

    def _show_title(self) -> None:
        snapshot, path = self.session.snapshot, self.document.path
        names = [snapshot.title, path.name if path else preset_of(snapshot).title] if snapshot else []
        title = " – ".join(" ".join(name.split()) for name in (*names, self.worksheet.author, "evogui") if name)
        # Qt would take [*] for the place of the modified mark, unless it is doubled.
        self.setWindowTitle("• " * self.document.unsaved + title.replace("[*]", "[*][*]"))


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
