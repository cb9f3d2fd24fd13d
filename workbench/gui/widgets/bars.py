"""Intervals drawn as bars in a table, under a scale in their heading."""

import math
from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QWidget

from workbench.api.tables import Interval, Table
from workbench.gui.widgets.theme import theme, translucent
from workbench.reports.ticks import round_steps

WIDTH_IN_LINES = 12
_MOST_STEPS = 4


@dataclass(frozen=True)
class Scale:
    """Evenly spaced round numbers that span zero and all of a column's intervals."""

    ticks: dict[float, str]

    @classmethod
    def of(cls, table: Table, column: int) -> Self | None:
        cells = (row.cells[column] for row in table.rows)
        ends = [end for cell in cells if isinstance(cell, Interval) for end in cell]
        if not (ends := list(filter(math.isfinite, ends))):
            return None
        least, most = min(0, *ends), max(0, *ends) if any(ends) else 0.01
        for step in round_steps((most - least) / _MOST_STEPS):
            places = range(math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9) + 1)
            if len(places) <= _MOST_STEPS + 1:
                break
        is_share, values = "%" in table.headings[column].format, [n * step for n in places]
        return cls({x: f"{100 * x:.3g}%" if is_share else f"{x:.3g}" for x in values})

    def across(self, value: float, cell: QRect) -> float:
        least, most, margin = min(self.ticks), max(self.ticks), cell.width() * 0.1
        return cell.left() + margin + (value - least) / (most - least) * (cell.width() - 2 * margin)

    def paint_bar(self, painter: QPainter, cell: QRect, bar: Interval, is_bold: bool) -> None:
        colours, thickness = theme().colours, 0.28 * cell.height()
        ink, middle = colours.accent if is_bold else colours.muted, QRectF(cell).center().y()
        low, high, estimate = (QPointF(self.across(value, cell), middle) for value in bar)
        painter.save()
        for value in self.ticks:
            x = round(self.across(value, cell))
            painter.setPen(translucent(colours.muted, 0.2 if value else 0.6))
            painter.drawLine(x, cell.top(), x, cell.bottom())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(translucent(ink, 0.4), thickness, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(low, high)
        painter.setPen(QPen(QColor(ink), 1.25 * thickness, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoint(estimate)
        painter.restore()


class ScaleHeader(QHeaderView):
    """Headings with `scales` by column. Each is painted in its heading's last, blank line."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.scales: dict[int, Scale] = {}
        self.setSectionsClickable(True)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        painter.save()
        super().paintSection(painter, rect, column)
        painter.restore()
        if not (scale := self.scales.get(column)):
            return
        font = QFont(self.font())
        font.setPixelSize(round(0.8 * self.fontInfo().pixelSize()))
        painter.setFont(font)
        painter.setPen(QColor(theme().colours.muted))
        for value, text in scale.ticks.items():
            x = round(scale.across(value, rect))
            left = x - QFontMetricsF(font).horizontalAdvance(text) / 2
            painter.drawText(QPointF(left, rect.bottom() - 5), text)
            painter.drawLine(x, rect.bottom() - 2, x, rect.bottom())
