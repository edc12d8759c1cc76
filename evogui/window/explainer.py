"""The strip under the views or the page, in which one of them explains itself. It covers nothing."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from evogui.services.descriptor import Tool
from evogui.views.explanation import Explanation
from evogui.widgets.basic import Button, Label, column, icon_button, row, scrolling
from evogui.widgets.view_grid import ViewGrid

HEADINGS = ("What is drawn", "What a good value is", "Where it comes from")
MOST_OF_WINDOW = 0.3
"""Text that is higher than this scrolls."""
_EVENNESS = 60
"""Columns are as wide as their texts are long, with so many letters added to each."""


class Explainer(QFrame):
    """While it is open, it follows the user from view to view and from page to page."""

    opened = Signal()
    manual_wanted = Signal(str)

    def __init__(self, views: ViewGrid, page: Callable[[], Tool | None]) -> None:
        """`page` gives the one that stands in the place of the views."""
        super().__init__()
        self._views, self._page = views, page
        self._view = self._place = ""
        self.page_button = icon_button("Explain this page", self.toggle, "question", "Explain this page (F1).")
        self.page_button.setCheckable(True)
        self.title = Label(role="title")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.more = Button("More in the manual", lambda: self.manual_wanted.emit(self._place), "link")
        self.texts = [Label(wrap=True) for _ in HEADINGS]
        parts = (
            column(Label(heading, "heading", wrap=True), text, None, spacing=2)
            for heading, text in zip(HEADINGS, self.texts, strict=True)
        )
        self._columns = row(*parts, spacing=18)
        self._area = scrolling(self._columns)
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        heading = row(self.title, self.more, icon_button("Close the explanation", self.put_away, "close"))
        heading.setStretch(0, 1)
        layout = column(heading, self._area, spacing=0)
        layout.setContentsMargins(14, 4, 6, 10)
        self.setLayout(layout)
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()
        views.explanation_wanted.connect(self._toggle_for)
        views.entered.connect(self._turn_to)
        views.layout_changed.connect(self.follow)

    def toggle(self) -> None:
        if self._views.frame:
            self._toggle_for(self._views.attended if self.isHidden() else self._view)

    def put_away(self) -> None:
        self.hide()
        self.follow()

    def follow(self) -> None:
        """Speak of what is on show now."""
        page, shown = self._page(), not self.isHidden()
        if shown:
            if self._view not in self._views.shown:
                self._view = self._views.attended
            view = self._views.cards[self._view].view
            self._fill(*((page.title, page.explanation) if page else (view.name, view.explanation)))
        self.page_button.setChecked(shown)
        for key, card in self._views.cards.items():
            card.explain_button.setChecked(shown and key == self._view)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit()
        return super().event(event)

    def _toggle_for(self, view: str) -> None:
        self.setVisible(self.isHidden() or view != self._view)
        self._turn_to(view)
        if not self.isHidden():
            self.opened.emit()

    def _turn_to(self, view: str) -> None:
        self._view = view
        self.follow()

    def _fill(self, title: str, explanation: Explanation | None) -> None:
        drawn, good, source, self._place = explanation or Explanation(*["Its author does not say."] * 3)
        self.title.setText(title)
        for place, (label, text) in enumerate(zip(self.texts, (drawn, good, source), strict=True)):
            label.setText(text)
            self._columns.setStretch(place, len(text) + _EVENNESS)
        self._area.setAccessibleName(f"{title}, explained")
        self._area.setAccessibleDescription(f"{drawn} {good} {source}")
        self._fit()

    def _fit(self) -> None:
        margins = 20 + 2 * self.frameWidth()
        needed = self._columns.heightForWidth(self.width() - margins)
        self._area.setFixedHeight(min(max(needed, 0), round(MOST_OF_WINDOW * self.window().height())))
