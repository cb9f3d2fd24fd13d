"""The window's renderer of a `Table`, and the compact look that all its grids share."""

import textwrap
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.api.tables import Cell, Interval, Table
from workbench.gui.widgets.bars import WIDTH_IN_LINES, Scale, ScaleHeader
from workbench.gui.widgets.basic import bold_font, tooltip_text
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.theme import theme, translucent

Index = QModelIndex | QPersistentModelIndex
Item = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LONGEST_CELL = 300


class CompactTable(QTableView):
    """A grid with low rows, which leaves selecting to its subclass."""

    widest_column = 260

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setStyleSheet("::corner { border: 0 } QTableView::item { padding: 0 5px }")
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setMinimumSize(120, 60)
        rows = self.verticalHeader()
        rows.setMinimumSectionSize(1)
        self._fit_rows()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    def set_width(self, column: int, pixels: int) -> None:
        self.setColumnWidth(column, min(pixels, round(self.widest_column * theme().scale)))


class _Rows(QAbstractTableModel):
    def __init__(self, view: "TableView") -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._view.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._view.content.columns)

    def data(self, index: Index, role: int = Item.DisplayRole) -> Any:
        view, table, column = self._view, self._view.content, index.column()
        row = table.rows[view.order[index.row()]]
        failure, cell = row.failure if column == 1 else None, row.cells[column]
        match role:
            case Item.DisplayRole | Item.AccessibleTextRole | Item.ToolTipRole:
                text = (failure or table.headings[column].text(cell))[:LONGEST_CELL]
                is_bar = isinstance(cell, Interval) and view.shows_bars
                if role == Item.ToolTipRole:
                    return tooltip_text(text) if is_bar or len(text) > 20 else None
                return "" if is_bar and role == Item.DisplayRole else text
            case Item.TextAlignmentRole:
                return LEFT if failure or table.holds_text[column] else RIGHT
            case Item.FontRole if row.is_bold:
                return bold_font(view)
            case Item.ForegroundRole if failure:
                return QColor(theme().colours.error)
            case Item.DecorationRole if not column and row.group is not None and view.styles:
                return style_icon(view.styles(row.group))
            case Item.BackgroundRole if column in row.marked:
                return translucent(theme().colours.accent, 0.3)
            case Item.BackgroundRole:
                return view.shades.get(view.order[index.row()])
        return None

    def headerData(self, section: int, way: Qt.Orientation, role: int = Item.DisplayRole) -> Any:
        table, header = self._view.content, self._view.horizontalHeader()
        if way == Qt.Orientation.Vertical or section >= len(table.columns):
            return None
        has_scale = section in self._view.header.scales
        if role == Item.TextAlignmentRole and has_scale:
            return Qt.AlignmentFlag.AlignCenter
        if role == Item.TextAlignmentRole:
            return LEFT if table.holds_text[section] else RIGHT
        if role == Item.DecorationRole and (group := table.headings[section].group) is not None:
            return self._view.styles and style_icon(self._view.styles(group))
        # Qt's own arrow would lie on top of a heading that is set right.
        arrow = " ↑" if header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ↓"
        name = self._view.heading_text(section) + (
            arrow if section == header.sortIndicatorSection() else ""
        )
        return {
            Item.DisplayRole: f"{name}\n" if has_scale else name,
            Item.ToolTipRole: tooltip_text(table.headings[section].help),
        }.get(Item(role))


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        view = self.parent()
        assert isinstance(view, TableView)
        row = view.content.rows[view.order[index.row()]]
        scale, cell = view.header.scales.get(index.column()), row.cells[index.column()]
        if scale and isinstance(cell, Interval):
            scale.paint_bar(painter, option.rect, cell, row.is_bold)


class TableView(CompactTable):
    """A `Table` on screen. Clicks on a heading sort by it, reverse, and restore the table's order.

    Attributes:
        chosen: A row of the table was clicked, or reached with the keys.
        order: The table's row at each place.
        heading_letters: A longer heading is wrapped.
        widest_heading: Letters to which a heading widens, rather than take a third line.
        shades: Background colours, by the table's rows.
    """

    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.content, self.shows_bars = Table(), False
        self.styles: Styles | None = None
        self.shades: Mapping[int, QColor] = {}
        self.order: list[int] = []
        self.heading_letters, self.widest_heading = LONGEST_CELL, 0
        self._rows, self.header = _Rows(self), ScaleHeader(self)
        self.setHorizontalHeader(self.header)
        self.setModel(self._rows)
        self.setItemDelegate(_Bars(self))
        self.setShowGrid(False)
        self.setIconSize(QSize(14, 14))
        self.setMinimumSize(120, 48)

        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._fill)
        self.pressed.connect(lambda index: self.chosen.emit(self.order[index.row()]))

    def show_table(self, table: Table, styles: Styles | None = None) -> None:
        """`styles` gives the marker of a row's group."""
        self._rows.beginResetModel()
        self.content, self.styles, self.order = table, styles, []
        self._rows.endResetModel()
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fill)  # The headings get their font later.

    def shade(self, shades: Mapping[int, QColor]) -> None:
        self.shades = shades
        self.viewport().update()

    def highlight(self, *rows: int | None) -> None:
        """Shade these rows as chosen. None stands for no row."""
        self.shade({row: QColor(theme().colours.selected) for row in rows if row is not None})

    def heading_text(self, column: int) -> str:
        name = self.content.headings[column].name
        least = self.heading_letters
        for letters in range(least, max(least, self.widest_heading) + 1):
            if len(lines := textwrap.wrap(name, letters, break_long_words=False)) <= 2:
                break
        return "\n".join(lines)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and previous.isValid():
            self.chosen.emit(self.order[current.row()])

    def sizeHint(self) -> QSize:
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        return QSize(self.horizontalHeader().length() + 14, height + 4)

    def _fill(self) -> None:
        table, header = self.content, self.horizontalHeader()
        order, by = list(range(len(table.rows))), header.sortIndicatorSection()
        if 0 <= by < len(table.columns):
            falls = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            order.sort(key=lambda row: _sort_key(table.rows[row].cells[by]), reverse=falls)
            order.sort(key=lambda row: table.rows[row].cells[by] is None)
        scales = {n: Scale.of(table, n) for n in range(len(table.columns)) if self.shows_bars}
        self._rows.beginResetModel()
        self.order, self.header.scales = order, {n: each for n, each in scales.items() if each}
        self._rows.endResetModel()
        self.clearSpans()
        for place, row in enumerate(order):
            if table.rows[row].failure and len(table.columns) > 2:
                self.setSpan(place, 1, 1, len(table.columns) - 1)
        has_bold = any(row.is_bold for row in table.rows)
        measure = QFontMetrics(bold_font(self) if has_bold else self.font()).horizontalAdvance
        for column, heading in enumerate(table.headings):
            cells = [row.cells[column] for row in table.rows[:50]]
            width = max((measure(heading.text(cell)[:60]) for cell in cells), default=0)
            width += 38 if self.styles and not column else 18
            if column in self.header.scales:
                width = WIDTH_IN_LINES * self.fontMetrics().height()
            self.set_width(column, max(width, header.sectionSizeHint(column)))
        self.updateGeometry()


def _sort_key(cell: Cell) -> tuple[str, float]:
    if isinstance(cell, str):
        return cell.casefold(), 0
    return "", cell.high if isinstance(cell, Interval) else cell or 0
