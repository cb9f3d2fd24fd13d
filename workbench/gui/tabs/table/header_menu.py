"""What can be done to a column from its heading."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from workbench.data import edits
from workbench.data.column import ROLES, Column
from workbench.data.errors import InputError
from workbench.gui.dialogs.derive import OPERATIONS, SECOND_OPERANDS, add_derived, ask_to_derive
from workbench.gui.state.session import Session


def header_menu(session: Session, parent: QWidget, column: Column) -> QMenu:
    menu, name = QMenu(parent), column.name
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for role in ROLES:
        change = partial(edits.set_role, name=name, role=role)
        choice = menu.addAction(
            role.capitalize(), partial(session.edit_data, "role change", change)
        )
        choice.setCheckable(True)
        choice.setChecked(role == column.role)
    menu.addSeparator()
    menu.addAction("Rename…", partial(_ask_for_name, session, parent, name))
    derived = menu.addMenu("Derive a feature")
    derived.setEnabled(column.is_number)
    for operation, text in OPERATIONS.items():
        if operation in SECOND_OPERANDS:
            derived.addAction(f"{text}…", partial(ask_to_derive, session, parent, operation, name))
        else:
            derived.addAction(text, partial(add_derived, session, operation, name))
    return menu


def _ask_for_name(session: Session, parent: QWidget, name: str) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename the column")
    dialog.setLabelText("New name")
    dialog.setTextValue(name)
    dialog.textValueSelected.connect(partial(_rename, session, name))
    dialog.open()


def _rename(session: Session, old: str, typed: str) -> None:
    """The canvas keeps its axes and its zoom."""
    try:
        data = edits.rename_column(session.dataset, old, typed)
    except InputError as error:
        session.say(str(error))
        return
    if data is not session.dataset:
        axes, bounds = session.scatter.axes, session.bounds
        x, y = (typed.strip() if name == old else name for name in (axes.x, axes.y))
        document = session.document.with_dataset(data).with_axes(replace(axes, x=x, y=y))
        session.edit("column rename", document)
        session.set_bounds(bounds)
