"""The menu bar, through which the keyboard reaches everything."""

from functools import partial
from itertools import groupby

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from evocore.examples import Example, examples
from evogui.services.descriptor import Tool
from evogui.services.host import Host
from evogui.services.preferences import Colours, read_preferences, remember
from evogui.services.restarts import Restarts
from evogui.widgets import dialogs
from evogui.widgets.actions import add, changing_menu, note, quoted
from evogui.widgets.basic import literal
from evogui.widgets.exploring.curves_menu import fill_zoom
from evogui.window.branches import Branches
from evogui.window.exporting import Exporting
from evogui.window.goals import Goals
from evogui.window.help.help_menu import HelpMenu
from evogui.window.notes import NotesDialog
from evogui.window.timeline import Timeline
from evogui.window.transport import Transport
from evogui.window.workspace import Workspace

Keys, Roles = QKeySequence.StandardKey, QAction.MenuRole
COLOURS: dict[Colours, str] = {"system": "Follow the s&ystem", "light": "&Light", "dark": "&Dark"}


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        host: Host,
        workspace: Workspace,
        transport: Transport,
        timeline: Timeline,
        branches: Branches,
        restarts: Restarts,
    ) -> None:
        self._window, self._host, self._workspace = window, host, workspace
        self._transport, self._timeline = transport, timeline
        self._restarts, self._goals = restarts, Goals(window, host)
        self._exporting = Exporting(host, workspace)
        self.help = HelpMenu(window, host, workspace)
        explore = self._explore_menu()
        self._transport.explore.setMenu(explore)
        self._timeline.branch.setMenu(branches.menu)
        self._timeline.compare.setMenu(branches.compare_menu)
        for menu in (
            self._file_menu(),
            self._run_menu(),
            branches.menu,
            branches.compare_menu,
            changing_menu("&Examples", self._window, self._fill_examples),
            explore,
            self._view_menu(),
            self.help,
        ):
            self._window.menuBar().addMenu(menu)

    def _file_menu(self) -> QMenu:
        menu, document = QMenu("&File", self._window), self._host.document
        add(menu, "&Open…", document.ask_to_open, Keys.Open)
        menu.addMenu(changing_menu("Open &recent", menu, self._fill_recent))
        menu.addSeparator()
        add(menu, "&Save", document.save, Keys.Save)
        add(menu, "Save &as…", document.save_as, "Ctrl+Shift+S")
        add(menu, "&Title and notes…", self._edit_notes, "Ctrl+T")
        name = partial(self._host.worksheet.ask_name, self._restarts.offer_personal_seed)
        add(menu, "Your &name…", name, help="It is saved in your files, and gives you a seed of your own.")
        add(menu, "&Freeze to the shelf", self._host.shelf.freeze, "Ctrl+F")
        menu.addSeparator()
        menu.addMenu(changing_menu("&Export", menu, self._exporting.fill_menu))
        self._window.addAction("Export", QKeySequence("Ctrl+E"), self._exporting.export_shown)
        menu.addSeparator()
        add(menu, "&Quit", self._window.close, "Ctrl+Q", role=Roles.QuitRole)
        return menu

    def _fill_recent(self, menu: QMenu) -> None:
        for path in read_preferences().recent:
            add(menu, quoted(path.name, menu), partial(self._host.document.open, path), help=str(path))
        if menu.isEmpty():
            note(menu, "No files yet")
        else:
            menu.addSeparator()
            add(menu, "&Clear this list", partial(remember, recent=[]))

    def _edit_notes(self) -> None:
        if self._host.session.frame:
            dialogs.present(NotesDialog(self._window, self._host.session))

    def _run_menu(self) -> QMenu:
        menu, session = QMenu("&Run", self._window), self._host.session
        menu.addMenu(self._transport.experiments)
        menu.addSeparator()
        add(menu, "&Play or pause\tSpace", session.toggle)
        add(menu, "&Step", session.step, "Ctrl+Right")
        add(menu, "Step &back", self._timeline.step_back, "Ctrl+Left")
        add(menu, "&Go to step…", self._goals.ask_for_step, "Ctrl+G")
        add(menu, "Play &until…", self._goals.ask_for_threshold, "Ctrl+U", "Stop when a statistic passes a value.")
        add(menu, "Go to the best individual e&ver", self._goals.go_to_best, "Ctrl+B")
        menu.addSeparator()
        add(menu, "&Faster", partial(self._transport.change_speed, 3), "Ctrl+Up")
        add(menu, "S&lower", partial(self._transport.change_speed, -3), "Ctrl+Down")
        menu.addSeparator()
        add(menu, "&Restart", self._transport.restart.click, "Ctrl+R")
        add(menu, "Restart, &keep and compare", self._restarts.keep_and_compare, "Ctrl+K")
        add(menu, "&New seed", self._transport.new_seed.click, "Ctrl+Shift+R")
        return menu

    def _fill_examples(self, menu: QMenu) -> None:
        note(menu, "Precomputed end states")
        for example in examples().values():
            help = f"Precomputed. This command remakes it:\n{example.command}"
            add(menu, literal(example.title), partial(self._open_example, example), help=help)

    def _open_example(self, example: Example) -> None:
        def opened() -> None:
            self._host.show_views()
            self._host.notices.say(f"This example is precomputed. To remake it: {example.command}", seconds=12)

        self._host.document.replace(lambda: self._host.session.open(example.path, opened), "opening the example")

    def _explore_menu(self) -> QMenu:
        menu, workspace = QMenu("E&xplore", self._window), self._workspace
        actions: dict[Tool, QAction] = {}

        def follow() -> None:
            if list(actions) != workspace.offered():
                menu.clear()
                actions.clear()
                for _, tools in groupby(workspace.offered(), lambda tool: tool.place):
                    for tool in tools:
                        toggle = partial(workspace.toggle_tool, tool.key)
                        actions[tool] = add(menu, literal(tool.title), toggle, tool.shortcut, tool.help, checked=False)
                    menu.addSeparator()
            for tool, action in actions.items():
                action.setChecked(tool.key in (workspace.page, workspace.panel))

        workspace.changed.connect(follow)
        return menu

    def _view_menu(self) -> QMenu:
        menu, appearance, workspace = QMenu("&View", self._window), self._host.appearance, self._workspace
        menu.addMenu(changing_menu("&Enlarge one view", menu, self._fill_views))
        for index in range(9):
            self._window.addAction(f"Enlarge view {index + 1}", f"Ctrl+{index + 1}", partial(self._enlarge, index))
        add(menu, "&All views", partial(self._enlarge, None), "Ctrl+0")
        menu.addMenu(changing_menu("&Time plots", menu, lambda zoom: fill_zoom(zoom, self._host.views.time)))
        menu.addSeparator()
        settings = add(menu, "&Settings", lambda: workspace.show_controls(not workspace.controls_shown), "Ctrl+,")
        projector = add(menu, "&Projector mode", lambda: appearance.set_projector(not appearance.projector), "F5")
        menu.addSeparator()
        colours = {name: add(menu, caption, partial(appearance.set_colours, name)) for name, caption in COLOURS.items()}

        def follow() -> None:
            ticks = {action: name == appearance.colours for name, action in colours.items()}
            for action, ticked in (
                ticks | {settings: workspace.controls_shown, projector: appearance.projector}
            ).items():
                action.setCheckable(True)
                action.setChecked(ticked)

        menu.aboutToShow.connect(follow)
        return menu

    def _fill_views(self, menu: QMenu) -> None:
        for index, view in enumerate(self._host.views.available):
            caption = f"{literal(view.name)}\tCtrl+{index + 1}"
            add(menu, caption, partial(self._enlarge, index), checked=view.key == self._host.views.enlarged)

    def _enlarge(self, index: int | None) -> None:
        """Asking for the view that is enlarged already brings the others back."""
        keys = [view.key for view in self._host.views.available]
        if self._host.session.frame and (index is None or index < len(keys)):
            self._host.show_views()
            self._host.views.enlarge(None if index is None or keys[index] == self._host.views.enlarged else keys[index])
