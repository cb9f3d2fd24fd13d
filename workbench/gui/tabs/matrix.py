"""A table of counts, shaded by each cell's share of its row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.api.arrays import Ints
from workbench.api.tables import Table
from workbench.data.styles import ClassStyle, nth_style
from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.markers import marker_path
from workbench.gui.widgets.table import LEFT
from workbench.gui.widgets.theme import theme, translucent
from workbench.reports.tables import as_shares

_MARKER, _LONGEST_NAME = 14, 110

_STEPS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


@dataclass(frozen=True, eq=False)
class Counts:
    """A `count_table` with its markers. In a confusion matrix, the other cells are mistakes."""

    table: Table
    row_style: Callable[[int], ClassStyle]
    column_style: Callable[[int], ClassStyle]
    is_confusion: bool

    @cached_property
    def rows(self) -> list[tuple[str, ClassStyle]]:
        return [(str(row.cells[0]), self.row_style(n)) for n, row in enumerate(self.table.rows)]

    @cached_property
    def columns(self) -> list[tuple[str, ClassStyle]]:
        return [(h.name, self.column_style(n)) for n, h in enumerate(self.table.headings[1:])]

    @cached_property
    def cells(self) -> Ints:
        return np.array([row.cells[1:] for row in self.table.rows], np.intp)

    def describe(self, row: int, column: int) -> str:
        count, total = int(self.cells[row, column]), int(self.cells[row].sum())
        link = "classed as" if self.is_confusion else "in"
        return f"{count:,} of {total:,} “{self.rows[row][0]}” {link} “{self.columns[column][0]}”"


class Matrix(QWidget):
    """A renderer of `Counts`. `picked` gives a cell that is clicked, or reached with the keys."""

    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.current: tuple[int, int] | None = None
        self.show_counts(Counts(Table(), nth_style, nth_style, True), 0)

    def show_counts(self, counts: Counts, height: int, shares: bool = False) -> None:
        """The cells shrink to fit `height`, for as long as their figures can be read."""
        self.counts, line = counts, self.fontMetrics().height()
        self.content = as_shares(counts.table) if shares else counts.table
        self.setAccessibleName(counts.table.title)
        pitch = max(line - 4, min(2 * line, (height - line - 4) // (len(counts.rows) + 1)))
        self._font = self.font()
        if pitch < line:
            self._font.setPixelSize(pitch - 2)
        measure = QFontMetrics(self._font).horizontalAdvance
        names = [min(measure(name), _LONGEST_NAME) for name, _ in counts.rows]
        widest = "100%" if shares else f"{counts.cells.max(initial=0):,}"
        width = max(measure(widest) + 8, int(1.5 * pitch))
        heads = max((measure(name) + _MARKER + 6 for name, _ in counts.columns), default=0)
        self._names_columns = heads * len(counts.columns) <= 340
        self._cell = QSize(max(width, heads) if self._names_columns else width, pitch)
        self._origin = QPoint(max(names, default=0) + _MARKER + 8, line + 4 + min(pitch, line + 4))
        corner = self.cell_rect(len(counts.rows), len(counts.columns)).topLeft()
        title = min(self.fontMetrics().horizontalAdvance(counts.table.title) * 8 // 7, 240)
        self.setFixedSize(max(corner.x(), title) + 1, corner.y() + 1)
        self.update()

    def cell_rect(self, row: int, column: int) -> QRect:
        offset = QPoint(column * self._cell.width(), row * self._cell.height())
        return QRect(self._origin + offset, self._cell)

    def _place(self, point: QPoint) -> tuple[int, int]:
        offset = point - self._origin
        return offset.y() // self._cell.height(), offset.x() // self._cell.width()

    def _is_cell(self, row: int, column: int) -> bool:
        return 0 <= row < len(self.counts.rows) and 0 <= column < len(self.counts.columns)

    def _pick(self, row: int, column: int) -> None:
        if self._is_cell(row, column):
            self.picked.emit(row, column)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick(*self._place(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            row, column = self.current or (-step[0], -step[1])
            self._pick(row + step[0], column + step[1])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = self._place(event.pos())
            text = (
                self.counts.describe(*place) if self._is_cell(*place) else self.counts.table.title
            )
            QToolTip.showText(event.globalPos(), tooltip_text(text), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        counts, colours = self.counts, theme().colours
        top, left = self._place(event.rect().topLeft())
        bottom, right = self._place(event.rect().bottomRight())
        rows = range(max(top, 0), min(bottom + 1, len(counts.rows)))
        columns = range(max(left, 0), min(right + 1, len(counts.columns)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            bold = self.font()
            bold.setBold(True)
            painter.setFont(bold)
            painter.setPen(QColor(colours.text))
            _write(
                painter, QRect(0, 0, self.width(), self.fontMetrics().height()), counts.table.title
            )
            painter.setFont(self._font)
            for row in rows:
                area = self.cell_rect(row, 0)
                area.setCoords(0, area.top(), self._origin.x() - 2, area.bottom())
                _heading(painter, area, *counts.rows[row])
                total = max(1, int(counts.cells[row].sum()))
                for column in columns:
                    self._paint_cell(painter, row, column, total)
            for column in columns:
                name, style = counts.columns[column]
                name, area = name if self._names_columns else "", self.cell_rect(-1, column)
                area.setTop(max(area.top(), self.fontMetrics().height() + 4))
                used = _MARKER + painter.fontMetrics().horizontalAdvance(name)
                _heading(painter, area.adjusted((area.width() - used) // 2, 0, 2, 0), name, style)
            if self.current:
                painter.setPen(QPen(QColor(colours.text), 1.5))
                painter.drawRoundedRect(QRectF(self.cell_rect(*self.current)), 3, 3)

    def _paint_cell(self, painter: QPainter, row: int, column: int, total: int) -> None:
        count, colours = int(self.counts.cells[row, column]), theme().colours
        area = self.cell_rect(row, column).adjusted(0, 0, -1, -1)
        painter.fillRect(area, QColor(colours.base))
        if not count:
            return
        # The root keeps a few mistakes visible beside many right answers.
        ink = colours.error if self.counts.is_confusion and row != column else colours.accent
        painter.fillRect(area, translucent(ink, 0.06 + 0.44 * (count / total) ** 0.5))
        painter.setPen(QColor(colours.text))
        text = self.content.headings[column + 1].text(self.content.rows[row].cells[column + 1])
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


def _write(painter: QPainter, area: QRect, text: str) -> None:
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, shown)


def _heading(painter: QPainter, area: QRect, name: str, style: ClassStyle) -> None:
    marker = marker_path(style.marker, 7).translated(area.x() + 6, area.center().y() + 1)
    painter.fillPath(marker, QColor(style.colour))
    painter.setPen(QColor(theme().colours.muted))
    _write(painter, area.adjusted(_MARKER, 0, 0, 0), name)
