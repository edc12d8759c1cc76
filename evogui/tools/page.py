"""What pages of plots have in common: cards in one size of type, the theme, and export."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QFontInfo, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

from evocore.model.frame import Frame
from evogui.plots.data import Axis, Chart, Plot, Text
from evogui.plots.sheet import Sheet
from evogui.plots.zooming import narrowed
from evogui.services.host import Host, ToolWidget
from evogui.theme import Theme, theme
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, column, row
from evogui.widgets.plot import PlotWidget

CardT = TypeVar("CardT", bound=PlotWidget)
Rows = Sequence[Sequence[tuple[Plot, float]]]
"""A figure's plots, each with its share of the row's width."""

GAP = 8
_LEAST_ROOM = (50, 29)
"""Type shrinks rather than leave a page fewer ems than these."""
_SMALLEST_TYPE = 10
_FIGURE_SIZE = (900, 506)


class PlotPage(ToolWidget):
    name = ""
    """For the names of exported files."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.cards: list[PlotWidget] = []
        self.export_button = Button("Export…", self.export, help="Save this page as a figure (Ctrl+E).")
        host.appearance.changed.connect(self.restyle)

    def card(self, widget: CardT) -> CardT:
        """Take a plot into the page's care. Its layout alone decides its size."""
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        widget.reader.join(self.host.views.time)
        self.cards.append(widget)
        return widget

    @property
    def theme(self) -> Theme:
        return self.host.appearance.theme

    @property
    def frame(self) -> Frame:
        """The present branch's. No page is built before there is a run."""
        assert self.host.session.frame is not None
        return self.host.session.frame

    def plots(self, look: Theme) -> Mapping[PlotWidget, Plot]:
        """What each card shows now."""
        raise NotImplementedError

    def figure_rows(self, look: Theme) -> Rows:
        raise NotImplementedError

    def caption(self) -> str:
        """Where the figure comes from."""
        raise NotImplementedError

    def redraw(self) -> None:
        if self.isVisible():
            for widget, plot in self.plots(self.theme).items():
                widget.set_plot(plot)

    def restyle(self) -> None:
        wanted = QFontInfo(self.font()).pixelSize() * self.theme.scale
        size = max(_SMALLEST_TYPE, min(wanted, self.width() // _LEAST_ROOM[0], self.height() // _LEAST_ROOM[1]))
        for widget in self.cards:
            widget.type_size = size
            widget.set_theme(self.theme)
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def export(self) -> None:
        self.host.document.ask_file_to_export(f"-{self.name}.png", dialogs.FIGURE_FILTER, self.export_to)

    def export_to(self, path: Path) -> None:
        """Write the page as it stands, in the background."""
        look = theme(self.theme.dark)
        rows, caption, span = self.figure_rows(look), self.caption(), self.host.views.time.span

        def write(*_: object) -> None:
            from evogui.plots.figure import save_figure  # matplotlib is slow to import.

            plots, widths = (
                [[narrowed(plot, span) for plot, _ in each] for each in rows],
                [[share for _, share in each] for each in rows],
            )
            save_figure(Sheet(plots, look, caption=caption, size=_FIGURE_SIZE, widths=widths), path)

        self.host.jobs.export(path, write)


def invitation(title: str, question: str, advice: str, look: Theme) -> Plot:
    """In the place of a plot that has nothing to show yet."""
    words = [
        Text(0, 0, question, look.text, size=1, bold=True, shift=(0, 0.8)),
        Text(0, 0, advice, look.muted, shift=(0, -0.8)),
    ]
    return Plot(title, [[Chart(Axis("", -1, 1), Axis("", -1, 1), words, bare=True)]])


def beside(*parts: tuple[QWidget | QLayout, int]) -> QBoxLayout:
    """A row whose parts share the width in these proportions."""
    layout = row(*(part for part, _ in parts), spacing=GAP)
    for index, (_, share) in enumerate(parts):
        layout.setStretch(index, share)
    return layout


def stacked(*parts: tuple[QWidget | QLayout, int]) -> QBoxLayout:
    """A column likewise. A share of 0 gets only the height that it needs."""
    layout = column(*(part for part, _ in parts), spacing=GAP)
    for index, (_, share) in enumerate(parts):
        layout.setStretch(index, share)
    return layout
