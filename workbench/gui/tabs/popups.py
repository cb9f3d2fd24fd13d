"""The two small forms behind the Scores tab's buttons. Every change can be undone."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QSpinBox,
    QTableView,
    QWidget,
)

from workbench.data import edits
from workbench.data.column import as_number, number_text
from workbench.data.errors import InputError
from workbench.data.notices import shortened
from workbench.gui.widgets.basic import (
    ComboBox,
    label,
    push_button,
    set_quietly,
    spin_box,
    tooltip_text,
)
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.layouts import PADDED, STRETCH, card, hbox, move_within_screen, vbox
from workbench.gui.widgets.table import Index
from workbench.gui.widgets.theme import theme
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.resampling import MAX_FOLDS, MAX_REPEATS
from workbench.project.document import Document
from workbench.project.editor import Editor

_LONGEST_NAME = 20
KINDS = {
    "folds": "Cross-validation",
    "loo": "Leave one out",
    "holdout": "Hold-out",
    "test": "Another dataset",
}


def set_rule(editor: Editor, rule: DecisionRule, gesture: object = None) -> None:
    editor.edit("decision rule", replace(editor.document, rule=rule), gesture)


class Popup(QFrame):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        card(self)
        self.editor = editor
        editor.changed.connect(self._follow)

    def open_at(self, button: QWidget) -> None:
        """Above the button's tab if it fits there, which leaves the scores in view."""
        self.show_document()
        self.adjustSize()
        screen, corner = button.screen().availableGeometry(), button.mapToGlobal(QPoint())
        above = corner.y() - button.y() - self.height()
        y = above if above >= screen.top() else corner.y() + button.height() + 2
        move_within_screen(self, QPoint(corner.x(), y))
        self.show()

    def _follow(self) -> None:
        if self.isVisible():
            self.show_document()

    def show_document(self) -> None:
        raise NotImplementedError


class ProtocolPopup(Popup):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(editor, parent)
        self.kind, self.test, self.group = map(ComboBox, ("Test by", "Test set", "Group by"))
        self.folds = self._counter("folds", 2, MAX_FOLDS)
        self.repeats = self._counter("repeats", 1, MAX_REPEATS)
        self.seed = self._counter("seed", 0, 2**31 - 1)
        percent = QSpinBox(minimum=1, maximum=99, suffix="%")
        self.share = spin_box(percent, "Held out", lambda value: self._set(holdout=value / 100))
        self.group.setToolTip("Rows that share a value, such as one speaker's, stay together.")
        self._hint = label("Open the test set as a second dataset first.", "muted")
        self._form = form = QFormLayout(self)
        for box in (self.kind, self.test, self.group):
            box.setMinimumContentsLength(18)
        form.addRow("Test by", self.kind)
        form.addRow("Folds", self.folds)
        form.addRow("Repeats", self.repeats)
        form.addRow("Held out", self.share)
        form.addRow("Test set", self.test)
        form.addRow(self._hint)
        form.addRow("Group by", self.group)
        form.addRow("Seed", self.seed)
        self.kind.activated.connect(self._choose_kind)
        self.test.activated.connect(lambda: self._set(test_key=self.test.currentData()))
        self.group.activated.connect(self._choose_group)

    def _counter(self, field: str, lowest: int, highest: int) -> QSpinBox:
        box = QSpinBox(minimum=lowest, maximum=highest)
        return spin_box(box, field.capitalize(), lambda value: self._set(**{field: value}))

    def show_document(self) -> None:
        document, data = self.editor.document, self.editor.dataset
        protocol, kind = document.protocol, document.active_protocol.kind
        self.kind.offer([(text, value) for value, text in KINDS.items()], kind)
        self.test.offer([(each.name, each.key) for each in document.datasets], protocol.test_key)
        columns = [(c.name, c.name) for c in data.columns if c.role != "class"]
        self.group.offer([("Nothing", None), *columns], data.group and data.group.name)
        set_quietly(self.folds, protocol.folds)
        set_quietly(self.repeats, protocol.repeats)
        set_quietly(self.share, round(100 * protocol.holdout))
        set_quietly(self.seed, protocol.seed)
        for widget, shown in (
            (self.folds, kind == "folds"),
            (self.repeats, kind == "folds"),
            (self.share, kind == "holdout"),
            (self.test, kind == "test"),
            (self._hint, kind == "test" and len(document.datasets) < 2),
            (self.group, data.origin == "table" or bool(data.group)),
            (self.seed, kind in ("folds", "holdout")),
        ):
            self._form.setRowVisible(widget, shown)
        self.adjustSize()
        move_within_screen(self, self.pos())

    def _set(self, **changes: Any) -> None:
        document = self.editor.document
        changed = replace(document, protocol=replace(document.protocol, **changes))
        self.editor.edit("protocol change", changed, (self, *changes))

    def _choose_kind(self) -> None:
        document = self.editor.document
        others = [data.key for data in document.datasets if data.key != document.active]
        chosen = document.protocol.test_key
        test_key = chosen if chosen in others else next(iter(others), None)
        self._set(kind=self.kind.currentData(), test_key=test_key)

    def _choose_group(self) -> None:
        name = self.group.currentData()
        self.editor.edit_data("grouping", partial(edits.choose_group, name=name))


class _Costs(QAbstractTableModel):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor, self._data = editor, editor.dataset
        self._matrix = editor.document.rule.cost_matrix(self._data.classes)

    def reload(self) -> None:
        data, old = self._editor.dataset, self._data
        if data.classes != old.classes:
            self.beginResetModel()
        self._data, self._matrix = data, self._editor.document.rule.cost_matrix(data.classes)
        if data.classes != old.classes:
            self.endResetModel()
        self.layoutChanged.emit()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._matrix)

    columnCount = rowCount

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DecorationRole:
            return style_icon(self._data.styles[section])
        name = self._data.classes[section]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip_text(name)
        shown = shortened(name, _LONGEST_NAME)
        return shown if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        cost = self._matrix[index.row(), index.column()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return number_text(cost)
        if role == Qt.ItemDataRole.ForegroundRole and cost != (index.row() != index.column()):
            return QColor(theme().colours.accent)
        return Qt.AlignmentFlag.AlignCenter if role == Qt.ItemDataRole.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        classes = self._data.classes
        pair, cost = (classes[index.row()], classes[index.column()]), as_number(str(value))

        def change(document: Document) -> Document:
            if cost is None:
                raise InputError(f"A cost is a number, and “{value}” is not one.")
            DecisionRule((Cost(*pair, cost),)).check(classes)
            return replace(document, rule=document.rule.with_cost(Cost(*pair, cost)))

        return self._editor.edit("decision rule", change)


class RulePopup(Popup):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(editor, parent)
        self.costs = _Costs(editor, self)
        self._table = table = QTableView()
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Costs")
        table.setModel(self.costs)
        # If reaching a cell opened its editor, Tab could never leave the table.
        table.clicked.connect(table.edit)
        table.setSizeAdjustPolicy(table.SizeAdjustPolicy.AdjustToContents)
        table.setMaximumSize(760, 320)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        table.horizontalHeader().setResizeContentsPrecision(0)
        table.horizontalHeader().setMinimumSectionSize(52)
        percent = QSpinBox(maximum=100, suffix="%", singleStep=5)
        self.reject = spin_box(percent, "Reject threshold", self._set_reject)
        self.reject.setSpecialValueText("never")
        self._reset = push_button(
            "Reset", lambda: set_rule(editor, DecisionRule(rank=editor.document.rule.rank))
        )
        vbox(
            label("What each answer costs", "heading"),
            label("True classes by row, answers by column.", "muted"),
            table,
            hbox(
                label("No answer if the likeliest class is below"),
                self.reject,
                STRETCH,
                self._reset,
            ),
            on=self,
            margins=PADDED,
        )

    def show_document(self) -> None:
        rule = self.editor.document.rule
        self.costs.reload()
        self._table.resizeColumnsToContents()
        set_quietly(self.reject, round(100 * rule.reject))
        self._reset.setEnabled(not rule.is_plain)

    def _set_reject(self, percent: int) -> None:
        set_rule(self.editor, replace(self.editor.document.rule, reject=percent / 100), self)
