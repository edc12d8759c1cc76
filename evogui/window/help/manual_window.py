"""The manual in a window of its own, so that it can stand beside the run: contents, search, back and forward."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from evogui.services.appearance import Appearance
from evogui.widgets.basic import Button, column, em, icon_button, row
from evogui.window.help.manual import ManualPlace, linked, manual_pages, search
from evogui.window.help.manual_text import ManualText

ZOOMS = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5, 1.8, 2.2)
LIST_EMS = 17
Keys = QKeySequence.StandardKey


class ManualWindow(QWidget):
    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self._appearance, self._zoom = appearance, ZOOMS.index(1)
        self._behind: list[tuple[str, int]] = []
        self._ahead: list[tuple[str, int]] = []
        """Pages, and how far each had been read."""
        self._listed: list[ManualPlace] = []
        self.text = ManualText(appearance.theme)
        self.back = icon_button("Back", partial(self._retrace, self._behind, self._ahead), "back")
        self.forward = icon_button("Forward", partial(self._retrace, self._ahead, self._behind), "forward")
        self.query = QLineEdit()
        self.query.setPlaceholderText("Search the manual")
        self.query.setAccessibleName(self.query.placeholderText())
        self.list = QListWidget()
        self.list.setAccessibleName("Contents")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        smaller = Button("A−", partial(self._change_zoom, -1), "quiet", help="Smaller type (Ctrl+−).")
        larger = Button("A+", partial(self._change_zoom, 1), "quiet", help="Larger type (Ctrl++).")
        bar = row(self.back, self.forward, self.query, smaller, larger, Button("Close", self.close, "quiet"))
        self.setLayout(column(bar, row(self.list, self.text, spacing=8), margin=8, spacing=8))
        for keys, act in (
            (Keys.Back, self.back.click),
            (Keys.Forward, self.forward.click),
            (Keys.Find, self._begin_search),
            (Keys.ZoomOut, smaller.click),
            (Keys.ZoomIn, larger.click),
            (QKeySequence("Ctrl+="), larger.click),
            (Keys.Close, self.close),
        ):
            QShortcut(keys, self, act)
        self.text.anchorClicked.connect(self._follow_link)
        self.text.viewport().installEventFilter(self)
        self.query.textChanged.connect(self._fill_list)
        self.query.returnPressed.connect(self._next_result)
        self.list.itemClicked.connect(self._choose)
        self.list.installEventFilter(self)
        appearance.changed.connect(self._restyle)
        self.resize((QSize(68, 48) * em(window)).boundedTo(window.size() * 0.94))
        self._restyle()

    def show_place(self, place: ManualPlace) -> None:
        if self.text.page:
            self._behind.append((self.text.page, self.text.reached))
        self._ahead.clear()
        self.text.show_place(place, self._words)
        self._arrive(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            (self.query.clear if self.query.text() else self.close)()
        elif event.key() == Qt.Key.Key_Down and self.query.hasFocus():
            self.list.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list.setFixedWidth(min(LIST_EMS * em(self), self.width() // 4))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter in the list, which macOS does not take for a choice; and a mouse's own Back and Forward."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and watched is self.list:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose()
                return True
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            buttons = {Qt.MouseButton.BackButton: self.back, Qt.MouseButton.ForwardButton: self.forward}
            if event.button() in buttons:
                buttons[event.button()].click()
        return False

    @property
    def _words(self) -> list[str]:
        return self.query.text().lower().split()

    def _arrive(self, place: ManualPlace) -> None:
        self.setWindowTitle(f"{manual_pages()[place.page].title} – evogui manual")
        self.back.setEnabled(bool(self._behind))
        self.forward.setEnabled(bool(self._ahead))
        if not self._words:
            self._fill_list()
            self.list.setCurrentRow(self._listed.index(place if place in self._listed else ManualPlace(place.page)))

    def _retrace(self, taken: list[tuple[str, int]], given: list[tuple[str, int]]) -> None:
        given.append((self.text.page, self.text.reached))
        page, reached = taken.pop()
        self.text.show_place(ManualPlace(page), self._words)
        self.text.go_to(reached)
        self._arrive(ManualPlace(page))

    def _follow_link(self, link: QUrl) -> None:
        if link.scheme():
            QDesktopServices.openUrl(link)
        else:
            self.show_place(linked(self.text.page, link.toString()))

    def _fill_list(self) -> None:
        """With what the search finds; or else the pages, and the sections of the one on show."""
        pages, words = manual_pages(), self._words
        rows: list[tuple[ManualPlace, str]] = []
        if words:
            for each in search(words):
                names = dict.fromkeys((pages[each.place.page].title, each.heading))
                rows.append((each.place, " › ".join(names)))
        else:
            for name, page in pages.items():
                own = [each for each in page.sections if each.level == 2 and name == self.text.page]
                rows += [(ManualPlace(name), page.title), *((each.place, f"    {each.heading}") for each in own)]
        self._listed = [place for place, _ in rows]
        self.list.clear()
        self.list.addItems([caption for _, caption in rows])
        if not rows:
            QListWidgetItem("No section has all these words.", self.list).setFlags(Qt.ItemFlag.NoItemFlags)

    def _choose(self) -> None:
        if 0 <= self.list.currentRow() < len(self._listed):
            self.show_place(self._listed[self.list.currentRow()])

    def _begin_search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _next_result(self) -> None:
        if self._words and self._listed:
            self.list.setCurrentRow((self.list.currentRow() + 1) % len(self._listed))
            self._choose()

    def _change_zoom(self, stops: int) -> None:
        self._zoom = min(max(self._zoom + stops, 0), len(ZOOMS) - 1)
        self._restyle()

    def _restyle(self) -> None:
        self.text.restyle(self._appearance.theme, ZOOMS[self._zoom])
