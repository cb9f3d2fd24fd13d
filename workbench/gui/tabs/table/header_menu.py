"""What can be done to a column from its heading."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from workbench.data import edits
from workbench.data.column import ROLES, Column
from workbench.gui.dialogs.derive import OPERATIONS, SECOND_OPERANDS, add_derived, ask_to_derive
from workbench.project import changes
from workbench.project.viewer import Viewer


def header_menu(viewer: Viewer, parent: QWidget, column: Column) -> QMenu:
    menu, name = QMenu(parent), column.name
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for role in ROLES:
        change = partial(edits.set_role, name=name, role=role)
        choice = menu.addAction(
            role.capitalize(), partial(viewer.editor.edit_data, "role change", change)
        )
        choice.setCheckable(True)
        choice.setChecked(role == column.role)
    menu.addSeparator()
    menu.addAction("Rename…", partial(_ask_for_name, viewer, parent, name))
    derived = menu.addMenu("Derive a feature")
    derived.setEnabled(column.is_number)
    for operation, text in OPERATIONS.items():
        if operation in SECOND_OPERANDS:
            derived.addAction(
                f"{text}…", partial(ask_to_derive, viewer.editor, parent, operation, name)
            )
        else:
            derived.addAction(text, partial(add_derived, viewer.editor, operation, name))
    return menu


def _ask_for_name(viewer: Viewer, parent: QWidget, name: str) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename the column")
    dialog.setLabelText("New name")
    dialog.setTextValue(name)
    dialog.textValueSelected.connect(partial(_rename, viewer, name))
    dialog.open()


def _rename(viewer: Viewer, old: str, typed: str) -> None:
    """The canvas keeps its zoom."""
    bounds = viewer.bounds
    viewer.editor.edit("column rename", partial(changes.rename_column, old=old, name=typed))
    viewer.set_bounds(bounds)
