"""One page of the manual, laid out for the theme, the size of type and the room."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QFontInfo, QImage, QResizeEvent, QTextCursor, QTextDocument, QTextOption
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from evogui.theme import Theme, mix
from evogui.widgets.timers import timer
from evogui.window.help.manual import ROOT, ManualPlace, linked, manual_pages

MOST_EMS = 62
"""Longer lines are hard to follow."""
_LETTER = 0.56
"""About how wide one is, in ems."""
_MARGIN = 18
_RESIZED_MS = 120


class ManualText(QTextBrowser):
    """It follows no link by itself."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.page, self._theme, self._zoom = "", theme, 1.0
        self._words: list[str] = []
        self._resized = timer(self, _RESIZED_MS, self._lay_out_again, once=True)
        self._laid_out_for = 0
        self._sought = (0, 0)
        """The letter last gone to, and the scroll bar's value there."""
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.setOpenLinks(False)
        self.setAccessibleName("The page")
        self.setProperty("role", "card")

    @property
    def reached(self) -> int:
        """The letter at the top, which unlike a scroll bar's value outlasts a new layout."""
        position, scrolled = self._sought
        if scrolled == self.verticalScrollBar().value():
            return position
        return self.cursorForPosition(self.viewport().rect().topLeft()).position()

    def show_place(self, place: ManualPlace, words: list[str]) -> None:
        """With `words` marked, and the first of them after the anchor in sight."""
        self._words = words
        if place.page != self.page:
            self.page = place.page
            self._lay_out()
        start = self._position_of(place.anchor)
        first = min((cursor for cursor in self._mark() if cursor.position() >= start), default=None)
        self.go_to(start)
        if first is not None and self.cursorRect(first).bottom() > self.viewport().height():
            self.go_to(first.block().position())

    def go_to(self, position: int) -> None:
        cursor, bar = QTextCursor(self.document()), self.verticalScrollBar()
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - _MARGIN if position else 0)
        self._sought = position, bar.value()

    def restyle(self, theme: Theme, zoom: float) -> None:
        self._theme, self._zoom = theme, zoom
        self._lay_out_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._laid_out_for:
            self._resized.start()

    def _position_of(self, anchor: str) -> int:
        """Of its heading; or else the top."""
        block, headings = self.document().begin(), []
        while block.isValid():
            headings += [block.position()] * bool(block.blockFormat().headingLevel())
            block = block.next()
        anchors = (section.place.anchor for section in manual_pages()[self.page].sections)
        return dict(zip(anchors, headings, strict=False)).get(anchor, 0)

    def _lay_out_again(self) -> None:
        if self.page:
            reached = self.reached
            self._lay_out()
            self._mark()
            self.go_to(reached)

    def _lay_out(self) -> None:
        self.ensurePolished()
        self._laid_out_for, page, document = self.width(), manual_pages()[self.page], self.document()
        size = round(QFontInfo(self.font()).pixelSize() * 1.15 * self._zoom)
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * self.frameWidth()
        width = max(min(room - 2 * _MARGIN, MOST_EMS * size), 1)
        document.clear()
        for source in page.pictures:
            picture = _fitted(QImage(ROOT / linked(self.page, source).page), width, self.devicePixelRatioF())
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(source), picture)
        document.setDefaultStyleSheet(_style_sheet(self._theme, size))
        document.setHtml(f"<body>{page.html(width / (_LETTER * size))}</body>")
        margins = document.rootFrame().frameFormat()
        margins.setMargin(_MARGIN)
        margins.setLeftMargin((room - width) // 2)
        margins.setRightMargin((room - width) // 2)
        document.rootFrame().setFrameFormat(margins)
        document.size()  # Qt lays out lazily, and a scroll bar cannot go where it has not been.
        self.setAccessibleDescription(page.title)

    def _mark(self) -> list[QTextCursor]:
        found, marks = [], []
        for word in self._words:
            cursor = QTextCursor(self.document())
            while not (cursor := self.document().find(word, cursor)).isNull():
                found.append(cursor)
                marks.append(QTextEdit.ExtraSelection())
                marks[-1].cursor = cursor
                marks[-1].format.setBackground(QColor(mix(self._theme.surface, self._theme.selection, 0.35)))
        self.setExtraSelections(marks)
        return found


def _fitted(picture: QImage, width: int, ratio: float) -> QImage:
    """Qt would scale it coarsely, and only to a width that is known beforehand."""
    pixels = round(min(width, picture.width()) * ratio)
    fitted = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
    fitted.setDevicePixelRatio(ratio)
    return fitted


def _style_sheet(theme: Theme, size: int) -> str:
    shade = mix(theme.surface, theme.text, 0.06)
    return f"""
    body {{ font-size: {size}px; color: {theme.text}; }}
    p, li {{ line-height: 125%; }}
    p.picture {{ line-height: 100%; }}
    p.row {{ margin-bottom: 0; }}
    p.cells {{ margin-top: 0; margin-left: {size}px; }}
    h2, h3 {{ margin-top: {round(1.5 * size)}px; }}
    a {{ color: {theme.accent}; }}
    code {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: {round(0.9 * size)}px; }}
    pre {{ white-space: pre-wrap; background-color: {shade}; }}
    table {{ border-collapse: collapse; margin-top: {size // 2}px; margin-bottom: {size // 2}px; }}
    th, td {{ border-bottom: 1px solid {theme.border}; padding: {size // 3}px {size // 2}px; }}
    th {{ background-color: {shade}; text-align: left; }}
    """
