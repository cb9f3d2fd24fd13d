"""Each column's role, and which one holds the class."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from workbench.data import edits
from workbench.data.column import Role
from workbench.gui.dialogs.column_menu import MEANINGS, column_menu
from workbench.gui.widgets.basic import ComboBox, label, tool_button, tooltip_text
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import STRETCH, hbox, holding, vbox
from workbench.gui.widgets.table import RIGHT
from workbench.gui.widgets.theme import theme
from workbench.project.changes import set_class
from workbench.project.viewer import Viewer

_FEWEST_ROWS, _PIXELS_PER_ROW = 6, 110


class ColumnList(QWidget):
    """A section that is open for a table, closed for simulated data, and absent for a drawing."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer, self._editor = viewer, viewer.editor
        self._shown: list[tuple[str, Role, bool]] = []
        self.target = ComboBox("Class column")
        self.target.activated.connect(self._choose_target)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Columns. Ticked ones are features")
        self.tree.setColumnCount(2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setUniformRowHeights(True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.itemChanged.connect(self._ticked)
        self.tree.itemClicked.connect(lambda _, column: self._offer_roles() if column else None)
        self.tree.customContextMenuRequested.connect(self._offer_roles)
        menu = QMenu(self)
        menu.addAction("Use every number as a feature", self._use_all_numbers)
        menu.addAction("Use only the two axes as features", self._use_axes)
        self.heading = tool_button("down", "Show or hide the columns", self._fold, "Columns")
        self.heading.setProperty("tone", "heading")
        self._body = holding(vbox(self.tree, hbox(label("Class"), self.target), spacing=3))
        top = hbox(self.heading, STRETCH, tool_button("more", "Choose features", menu))
        vbox(top, self._body, on=self, spacing=2)
        self._dataset_key, self._is_presenting = "", False
        viewer.editor.changed.connect(self._refresh)
        theme().changed.connect(self._fill)
        self.hide()

    def set_presenting(self, is_presenting: bool) -> None:
        self._is_presenting = is_presenting
        self._refresh()

    def _fold(self) -> None:
        self._open(self._body.isHidden())

    def _open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self.heading.setIcon(icon("down" if is_open else "right"))

    def _refresh(self) -> None:
        data = self._editor.dataset
        shown = [(c.name, c.role, c.is_number) for c in data.columns]
        is_plain = sorted(role for _, role, _ in shown) == ["class", "feature", "feature"]
        self.setVisible(not is_plain or (data.origin != "drawn" and not self._is_presenting))
        if data.key != self._dataset_key:
            self._dataset_key = data.key
            self._open(data.origin == "table" or not is_plain)
        if shown != self._shown:
            self._shown = shown
            self._fill()

    def _fill(self) -> None:
        """Items are reused, since this is often called from one of their own signals."""
        tree, target = self.tree, self._editor.dataset.target
        with QSignalBlocker(tree):
            while tree.topLevelItemCount() > len(self._shown):
                tree.takeTopLevelItem(tree.topLevelItemCount() - 1)
            for row, (name, role, is_number) in enumerate(self._shown):
                item = tree.topLevelItem(row) or QTreeWidgetItem(tree)
                is_feature = role == "feature"
                item.setText(0, name)
                item.setCheckState(
                    0, Qt.CheckState.Checked if is_feature else Qt.CheckState.Unchecked
                )
                if role == "class":
                    item.setData(0, Qt.ItemDataRole.CheckStateRole, None)
                item.setToolTip(0, tooltip_text(f"{name} ({'numbers' if is_number else 'text'})"))
                item.setText(1, f"{role} ▾")
                item.setToolTip(1, MEANINGS[role])

                item.setTextAlignment(1, RIGHT)
                item.setForeground(1, QColor(theme().colours.muted))
        most = max(_FEWEST_ROWS, self.screen().availableSize().height() // _PIXELS_PER_ROW)
        tree.setFixedHeight(min(len(self._shown), most) * max(tree.sizeHintForRow(0), 0) + 4)
        tree.setColumnWidth(1, self.fontMetrics().horizontalAdvance("ignored ▾") + 12)
        names: list[tuple[str, object]] = [(name, name) for name, _, _ in self._shown]
        self.target.offer([("(none)", None), *names], target.name if target else None)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        is_ticked = item.checkState(0) == Qt.CheckState.Checked
        self._editor.set_role(item.text(0), "feature" if is_ticked else "ignored")
        self._fill()

    def _choose_target(self) -> None:
        self._editor.edit("role change", partial(set_class, name=self.target.currentData()))
        self._fill()

    def _offer_roles(self) -> None:
        if item := self.tree.currentItem():
            column = self._editor.dataset.column(item.text(0))
            column_menu(self._viewer, self, column).popup(QCursor.pos())

    def _use(self, names: list[str]) -> None:
        self._editor.edit_data("choice of features", lambda data: edits.set_features(data, names))

    def _use_all_numbers(self) -> None:
        data = self._editor.dataset
        numbers = [c for c in data.columns if c.is_number and c.role == "ignored"]
        self._use([column.name for column in (*data.features, *numbers)])

    def _use_axes(self) -> None:
        axes = self._editor.document.active_axes
        self._use([name for name in (axes.x, axes.y) if name])
