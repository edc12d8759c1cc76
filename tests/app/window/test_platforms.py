"""What macOS and Windows ask of the window, as far as it shows on any system."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from evocore import InputError, Run
from evogui import display
from evogui.cli import desktop
from evogui.widgets import actions

Roles = QAction.MenuRole


def menus(window):
    return [action.menu() for action in window.menuBar().actions()]


def items(window):
    for menu in menus(window):
        menu.aboutToShow.emit()
    return [action for menu in menus(window) for action in menu.actions() if action.text() and not action.menu()]


def test_no_menu_is_empty_before_it_is_opened(window):
    assert [menu.title() for menu in menus(window) if menu.isEmpty()] == []


def test_a_menu_with_nothing_to_offer_is_not_empty_afterwards(prepared_app):
    menu = actions.changing_menu("Branch", None, lambda menu: None)
    menu.aboutToShow.emit()
    assert [(action.text(), action.isEnabled()) for action in menu.actions()] == [("Nothing yet", False)]


def test_only_about_and_quit_may_move_to_the_application_menu(window, drive):
    window.session.fork("Exit strategy")
    drive.settle()
    roles = {action.text(): action.menuRole() for action in items(window)}
    assert any(text.startswith("Exit strategy") for text in roles)
    moving = {text: role for text, role in roles.items() if role != Roles.NoRole}
    assert moving == {"&Quit": Roles.QuitRole, "&About evogui": Roles.AboutRole}


def test_on_macos_no_caption_makes_a_shortcut(prepared_app, monkeypatch):
    monkeypatch.setattr(actions, "COCOA", True)
    menu = QMenu()
    captions = [actions.add(menu, caption, print).text() for caption in ("Play\tSpace", "Network\tCtrl+1", "Step")]
    assert captions == ["Play  (Space)", "Network  (⌘1)", "Step"]


_FROM_THE_FINDER = """
import sys
from PySide6.QtCore import Qt
from PySide6.QtGui import QFileOpenEvent
from evogui.cli import main
from evogui.window import opening

def begin(window, _):
    def arrived():
        print(window.session.frame.step, app.styleHints().tabFocusBehavior().name)
        window.close_without_asking()

    app = opening.application()
    window.session.run_replaced.connect(arrived, Qt.ConnectionType.QueuedConnection)
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))

opening._begin = begin
main([])
"""


def test_a_file_from_the_finder_opens_and_tab_reaches_every_control(tmp_path):
    run = Run.start("what-where-fixed", settings={"population": 10})
    run.advance(12)
    run.save(tmp_path / "café run.evo")
    printed = subprocess.check_output([sys.executable, "-c", _FROM_THE_FINDER, tmp_path / "café run.evo"], text=True)
    assert printed.split() == ["12", "TabFocusAllControls"]


def test_without_a_console_a_refusal_comes_in_a_message_box(prepared_app, monkeypatch, tmp_path):
    def read():
        box = QApplication.activeModalWidget()
        said.append(box.text())
        box.accept()

    said = []
    (tmp_path / "damaged.evo").write_text("not a snapshot")
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    QTimer.singleShot(0, read)
    assert desktop.main([str(tmp_path / "damaged.evo")]) == 2
    assert "damaged.evo" in said[0]


def test_a_foreign_icuuc_dll_is_explained(monkeypatch):
    def fail(_):
        raise ImportError("DLL load failed while importing QtCore: The specified procedure could not be found.")

    monkeypatch.setattr(display, "import_module", fail)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match=r"icuuc.dll.*Anaconda.*PySide6-Essentials<6.10"):
        display.prepare_display(screen_needed=True)
