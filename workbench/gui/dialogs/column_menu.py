"""The menu of what can be done to a column, in the Table tab and in the list of columns."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from workbench.data.column import Column, Role, as_number
from workbench.gui.dialogs.derive import OPERATIONS, SECOND_OPERANDS, add_derived, ask_to_derive
from workbench.gui.widgets.basic import add_choice
from workbench.gui.widgets.layouts import transient
from workbench.project import changes
from workbench.project.viewer import Viewer

MEANINGS: dict[Role, str] = {
    "feature": "Feature: models learn from it",
    "class": "Class: what classifiers predict",
    "group": "Group: its rows are never split between training and testing",
    "id": "Id: names the row",
    "split": "Split: marks training and test rows",
    "leak": "Leak: the class under another name",
    "ignored": "Ignored",
}


def column_menu(viewer: Viewer, parent: QWidget, column: Column) -> QMenu:
    menu, name, editor = transient(QMenu(parent)), column.name, viewer.editor
    for role, meaning in MEANINGS.items():
        if role == column.role or role not in ("split", "leak"):
            add_choice(menu, meaning, role == column.role, partial(editor.set_role, name, role))
    menu.addSeparator()
    change = partial(changes.set_kind, name=name, is_category=column.is_number)
    text = "Treat as categories" if column.is_number else "Treat as numbers"
    kind = menu.addAction(text, lambda: editor.edit("change of type", change))
    is_numeric = all(as_number(level) is not None for level in column.levels or ())
    kind.setEnabled(is_numeric and column.role != "class")
    menu.addAction("Rename…", partial(_ask_for_name, viewer, parent, name))
    derived = menu.addMenu("Derive a feature")
    derived.setEnabled(column.is_number)
    for operation, text in OPERATIONS.items():
        if operation in SECOND_OPERANDS:
            derived.addAction(f"{text}…", partial(ask_to_derive, editor, parent, operation, name))
        else:
            derived.addAction(text, partial(add_derived, editor, operation, name))
    return menu


def _ask_for_name(viewer: Viewer, parent: QWidget, name: str) -> None:
    dialog = transient(QInputDialog(parent))
    dialog.setWindowTitle("Rename the column")
    dialog.setLabelText("New name")
    dialog.setTextValue(name)
    dialog.setOkButtonText("Rename")
    dialog.resize(min(max(dialog.fontMetrics().horizontalAdvance(name) + 80, 360), 800), 0)
    dialog.textValueSelected.connect(partial(_rename, viewer, name))
    dialog.open()


def _rename(viewer: Viewer, old: str, typed: str) -> None:
    """The canvas keeps its zoom."""
    bounds = viewer.bounds
    viewer.editor.edit("column rename", partial(changes.rename_column, old=old, name=typed))
    viewer.set_bounds(bounds)
