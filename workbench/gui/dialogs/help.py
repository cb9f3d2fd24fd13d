"""The shortcut sheet and the About box."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.data.samples import SAMPLES
from workbench.gui.widgets.basic import label, tell
from workbench.gui.widgets.layouts import Dialog, vbox
from workbench.gui.widgets.shell import Shell
from workbench.registry.catalog import OWN_DISTRIBUTION

_COLUMNS = 3
_WITHOUT_ACTIONS = {
    "Choose the class to draw": "1–9",
    "Relabel, with the select tool": "1–9",
    "Add to the selection": "Shift+click",
    "Pan with any tool": "Right drag",
    "Zoom": "Wheel",
}


class ShortcutSheet(Dialog):
    """A list of the window's own shortcuts, which so cannot go out of date."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Keyboard shortcuts")
        self.keys = dict(_WITHOUT_ACTIONS)
        for each in window.findChildren(QAction):
            keys = each.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            if keys and not keys.isdigit():
                self.keys[each.objectName()] = keys
        grid, rows = QGridLayout(), -(-len(self.keys) // _COLUMNS)
        grid.setHorizontalSpacing(14)
        for place, (name, keys) in enumerate(self.keys.items()):
            column, row = divmod(place, rows)
            grid.addWidget(label(keys, "heading"), row, 2 * column, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label(name + "    "), row, 2 * column + 1)
        vbox(grid, self.buttons, on=self, margins=(20, 18, 14, 12))


def show_about(window: QWidget) -> None:
    credits = "\n\n".join(f"{sample.name}: {sample.credit}" for sample in SAMPLES)
    text = f"Pattern Workbench {version(OWN_DISTRIBUTION)}\n\nSample data:\n\n{credits}"
    tell(window, "About Pattern Workbench", text)


def register(shell: Shell) -> None:
    shell.action("Help", "&Keyboard shortcuts", lambda: ShortcutSheet(shell.window).open(), "F1")
    shell.action("Help", "&About", lambda: show_about(shell.window))
