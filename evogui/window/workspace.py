"""The middle of the window: the settings, the views or a page in their place, and a side panel."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from evocore.base.errors import unknown_name
from evogui.services.descriptor import Tool
from evogui.services.host import Host, ToolWidget
from evogui.widgets.basic import Button, Label, column, em, framed, icon_button, row
from evogui.widgets.notices import Notices
from evogui.widgets.wrapping_row import WrappingRow
from evogui.window.controls import Controls
from evogui.window.explainer import Explainer
from evogui.window.tools import tools_of
from evogui.window.welcome import Welcome

GAP = 8
CONTROLS_EMS, LEAST_CONTROLS_EMS = 19, 14
PANEL_EMS = 24
VIEWS_EMS = 34
"""The settings give way to a panel sooner than leave the views narrower than this."""
STRIP_ROWS = 3
"""So many highlighted settings fit above the views. More bring the whole settings panel."""


class Workspace(QWidget):
    changed = Signal()
    """Another page or panel is on show, or the settings came or went."""

    def __init__(self, controls: Controls, host: Host) -> None:
        super().__init__()
        self._session, self._controls, self._views, self._host = host.session, controls, host.views, host
        self._page_tool: Tool | None = None
        self.panel: str | None = None
        self.built: dict[Tool, ToolWidget] = {}
        self._controls_wanted: bool | None = None
        self._projector = False
        self.pages = QStackedWidget()
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages.addWidget(host.views)
        self.welcome = Welcome(host)
        self.pages.addWidget(self.welcome)
        self.pages.setCurrentWidget(self.welcome)
        self.back = Button("Views", self.show_views, "quiet", "back", "Back to the live views (Esc).")
        self.explainer = Explainer(host.views, lambda: self._page_tool)
        self.tabs: list[Button] = []
        self._page_bar = WrappingRow(self.back, self.explainer.page_button)
        self.notices = Notices()
        self._panels = QStackedWidget()
        self._panels.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._panel_title = Label(role="title")
        heading = row(self._panel_title, None, icon_button("Close the panel", self.close_panel, "close"))
        heading.setContentsMargins(8, 0, 0, 0)
        self._panel_card = framed(column(heading, self._panels, margin=4, spacing=2), "card")
        centre = column(self._page_bar, controls.strip, self.pages, self.explainer, spacing=4)
        centre.setStretch(2, 1)
        centre = column(centre, self.notices, spacing=0)
        layout = row(controls, centre, self._panel_card, margin=GAP, spacing=GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._arrange()
        self.explainer.opened.connect(self._end_introduction)
        controls.highlights_changed.connect(self._arrange)
        host.session.run_replaced.connect(self._drop_unserved)
        host.session.run_replaced.connect(host.views.time.show_all)

    @property
    def page(self) -> str | None:
        return self._page_tool.key if self._page_tool else None

    def offered(self) -> list[Tool]:
        """The tools that serve the run on show."""
        frame = self._session.frame
        return [tool for tool in tools_of(frame.experiment) if tool.applies(frame.settings)] if frame else []

    def show_tool(self, key: str) -> ToolWidget:
        """Raises `InputError` if there is no such tool for the run on show."""
        offered = {tool.key: tool for tool in self.offered()}
        if key not in offered:
            raise unknown_name("page or panel", key, offered)
        tool = offered[key]
        stack = self.pages if tool.place == "page" else self._panels
        if tool not in self.built:
            self.built[tool] = tool.build(self._host)
            stack.addWidget(self.built[tool])
        stack.setCurrentWidget(self.built[tool])
        if tool.place == "page":
            self._turn_to(tool)
        else:
            self._end_introduction()
            self.panel = key
            self._panel_title.setText(tool.title)
            self._arrange()
        return self.built[tool]

    def toggle_tool(self, key: str) -> None:
        if key == self.page:
            self.show_views()
        elif key == self.panel:
            self.close_panel()
        else:
            self.show_tool(key)

    def show_views(self) -> None:
        self.pages.setCurrentWidget(self._views)
        self._turn_to(None)

    def introduce(self) -> None:
        """Say what the experiment is about, in the place of the views, until the user goes on."""
        if self.welcome.introduction:
            self.explainer.put_away()
            self.pages.setCurrentWidget(self.welcome)
            self.welcome.stay()
            self._turn_to(None)

    def close_panel(self) -> None:
        self.panel = None
        self._arrange()

    @property
    def controls_shown(self) -> bool:
        return not self._controls.isHidden()

    def show_controls(self, shown: bool | None) -> None:
        """None shows the settings wherever there is room for them."""
        self._controls_wanted = shown
        self._arrange()

    def set_projector(self, on: bool) -> None:
        if on != self._projector:
            self._projector, self._controls_wanted = on, None
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _end_introduction(self) -> None:
        if self.welcome.staying:
            self.show_views()

    def _turn_to(self, page: Tool | None) -> None:
        if (page is None) != (self.page is None):
            self._controls_wanted = None
        if self.pages.currentWidget() is not self.welcome:
            self.welcome.leave()
        self._page_tool = page
        self.explainer.follow()
        pages = [tool for tool in self.offered() if tool.place == "page"]
        if [tool.key for tool in pages] != [tab.objectName() for tab in self.tabs]:
            self.tabs = []
            for tool in pages:
                tab = Button(tool.title, partial(self.show_tool, tool.key), "quiet", help=tool.help)
                tab.setObjectName(tool.key)
                tab.setCheckable(True)
                self.tabs.append(tab)
            self._page_bar.fill(self.tabs)
        for tab in self.tabs:
            tab.setChecked(tab.objectName() == self.page)
        self._arrange()

    def _arrange(self) -> None:
        unit, width = em(self), self.window().width()
        controls_width = min(CONTROLS_EMS * unit, max(LEAST_CONTROLS_EMS * unit, width * 30 // 100))
        panel_width = width * 30 // 100 if self._projector else min(PANEL_EMS * unit, width * 34 // 100)
        crowded = self.panel is not None and width - controls_width - panel_width < VIEWS_EMS * unit
        roomy = self._session.frame is not None and not (
            self._projector or self.page or crowded or self.welcome.staying
        )
        roomy |= len(self._controls.strip_rows) > STRIP_ROWS
        self._controls.setFixedWidth(controls_width)
        self._controls.setVisible(roomy if self._controls_wanted is None else self._controls_wanted)
        self._controls.strip.setVisible(0 < len(self._controls.strip_rows) <= STRIP_ROWS and not self.controls_shown)
        self._panel_card.setFixedWidth(panel_width)
        self._panel_card.setVisible(self.panel is not None)
        self._page_bar.setVisible(self.page is not None)
        self.changed.emit()

    def _drop_unserved(self) -> None:
        served = [tool.key for tool in self.offered()]
        if self.panel not in served:
            self.panel = None
        if self.welcome.follows_new_run():
            self._arrange()
        elif self.page and self.page in served:
            self.show_tool(self.page)  # Another experiment may have a page of the same name.
        else:
            self.show_views()
