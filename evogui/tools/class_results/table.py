"""A table of hand-ins that can be sorted. Its cells are plain text, and a click or Enter opens a row's run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy, QTableView

from evocore.runs.snapshot.answers import natural_order
from evogui.widgets.basic import em, tip

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_WIDEST_EMS = 16
_ROWS_MEASURED = 60
_LONGEST_TIP = 1500


class Cell(NamedTuple):
    text: str = ""
    number: float | None = None
    """What it is sorted by, if not by its text."""
    help: str = ""


class TableRow(NamedTuple):
    position: int
    """Among the class's hand-ins."""
    cells: Sequence[Cell]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.rows: list[TableRow] = []

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        named = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.header[section] if named else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()].cells[index.column()].text
        if role == Qt.ItemDataRole.ToolTipRole:
            cell = self.rows[index.row()].cells[index.column()]
            return tip(text[:_LONGEST_TIP]) if (text := cell.help or cell.text) else None
        return None


class HandInTable(QTableView):
    chosen = Signal(int)
    pointed_at = Signal(int)
    """Both carry a hand-in's position."""

    def __init__(self, name: str, wrapping: bool = False) -> None:
        super().__init__()
        self._model, self._wrapping = _Model(self), wrapping
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(wrapping)
        self.setMouseTracking(True)
        self.verticalHeader().hide()
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setResizeContentsPrecision(_ROWS_MEASURED)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sectionResized.connect(self._fit_rows)
        header.sortIndicatorChanged.connect(lambda: self._fill(self._model.header, self._model.rows))
        self.clicked.connect(lambda index: self.chosen.emit(self.rows[index.row()].position))
        self.entered.connect(self._point_at)
        self.selectionModel().currentRowChanged.connect(self._point_at)

    @property
    def rows(self) -> Sequence[TableRow]:
        """From the top."""
        return self._model.rows

    def show_rows(self, header: Sequence[str], rows: Sequence[TableRow]) -> None:
        heading, before = self.horizontalHeader(), self._model.header
        column = heading.sortIndicatorSection()
        sorted_by = before[column] if column < len(before) else ""
        # Another statistic or setting takes the place of the one that it was sorted by.
        column = header.index(sorted_by) if sorted_by in header else column * (len(header) == len(before))
        heading.blockSignals(True)
        heading.setSortIndicator(column, heading.sortIndicatorOrder())
        heading.blockSignals(False)
        self._fill(header, rows)
        self.fit()

    def fit(self) -> None:
        """To its contents and its type."""
        unit = em(self)
        self.verticalHeader().setDefaultSectionSize(round(1.5 * unit))
        for column in range(len(self._model.header) - 1):
            wanted = max(self.sizeHintForColumn(column) + unit // 2, self.horizontalHeader().sectionSizeHint(column))
            self.setColumnWidth(column, min(wanted, _WIDEST_EMS * unit))
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _point_at(self, index: QModelIndex) -> None:
        if index.isValid():
            self.pointed_at.emit(self.rows[index.row()].position)

    def _fill(self, header: Sequence[str], rows: Sequence[TableRow]) -> None:
        """Empty cells come last, whichever way it is sorted."""
        column, order = self.horizontalHeader().sortIndicatorSection(), self.horizontalHeader().sortIndicatorOrder()
        filled = sorted(
            (row for row in rows if row.cells[column].text),
            key=lambda row: (row.cells[column].number or 0, natural_order(row.cells[column].text[:200])),
            reverse=order == Qt.SortOrder.DescendingOrder,
        )
        self._model.beginResetModel()
        self._model.header, self._model.rows = header, filled + [row for row in rows if not row.cells[column].text]
        self._model.endResetModel()
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Only those in view: laying out 600 long answers would take seconds."""
        row = max(self.rowAt(0), 0)
        while self._wrapping and row < len(self.rows) and self.rowViewportPosition(row) < self.viewport().height():
            self.setRowHeight(row, self.sizeHintForRow(row) + em(self) // 2)
            row += 1
