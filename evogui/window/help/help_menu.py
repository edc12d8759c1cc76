"""The Help menu."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from evocore.base.errors import InputError
from evogui.services.host import Host
from evogui.widgets import dialogs
from evogui.widgets.actions import add
from evogui.window.help.about import about_box, log_box
from evogui.window.workspace import Workspace

if TYPE_CHECKING:
    from evogui.window.help.manual_window import ManualWindow

FIRST_PAGE = "window"


class HelpMenu(QMenu):
    def __init__(self, window: QWidget, host: Host, workspace: Workspace) -> None:
        super().__init__("&Help", window)
        self._window, self._host = window, host
        self.manual: ManualWindow | None = None
        help = "What is drawn, what a good value is, and where it comes from."
        add(self, "&Explain this view or page", workspace.explainer.toggle, "F1", help)
        introduction = add(self, "&What the networks are trying to do", workspace.introduce)
        add(self, "&Manual", self.show_manual, "Shift+F1")
        self.addSeparator()
        help = "Unexpected errors are written there. Send it with your report."
        add(self, "Open the &log", lambda: dialogs.present(log_box(window)), help=help)
        add(self, "&About evogui", lambda: dialogs.present(about_box(window)), role=QAction.MenuRole.AboutRole)
        self.aboutToShow.connect(lambda: introduction.setEnabled(workspace.welcome.introduction is not None))
        workspace.explainer.manual_wanted.connect(self.show_manual)

    def show_manual(self, place: str = "") -> None:
        """At a page or `page#anchor`; or else where it was left."""
        from evogui.window.help.manual import place_named  # Markdown is slow to import.
        from evogui.window.help.manual_window import ManualWindow

        try:
            wanted = place_named(place or FIRST_PAGE)
        except InputError as error:  # A plug-in may name a page that has gone.
            self._host.show_error(error)
            return
        self.manual = self.manual or ManualWindow(self._window, self._host.appearance)
        self.manual.show()
        if place or not self.manual.text.page:
            self.manual.show_place(wanted)
        self.manual.raise_()
        self.manual.activateWindow()
        self.manual.text.setFocus()

    def close_manual(self) -> None:
        if self.manual:
            self.manual.close()
