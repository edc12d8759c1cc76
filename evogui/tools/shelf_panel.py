"""The side panel that shows the shelf."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu

from evocore.model.catalogue import preset_of
from evogui.services.host import Host, ToolWidget
from evogui.services.shelf import Shelved
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, Label, column, em, empty, icon_button, row, scrolling

PAGE = 30
"""Cards are built this many at a time, so that a full shelf opens as quickly as a new one."""


class ShelfCard(QFrame):
    def __init__(self, panel: ToolWidget, item: Shelved) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.host, self._item = panel.host, item
        summary = item.summary
        picture = QPixmap()
        picture.loadFromData(summary.thumbnail or b"")
        self.thumbnail = Button(f"Restore {item.name}", self._restore, "picture", help="Restore this run.")
        self.thumbnail.set_compact(True)
        self.thumbnail.setIcon(picture)
        self.thumbnail.setIconSize(QSize(7 * em(panel), round(4.4 * em(panel))))
        self.name = Label(item.name, "heading", wrap=True)
        facts = f"{preset_of(summary).title}\nStep {summary.step}, error {summary.error:.3g}"
        self.facts = Label(facts, "small", wrap=True)
        self.restore = Button("Restore", self._restore)
        self.compare = Button("Compare", self._compare, help="Show it beside the present run.")
        self.more = icon_button(f"More for {item.name}", None, "more")
        menu = QMenu(self.more)
        menu.addAction("Rename…", self._rename)
        menu.addAction("Delete…", self._delete)
        self.more.setMenu(menu)
        top = row(self.thumbnail, column(self.name, self.facts, None, spacing=2), spacing=8)
        top.setAlignment(self.thumbnail, Qt.AlignmentFlag.AlignTop)
        top.setStretch(1, 1)
        self.setLayout(column(top, row(self.restore, self.compare, None, self.more), margin=7))

    def _restore(self) -> None:
        self.host.document.restore(self._item.path)

    def _compare(self) -> None:
        self.host.session.compare_with(self._item.path, self._item.name, self.host.show_views)

    def _rename(self) -> None:
        shelf, item = self.host.shelf, self._item
        dialogs.ask_text(self.window(), "Name on the shelf:", item.name, lambda name: shelf.rename(item, name))

    def _delete(self) -> None:
        shelf, item = self.host.shelf, self._item
        question = f"Delete “{item.name}” from the shelf? This cannot be undone."
        dialogs.ask(self.window(), question, {"Delete": lambda: shelf.delete(item)}, cancel_is_default=True)


class ShelfPanel(ToolWidget):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.cards: list[ShelfCard] = []
        self._list = column()
        self._hint = Label("Nothing is frozen yet. What you freeze stays here between launches.", "muted", wrap=True)
        self.older = Button("Show older ones", self._add_cards)
        self.freeze = Button("Freeze this population", host.shelf.freeze, "primary", "freeze")
        self.setLayout(column(self.freeze, scrolling(column(self._hint, self._list, self.older, None)), margin=4))
        host.shelf.changed.connect(self._rebuild)
        host.appearance.changed.connect(self._rebuild)
        self._rebuild()

    def showEvent(self, event: QShowEvent) -> None:
        self.host.shelf.refresh()

    def _rebuild(self) -> None:
        empty(self._list)
        self.cards = []
        self._add_cards()

    def _add_cards(self) -> None:
        items = self.host.shelf.items
        for item in items[len(self.cards) : len(self.cards) + PAGE]:
            self.cards.append(ShelfCard(self, item))
            self._list.addWidget(self.cards[-1])
        self._hint.setVisible(not items)
        self.older.setVisible(len(items) > len(self.cards))
