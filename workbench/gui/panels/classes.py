"""The classes: a strip in the toolbar to choose one, and a list to rename and recolour them."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QPoint, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QListView, QMenu, QSizePolicy, QWidget

from workbench.data import edits
from workbench.data.notices import counted
from workbench.data.styles import ClassStyle
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import heading_row, tool_button, tooltip_text
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.layouts import transient, vbox
from workbench.gui.widgets.lists import rows_size
from workbench.gui.widgets.table import Index, Item
from workbench.project import changes

_LONGEST_CHIP = 18
_MOST_ROWS = 6


class _Classes(QAbstractListModel):
    def __init__(self, session: Session, with_counts: bool) -> None:
        super().__init__()
        self._session, self._with_counts = session, with_counts
        self._shown: object = None
        self._rows: list[tuple[str, ClassStyle, int]] = []

    def refresh(self) -> None:
        data = self._session.editor.dataset
        # Repainting the counts at every move of a stroke would take time from the pictures.
        if not self._session.is_settled and self._shown == (data.key, data.classes, data.styles):
            return
        self._shown = (data.key, data.classes, data.styles)
        counts = data.class_counts.tolist() if self._with_counts else [0] * len(data.classes)
        rows = list(zip(data.classes, data.styles, counts, strict=True))
        if [row[0] for row in rows] != [row[0] for row in self._rows]:
            self.beginResetModel()
            self._rows = rows
            self.endResetModel()
        elif rows != self._rows:
            self._rows = rows
            self.dataChanged.emit(self.index(0), self.index(len(rows) - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Item.DisplayRole) -> Any:
        name, style, count = self._rows[index.row()]
        key = f"{index.row() + 1}" if index.row() < 9 else ""
        if role == Item.DisplayRole and self._with_counts:
            return f"{name}  ({count:,})"
        if role == Item.DisplayRole:
            short = name if len(name) <= _LONGEST_CHIP else name[: _LONGEST_CHIP - 1] + "…"
            return " ".join(short.split()) + " "
        if role == Item.ToolTipRole:
            return tooltip_text(f"Draw {name}" + (f" (key {key})" if key else ""))
        if role == Item.DecorationRole:
            return style_icon(style)
        return name if role == Item.EditRole else None

    def setData(self, index: Index, value: Any, role: int = Item.EditRole) -> bool:
        renamed = partial(changes.rename_class, index=index.row(), name=value)
        return self._session.editor.edit("class rename", renamed)


class _ClassView(QListView):
    def __init__(self, session: Session, with_counts: bool) -> None:
        super().__init__()
        self._session, self._classes = session, _Classes(session, with_counts)
        self.setModel(self._classes)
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

    def _show_menu(self, point: QPoint) -> None:
        if self.indexAt(point).isValid():
            self.fill_menu(menu := transient(QMenu(self)))
            menu.popup(self.viewport().mapToGlobal(point))

    def fill_menu(self, menu: QMenu) -> None:
        session, index = self._session, self._session.viewer.current_class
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


class ClassStrip(_ClassView):
    """A row of the classes. When they do not all fit, it scrolls with the wheel."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, with_counts=False)
        self.setFlow(self.Flow.LeftToRight)
        self.setSpacing(1)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setStyleSheet(
            "QListView { border: 0; background: transparent }"
            "QListView::item { border-radius: 5px; padding: 0 3px }"
        )
        self._classes.modelReset.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        rows = map(self._classes.index, range(self._classes.rowCount()))
        width = sum(self.sizeHintForIndex(index).width() + 2 for index in rows)
        return QSize(width + 4, self.fontMetrics().height() + 12)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(120, (whole := self.sizeHint()).width()), whole.height())


class _CountedClasses(_ClassView):
    """A list as tall as its classes, so that nothing below it moves when other parts do."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, with_counts=True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._classes.modelReset.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return rows_size(self, self._classes.rowCount(), _MOST_ROWS)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class ClassList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.view = _CountedClasses(session)
        menu = QMenu(self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: self.view.fill_menu(menu))
        more = tool_button("more", "Rename, recolour or remove the class", menu)
        vbox(heading_row("Classes", add_class_button(session), more), self.view, on=self, spacing=2)
