"""The classes, as a strip in the toolbar: the legend, and the choice of what to draw."""

from functools import partial
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QAbstractListModel, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QColorDialog,
    QListView,
    QMenu,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from workbench.data import edits
from workbench.data.notices import counted, shortened
from workbench.data.styles import ClassStyle
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import menu_text, tool_button, tooltip_text
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.layouts import transient
from workbench.gui.widgets.table import Index, Item
from workbench.project import changes

_LONGEST_CHIP = 18


class _Classes(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.rows: list[tuple[str, ClassStyle, int]] = []

    def refresh(self) -> None:
        data = self._session.editor.dataset
        # Repainting the counts at every move of a stroke would take time from the pictures.
        if not self._session.is_settled and self._shown == (data.key, data.classes, data.styles):
            return
        self._shown = (data.key, data.classes, data.styles)
        rows = list(zip(data.classes, data.styles, data.class_counts.tolist(), strict=True))
        if [row[0] for row in rows] != [row[0] for row in self.rows]:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows != self.rows:
            self.rows = rows
            self.layoutChanged.emit()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Item.DisplayRole) -> Any:
        name, style, count = self.rows[index.row()]
        key = f"{index.row() + 1}" if index.row() < 9 else ""
        if role == Item.DisplayRole:
            short = shortened(name, _LONGEST_CHIP)
            return " ".join(short.split()) + (f" ({count:,}) " if count else " ")
        if role == Item.ToolTipRole:
            return tooltip_text(f"Draw {name}" + (f" (key {key})" if key else ""))
        if role == Item.DecorationRole:
            return style_icon(style)
        return name if role == Item.EditRole else None

    def setData(self, index: Index, value: Any, role: int = Item.EditRole) -> bool:
        renamed = partial(changes.rename_class, index=index.row(), name=value)
        return self._session.editor.edit("class rename", renamed)


def _is_in_sight(chip: QRect, room: int) -> bool:
    """The first is shown even if it is cut off."""
    return chip.left() >= 0 and (chip.right() <= room or chip.left() <= 1)


class _WholeChips(QStyledItemDelegate):
    """A delegate that leaves out a class that would be cut off at the end of the strip."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if _is_in_sight(option.rect, cast(QListView, option.widget).viewport().width()):
            super().paint(painter, option, index)


class ClassStrip(QListView):
    """A row of the classes. When they do not all fit, it scrolls, and `more` counts the rest."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._classes = session, _Classes(session)
        self._measured: object = None
        self._width = 0
        self.more, others = QToolButton(self), QMenu(self)
        # Overriding `updateGeometries` would crash: Qt calls it while the window is destroyed.
        self._counting = QTimer(self, singleShot=True, interval=0)
        self._counting.timeout.connect(self._count_the_rest)
        self.more.hide()
        self.more.setAccessibleName("All classes")
        self.more.setToolTip("Choose among all the classes")
        self.more.setMenu(others)
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        others.aboutToShow.connect(partial(self._list_classes, others))
        self.setModel(self._classes)
        self.setItemDelegate(_WholeChips(self))
        self.setFlow(self.Flow.LeftToRight)
        self.setSpacing(1)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setStyleSheet(
            "QListView { border: 0; background: transparent }"
            "QListView::item { border-radius: 5px; padding: 0 3px }"
        )
        for change in (self._classes.modelReset, self._classes.layoutChanged):
            change.connect(self.updateGeometry)
            change.connect(self._count_soon)
        self.horizontalScrollBar().valueChanged.connect(self._count_soon)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.setAccessibleName("Classes")
        self.setIconSize(QSize(16, 16))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        for signal in (session.editor.changed, session.settled, session.viewer.class_chosen):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._classes.refresh()
        if self.currentIndex().row() != self._session.viewer.current_class:
            self.setCurrentIndex(self._classes.index(self._session.viewer.current_class))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != self._session.viewer.current_class:
            self._session.viewer.choose_class(current.row())

    def sizeHint(self) -> QSize:
        # Qt asks several times for each edit.
        if (shown := (self._classes.rows, self.font().key())) != self._measured:
            rows = map(self._classes.index, range(self._classes.rowCount()))
            self._width = sum(self.sizeHintForIndex(index).width() + 2 for index in rows)
            self._measured = shown
        return QSize(self._width + 4, self.fontMetrics().height() + 12)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(120, (whole := self.sizeHint()).width()), whole.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._count_soon()

    def _count_soon(self) -> None:
        self._counting.start()

    def _count_the_rest(self) -> None:
        self.more.setText(f"+{self._classes.rowCount()}")
        # The hint has a few pixels to spare.
        overflows = self._classes.rowCount() > 1 and self.sizeHint().width() - 4 > self.width()
        margin = self.more.sizeHint().width() if overflows else 0
        if margin != self.viewportMargins().right():
            self.setViewportMargins(0, 0, margin, 0)
        self.viewport().update()
        room, rows = self.viewport().width(), range(self._classes.rowCount())
        chips = [self.visualRect(self._classes.index(row)) for row in rows]
        ends = [chip.right() for chip in chips if _is_in_sight(chip, room)]
        self.more.setText(f"+{len(chips) - len(ends)}")
        self.more.setVisible(len(ends) < len(chips))
        left = min(max(ends, default=0) + 2, room)
        self.more.setGeometry(left, 1, self.more.sizeHint().width(), self.height() - 2)

    def _show_menu(self, point: QPoint) -> None:
        if self.indexAt(point).isValid():
            self.menu.popup(self.viewport().mapToGlobal(point))

    def _fill_menu(self) -> None:
        session, index, menu = self._session, self._session.viewer.current_class, self.menu
        menu.clear()
        if not session.editor.dataset.classes:
            return
        rows = np.flatnonzero(session.editor.dataset.codes == index)
        removed = partial(changes.remove_class, index=index)
        menu.addAction("Rename", lambda: self.edit(self.currentIndex()))
        menu.addAction("Change colour…", lambda: self._recolour(index))
        menu.addAction("Select its points", lambda: session.viewer.select(rows))
        menu.addSeparator()
        menu.addAction(
            f"Remove, with its {counted(len(rows), 'point')}",
            lambda: session.editor.edit("class removal", removed),
        )

    def _list_classes(self, menu: QMenu) -> None:
        menu.clear()
        data = self._session.editor.dataset
        for place, (name, count) in enumerate(zip(data.classes, data.class_counts, strict=True)):
            choose = partial(self._session.viewer.choose_class, place)
            menu.addAction(style_icon(data.styles[place]), menu_text(f"{name} ({count:,})"), choose)

    def _recolour(self, index: int) -> None:
        def recolour(colour: QColor) -> None:
            editor.edit_data(
                "colour change", lambda d: edits.recolour_class(d, index, colour.name())
            )

        editor = self._session.editor
        dialog = transient(QColorDialog(QColor(editor.dataset.styles[index].colour), self))
        dialog.colorSelected.connect(recolour)
        dialog.open()


def add_class_button(session: Session) -> QWidget:
    viewer, editor = session.viewer, session.editor
    return tool_button(
        "add", "Add a class", lambda: viewer.choose_class(len(editor.dataset.classes))
    )
