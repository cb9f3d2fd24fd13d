"""A read-only table of text, and the compact look that all the tables share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.gui.widgets.basic import tooltip_text

Index = QModelIndex | QPersistentModelIndex
Item = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LONGEST_CELL = 300
_WIDEST_COLUMN = 260


def short_number(value: float) -> str:
    """Six figures are enough to read, but a whole number may be an id, and keeps them all."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


@dataclass(frozen=True)
class Sheet:
    """
    Attributes:
        headings: With none, there is no header.
        rows: They may differ in length.
        first_number: The columns from this one on are set to the right.
        row_names, icons: One for each row, or none.
        shades: Background colours, by row.
    """

    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    first_number: float = float("inf")
    row_names: Sequence[str] = ()
    icons: Sequence[QIcon] = ()
    shades: dict[int, QColor] = field(default_factory=dict)


class _SheetModel(QAbstractTableModel):
    sheet, width = Sheet(), 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.width

    def data(self, index: Index, role: int = Item.DisplayRole) -> Any:
        sheet, row, column = self.sheet, index.row(), index.column()
        text = sheet.rows[row][column][:LONGEST_CELL] if column < len(sheet.rows[row]) else ""
        match role:
            case Item.DisplayRole:
                return text
            case Item.ToolTipRole if len(text) > 20:
                return tooltip_text(text)
            case Item.TextAlignmentRole:
                return RIGHT if column >= sheet.first_number else LEFT
            case Item.DecorationRole if not column and row < len(sheet.icons):
                return sheet.icons[row]
            case Item.BackgroundRole:
                return sheet.shades.get(row)
        return None

    def headerData(self, section: int, way: Qt.Orientation, role: int = Item.DisplayRole) -> Any:
        is_column = way == Qt.Orientation.Horizontal
        names = self.sheet.headings if is_column else self.sheet.row_names
        if role == Item.TextAlignmentRole:
            return LEFT if is_column and section < self.sheet.first_number else RIGHT
        return names[section] if role == Item.DisplayRole and section < len(names) else None


class CompactTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setStyleSheet("QAbstractScrollArea::corner { border: 0 }")
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setMinimumSize(120, 60)
        rows = self.verticalHeader()
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 6)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def set_width(self, column: int, pixels: int) -> None:
        self.setColumnWidth(column, min(pixels, _WIDEST_COLUMN))


class PlainTable(CompactTable):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._model = _SheetModel(self)
        self.setModel(self._model)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def fill(self, sheet: Sheet) -> None:
        model, measure = self._model, self.fontMetrics().horizontalAdvance
        model.beginResetModel()
        model.sheet, model.width = sheet, max(map(len, [sheet.headings, *sheet.rows]))
        model.endResetModel()
        self.horizontalHeader().setVisible(bool(sheet.headings))
        self.verticalHeader().setVisible(bool(sheet.row_names))
        for column in range(model.width):
            cells = (row[column] for row in [sheet.headings, *sheet.rows[:50]] if column < len(row))
            padding = 44 if sheet.icons and not column else 22
            self.set_width(column, measure(max(cells, key=len, default="")[:60]) + padding)
