"""Adding a feature that is computed from others."""

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.data.derived import derive
from workbench.data.formulas import Operation
from workbench.gui.widgets.basic import ComboBox, label
from workbench.gui.widgets.layouts import Dialog
from workbench.gui.widgets.shell import Shell
from workbench.project.editor import Editor

OPERATIONS: dict[Operation, str] = {
    "log": "Logarithm",
    "square": "Square",
    "product": "Product",
    "ratio": "Ratio",
}
SECOND_OPERANDS: dict[Operation, str] = {"product": "Times", "ratio": "Divided by"}


def add_derived(
    editor: Editor, operation: Operation, first: str, second: str | None = None
) -> None:
    notes = len(editor.dataset.notes)
    if editor.edit_data("derived feature", lambda data: derive(data, operation, first, second)):
        data = editor.dataset
        editor.say(" ".join([f"Added the feature “{data.columns[-1].name}”.", *data.notes[notes:]]))


def ask_to_derive(
    editor: Editor, parent: QWidget, operation: Operation = "log", first: str | None = None
) -> None:
    if any(column.is_number for column in editor.dataset.columns):
        DeriveDialog(editor, parent, operation, first).open()
    else:
        editor.say("A feature is derived from columns of numbers, and this dataset has none.")


class DeriveDialog(Dialog):
    def __init__(
        self, editor: Editor, parent: QWidget, operation: Operation, first: str | None
    ) -> None:
        super().__init__(parent, "Derive a feature", "Add")
        self.setMinimumWidth(360)
        columns = sorted(editor.dataset.columns, key=lambda column: column.role != "feature")
        names = [column.name for column in columns if column.is_number]
        first = first or names[0]
        self.operation = ComboBox("Operation")
        self.first, self.second = ComboBox("First column"), ComboBox("Second column")
        self.operation.offer([(text, key) for key, text in OPERATIONS.items()], operation)
        self.first.offer([(name, name) for name in names], first)
        other = next((name for name in names if name != first), first)
        self.second.offer([(name, name) for name in names], other)
        for box in (self.first, self.second):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
        self._joining = label()

        self._form = form = QFormLayout(self)
        form.setContentsMargins(16, 16, 16, 12)
        form.setSpacing(8)
        form.addRow("New feature", self.operation)
        form.addRow("Of", self.first)
        form.addRow(self._joining, self.second)
        form.addRow(self.buttons)
        self.operation.currentIndexChanged.connect(self._show_operands)
        self._show_operands()
        choices = self.operation, self.first, self.second
        self.accepted.connect(lambda: add_derived(editor, *(c.currentData() for c in choices)))

    def _show_operands(self) -> None:
        joining = SECOND_OPERANDS.get(self.operation.currentData(), "")
        self._joining.setText(joining)
        self._form.setRowVisible(self.second, bool(joining))


def register(editor: Editor, shell: Shell) -> None:
    shell.action("Data/change", "Derive a &feature…", lambda: ask_to_derive(editor, shell.window))
