"""A table of counts, shaded by each cell's share of its row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal, Slot
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QShowEvent,
)
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from workbench.api.arrays import Ints
from workbench.api.tables import Table
from workbench.data.styles import ClassStyle, nth_style
from workbench.gui.widgets.basic import bold_font, tooltip_text
from workbench.gui.widgets.keys import ARROWS
from workbench.gui.widgets.markers import Styles, marker_path, themed
from workbench.gui.widgets.table import LEFT, RIGHT
from workbench.gui.widgets.theme import theme, translucent
from workbench.reports.tables import as_shares

_LONGEST_NAME = 20  # in lines' heights
_NAMED_WIDTH = 300
_ROW_AXIS = "True class"


@dataclass(frozen=True, eq=False)
class Counts:
    """A `count_table` with its markers. In a confusion matrix, the other cells are mistakes."""

    table: Table
    row_style: Styles
    column_style: Styles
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

    @property
    def column_axis(self) -> str:
        return "Answer" if self.is_confusion else "Cluster"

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

    def show_counts(
        self, counts: Counts, height: int, shares: bool = False, width: int = _NAMED_WIDTH
    ) -> None:
        """The cells shrink to fit `height`, for as long as their figures can be read.

        Where the columns' names would not fit in `width`, numbers stand for them.
        """
        self.counts, line = counts, self.fontMetrics().height()
        self.content = as_shares(counts.table) if shares else counts.table
        self.setAccessibleName(counts.table.title)
        pitch = max(
            line * 7 // 8,
            min(max(2 * line, height // 8), (height - line - 4) // (len(counts.rows) + 1)),
        )
        self._font = self.font()
        if pitch < line:
            self._font.setPixelSize(min(pitch - 2, self.fontInfo().pixelSize()))
        measure, self._marker = QFontMetrics(self._font).horizontalAdvance, min(pitch, line) - 2
        figure = measure("100%" if shares else f"{counts.cells.max(initial=0):,}") + 8

        def lay_out(rows: list[str], columns: list[str]) -> QPoint:
            self.row_names, self.column_names = rows, columns
            side, head = (max(map(measure, each), default=0) for each in (rows, columns))
            side = min(side, _LONGEST_NAME * line) + self._marker + line + 8
            side = max(side, measure(counts.column_axis) + line + 4)
            self._cell = QSize(max(figure, pitch * 3 // 2, head + self._marker + 6), pitch)
            self._origin = QPoint(side, line + 4 + min(pitch, line + 4))
            return self.cell_rect(len(rows), len(columns)).topLeft()

        names = [name for name, _ in counts.rows], [name for name, _ in counts.columns]
        numbered = _numbered(*names, counts.is_confusion)
        with_numbers, corner = lay_out(*numbered), lay_out(*names)
        if corner.x() > max(width, with_numbers.x()):
            corner = lay_out(*numbered)
        heading = QFontMetrics(bold_font(self)).horizontalAdvance(counts.table.title)
        tall = line + measure(_ROW_AXIS)
        self.setFixedSize(max(corner.x(), heading) + 1, max(corner.y(), tall) + 1)
        self.update()

    def _scroll_area(self) -> QScrollArea | None:
        parent = self.parentWidget()
        while parent is not None and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        return parent

    def showEvent(self, event: QShowEvent) -> None:
        if area := self._scroll_area():
            unique = Qt.ConnectionType.UniqueConnection
            area.verticalScrollBar().valueChanged.connect(self._follow_scroll, unique)

    @Slot()
    def _follow_scroll(self) -> None:
        """The headings stay in sight, so a scroll is more than a shift of what was painted."""
        self.update()

    def _hidden_height(self) -> int:
        return self.visibleRegion().boundingRect().top()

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
        is_on_heading = event.position().y() < self._hidden_height() + self._origin.y()
        if event.button() == Qt.MouseButton.LeftButton and not is_on_heading:
            self._pick(*self._place(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            across, down = ARROWS[event.key()]
            row, column = self.current or (-down, -across)
            self._pick(row + down, column + across)
            if self.current and (area := self._scroll_area()) and (inside := area.widget()):
                x, y = self.mapTo(inside, self.cell_rect(*self.current).center()).toTuple()
                area.ensureVisible(x, y, self._cell.width(), self._origin.y() + self._cell.height())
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
            painter.setFont(self._font)
            # The rows pass under the headings.
            top = self._hidden_height()
            painter.setClipRect(0, top + self._origin.y() - 1, self.width(), self.height())
            for row in rows:
                area = self.cell_rect(row, 0)
                area.setCoords(self.fontMetrics().height(), area.top(), area.x() - 2, area.bottom())
                self._paint_name(painter, area, self.row_names[row], counts.rows[row][1])
                total = max(1, int(counts.cells[row].sum()))
                for column in columns:
                    self._paint_cell(painter, row, column, total)
            if self.current:
                painter.setPen(QPen(QColor(colours.text), 1.5))
                painter.drawRoundedRect(QRectF(self.cell_rect(*self.current)), 3, 3)
            painter.setClipping(False)
            painter.translate(0, top)
            self._paint_headings(painter, columns)

    def _paint_headings(self, painter: QPainter, columns: range) -> None:
        counts, colours, line = self.counts, theme().colours, self.fontMetrics().height()
        for column in columns:
            name, area = self.column_names[column], self.cell_rect(-1, column)
            area.setTop(max(area.top(), line + 4))
            used = self._marker + painter.fontMetrics().horizontalAdvance(name)
            area.adjust((area.width() - used) // 2, 0, 2, 0)
            self._paint_name(painter, area, name, counts.columns[column][1])
        title = QRect(0, 0, self.width(), line)
        painter.setFont(bold_font(self))
        painter.setPen(QColor(colours.text))
        painter.drawText(title, LEFT | Qt.TextFlag.TextSingleLine, counts.table.title)
        painter.setFont(self._font)
        painter.setPen(QColor(colours.muted))
        corner = QRect(QPoint(0, line + 4), self._origin - QPoint(5, 1))
        painter.drawText(corner, RIGHT, counts.column_axis)
        length = painter.fontMetrics().horizontalAdvance(_ROW_AXIS)
        middle = (self._origin.y() + self.visibleRegion().boundingRect().height()) // 2
        end = min(max(middle + length // 2, line + length + 1), self.height())
        painter.rotate(-90)
        painter.drawText(QRect(-end, 0, length + 1, line), LEFT, _ROW_AXIS)

    def _paint_name(self, painter: QPainter, area: QRect, name: str, style: ClassStyle) -> None:
        marker = marker_path(style.marker, self._marker / 2)
        marker = marker.translated(area.x() + 0.45 * self._marker, QRectF(area).center().y())
        painter.fillPath(marker, QColor(themed(style.colour)))
        area = area.adjusted(self._marker, 0, 0, 0)
        shown = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, area.width())
        painter.setPen(QColor(theme().colours.text))
        painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, shown)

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


def _numbered(
    rows: list[str], columns: list[str], is_confusion: bool
) -> tuple[list[str], list[str]]:
    """The names with numbers for the columns: those of the rows, or the clusters' own."""
    if not is_confusion:
        return rows, [name.removeprefix("Cluster ") for name in columns]
    numbers = [str(place + 1) for place in range(len(rows))]
    return [f"{number}. {name}" for number, name in zip(numbers, rows, strict=True)], numbers
