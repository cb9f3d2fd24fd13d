"""A list of the document's datasets or models."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.icons import icon

_BESIDE_TEXT = 36


@dataclass(frozen=True)
class Entry:
    key: str
    text: str
    tip: str = ""
    glyph: str | None = None
    checked: bool | None = None


class KeyedList(QListWidget):
    """A list as tall as its entries, within limits. Filling it sends no signals.

    Attributes:
        dragged: An entry's key, the row that it is dragged to, and a mark of that one drag.
    """

    dragged = Signal(str, int, object)

    def __init__(self, name: str, most_rows: int, flags: Qt.ItemFlag) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self._most_rows, self._flags = most_rows, flags
        self._held: tuple[str, object] | None = None
        self.setAccessibleName(name)
        self.setIconSize(QSize(16, 16))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def key(self, item: QListWidgetItem) -> str:
        return self._entries[self.row(item)].key

    def sizeHint(self) -> QSize:
        self.executeDelayedItemsLayout()
        rows = range(min(self.count(), self._most_rows))
        height = sum(self.visualItemRect(self.item(row)).height() for row in rows)
        return QSize(100, max(height, self.fontMetrics().height() + 4) + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Qt's own measure overlooks the tick or the icon, and so leaves a row a line short."""
        metrics, wrap = self.fontMetrics(), Qt.TextFlag.TextWordWrap
        room = QRect(0, 0, self.viewport().width() - _BESIDE_TEXT, 0)
        with QSignalBlocker(self):
            for item in map(self.item, range(self.count() if self.wordWrap() else 0)):
                size = QSize(1, metrics.boundingRect(room, wrap, item.text()).height() + 6)
                if size != item.sizeHint():
                    item.setSizeHint(size)
                    self.scheduleDelayedItemsLayout()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def updateGeometries(self) -> None:
        """Qt calls this once it has laid out the rows, whose heights follow the width."""
        super().updateGeometries()
        self.updateGeometry()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        self._held = (self.key(item), object()) if item else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if self._held and index.isValid() and event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(self._held[0], index.row(), self._held[1])

    def fill(self, entries: Sequence[Entry], current: str | None) -> None:
        """Items are reused, since this is often called from one of their own signals."""
        with QSignalBlocker(self):
            while self.count() > len(entries):
                self.takeItem(self.count() - 1)
            for row, entry in enumerate(entries):
                if row == self.count():
                    self.addItem("")
                item = self.item(row)
                if item.text() != entry.text or entry not in self._entries[row : row + 1]:
                    self._describe(item, entry)
            if entries != self._entries:
                self._fit_rows()
                self.updateGeometry()
            self._entries = entries
            keys = [entry.key for entry in entries]
            if current in keys and self.currentRow() != keys.index(current):
                self.setCurrentRow(keys.index(current))

    def _describe(self, item: QListWidgetItem, entry: Entry) -> None:
        item.setText(entry.text)
        item.setToolTip(tooltip_text(entry.tip))
        item.setFlags(item.flags() | self._flags)
        if entry.glyph:
            item.setIcon(icon(entry.glyph))
        if entry.checked is not None:
            item.setCheckState(Qt.CheckState.Checked if entry.checked else Qt.CheckState.Unchecked)
