"""A list of the document's datasets or models."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QSizePolicy

from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.icons import icon


def rows_size(view: QListView, count: int, most: int) -> QSize:
    row = max(view.sizeHintForRow(0), view.fontMetrics().height() + 4)
    return QSize(100, row * max(2, min(count, most)) + 4)


@dataclass(frozen=True)
class Entry:
    key: str
    text: str
    tip: str = ""
    glyph: str | None = None
    checked: bool | None = None


class KeyedList(QListWidget):
    """A list as tall as its entries, within limits. Filling it sends no signals."""

    def __init__(self, name: str, most_rows: int, flags: Qt.ItemFlag) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self._most_rows, self._flags = most_rows, flags
        self.setAccessibleName(name)
        self.setIconSize(QSize(16, 16))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def key(self, item: QListWidgetItem) -> str:
        return self._entries[self.row(item)].key

    def sizeHint(self) -> QSize:
        return rows_size(self, self.count(), self._most_rows)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def fill(self, entries: Sequence[Entry], current: str | None) -> None:
        """Items are reused, since this is often called from one of their own signals."""
        with QSignalBlocker(self):
            if len(entries) != self.count():
                self.updateGeometry()
            while self.count() > len(entries):
                self.takeItem(self.count() - 1)
            for row, entry in enumerate(entries):
                if row == self.count():
                    self.addItem("")
                item = self.item(row)
                if item.text() != entry.text or entry not in self._entries[row : row + 1]:
                    self._describe(item, entry)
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
