"""The menu bar, through which the keyboard reaches everything."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from evocore.base.errors import InputError
from evocore.base.limits import MAX_STEPS, whole_number
from evocore.base.typed_numbers import parse_whole
from evocore.examples import Example, examples
from evocore.model.presets import preset
from evogui.services.preferences import Colours, read_preferences, remember
from evogui.widgets import dialogs
from evogui.widgets.actions import add, changing_menu, note, quoted
from evogui.widgets.basic import literal
from evogui.window.about import about_box
from evogui.window.exporting import export_shown, fill_export_menu
from evogui.window.notes import NotesDialog
from evogui.window.tools import TOOLS

if TYPE_CHECKING:
    from evogui.window.main_window import MainWindow

Keys = QKeySequence.StandardKey
COLOURS: dict[Colours, str] = {"system": "Follow the s&ystem", "light": "&Light", "dark": "&Dark"}


def build_menus(window: "MainWindow") -> None:
    explore = _explore_menu(window)
    window.transport.explore.setMenu(explore)
    window.timeline.branch.setMenu(window.branches.menu)
    window.timeline.compare.setMenu(window.branches.compare_menu)
    about = QMenu("&Help", window)
    add(about, "&About evogui", lambda: dialogs.present(about_box(window)), "F1")
    for menu in (
        _file_menu(window),
        _run_menu(window),
        window.branches.menu,
        window.branches.compare_menu,
        changing_menu("&Examples", window, partial(_fill_examples, window)),
        explore,
        _view_menu(window),
        about,
    ):
        window.menuBar().addMenu(menu)


def _file_menu(window: "MainWindow") -> QMenu:
    menu, document = QMenu("&File", window), window.document
    add(menu, "&Open…", document.ask_to_open, Keys.Open)
    menu.addMenu(changing_menu("Open &recent", menu, partial(_fill_recent, window)))
    menu.addSeparator()
    add(menu, "&Save", document.save, Keys.Save)
    add(menu, "Save &as…", document.save_as, "Ctrl+Shift+S")
    add(menu, "&Title and notes…", partial(_edit_notes, window), "Ctrl+T")
    add(menu, "&Freeze to the shelf", window.shelf.freeze, "Ctrl+F")
    menu.addSeparator()
    menu.addMenu(changing_menu("&Export", menu, partial(fill_export_menu, window)))
    window.addAction("Export", QKeySequence("Ctrl+E"), partial(export_shown, window))
    menu.addSeparator()
    add(menu, "&Quit", window.close, "Ctrl+Q")
    return menu


def _fill_recent(window: "MainWindow", menu: QMenu) -> None:
    for path in read_preferences().recent:
        add(menu, quoted(path.name, menu), partial(window.document.open, path), help=str(path))
    if menu.isEmpty():
        note(menu, "No files yet")
    else:
        menu.addSeparator()
        add(menu, "&Clear this list", partial(remember, recent=[]))


def _edit_notes(window: "MainWindow") -> None:
    if window.session.frame:
        dialogs.present(NotesDialog(window, window.session))


def _run_menu(window: "MainWindow") -> QMenu:
    menu, session = QMenu("&Run", window), window.session
    menu.addMenu(window.transport.experiments)
    menu.addSeparator()
    add(menu, "&Play or pause\tSpace", session.toggle)
    add(menu, "&Step", session.step, "Ctrl+Right")
    add(menu, "Step &back", window.timeline.step_back, "Ctrl+Left")
    add(menu, "&Go to step…", partial(_ask_for_step, window), "Ctrl+G")
    menu.addSeparator()
    add(menu, "&Faster", partial(window.transport.change_speed, 3), "Ctrl+Up")
    add(menu, "S&lower", partial(window.transport.change_speed, -3), "Ctrl+Down")
    menu.addSeparator()
    add(menu, "&Restart", window.restart, "Ctrl+R")
    add(menu, "&New seed", window.reseed, "Ctrl+Shift+R")
    return menu


def _ask_for_step(window: "MainWindow") -> None:
    session = window.session

    def go(text: str) -> None:
        try:
            step = whole_number("The step", parse_whole(text), 0, MAX_STEPS)
        except InputError as error:
            window.show_error(error)
        else:
            session.seek(step, then=lambda: session.run_to(step, flat_out=True))

    if frame := session.frame:
        dialogs.ask_text(window, f"Rewind, or run flat out, to {frame.step_name}:", str(preset(frame.preset).steps), go)


def _fill_examples(window: "MainWindow", menu: QMenu) -> None:
    note(menu, "Precomputed end states")
    for example in examples().values():
        help = f"Precomputed. This command remakes it:\n{example.command}"
        add(menu, literal(example.title), partial(_open_example, window, example), help=help)


def _open_example(window: "MainWindow", example: Example) -> None:
    def opened() -> None:
        window.show_views()
        window.notices.say(f"This example is precomputed. To remake it: {example.command}", seconds=12)

    window.document.replace(lambda: window.session.open(example.path, opened), "opening the example")


def _explore_menu(window: "MainWindow") -> QMenu:
    menu, workspace = QMenu("E&xplore", window), window.workspace
    actions: dict[str, QAction] = {}
    for place in ("page", "panel"):
        for tool in (tool for tool in TOOLS if tool.place == place):
            toggle = partial(workspace.toggle_tool, tool.key)
            actions[tool.key] = add(menu, literal(tool.title), toggle, tool.shortcut, tool.help, checked=False)
        menu.addSeparator()

    def follow() -> None:
        offered = [tool.key for tool in workspace.offered()]
        for key, action in actions.items():
            action.setVisible(key in offered)
            action.setChecked(key in (workspace.page, workspace.panel))

    workspace.changed.connect(follow)
    return menu


def _view_menu(window: "MainWindow") -> QMenu:
    menu, appearance, workspace = QMenu("&View", window), window.appearance, window.workspace
    menu.addMenu(changing_menu("&Enlarge one view", menu, partial(_fill_views, window)))
    for index in range(9):
        window.addAction(f"Enlarge view {index + 1}", f"Ctrl+{index + 1}", partial(_enlarge, window, index))
    add(menu, "&All views", partial(_enlarge, window, None), "Ctrl+0")
    menu.addSeparator()
    settings = add(menu, "&Settings", lambda: workspace.show_controls(not workspace.controls_shown), "Ctrl+,")
    settings.setMenuRole(QAction.MenuRole.NoRole)
    projector = add(menu, "&Projector mode", lambda: appearance.set_projector(not appearance.projector), "F5")
    menu.addSeparator()
    colours = {name: add(menu, caption, partial(appearance.set_colours, name)) for name, caption in COLOURS.items()}

    def follow() -> None:
        ticks = {action: name == appearance.colours for name, action in colours.items()}
        for action, ticked in (ticks | {settings: workspace.controls_shown, projector: appearance.projector}).items():
            action.setCheckable(True)
            action.setChecked(ticked)

    menu.aboutToShow.connect(follow)
    return menu


def _fill_views(window: "MainWindow", menu: QMenu) -> None:
    for index, view in enumerate(window.views.available):
        caption = f"{literal(view.name)}\tCtrl+{index + 1}"
        add(menu, caption, partial(_enlarge, window, index), checked=view.key == window.views.enlarged)


def _enlarge(window: "MainWindow", index: int | None) -> None:
    """Asking for the view that is enlarged already brings the others back."""
    keys = [view.key for view in window.views.available]
    if window.session.frame and (index is None or index < len(keys)):
        window.show_views()
        window.views.enlarge(None if index is None or keys[index] == window.views.enlarged else keys[index])
