"""A sortable table with a row for each model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.theme import theme, translucent

_WIDEST_COLUMN = 260
_BAR_WIDTH = 170
_BAR_ROLE = Qt.ItemDataRole.UserRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Cell:
    """`bar` replaces the text: an interval's ends and centre, as shares of the width."""

    text: str
    value: float | None = None
    tip: str = ""
    bar: tuple[float, float, float] | None = None


@dataclass(frozen=True)
class Row:
    """A row with a `failure` shows that in place of its cells."""

    key: str
    name: str
    cells: Sequence[Cell]
    is_best: bool = False
    failure: str | None = None


class _Bars(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        if not (bar := index.data(_BAR_ROLE)):
            return
        area, colours = option.rect.toRectF().adjusted(14, 0, -10, 0), theme().colours
        ink = colours.accent if index.data(Qt.ItemDataRole.FontRole).bold() else colours.muted
        start, low, high, centre, end = (
            QPointF(area.left() + share * area.width(), area.center().y()) for share in (0, *bar, 1)
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.border), 1))
        painter.drawLine(start, end)
        painter.setPen(QPen(translucent(ink, 0.4), 6, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(low, high)
        painter.setPen(QPen(QColor(ink), 7, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoint(centre)
        painter.restore()


class FiguresTable(QTableWidget):
    """A click on a heading sorts by it; a second reverses; a third restores the models' order."""

    chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._headings: Sequence[tuple[str, str]] = ()
        self._rows: Sequence[Row] = ()
        self._keys: list[str] = []
        self._current: str | None = None
        self.setItemDelegate(_Bars(self))
        self.setShowGrid(False)
        self.setStyleSheet("QTableView::item { padding: 0 5px; }")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._fill)
        self.itemSelectionChanged.connect(self._announce)

    def show_rows(self, headings: Sequence[tuple[str, str]], rows: Sequence[Row]) -> None:
        """`headings` are each cell's heading and its help."""
        self._headings, self._rows = [("Model", ""), *headings], rows
        self.setVisible(bool(rows))
        self._fill()

    def mark_current(self, key: str | None) -> None:
        self._current = key
        if key in self._keys:
            # Unlike selectRow, this leaves the table scrolled where the user put it.
            flags = self.selectionModel().SelectionFlag
            index = self.model().index(self._keys.index(key), 0)
            self.selectionModel().select(index, flags.ClearAndSelect | flags.Rows)
        else:
            self.clearSelection()

    def sizeHint(self) -> QSize:
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        return QSize(self.horizontalHeader().length() + 14, height + 4)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 48)

    def _announce(self) -> None:
        for index in self.selectionModel().selectedRows():
            if self._keys[index.row()] != self._current:
                self.chosen.emit(self._keys[index.row()])

    def _sorted_rows(self) -> list[Row]:
        header = self.horizontalHeader()
        column = header.sortIndicatorSection()
        falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if not 0 <= column < len(self._headings):
            return list(self._rows)
        if column == 0:
            return sorted(self._rows, key=lambda row: row.name.casefold(), reverse=falling)

        def place(row: Row) -> float:
            value = row.cells[column - 1].value
            return math.inf if value is None else -value if falling else value

        return sorted(self._rows, key=place)

    def _fill(self) -> None:
        rows = self._sorted_rows()
        self.clearSelection()
        self.clearSpans()
        self._keys = [row.key for row in rows]
        self.setRowCount(len(rows))
        self.setColumnCount(len(self._headings))
        header = self.horizontalHeader()
        for column, (heading, tip) in enumerate(self._headings):
            # Qt's own arrow would lie on top of a heading that is set right.
            if column == header.sortIndicatorSection():
                heading += (
                    " ↑" if header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ↓"
                )
            self.setHorizontalHeaderItem(column, self._item(Cell(heading, tip=tip), not column))
        for place, row in enumerate(rows):
            for column, cell in enumerate([Cell(row.name, tip=row.name), *row.cells]):
                self.setItem(place, column, self._item(cell, not column, row.is_best))
        self.resizeColumnsToContents()
        for column in range(self.columnCount()):
            has_bars = column and any(row.cells[column - 1].bar for row in rows)
            width = _BAR_WIDTH if has_bars else min(self.columnWidth(column), _WIDEST_COLUMN)
            self.setColumnWidth(column, width)
        for place, row in enumerate(rows):
            if row.failure and len(row.cells) > 1:
                item = self._item(Cell(row.failure, tip=row.failure), True)
                item.setForeground(QColor(theme().colours.error))
                self.setItem(place, 1, item)
                self.setSpan(place, 1, 1, len(row.cells))
        self.mark_current(self._current)
        self.updateGeometry()

    def _item(self, cell: Cell, at_left: bool, bold: bool = False) -> QTableWidgetItem:
        item, font = QTableWidgetItem("" if cell.bar else cell.text), self.font()
        font.setBold(bold)
        item.setFont(font)
        item.setTextAlignment(_LEFT if at_left else _RIGHT)
        item.setToolTip(tooltip_text(cell.tip))
        item.setData(Qt.ItemDataRole.AccessibleTextRole, cell.text)
        item.setData(_BAR_ROLE, cell.bar)
        return item
