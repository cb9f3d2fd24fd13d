"""A popup list of commands that narrows as one types."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from workbench.gui.widgets.basic import centred_label
from workbench.gui.widgets.keys import ENTER
from workbench.gui.widgets.layouts import card, move_within_screen, transient, vbox
from workbench.gui.widgets.table import Index
from workbench.gui.widgets.theme import theme

Key, Role = Qt.Key, Qt.ItemDataRole
_DETAIL = Role.AccessibleDescriptionRole
_KEYS, _IS_HEADING = Role.UserRole + 1, Role.UserRole + 2
_WRAPPED = int(Qt.TextFlag.TextWordWrap)
_SIDE, _TOP, _SCROLL_BAR = 8, 4, 14


@dataclass(frozen=True)
class Command:
    """A line of a `SearchPopup`, under the heading `group`. It is also found by its `keywords`."""

    title: str
    run: Callable[[], object]
    group: str = ""
    detail: str = ""
    keys: str = ""
    keywords: str = ""
    is_enabled: bool = True


def _plain(text: str) -> str:
    """So that kmeans finds k-means."""
    return text.casefold().replace("-", "")


def matching(commands: Iterable[Command], query: str) -> list[Command]:
    """Those that hold every word, group by group, with the closest titles first."""
    words, whole = _plain(query).split(), _plain(query).strip()

    def distance(command: Command) -> tuple[bool, ...]:
        title = _plain(command.title)
        path = f"{_plain(command.group)} {title}"
        return (
            bool(words) and not command.is_enabled,
            title != whole,
            not title.startswith(whole),
            *(not all(word in text for word in words) for text in (title, path)),
        )

    def holds(each: Command) -> bool:
        text = _plain(f"{each.title} {each.group} {each.detail} {each.keys} {each.keywords}")
        return all(word in text for word in words)

    groups: dict[str, list[Command]] = {}
    for command in sorted(filter(holds, commands), key=distance):
        groups.setdefault(command.group, []).append(command)
    return [command for group in groups.values() for command in group]


class _Lines(QStyledItemDelegate):
    """The painter of a title, with its keys on the right and its detail below. Long texts wrap."""

    def __init__(self, view: QListWidget, width: int) -> None:
        super().__init__(view)
        self._view, self._width = view, width - 2 * _SIDE - _SCROLL_BAR

    def _boxes(self, index: Index) -> tuple[QRect, QRect]:
        metrics = self._view.fontMetrics()

        def box(text: str, top: int, width: int) -> QRect:
            height = metrics.boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height()
            return QRect(_SIDE, top, width, height if text else 0)

        keys = metrics.horizontalAdvance(index.data(_KEYS) or "")
        top = 3 * _TOP if index.data(_IS_HEADING) else _TOP
        title = box(index.data(), top, self._width - keys - _SIDE)
        return title, box(index.data(_DETAIL) or "", title.bottom() + 1, self._width)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(self._width, self._boxes(index)[1].bottom() + 1 + _TOP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, state = theme().colours, option.state
        title, detail = (box.translated(option.rect.topLeft()) for box in self._boxes(index))
        is_enabled = bool(state & QStyle.StateFlag.State_Enabled)
        painter.save()
        if is_enabled and state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selected))
        elif is_enabled and state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(colours.hover))
        painter.setPen(QColor(colours.muted))
        painter.drawText(detail, _WRAPPED, index.data(_DETAIL) or "")
        line = QRect(title.topLeft(), QSize(self._width, title.height()))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, index.data(_KEYS) or "")
        if index.data(_IS_HEADING):
            painter.setPen(QColor(colours.accent))
        elif is_enabled:
            painter.setPen(QColor(colours.text))
        painter.drawText(title, _WRAPPED, index.data())
        painter.restore()


class SearchPopup(QFrame):
    """The arrows and Enter work while the keyboard stays in the field. It is deleted on closing."""

    def __init__(self, parent: QWidget, prompt: str, commands: Iterable[Command]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        card(transient(self)).setAccessibleName(prompt)
        self.setStyleSheet(f"SearchPopup {{ border-color: {theme().colours.muted} }}")
        self._commands = list(commands)
        self._rows: Sequence[Command | None] = ()
        self.field = QLineEdit(placeholderText=prompt)
        self.field.setAccessibleName(prompt)
        self.field.setTextMargins(4, 4, 4, 4)
        self.field.textChanged.connect(self._list)
        self.list, self._nothing = QListWidget(), centred_label("Nothing matches.")
        self.list.setAccessibleName("Matches")
        self.list.setFocusProxy(self.field)
        self.list.setStyleSheet("QListWidget { border: 0 }")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.list.itemClicked.connect(lambda item: self._run(self.list.row(item)))
        vbox(self.field, (self.list, 1), (self._nothing, 1), on=self, margins=(6, 6, 6, 6))
        line, room = self.fontMetrics().height(), parent.screen().availableGeometry()
        self.setFixedSize(min(31 * line, room.width()), min(36 * line, room.height() - 5 * line))
        self.list.setItemDelegate(_Lines(self.list, self.width() - 14))
        self._list("")

    def open_under(self, anchor: QWidget | None) -> None:
        """With no anchor in sight, it opens at the top of the window."""
        parent = self.parentWidget()
        assert parent
        if anchor and anchor.isVisible():
            corner = anchor.mapToGlobal(anchor.rect().bottomLeft())
        else:
            window = parent.window()
            corner = window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 40))
        move_within_screen(self, corner)
        self.show()
        self.field.setFocus()

    def _list(self, query: str) -> None:
        self.list.clear()
        rows: list[Command | None] = []
        for group, commands in groupby(matching(self._commands, query), lambda each: each.group):
            if group:
                heading = QListWidgetItem(group, self.list)
                heading.setData(_IS_HEADING, True)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                rows.append(None)
            for command in commands:
                item = QListWidgetItem(command.title, self.list)
                item.setData(_DETAIL, command.detail)
                item.setData(_KEYS, command.keys)
                if not command.is_enabled:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                rows.append(command if command.is_enabled else None)
        self._rows = rows
        self.list.setVisible(bool(rows))
        self._nothing.setVisible(not rows)
        self.list.setCurrentRow(next((row for row, each in enumerate(rows) if each), -1))
        self.list.scrollToTop()

    def _run(self, row: int) -> None:
        if row >= 0 and (command := self._rows[row]):
            self.close()
            command.run()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._run(self.list.currentRow())
        elif event.key() in (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown):
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)
